//! What a definition says of each version of its kind.

use super::extensions::Scale;
use crate::cel::schema::{Schema, is_true, text_of};
use crate::model::document::{Cursor, Raw, json};

pub(crate) struct Definition {
    pub plural: String,
    pub namespaced: bool,
    pub converts_by_webhook: bool,
    pub(super) versions: Vec<Version>,
}

pub(super) struct Version {
    pub name: String,
    pub served: bool,
    pub is_storage: bool,
    pub deprecated: bool,
    pub deprecation_warning: String,
    pub has_status: bool,
    pub scale: Option<Scale>,
    /// None where the definition gives none.
    pub schema: Option<Schema>,
}

impl Definition {
    /// Reads `apiextensions.k8s.io/v1` or `v1beta1`, leniently: judging it is another job.
    pub fn read(text: &str) -> Option<Self> {
        let document = json::parse(text).ok()?;
        let spec = document.root().child("spec")?;
        let keeps_unknown = match spec.child("preserveUnknownFields").map(Cursor::raw) {
            Some(Raw::Bool(keeps)) => keeps,
            _ => text_of(document.root(), "apiVersion").ends_with("v1beta1"),
        };
        let listed = spec.child("versions").into_iter().flat_map(Cursor::children);
        let mut versions: Vec<_> =
            listed.map(|own| Version::read(own, spec, keeps_unknown)).collect();
        if let Some(only) = spec.child("version").filter(|_| versions.is_empty()) {
            let version = Version::read(spec, spec, keeps_unknown);
            versions.push(Version { name: only.text().into(), served: true, ..version });
        }
        Some(Self {
            plural: spec.child("names").map_or("", |names| text_of(names, "plural")).into(),
            namespaced: text_of(spec, "scope") != "Cluster",
            converts_by_webhook: spec
                .child("conversion")
                .is_some_and(|how| text_of(how, "strategy") == "Webhook"),
            versions,
        })
    }

    /// Of a kind of which only one version's schema is known. Its status counts as a subresource,
    /// which is not validated.
    #[cfg(feature = "cli")]
    pub fn of_schema(version: &str, schema: Option<Schema>) -> Self {
        let version = Version {
            name: version.into(),
            served: true,
            is_storage: true,
            deprecated: false,
            deprecation_warning: String::new(),
            has_status: true,
            scale: None,
            schema,
        };
        let (plural, versions) = (String::new(), vec![version]);
        Self { plural, namespaced: true, converts_by_webhook: false, versions }
    }

    pub fn served_versions(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().filter(|version| version.served).map(|version| version.name.as_str())
    }

    #[cfg(any(feature = "crds", feature = "yaml"))]
    pub fn schema(&self, version: &str) -> Option<&Schema> {
        self.versions.iter().find(|own| own.name == version)?.schema.as_ref()
    }
}

impl Version {
    /// In `v1beta1`, the `spec` holds what all versions share.
    fn read(own: Cursor, spec: Cursor, keeps_unknown: bool) -> Self {
        let subresources = own.child("subresources").or(spec.child("subresources"));
        let subresource = |name| subresources?.child(name).filter(|found| found.is_present());
        let validation = own.child("schema").or(spec.child("validation"));
        let schema = validation.and_then(|validation| validation.child("openAPIV3Schema"));
        Self {
            name: text_of(own, "name").into(),
            served: is_true(own, "served"),
            is_storage: is_true(own, "storage"),
            deprecated: is_true(own, "deprecated"),
            deprecation_warning: text_of(own, "deprecationWarning").into(),
            has_status: subresource("status").is_some(),
            scale: subresource("scale").map(|scale| Scale {
                spec_replicas: text_of(scale, "specReplicasPath").into(),
                status_replicas: text_of(scale, "statusReplicasPath").into(),
                label_selector: scale.child("labelSelectorPath").map(|path| path.text().into()),
            }),
            schema: schema
                .filter(|schema| schema.is_present())
                .map(|schema| Schema::read(schema, keeps_unknown)),
        }
    }
}
