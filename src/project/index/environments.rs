//! Which objects meet. A repository may hold several environments, whose objects never do.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::notes::Notes;

/// The folders and files that each define an object that a sibling defines too.
#[derive(Default)]
pub(super) struct Environments {
    all: HashSet<PathBuf>,
    /// Of each source, since taking a path apart costs more than all else in a look-up.
    places: HashMap<OsString, Place>,
    hasher: RandomState,
}

#[derive(Clone)]
struct Place {
    /// A digest of each part of the path.
    parts: Box<[u64]>,
    /// The environments that it is in, the innermost first: how many parts each has, and its name.
    environments: Box<[(usize, u64)]>,
}

impl Place {
    /// The names of the environments below its first `depth` parts.
    fn below(&self, depth: usize) -> impl Iterator<Item = u64> {
        self.environments.iter().take_while(move |it| it.0 > depth).map(|it| it.1)
    }
}

/// How a candidate stands to an asker.
struct Reach {
    /// How many leading parts their paths share.
    depth: usize,
    /// The names of its environments below those.
    environments: Vec<u64>,
    /// Whether it is in a file of the folder that they share.
    is_in_folder: bool,
}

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
        let is_one_file =
            sources.iter().all(|notes| sources.first().is_some_and(|it| it.path == notes.path));
        let all = if is_one_file { HashSet::new() } else { Self::branches(sources) };
        let mut own = Self { all, ..Self::default() };
        let places = sources.iter().map(|it| (it.path.as_os_str().into(), own.locate(&it.path)));
        own.places = places.collect();
        own
    }

    fn branches(sources: &[Notes]) -> HashSet<PathBuf> {
        let places = sources.iter().flat_map(|it| it.identities.iter().map(|&id| (id, &*it.path)));
        let mut places: Vec<_> = places.collect();
        places.sort_unstable();
        places.dedup();
        let mut all = HashSet::new();
        for [(identity, one), (next, other)] in places.array_windows() {
            let shared = if identity == next { nearness(one, other) } else { continue };
            let branches =
                [one, other].map(|path| PathBuf::from_iter(path.iter().take(shared + 1)));
            // The files of one application often each bring its Namespace along.
            if !identity.is_namespace || branches.iter().all(|it| it != one && it != other) {
                all.extend(branches);
            }
        }
        all
    }

    /// The environments that `path` is in, the innermost first.
    fn around<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Path> {
        path.ancestors().take_while(|_| !self.all.is_empty()).filter(|it| self.all.contains(*it))
    }

    /// Their names.
    pub fn of<'p>(&self, path: &'p Path) -> Vec<&'p OsStr> {
        self.around(path).filter_map(Path::file_stem).collect()
    }

    fn locate(&self, path: &Path) -> Place {
        let named = |it: &Path| Some((it.iter().count(), self.hasher.hash_one(it.file_stem()?)));
        let parts = path.iter().map(|part| self.hasher.hash_one(part)).collect();
        Place { parts, environments: self.around(path).filter_map(named).collect() }
    }

    fn place(&self, path: &Path) -> Cow<'_, Place> {
        self.places
            .get(path.as_os_str())
            .map_or_else(|| Cow::Owned(self.locate(path)), Cow::Borrowed)
    }

    /// None if they are of different environments.
    fn reach(&self, asker: &Place, other: &Path) -> Option<Reach> {
        let other = self.place(other);
        let depth = asker.parts.iter().zip(&other.parts).take_while(|(a, b)| a == b).count();
        let is_shared = |place: &Place| place.below(depth).next().is_none();
        let meets =
            is_shared(asker) || is_shared(&other) || asker.below(depth).eq(other.below(depth));
        let is_in_folder = other.parts.len() == depth + 1;
        meets.then(|| Reach { depth, environments: other.below(depth).collect(), is_in_folder })
    }

    /// Whether the objects of two files may be in one cluster, however far apart they stand.
    pub fn may_meet(&self, asker: &Path, other: &Path) -> bool {
        self.reach(&self.place(asker), other).is_some()
    }

    /// Those of the `candidates`, which are sorted by name, that an object in the file `asker` meets.
    pub fn meet<'e, C: Candidate>(
        &self,
        asker: &Path,
        candidates: impl Iterator<Item = &'e C>,
    ) -> Met<'e, C> {
        let asker = self.place(asker);
        let visible = candidates.filter_map(|it| Some((self.reach(&asker, it.path())?, it)));
        let mut visible = Vec::from_iter(visible);
        let nearest = visible.iter().map(|(reach, _)| reach.depth).max();
        visible.retain(|(reach, _)| Some(reach.depth) == nearest);
        let count = |all: &mut dyn Iterator<Item = &(Reach, &C)>| {
            let mut names = BTreeSet::new();
            names.extend(all.map(|it| &it.0.environments).filter(|names| !names.is_empty()));
            names.len()
        };
        let environments = count(&mut visible.iter());
        let mut met = Met { certain: Vec::new(), doubtful: Vec::new() };
        for namesakes in visible.chunk_by(|one, other| one.1.name() == other.1.name()) {
            // A file of the nearest folder itself comes before those of its subfolders.
            let has_own = namesakes.iter().any(|it| it.0.is_in_folder);
            let mut namesakes = namesakes.iter().filter(|it| it.0.is_in_folder || !has_own);
            let holders = count(&mut namesakes.clone());
            let Some(&(_, first)) = namesakes.next() else { continue };
            match (holders == environments || holders == 0)
                && namesakes.all(|it| it.1.agrees_with(first))
            {
                true => met.certain.push(first),
                false => met.doubtful.push(first.name()),
            }
        }
        met
    }
}
