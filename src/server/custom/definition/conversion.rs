//! How a definition's versions are converted into each other.

use api::apiextensions_v1::{
    CustomResourceConversion, CustomResourceDefinition, CustomResourceDefinitionSpec,
    WebhookConversion,
};

use crate::server::rules::admission::endpoint;
use crate::server::rules::prelude::*;

const CHECKS_CERTIFICATES: Releases = Releases::since(31);

pub(super) fn defaults(conversion: At<CustomResourceConversion>) {
    if !conversion.is_set() {
        conversion.strategy().set("None");
    }
    if let Some(service) = conversion.webhook().client_config().service().if_set() {
        service.port().default_to(443);
    }
}

pub(super) fn validate(
    spec: At<CustomResourceDefinitionSpec>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    let conversion = spec.conversion();
    let (strategy, webhook) = (conversion.strategy(), conversion.webhook());
    if strategy != "None" && spec.preserve_unknown_fields().get() {
        check.invalid(
            Code::FIELD_CONFLICT,
            strategy,
            "must be \"None\" while spec.preserveUnknownFields is true",
        );
    }
    check.required_one_of(strategy, &["None", "Webhook"]);
    check
        .group(|check| {
            if strategy == "Webhook" {
                return validate_webhook(webhook, old, check);
            }
            for part in [*webhook.client_config(), *webhook.conversion_review_versions()] {
                check.unset_because(part, "is only for the strategy \"Webhook\"");
            }
        })
        .moved(webhook.client_config(), "spec.conversion.webhookClientConfig")
        .moved(webhook, "spec.conversion");
}

fn validate_webhook(
    webhook: At<WebhookConversion>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    let (config, versions) = (webhook.client_config(), webhook.conversion_review_versions());
    let old_webhook = old.map(|old| old.spec().conversion().webhook());
    endpoint::client_config(config.cast(), check);
    // Until a definition is in use, and while its bundle is broken, a controller may yet fill it in.
    let is_guarded = old.is_some_and(super::is_established)
        && old_webhook.is_some_and(|old| is_usable(old.client_config().ca_bundle()));
    if is_guarded && check.release_in(CHECKS_CERTIFICATES) && !is_usable(config.ca_bundle()) {
        check.invalid(Code::CERTIFICATE_INVALID, config.ca_bundle(), "holds no PEM certificate");
    }
    if check
        .required_because(versions, "list the versions that the webhook speaks, such as \"v1\"")
        .failed()
    {
        return;
    }
    let mut seen = Seen::default();
    for version in versions {
        if check.unique(version, &mut seen).with_reason(Reason::Invalid).passed() {
            check.name(version, names::dns_1035_label);
        }
    }
    let is_understood = |versions: At<List<Str>>| {
        versions.is_empty() || versions.contains("v1") || versions.contains("v1beta1")
    };
    if !is_understood(versions)
        && old_webhook.is_none_or(|old| is_understood(old.conversion_review_versions()))
    {
        check.invalid(
            Code::DEFINITION_INVALID_VERSIONS,
            versions,
            "must include \"v1\" or \"v1beta1\", which the server speaks",
        );
    }
}

fn is_usable(bundle: At<Bytes>) -> bool {
    !bundle.is_set()
        || String::from_utf8_lossy(&bundle.get()).contains("-----BEGIN CERTIFICATE-----")
}
