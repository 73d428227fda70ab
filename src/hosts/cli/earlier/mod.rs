//! The earlier forms of objects, for `--old` and `--since`.

mod git;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::about;
use super::input::{self, IfBroken, Input};
use crate::Object;
use crate::document::limits::LARGEST_LIST;
use crate::manifest::Foreign;
use crate::manifest::pairing::{Key, key};

#[derive(Default)]
pub(super) struct Earlier {
    forms: HashMap<Key, Namesakes>,
    /// For each file of a commit, the objects that it holds today, once that is asked.
    today: HashMap<PathBuf, OnceLock<HashSet<Key>>>,
}

/// The earlier objects of one kind and name.
#[derive(Default)]
struct Namesakes {
    /// By file. As JSON, which is small and can be shared between threads.
    forms: BTreeMap<PathBuf, String>,
    /// The files whose form may have moved, under each ending of their paths.
    by_ending: OnceLock<HashMap<PathBuf, PathBuf>>,
}

impl Earlier {
    /// What cannot be read is an error, since each object that it held would pass as a new one.
    pub fn from_paths(paths: &[PathBuf]) -> io::Result<Self> {
        let mut earlier = Self::default();
        for path in paths {
            if !earlier.add(&input::gather_one(path)?, IfBroken::Fail)? {
                let problem = "holds no objects; if there is no earlier form, leave out --old";
                return Err(about(path, problem));
            }
        }
        Ok(earlier)
    }

    /// What `paths` held at a commit.
    pub fn from_git(revision: &str, paths: &[PathBuf]) -> io::Result<Self> {
        if paths.is_empty() || paths.iter().any(|path| path == Path::new("-")) {
            return Err(io::Error::other("--since needs files or folders; for a pipe, use --old"));
        }
        let files = git::files_at(revision, paths)?;
        let today = files.iter().map(|file| (file.path.clone(), OnceLock::new())).collect();
        let mut earlier = Self { today, ..Self::default() };
        // What did not parse then was never applied, and mending it must pass.
        earlier.add(&files, IfBroken::LeaveOut)?;
        Ok(earlier)
    }

    /// False if the inputs do not say what there was.
    fn add(&mut self, inputs: &[Input], if_broken: IfBroken) -> io::Result<bool> {
        let mut has_object = false;
        let has_empty_list = input::each_object(inputs, if_broken, &mut |input, object| {
            let is_manifest = Foreign::of_object(&object).is_none();
            has_object |= is_manifest;
            if let Some(key) = key(&object).filter(|_| is_manifest)
                && let Ok(json) = serde_json::to_string(&object.0.root())
            {
                self.forms.entry(key).or_default().forms.insert(input.path.clone(), json);
            }
        })?;
        Ok(has_object || has_empty_list)
    }

    /// Folders for several clusters hold the same names, so the most similar path wins.
    pub fn find(&self, input: &Input, object: &Object) -> Option<Object> {
        if self.forms.is_empty() {
            return None;
        }
        let key = key(object)?;
        let Namesakes { forms, by_ending } = self.forms.get(&key)?;
        let index = || {
            let moved = forms.keys().filter(|path| !self.stayed(path, &key));
            moved.flat_map(|path| endings(path).map(|end| (end.into(), path.clone()))).collect()
        };
        let most_similar = || {
            let by_ending = by_ending.get_or_init(index);
            forms.get(endings(&input.path).find_map(|ending| by_ending.get(ending))?)
        };
        Object::from_json(forms.get(&input.path).or_else(most_similar)?).ok()
    }

    /// If so, an object of that name in another file is a copy, and has not moved there.
    fn stayed(&self, path: &Path, wanted: &Key) -> bool {
        let read = || {
            let bytes = input::read_regular(path, LARGEST_LIST).unwrap_or_default();
            let objects = Object::from_manifest(&input::decode(&bytes)).unwrap_or_default();
            objects.iter().filter_map(key).collect()
        };
        self.today.get(path).is_some_and(|keys| keys.get_or_init(read).contains(wanted))
    }
}

/// The path, and it without ever more of its first parts, down to none.
fn endings(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| {
        let mut parts = path.components();
        parts.next().map(|_| parts.as_path())
    })
}
