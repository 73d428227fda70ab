//! Which two objects are the earlier and the later form of one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::apply::is_export;
use super::source::Reading;
use super::{Apply, NonManifest, Source};
use crate::model::{Key, Object};

/// An earlier form is read anew for each namesake. All of them together may take this many bytes
/// more than the namesakes' own sizes account for.
const MOST_READ_AGAIN: usize = 32 << 20;
const AMBIGUOUS: &str = "was judged as a new object, since it names no namespace and several have \
    an earlier object of its name; give --namespace";
const TOO_OFTEN: &str = "was judged as a new object, since too many small objects of this name \
    have one large earlier form";

/// Whether a file still holds an object. One of that name in another file is then a copy.
type Stayed = dyn Fn(&Path, &Key) -> bool + Send + Sync;

#[derive(Default)]
pub(crate) struct Earlier {
    forms: BTreeMap<Key, Namesakes>,
    /// For the objects that name none.
    namespace: String,
    /// Nobody gave the namespace, so the one of kubectl's context may be any.
    pub(super) is_namespace_assumed: bool,
    /// The other namespaces that have an object, by its key without one.
    elsewhere: BTreeMap<Key, BTreeSet<String>>,
    read_again: AtomicUsize,
    /// Whether some export has none.
    #[cfg(feature = "cli")]
    pub lacks_managed_fields: bool,
    pub stayed: Option<Box<Stayed>>,
}

/// The earlier objects of one kind and name.
#[derive(Default)]
struct Namesakes {
    /// By file.
    forms: BTreeMap<PathBuf, Form>,
    /// The files whose form may have moved, under each ending of their paths.
    by_ending: OnceLock<BTreeMap<PathBuf, BTreeSet<PathBuf>>>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only it says what is removed"))]
struct Form {
    json: String,
    is_export: bool,
    /// Whether its file is among those that are checked, so that it is missed if nothing pairs with it.
    is_expected: bool,
    line: usize,
    has_aliases: bool,
    /// That of the unit which it was rendered in.
    tool: Option<Apply>,
    is_paired: AtomicBool,
}

/// What an object has for an earlier form.
pub(super) enum Pairing {
    New,
    With(Object),
    /// Why its earlier form cannot be told.
    Unknown(&'static str),
}

/// An earlier manifest's object that has no later form.
#[cfg(feature = "cli")]
pub(crate) struct Unpaired<'a> {
    pub path: &'a Path,
    pub line: usize,
    pub json: &'a str,
    pub has_aliases: bool,
    pub tool: Option<Apply>,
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
        self.add_from(source, true)
    }

    /// With `is_expected` false, its objects count only if they have moved to a checked file.
    pub fn add_from(&mut self, source: Source, is_expected: bool) -> Reading {
        source.each_object(&mut |object, line| {
            if object.name().is_empty() || NonManifest::of_object(&object).is_some() {
                return;
            }
            let (key, is_export) = (Key::of(&object, &self.namespace), is_export(&object));
            #[cfg(feature = "cli")]
            if is_export && object.0.root().entry_of("metadata").child("managedFields").is_none() {
                self.lacks_managed_fields = true;
            }
            if !key.namespace.is_empty() && key.namespace != self.namespace {
                let anywhere = Key { namespace: String::new(), ..key.clone() };
                self.elsewhere.entry(anywhere).or_default().insert(key.namespace.clone());
            }
            let (json, has_aliases) = (object.to_json(), object.0.has_aliases());
            let (is_paired, tool) =
                (AtomicBool::new(false), source.rendering.and_then(|it| it.apply));
            let form = Form { json, is_export, is_expected, line, has_aliases, tool, is_paired };
            self.forms.entry(key).or_default().forms.insert(source.short_path().into(), form);
        })
    }

    pub(super) fn find(&self, path: &Path, object: &Object) -> Option<Object> {
        if let Pairing::With(old) = self.pair(path, object) { Some(old) } else { None }
    }

