//! ServiceAccount.

use api::core_v1::ServiceAccount;

use crate::server::rules::prelude::*;

impl Kind for ServiceAccount {
    fn prepare(account: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        for field in account.secrets().iter().flat_map(|secret| secret.children()) {
            if field.entry_key() != "name" {
                check.discard(
                    Code::FIELD_IGNORED,
                    field,
                    "is dropped: a ServiceAccount keeps only a Secret's name",
                );
            }
        }
    }

    fn validate(account: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        meta::standard(account.metadata(), names::dns_subdomain, check);
    }

    fn warn(account: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const ANNOTATION: &str = "kubernetes.io/enforce-mountable-secrets";
        const IS_DEPRECATED: Releases = Releases::since(32);
        if let Some(annotation) = account.metadata().annotations().find(ANNOTATION)
            && old.is_none_or(|old| old.metadata().annotations().find(ANNOTATION).is_none())
            && check.release_in(IS_DEPRECATED)
        {
            let message = "is deprecated; keep Secrets apart with namespaces instead";
            check.warn(Code::DEPRECATED_ANNOTATION, annotation, message).at_key(annotation);
        }
    }
}
