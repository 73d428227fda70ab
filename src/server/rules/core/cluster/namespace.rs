//! Namespace.

use api::core_v1::Namespace;

use crate::server::rules::prelude::*;

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

impl Kind for Namespace {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::rule(Gate::NamespaceDefaultLabelName, Self::METADATA),
        Gated::rule(Gate::PodSecurity, Self::METADATA),
    ]];

    fn defaults(namespace: At<Self>, check: &mut Check) {
        let metadata = namespace.metadata();
        if metadata.name().is_set() && check.enabled(Gate::NamespaceDefaultLabelName) {
            metadata.labels().entry(NAME_LABEL).assign(metadata.name());
        }
    }

    fn prepare(namespace: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if let Some(old) = old {
            let (finalizers, stored) = (namespace.spec().finalizers(), old.spec().finalizers());
            if finalizers.is_present() && !finalizers.same_as(stored) {
                check.advise(
                    Code::FIELD_IGNORED,
                    finalizers,
                    "stays as it is stored; only the finalize subresource changes it",
                );
            }
            finalizers.assign(stored);
        }
    }

    fn validate(namespace: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        meta::standard(namespace.metadata(), names::dns_label, check);
        let finalizers = namespace.spec().finalizers();
        let found = check.group(|check| {
            for finalizer in finalizers {
                check.format(finalizer, names::qualified_name);
            }
            // The spec keeps its finalizers as metadata does.
            meta::finalizers_have_domains(namespace.spec().cast(), check);
        });
        found.reported_at(finalizers);
    }
}