    pub(super) fn pair(&self, path: &Path, object: &Object) -> Pairing {
        if self.forms.is_empty() {
            return Pairing::New;
        }
        let (key, path) =
            (Key::of(object, &self.namespace), path.strip_prefix(".").unwrap_or(path));
        let is_anywhere = self.is_namespace_assumed && object.namespace().is_empty();
        let is_elsewhere = is_anywhere && !self.has(&key);
        let form = match is_elsewhere {
            true => match self.forms_elsewhere(path, key).as_slice() {
                [_, _, ..] => return Pairing::Unknown(AMBIGUOUS),
                forms => forms.first().copied(),
            },
            false => self.form(path, &key),
        };
        let Some(form) = form else { return Pairing::New };
        if form.is_paired.swap(true, Relaxed) {
            let excess = form.json.len().saturating_sub(4096 + 8 * object.to_json().len());
            if excess > 0 && self.read_again.fetch_add(excess, Relaxed) > MOST_READ_AGAIN {
                return Pairing::Unknown(TOO_OFTEN);
            }
        }
        let Ok(old) = Object::from_json(&form.json) else { return Pairing::New };
        if is_elsewhere {
            // It stays among the other objects that name none.
            old.0.root().entry_of("metadata").entry_of("namespace").clear();
        }
        Pairing::With(old)
    }

    /// Up to two, each in another namespace.
    fn forms_elsewhere(&self, path: &Path, key: Key) -> Vec<&Form> {
        const MOST_NAMESPACES: usize = 100;
        let key = Key { namespace: String::new(), ..key };
        let namespaces = self.elsewhere.get(&key).into_iter().flatten().take(MOST_NAMESPACES);
        let form = |namespace: &String| {
            self.form(path, &Key { namespace: namespace.clone(), ..key.clone() })
        };
        namespaces.filter_map(form).take(2).collect()
    }

    /// Folders for several clusters hold the same names, so the most similar path wins: the one
    /// with the longest common ending, and of those the one with the longest common start.
    fn form(&self, path: &Path, key: &Key) -> Option<&Form> {
        let Namesakes { forms, by_ending } = self.forms.get(key)?;
        let index = || {
            let mut index: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
            for path in forms.keys().filter(|path| !self.has_stayed(path, key)) {
                endings(path)
                    .for_each(|end| _ = index.entry(end.into()).or_default().insert(path.clone()));
            }
            index
        };
        let most_similar = || {
            let by_ending = by_ending.get_or_init(index);
            let alike = endings(path).find_map(|ending| by_ending.get(ending))?;
            let (before, after) = (alike.range(..path.to_owned()), alike.range(path.to_owned()..));
            let shared =
                |other: &&PathBuf| other.iter().zip(path).take_while(|(a, b)| a == b).count();
            forms.get(before.rev().take(1).chain(after.take(1)).max_by_key(shared)?)
        };
        forms.get(path).or_else(most_similar)
    }

    fn has_stayed(&self, path: &Path, key: &Key) -> bool {
        self.stayed.as_ref().is_some_and(|stayed| stayed(path, key))
    }

    /// Once every source is checked. An export holds more than any one set of manifests makes.
    #[cfg(feature = "cli")]
    pub fn unpaired(&self) -> Vec<Unpaired<'_>> {
        let mut all = Vec::new();
        for (key, Namesakes { forms, .. }) in &self.forms {
            for (path, form) in forms {
                let &Form { ref json, is_export, is_expected, line, has_aliases, tool, .. } = form;
                let is_missed = is_expected && !is_export && !form.is_paired.load(Relaxed);
                if is_missed && !self.has_stayed(path, key) {
                    all.push(Unpaired { path, line, json, has_aliases, tool });
                }
            }
        }
        all.sort_by_key(|it| (it.path, it.line));
        all
    }
}

/// The path, and it without ever more of its first parts, down to none.
fn endings(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| {
        let mut parts = path.components();
        parts.next().map(|_| parts.as_path())
    })
}
