//! The objects that a project's objects can ask for: its own manifests, and an export of the cluster.

mod environments;
mod glance;
mod notes;
mod shelves;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use environments::Environments;
pub(crate) use notes::Notes;
use shelves::Shelves;
pub(super) use view::View;

use super::source::EachSource;
use crate::model::DEFAULT_NAMESPACE;
use crate::server::Collection;

pub(super) struct Index<'a> {
    shelves: Shelves<'a>,
    environments: Environments,
    /// The order in which the files are applied.
    turns: BTreeMap<Arc<Path>, usize>,
}

/// An export of the cluster.
pub(crate) struct State<'a> {
    shelves: Shelves<'a>,
    /// The kinds and namespaces of which it has any object, and so is taken to have all.
    covered: BTreeSet<(String, String)>,
}

impl<'a> Index<'a> {
    /// `notes` are in the order of the sources.
    pub fn new(notes: Vec<Notes>, each_source: Arc<EachSource<'a>>, namespace: &str) -> Self {
        let environments = Environments::among(&notes);
        let turns =
            notes.iter().enumerate().rev().map(|(turn, it)| (it.path.clone(), turn)).collect();
        let entries = notes.into_iter().flat_map(|notes| notes.kept).collect();
        Self { shelves: Shelves::new(entries, each_source, namespace), environments, turns }
    }
}

impl<'a> State<'a> {
    pub fn new(notes: Vec<Notes>, each_source: Arc<EachSource<'a>>) -> Self {
        let (mut entries, mut covered) = (Vec::new(), BTreeSet::new());
        for notes in notes {
            entries.extend(notes.kept);
            covered.extend(notes.collections);
        }
        Self { shelves: Shelves::new(entries, each_source, DEFAULT_NAMESPACE), covered }
    }

    /// Aggregated servers bring kinds that no definition shows.
    fn covers(&self, collection: Collection) -> bool {
        collection != Collection::DEFINITIONS
            && self.covered.contains(&(collection.kind.into(), collection.namespace.into()))
    }
}
