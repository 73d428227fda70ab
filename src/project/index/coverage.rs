//! The kinds and namespaces of which an export has all objects, so that what it lacks is absent.

use std::collections::BTreeSet;

use crate::model::Object;
use crate::model::document::Cursor;
use crate::server::Collection;

/// The object with which `kubeverdict snapshot` says what it has asked for, even in vain.
const GROUP: &str = "kubeverdict";
const API_VERSION: &str = "kubeverdict/v1";
const KIND: &str = "Snapshot";

#[derive(Default)]
pub(crate) struct Coverage {
    /// Each kind, with a namespace or with None for all.
    collections: BTreeSet<(String, Option<String>)>,
    /// The namespaces in which it has an object.
    inhabited: BTreeSet<String>,
    /// Whether a later kubeverdict has written it, in a format that this one does not know.
    pub is_too_new: bool,
}

impl Coverage {
    /// An export that has one object of a collection is taken to have all.
    pub fn observe(&mut self, object: &Object) {
        if object.kind() != KIND || !object.api_version().starts_with(&format!("{GROUP}/")) {
            self.collections.insert((object.kind().into(), Some(object.namespace().into())));
            return self.inhabit(object.namespace());
        }
        self.is_too_new |= object.api_version() != API_VERSION;
        for listed in object.0.root().child("covers").into_iter().flat_map(Cursor::children) {
            let text = |key| listed.child(key).map(|value| value.text().into());
            self.collections.extend(text("kind").map(|kind| (kind, text("namespace"))));
        }
    }

    pub fn inhabit(&mut self, namespace: &str) {
        if !self.inhabited.contains(namespace) {
            self.inhabited.insert(namespace.into());
        }
    }

    #[cfg(feature = "rehearse")]
    pub fn vacate(&mut self, namespace: &str) {
        self.inhabited.remove(namespace);
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.collections.extend(other.collections);
        self.inhabited.extend(other.inhabited);
    }

    /// A Namespace exists if something is in it, even where the export has only other Namespaces.
    pub fn implies(&self, of: Collection, name: &str) -> bool {
        of == Collection::NAMESPACES && self.inhabited.contains(name)
    }

    /// Never the definitions, since aggregated servers bring kinds that none shows.
    pub fn covers(&self, collection: Collection) -> bool {
        let has = |namespace| self.collections.contains(&(collection.kind.into(), namespace));
        collection != Collection::DEFINITIONS
            && (has(None) || has(Some(collection.namespace.into())))
    }

    /// Each kind is covered in one namespace, or in all.
    #[cfg(feature = "cli")]
    pub fn statement(covered: &[(String, Option<&str>)]) -> serde_json::Value {
        use serde_json::{Value, json};
        let covers = covered.iter().map(|(kind, namespace)| match namespace {
            Some(namespace) => json!({"kind": kind, "namespace": namespace}),
            None => json!({"kind": kind}),
        });
        let (metadata, covers) = (json!({"name": "coverage"}), Value::from_iter(covers));
        json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": metadata, "covers": covers})
    }
}
