//! Matches the findings of a run against a baseline. Each entry excuses as many as it counts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;

use super::baseline::{self, Entry, Fault, Files, STDIN};
use crate::diagnostic::Severity;
use crate::hosts::cli::input::{self, Input};
use crate::hosts::cli::output::counted;
use crate::model::Object;
use crate::model::document::limits::LARGEST_LIST;
use crate::project::{Diagnostic, Verdict};

pub(super) struct Known {
    name: String,
    files: Files,
    /// By file. Those that are spent are removed.
    entries: BTreeMap<Fault, BTreeMap<String, Vec<Entry>>>,
    /// For each fault that was sought elsewhere, the files that its object has left.
    left: BTreeMap<Fault, Vec<String>>,
    /// The objects that a file now holds. None if that cannot be told.
    contents: HashMap<String, Option<HashSet<String>>>,
    checked: HashSet<String>,
}

impl Known {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut entries: BTreeMap<Fault, BTreeMap<String, Vec<Entry>>> = BTreeMap::new();
        for entry in baseline::read(path)?.into_iter().filter(|entry| entry.count > 0) {
            let files = entries.entry(entry.fault.clone()).or_default();
            files.entry(entry.file.clone()).or_default().push(entry);
        }
        let (name, files) = (input::shown(path).into(), Files::of_baseline(path)?);
        let (left, contents, checked) = Default::default();
        Ok(Self { name, files, entries, left, contents, checked })
    }

    pub fn take_from(&mut self, input: &Input, verdict: &mut Verdict) {
        let file = self.files.name(input);
        verdict.diagnostics.retain(|diagnostic| {
            let fault = Fault::of(diagnostic, verdict.identity.as_ref());
            !self.spend(&fault, &file, diagnostic) && !self.spend_moved(&fault, diagnostic)
        });
        self.checked.insert(file);
    }

    fn spend(&mut self, fault: &Fault, file: &str, diagnostic: &Diagnostic) -> bool {
        let Some(files) = self.entries.get_mut(fault) else { return false };
        let Some(entries) = files.get_mut(file) else { return false };
        // The mildest that will do, so that an error's entry is left for an error.
        let fitting = entries.iter_mut().filter(|entry| is_no_worse(diagnostic, entry));
        let Some(entry) = fitting.min_by_key(|entry| is_error(entry)) else { return false };
        entry.count -= 1;
        entries.retain(|entry| entry.count > 0);
        if entries.is_empty() {
            files.remove(file);
        }
        true
    }

    /// A fault follows its object to another file, but not a copy of it.
    fn spend_moved(&mut self, fault: &Fault, diagnostic: &Diagnostic) -> bool {
        let Some(files) = self.entries.get(fault) else { return false };
        let mut left = self.left.remove(fault).unwrap_or_else(|| {
            let has_left = |file: &&String| {
                let read = || objects_in(&self.files.root.join(file));
                let objects = self.contents.entry(file.to_string()).or_insert_with(read);
                objects.as_ref().is_some_and(|it| !it.contains(&fault.object))
            };
            files.keys().filter(|file| *file != STDIN).filter(has_left).cloned().collect()
        });
        while left.pop_if(|file| !files.contains_key(file)).is_some() {}
        let is_spent = left.last().is_some_and(|file| self.spend(fault, file, diagnostic));
        self.left.insert(fault.clone(), left);
        is_spent
    }

    /// An entry that is left over would excuse its fault, if that came back.
    pub fn mended(&self) -> Option<String> {
        let is_gone = |file: &str| file != STDIN && !self.files.root.join(file).exists();
        let files = self.entries.values().flatten();
        let idle = files.filter(|(file, _)| self.checked.contains(*file) || is_gone(file));
        let counts = idle.flat_map(|(_, entries)| entries).map(|entry| entry.count);
        let count = Some(counts.fold(0, usize::saturating_add)).filter(|&count| count > 0)?;
        Some(format!(
            "{} in the baseline no longer found; --write-baseline {} takes out what is fixed",
            counted(count, "finding"),
            self.name
        ))
    }
}

fn is_error(entry: &Entry) -> bool {
    entry.severity == Severity::Error.to_string()
}

/// It is worse as an error, or on one more target.
fn is_no_worse(Diagnostic { severity, finding, .. }: &Diagnostic, known: &Entry) -> bool {
    (*severity != Severity::Error || is_error(known))
        && (known.targets.is_empty() || finding.targets.iter().all(|it| known.targets.contains(it)))
}

fn objects_in(path: &Path) -> Option<HashSet<String>> {
    if !path.exists() {
        return Some(HashSet::new());
    }
    let bytes = input::read_regular(path, LARGEST_LIST).ok()?;
    let objects = Object::from_manifest(&input::decode(&bytes)).ok()?;
    Some(objects.iter().map(|it| baseline::title(it.kind(), it.namespace(), it.name())).collect())
}
