//! The earlier forms of objects, for `--old` and `--since`.

mod git;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::input::{self, Input};
use crate::Object;
use crate::manifest::Foreign;
use crate::manifest::pairing::{Key, key};

#[derive(Default)]
pub(super) struct Earlier {
    forms: HashMap<Key, Vec<Form>>,
    /// For each file of a commit, the objects that it holds today, once that is asked.
    today: HashMap<PathBuf, OnceLock<HashSet<Key>>>,
}

/// As JSON, which is small and can be shared between threads.
struct Form {
    path: PathBuf,
    json: String,
}

impl Earlier {
    pub fn from_paths(paths: &[PathBuf]) -> io::Result<Self> {
        let mut earlier = Self::default();
        for path in paths {
            earlier.add(&input::gather_one(path)?)?;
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
        earlier.add(&files)?;
        Ok(earlier)
    }

    fn add(&mut self, inputs: &[Input]) -> io::Result<()> {
        input::each_object(inputs, &mut |input, object| {
            if let Some(key) = key(&object).filter(|_| Foreign::of_object(&object).is_none())
                && let Ok(json) = serde_json::to_string(&object.0.root())
            {
                self.forms.entry(key).or_default().push(Form { path: input.path.clone(), json });
            }
        })
    }

    /// Folders for several clusters hold the same names, so the most similar path wins.
    pub fn find(&self, input: &Input, object: &Object) -> Option<Object> {
        if self.forms.is_empty() {
            return None;
        }
        let key = key(object)?;
        let forms = self.forms.get(&key)?.iter();
        let forms = forms.filter(|form| form.path == input.path || !self.stayed(&form.path, &key));
        let form = forms
            .max_by_key(|form| (form.path == input.path, likeness(&form.path, &input.path)))?;
        Object::from_json(&form.json).ok()
    }

    /// If so, an object of that name in another file is a copy, and has not moved there.
    fn stayed(&self, path: &Path, wanted: &Key) -> bool {
        let read = || {
            let bytes = std::fs::read(path).unwrap_or_default();
            let objects = Object::from_manifest(&input::decode(&bytes)).unwrap_or_default();
            objects.iter().filter_map(key).collect()
        };
        self.today.get(path).is_some_and(|keys| keys.get_or_init(read).contains(wanted))
    }
}

/// How many parts two paths end with in common.
fn likeness(one: &Path, other: &Path) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}
