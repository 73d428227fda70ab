//! The objects of some sources, by kind, namespace and name.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::notes::{Entry, Notes, USUAL_KINDS};
use crate::project::source::EachSource;
use crate::server::Collection;

pub(super) struct Shelves<'a> {
    usual: BTreeMap<&'static str, Shelf>,
    others: Mutex<BTreeMap<String, Arc<OnceLock<Shelf>>>>,
    each_source: Arc<EachSource<'a>>,
    /// For the objects that name none.
    namespace: String,
}

/// The objects of one kind, sorted by namespace and name.
#[derive(Default)]
struct Shelf(Vec<Entry>);

impl<'a> Shelves<'a> {
    /// `entries` are those of the usual kinds, in the order of the sources.
    pub fn new(entries: Vec<Entry>, each_source: Arc<EachSource<'a>>, namespace: &str) -> Self {
        let mut usual = BTreeMap::from(USUAL_KINDS.map(|kind| (kind, Vec::new())));
        for entry in entries {
            if let Some(own) = usual.get_mut(entry.object.key().kind.as_str()) {
                own.push(entry);
            }
        }
        let usual = usual.into_iter().map(|(kind, own)| (kind, Shelf::of(own))).collect();
        Self { usual, others: Mutex::default(), each_source, namespace: namespace.into() }
    }

    /// Shows `read` those of a collection, or those of one name in it. They may be of other groups.
    pub fn find<T>(
        &self,
        of: Collection,
        name: Option<&str>,
        read: impl FnOnce(&[Entry]) -> T,
    ) -> T {
        if let Some(shelf) = self.usual.get(of.kind) {
            return read(shelf.find(of.namespace, name));
        }
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        let shelf = others.entry(of.kind.into()).or_default().clone();
        drop(others);
        read(shelf.get_or_init(|| self.fill(of.kind)).find(of.namespace, name))
    }

    fn fill(&self, kind: &str) -> Shelf {
        let mut entries = Vec::new();
        (self.each_source)(&mut |source| {
            if source.text.contains(kind) {
                entries.extend(Notes::keeping(&[kind], source, &self.namespace).kept);
            }
        });
        Shelf::of(entries)
    }
}

fn position(entry: &Entry) -> (&str, &str) {
    (&entry.object.key().namespace, entry.object.name())
}

impl Shelf {
    /// Where a file has an object twice, the last one counts, but at the first one's line.
    fn of(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|one, other| position(one).cmp(&position(other)));
        entries.dedup_by(|later, first| {
            let is_repeat = later.path == first.path && later.object.key() == first.object.key();
            if is_repeat {
                first.object = later.object.clone();
            }
            is_repeat
        });
        Self(entries)
    }

    fn find(&self, namespace: &str, name: Option<&str>) -> &[Entry] {
        // A custom kind without namespaces is filed as if it had them.
        let filed = self.0.first().map(|first| position(first).0).filter(|_| namespace.is_empty());
        // Some C libraries take a hundred times as long to compare two empty texts.
        fn written(text: &str) -> Option<&str> {
            Some(text).filter(|text| !text.is_empty())
        }
        let wanted = (written(filed.unwrap_or(namespace)), name);
        let order = |entry: &Entry| {
            let (namespace, own) = position(entry);
            (written(namespace), name.and(Some(own))).cmp(&wanted)
        };
        let start = self.0.partition_point(|entry| order(entry).is_lt());
        let end = self.0.partition_point(|entry| order(entry).is_le());
        self.0.get(start..end).unwrap_or_default()
    }
}
