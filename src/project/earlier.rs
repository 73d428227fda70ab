//! Which two objects are the earlier and the later form of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::source::Reading;
use super::{NonManifest, Source};
use crate::model::{Key, Object};

/// Whether a file still holds an object. One of that name in another file is then a copy.
type Stayed = dyn Fn(&Path, &Key) -> bool + Send + Sync;

#[derive(Default)]
pub(crate) struct Earlier {
    forms: BTreeMap<Key, Namesakes>,
    /// For the objects that name none.
    namespace: String,
    pub stayed: Option<Box<Stayed>>,
}

/// The earlier objects of one kind and name.
#[derive(Default)]
struct Namesakes {
    /// As JSON, by file.
    forms: BTreeMap<PathBuf, String>,
    /// The files whose form may have moved, under each ending of their paths.
    by_ending: OnceLock<BTreeMap<PathBuf, PathBuf>>,
}

impl Earlier {
    pub fn new(namespace: &str) -> Self {
        Self { namespace: namespace.into(), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    pub(super) fn has(&self, key: &Key) -> bool {
        self.forms.contains_key(key)
    }

    pub fn add(&mut self, source: Source) -> Reading {
        source.each_object(&mut |object, _| {
            if !object.name().is_empty() && NonManifest::of_object(&object).is_none() {
                let namesakes = self.forms.entry(Key::of(&object, &self.namespace)).or_default();
                namesakes.forms.insert(source.path.into(), object.to_json());
            }
        })
    }

    /// Folders for several clusters hold the same names, so the most similar path wins.
    pub(super) fn find(&self, path: &Path, object: &Object) -> Option<Object> {
        if self.forms.is_empty() {
            return None;
        }
        let key = Key::of(object, &self.namespace);
        let Namesakes { forms, by_ending } = self.forms.get(&key)?;
        let index = || {
            let stayed = |path| self.stayed.as_ref().is_some_and(|stayed| stayed(path, &key));
            let moved = forms.keys().filter(|path| !stayed(path));
            moved.flat_map(|path| endings(path).map(|end| (end.into(), path.clone()))).collect()
        };
        let most_similar = || {
            let by_ending = by_ending.get_or_init(index);
            forms.get(endings(path).find_map(|ending| by_ending.get(ending))?)
        };
        Object::from_json(forms.get(path).or_else(most_similar)?).ok()
    }
}

/// The path, and it without ever more of its first parts, down to none.
fn endings(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| {
        let mut parts = path.components();
        parts.next().map(|_| parts.as_path())
    })
}
