//! NamespaceLifecycle: an object needs a namespace that exists, and a new one a namespace that stays.

use api::core_v1::Namespace;

use super::reference::Reference;
use super::{Attempt, Plugin};
use crate::server::Collection;
use crate::server::rules::prelude::*;

pub(in crate::server) const NAME: &str = "NamespaceLifecycle";
pub(super) const PLUGIN: Plugin = Plugin { mutate: admit, ..Plugin::named(NAME) };

struct IsTerminating(bool);

fn admit(attempt: &Attempt, check: &mut Check) {
    // An answer about access must not tell whether a namespace exists.
    if attempt.namespace.is_empty()
        || attempt.is("authorization.k8s.io", "LocalSubjectAccessReview")
    {
        return;
    }
    let (name, metadata) = (attempt.namespace, attempt.write.object.entry_of("metadata"));
    let at = metadata.child("namespace").unwrap_or(metadata);
    let reference =
        Reference { of: Collection::NAMESPACES, name, at, missing: Code::NAMESPACE_MISSING };
    let Some(namespace) = reference.follow(attempt, check) else { return };
    let state = namespace.summary(check.cluster, |it| {
        IsTerminating(At::<Namespace>::of(it.0.root()).status().phase() == "Terminating")
    });
    if state.0 && attempt.write.old.is_none() {
        let name = quoted(name);
        let message = format_args!("the Namespace {name} is being deleted, and takes nothing new");
        check.forbidden(Code::NAMESPACE_TERMINATING, at, message).related(namespace.related());
    }
}
