//! Which objects meet. A repository may hold several environments, whose objects never do.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::notes::Notes;

/// The folders and files that each define an object that a sibling defines too.
#[derive(Default)]
pub(super) struct Environments(BTreeSet<PathBuf>);

/// An object that another may meet.
pub(super) trait Candidate {
    fn path(&self) -> &Path;
    fn name(&self) -> &str;
    /// Whether it makes no difference which of the two is met.
    fn agrees_with(&self, other: &Self) -> bool;
}

/// What an object finds of a collection.
pub(super) struct Met<'e, C> {
    pub certain: Vec<&'e C>,
    /// The names whose candidates disagree.
    pub doubtful: Vec<&'e str>,
}

/// How many leading parts two paths share.
fn nearness(one: &Path, other: &Path) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

impl Environments {
    pub fn among(sources: &[Notes]) -> Self {
        if sources.iter().all(|notes| sources.first().is_some_and(|it| it.path == notes.path)) {
            return Self::default();
        }
        let places = sources.iter().flat_map(|it| it.identities.iter().map(|&id| (id, &*it.path)));
        let mut places: Vec<_> = places.collect();
        places.sort_unstable();
        places.dedup();
        let mut all = BTreeSet::new();
        for [(identity, one), (next, other)] in places.array_windows() {
            let shared = if identity == next { nearness(one, other) } else { continue };
            let branches =
                [one, other].map(|path| PathBuf::from_iter(path.iter().take(shared + 1)));
            // The files of one application often each bring its Namespace along.
            if !identity.is_namespace || branches.iter().all(|it| it != one && it != other) {
                all.extend(branches);
            }
        }
        Self(all)
    }

    /// The names of the environments that `path` is in, below its first `depth` parts.
    pub fn of<'p>(&self, path: &'p Path, depth: usize) -> Vec<&'p OsStr> {
        let below = path.ancestors().take(path.iter().count().saturating_sub(depth));
        let own = below.take_while(|_| !self.0.is_empty()).filter(|it| self.0.contains(*it));
        own.filter_map(Path::file_stem).collect()
    }

    /// Unless they are of different environments: how near `other` is, and the names of its own.
    fn reach<'p>(&self, asker: &Path, other: &'p Path) -> Option<(usize, Vec<&'p OsStr>)> {
        let depth = nearness(asker, other);
        let (theirs, ours) = (self.of(other, depth), self.of(asker, depth));
        (theirs.is_empty() || ours.is_empty() || theirs == ours).then_some((depth, theirs))
    }

    /// Whether the objects of two files may be in one cluster, however far apart they stand.
    pub fn may_meet(&self, asker: &Path, other: &Path) -> bool {
        self.reach(asker, other).is_some()
    }

    /// Those of the `candidates` that an object in the file `asker` meets.
    pub fn meet<'e, C: Candidate>(
        &self,
        asker: &Path,
        candidates: impl Iterator<Item = &'e C>,
    ) -> Met<'e, C> {
        let mut visible = Vec::new();
        for entry in candidates {
            let reach = self.reach(asker, entry.path());
            visible.extend(reach.map(|(depth, theirs)| (depth, theirs, entry)));
        }
        let nearest = visible.iter().map(|(depth, ..)| *depth).max();
        visible.retain(|(depth, ..)| Some(*depth) == nearest);
        let count = |all: &mut dyn Iterator<Item = &Vec<&OsStr>>| {
            BTreeSet::from_iter(all.filter(|names| !names.is_empty())).len()
        };
        let environments = count(&mut visible.iter().map(|(_, names, _)| names));
        let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (_, names, entry) in &visible {
            by_name.entry(entry.name()).or_default().push((names, *entry));
        }
        let mut met = Met { certain: Vec::new(), doubtful: Vec::new() };
        for (name, mut namesakes) in by_name {
            // A file of the nearest folder itself comes before those of its subfolders.
            let is_own = |entry: &C| Some(entry.path().iter().count() - 1) == nearest;
            if namesakes.iter().any(|(_, entry)| is_own(entry)) {
                namesakes.retain(|(_, entry)| is_own(entry));
            }
            let holders = count(&mut namesakes.iter().map(|(names, _)| *names));
            let is_everywhere = holders == environments || holders == 0;
            let agree = |first: &&C| namesakes.iter().all(|(_, it)| it.agrees_with(first));
            match namesakes.first().map(|(_, first)| *first).filter(agree) {
                Some(first) if is_everywhere => met.certain.push(first),
                _ => met.doubtful.push(name),
            }
        }
        met
    }
}
