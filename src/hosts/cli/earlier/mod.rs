//! The earlier forms of objects, for `--old` and `--since`.

mod git;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::input::{self, Input};
use crate::Object;
use crate::manifest::Foreign;
use crate::schema::{Resource, group_of};

/// Group, kind, namespace and name.
type Key = [String; 4];

#[derive(Default)]
pub(super) struct Earlier {
    forms: HashMap<Key, Vec<Form>>,
    /// Whether a form's path is where its file still is, unless that has moved.
    is_history: bool,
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
        let mut earlier = Self { is_history: true, ..Self::default() };
        earlier.add(&git::files_at(revision, paths)?)?;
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
        let form = if self.is_history {
            let own = forms.clone().rfind(|form| form.path == input.path);
            own.or_else(|| {
                forms
                    .filter(|form| !still_holds(&form.path, &key))
                    .max_by_key(|form| likeness(&form.path, &input.path))
            })
        } else {
            forms.max_by_key(|form| likeness(&form.path, &input.path))
        };
        Object::from_json(&form?.json).ok()
    }
}

fn key(object: &Object) -> Option<Key> {
    let resource = Resource::find(object.api_version(), object.kind());
    let namespace = match object.namespace() {
        _ if resource.is_some_and(|resource| !resource.namespaced) => "",
        "default" => "",
        other => other,
    };
    let parts = [group_of(object.api_version()), object.kind(), namespace, object.name()];
    (!object.name().is_empty()).then(|| parts.map(String::from))
}

/// How many parts two paths end with in common.
fn likeness(one: &Path, other: &Path) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

/// If so, an object of that name in another file is a copy, and has not moved there.
fn still_holds(path: &Path, wanted: &Key) -> bool {
    let bytes = std::fs::read(path).unwrap_or_default();
    let objects = Object::from_manifest(&input::decode(&bytes)).unwrap_or_default();
    objects.iter().any(|object| key(object).as_ref() == Some(wanted))
}
