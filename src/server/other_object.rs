//! An object beside the one that is judged.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Collection, read_stored};
use crate::diagnostic::Related;
use crate::model::cluster::{Cluster, Release};
use crate::model::document::Document;
use crate::model::{DEFAULT_NAMESPACE, Key, Object};

/// An object that a cluster holds. It is cheap to clone, and threads can share it.
#[derive(Clone)]
pub struct OtherObject(Arc<Held>);

struct Held {
    key: Key,
    json: Box<str>,
    /// The file and line.
    place: Option<(Arc<Path>, usize)>,
    summaries: Mutex<Vec<(Release, Arc<dyn Any + Send + Sync>)>>,
}

impl OtherObject {
    /// From a manifest or an export. One that needs a namespace and names none is in `default`.
    pub fn new(object: &Object) -> Self {
        Self::placed(object, DEFAULT_NAMESPACE, None)
    }

    pub(crate) fn placed(
        object: &Object,
        namespace: &str,
        place: Option<(Arc<Path>, usize)>,
    ) -> Self {
        let (key, json) = (Key::of(object, namespace), object.to_json().into());
        Self(Arc::new(Held { key, json, place, summaries: Mutex::default() }))
    }

    /// The same object in the same place, saying something else.
    pub(crate) fn with_content(&self, object: &Object) -> Self {
        Self::placed(object, &self.0.key.namespace, self.0.place.clone())
    }

    /// Its `metadata.name`.
    pub fn name(&self) -> &str {
        &self.0.key.name
    }

    pub(crate) fn key(&self) -> &Key {
        &self.0.key
    }

    /// Only its definition tells whether a custom kind has namespaces, so the asker decides.
    pub(crate) fn is_in(&self, Collection { group, kind, namespace }: Collection) -> bool {
        let key = self.key();
        key.kind == kind
            && key.group == group
            && (namespace.is_empty() || key.namespace == namespace)
    }

    /// As it was written.
    pub(crate) fn undecoded(&self) -> Object {
        Object::from_json(&self.0.json).unwrap_or_else(|_| Object(Document::new()))
    }

    /// Decoded and with its defaults, as a server reads it. A value of a wrong type is left out.
    pub(crate) fn open(&self, cluster: &Cluster) -> Object {
        let object = self.undecoded();
        _ = read_stored(&object, cluster);
        object
    }

    /// What `read` makes of the opened object. It is made once, for all requests that follow.
    pub(crate) fn summary<T: Any + Send + Sync>(
        &self,
        cluster: &Cluster,
        read: impl FnOnce(Object) -> T,
    ) -> Arc<T> {
        let summaries = || self.0.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = summaries().iter().find_map(|(release, summary)| {
            (*release == cluster.release).then(|| summary.clone().downcast().ok())?
        });
        known.unwrap_or_else(|| {
            let summary = Arc::new(read(self.open(cluster)));
            summaries().push((cluster.release, summary.clone()));
            summary
        })
    }

    pub(crate) fn related(&self) -> Related {
        let Key { kind, namespace, name, .. } = self.key();
        // A name may have swallowed a secret's line.
        let word = |text: &str| text.split([' ', '=', '\n']).next().unwrap_or_default().into();
        let (file, line) = self.0.place.as_ref().map(|(path, line)| (path, *line)).unzip();
        let file = file.map(|path| path.to_string_lossy().into());
        Related { kind: word(kind), namespace: word(namespace), name: word(name), file, line }
    }
}

/// Equal if they say the same, wherever they stand.
impl PartialEq for OtherObject {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key && self.0.json == other.0.json
    }
}

/// Shows the identity alone, since the rest may be secret.
impl fmt::Debug for OtherObject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "OtherObject({})", self.key())
    }
}
