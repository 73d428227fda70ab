//! NamespaceLifecycle: an object needs a namespace that exists, and a new one a namespace that stays.

use api::core_v1::Namespace;

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup};

pub(super) const PLUGIN: Plugin = Plugin { mutate: admit, ..Plugin::named("NamespaceLifecycle") };

struct IsTerminating(bool);

fn admit(attempt: &Attempt, check: &mut Check) {
    // An answer about access must not tell whether a namespace exists.
    if attempt.namespace.is_empty()
        || attempt.is("authorization.k8s.io", "LocalSubjectAccessReview")
    {
        return;
    }
    let (name, metadata) = (quoted(attempt.namespace), attempt.write.object.entry_of("metadata"));
    let at = metadata.child("namespace").unwrap_or(metadata);
    match attempt.objects.get(Collection::NAMESPACES, attempt.namespace) {
        Lookup::Absent => {
            check.forbidden(
                Code::NAMESPACE_MISSING,
                at,
                format_args!("there is no Namespace {name}"),
            );
        }
        Lookup::Found(namespace) if attempt.write.old.is_none() => {
            let state = namespace.summary(check.cluster, |it| {
                IsTerminating(At::<Namespace>::of(it.0.root()).status().phase() == "Terminating")
            });
            if state.0 {
                let message =
                    format_args!("the Namespace {name} is being deleted, and takes nothing new");
                check
                    .forbidden(Code::NAMESPACE_TERMINATING, at, message)
                    .related(namespace.related());
            }
        }
        Lookup::Found(_) | Lookup::Unknown => {}
    }
}
