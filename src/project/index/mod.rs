//! The objects that a project's objects can ask for: its own manifests, and an export of the cluster.

pub(super) mod cards;
mod coverage;
mod environments;
mod glance;
mod notes;
mod shelves;
mod view;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use cards::Directory;
pub(crate) use coverage::Coverage;
use environments::Environments;
pub(crate) use notes::Notes;
#[cfg(feature = "rehearse")]
pub(crate) use notes::USUAL_KINDS;
pub(super) use notes::each_object_in;
use shelves::Shelves;
pub(super) use view::View;

use super::source::EachSource;
use crate::model::DEFAULT_NAMESPACE;
use crate::server::Collection;

pub(super) struct Index<'a> {
    shelves: Shelves<'a>,
    directory: Directory,
    environments: Environments,
    /// The order in which the files are applied.
    turns: HashMap<Arc<Path>, usize>,
}

/// An export of the cluster.
pub(crate) struct State<'a> {
    shelves: Shelves<'a>,
    directory: Directory,
    covered: Coverage,
}

impl<'a> Index<'a> {
    /// `notes` are in the order of the sources.
    pub fn new(mut notes: Vec<Notes>, each_source: Arc<EachSource<'a>>, namespace: &str) -> Self {
        let environments = Environments::among(&notes);
        let turns =
            notes.iter().enumerate().rev().map(|(turn, it)| (it.path.clone(), turn)).collect();
        let directory = Directory::taking(&mut notes);
        let entries = notes.into_iter().flat_map(|notes| notes.kept).collect();
        Self {
            shelves: Shelves::new(entries, each_source, namespace),
            directory,
            environments,
            turns,
        }
    }

    pub fn has_any(&self, of: Collection) -> bool {
        self.shelves.find(of, None, |all| !all.is_empty())
    }

    /// The names of those that a file is in, the innermost first.
    pub fn environment_of<'p>(&self, path: &'p Path) -> Vec<&'p OsStr> {
        self.environments.of(path)
    }

    /// In how many environments the files stand.
    pub fn environment_depths(&self) -> BTreeSet<usize> {
        self.turns.keys().map(|path| self.environment_of(path).len()).collect()
    }
}

impl<'a> State<'a> {
    pub fn new(mut notes: Vec<Notes>, each_source: Arc<EachSource<'a>>) -> Self {
        let directory = Directory::taking(&mut notes);
        let (mut entries, mut covered) = (Vec::new(), Coverage::default());
        for notes in notes {
            entries.extend(notes.kept);
            covered.extend(notes.coverage);
        }
        Self { shelves: Shelves::new(entries, each_source, DEFAULT_NAMESPACE), directory, covered }
    }

    pub(super) fn has_any(&self, of: Collection) -> bool {
        self.shelves.find(of, None, |all| !all.is_empty())
    }

    fn covers(&self, collection: Collection) -> bool {
        self.covered.covers(collection)
    }
}
