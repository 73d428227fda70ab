//! The file of known findings: JSON with one on each line, sorted, and without line numbers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::diagnostic::Severity;
use crate::hosts::cli::input::{self, Input};
use crate::hosts::cli::output::{counted, inert_json};
use crate::hosts::cli::{about, repository};
use crate::model::document::limits::LARGEST_LIST;
use crate::project::ignoring::digest;
use crate::project::{Diagnostic, Identity, Verdict};

/// The key of the format's version.
const MARK: &str = "kubeverdictBaseline";
const VERSION: u64 = 1;
pub(super) const STDIN: &str = "-";

/// A fault, wherever it stands.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Fault {
    /// Such as `Service shop/web`.
    pub object: String,
    code: String,
    field: String,
    digest: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    pub file: String,
    #[serde(flatten)]
    pub fault: Fault,
    pub severity: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub count: usize,
}

fn one() -> usize {
    1
}

fn is_one(count: &usize) -> bool {
    *count == 1
}

impl Fault {
    pub fn of(Diagnostic { finding, .. }: &Diagnostic, object: Option<&Identity>) -> Self {
        let digest = match finding.standing.digest {
            0 => digest::of_words(finding),
            digest => digest,
        };
        Self {
            object: object.map(|it| title(&it.kind, &it.namespace, &it.name)).unwrap_or_default(),
            code: finding.code.to_string(),
            field: digest::without_positions(&finding.field),
            digest: format!("{digest:016x}"),
        }
    }
}

pub(super) fn title(kind: &str, namespace: &str, name: &str) -> String {
    format!("{kind} {namespace}{}{name}", if namespace.is_empty() { "" } else { "/" })
}

/// How a baseline names files: from the root of its repository, or else from its own folder.
pub(super) struct Files {
    pub root: PathBuf,
    paths: repository::Paths,
}

impl Files {
    pub fn of_baseline(path: &Path) -> io::Result<Self> {
        let folder =
            repository::folder_of(path).ok_or_else(|| about(path, "has no such folder"))?;
        let here = fs::canonicalize(".")?;
        let root = repository::root_of(&folder).or(repository::root_of(&here)).unwrap_or(&folder);
        Ok(Self { root: root.into(), paths: repository::Paths::from(root.into()) })
    }

    pub fn name(&mut self, input: &Input) -> String {
        if input.is_stdin() { STDIN.into() } else { self.paths.of(&input.path) }
    }
}

pub(super) fn read(path: &Path) -> io::Result<Vec<Entry>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Head {
        kubeverdict_baseline: u64,
    }
    #[derive(Deserialize)]
    struct Body {
        findings: Vec<Entry>,
    }
    let bytes = input::read_named(path, LARGEST_LIST)?;
    let text = input::decode(&bytes);
    // serde's own message may quote the file, which may be any.
    let broken = |error: serde_json::Error| match text.contains(MARK) {
        true => about(path, format!("line {} is broken; use --write-baseline again", error.line())),
        false => about(path, "is not a baseline; --write-baseline makes one"),
    };
    match serde_json::from_str::<Head>(&text).map_err(broken)?.kubeverdict_baseline {
        VERSION => Ok(serde_json::from_str::<Body>(&text).map_err(broken)?.findings),
        other => {
            Err(about(path, format!("is of version {other}, which needs a newer kubeverdict")))
        }
    }
}

/// Takes in every finding of a run.
pub(super) struct Recorder {
    path: PathBuf,
    files: Files,
    counts: BTreeMap<Entry, usize>,
}

impl Recorder {
    pub fn new(path: &Path) -> io::Result<Self> {
        // With its value left out, the flag would take a manifest for it.
        if path.is_dir() || path.is_file() && holds_something_else(path)? {
            return Err(about(path, "is not a baseline, and so is not overwritten"));
        }
        let (files, counts) = (Files::of_baseline(path)?, BTreeMap::new());
        Ok(Self { path: path.into(), files, counts })
    }

    /// That an object is unchecked is no fault, unless it fails the run.
    pub fn take_from(&mut self, input: &Input, verdict: &mut Verdict) {
        for diagnostic in std::mem::take(&mut verdict.diagnostics) {
            if diagnostic.severity == Severity::Unchecked && !diagnostic.finding.standing.is_denied
            {
                verdict.diagnostics.push(diagnostic);
                continue;
            }
            let entry = Entry {
                file: self.files.name(input),
                fault: Fault::of(&diagnostic, verdict.identity.as_ref()),
                severity: diagnostic.severity.to_string(),
                targets: diagnostic.finding.targets,
                count: 1,
            };
            *self.counts.entry(entry).or_default() += 1;
        }
    }

    /// Says what it did.
    pub fn write(self) -> io::Result<String> {
        let total: usize = self.counts.values().sum();
        let mut lines = Vec::new();
        for (entry, count) in self.counts {
            let json = serde_json::to_string(&Entry { count, ..entry })?;
            lines.push(format!("\n{}", inert_json(&json)));
        }
        let text = format!("{{\"{MARK}\":{VERSION},\"findings\":[{}\n]}}\n", lines.join(","));
        if text.len() > LARGEST_LIST {
            return Err(about(
                &self.path,
                format!("would be past the limit of {LARGEST_LIST} bytes"),
            ));
        }
        fs::write(&self.path, text).map_err(|error| about(&self.path, error))?;
        Ok(format!("wrote {} to {}", counted(total, "finding"), input::shown(&self.path)))
    }
}

fn holds_something_else(path: &Path) -> io::Result<bool> {
    let bytes = input::read_regular(path, LARGEST_LIST)?;
    let text = input::decode(&bytes);
    Ok(!text.trim().is_empty() && !text.contains(MARK))
}
