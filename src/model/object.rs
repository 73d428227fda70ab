//! One Kubernetes object.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Error;
use super::document::limits::{LARGEST_OBJECT, Limit};
use super::document::{Document, json};

/// A Kubernetes object as its author wrote it.
#[derive(Clone)]
pub struct Object(pub(crate) Document);

impl Object {
    /// Reads one object from JSON.
    ///
    /// # Errors
    /// If the text is not JSON, or is past a limit on size or nesting.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        if text.len() > LARGEST_OBJECT {
            return Err(Error::Input(Limit::ObjectSize.to_string()));
        }
        json::parse(text)
            .map(Self)
            .map_err(|error| Error::Input(format!("cannot read the object: {error}")))
    }

    /// Empty if the object names none.
    pub fn api_version(&self) -> &str {
        self.text_at(&["apiVersion"])
    }

    /// Empty if the object names none.
    pub fn kind(&self) -> &str {
        self.text_at(&["kind"])
    }

    /// Empty if the object has none.
    pub fn name(&self) -> &str {
        self.text_at(&["metadata", "name"])
    }

    /// Empty if the object names none.
    pub fn namespace(&self) -> &str {
        self.text_at(&["metadata", "namespace"])
    }

    /// JSON takes a fraction of a document's memory, and can be shared between threads.
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(crate) fn text_at(&self, keys: &[&str]) -> &str {
        keys.iter()
            .try_fold(self.0.root(), |cursor, key| cursor.child(key))
            .map_or("", |found| found.text())
    }
}

/// Shows the identity alone, since the rest may be secret.
impl fmt::Debug for Object {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Object({} {} {:?})", self.api_version(), self.kind(), self.name())
    }
}

/// The whole object, with the values of a Secret.
impl Serialize for Object {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.root().serialize(out)
    }
}
