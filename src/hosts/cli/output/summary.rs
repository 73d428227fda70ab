//! The counts at the end of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::{Denied, printable};
use crate::diagnostic::{Code, Severity};
use crate::hosts::cli::Outcome;
use crate::hosts::cli::earlier::Changes;
use crate::model::cluster::Release;
use crate::model::wording::listed;
use crate::project::{Diagnostic, Status, Verdict};
use crate::server::Settings;

pub(in crate::hosts::cli) const APPROXIMATE: &str = "some verdicts are approximate: no server of \
    that release has confirmed the rules of these kinds, so its own fields and gates are used with \
    the nearest verified rules";
const MOST_KINDS_NAMED: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::hosts::cli) struct Summary {
    kubernetes_versions: Vec<String>,
    /// Those on which some pass has judged an object.
    #[serde(skip)]
    releases: BTreeSet<Release>,
    pub files: usize,
    /// Whether the input was not chosen for holding objects.
    #[serde(skip)]
    pub may_be_empty: bool,
    accepted: usize,
    refused: usize,
    unchecked: usize,
    unreadable: usize,
    skipped: usize,
    /// With dropped fields and advice.
    warnings: usize,
    /// The findings that a flag, a rule, a comment or an annotation left out.
    ignored: usize,
    /// Those that the baseline left out.
    pub baselined: usize,
    /// The warnings that fail by their code.
    #[serde(skip)]
    denied_warnings: usize,
    /// The objects and documents that fail the run.
    failed: usize,
    /// False if some file could not be opened or read to its end.
    pub complete: bool,
    approximate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Changes>,
    #[serde(skip)]
    unchecked_kinds: BTreeMap<String, usize>,
    /// How to have those checked.
    #[serde(skip)]
    pub way_out: String,
    /// Further notes, from other parts of the run.
    #[serde(skip)]
    pub remarks: Vec<String>,
    #[serde(skip)]
    denied: Denied,
}

impl Summary {
    pub fn new(settings: &Settings, files: usize, denied: Denied) -> Self {
        let releases = BTreeSet::from_iter(Self::releases_of(settings));
        Self {
            kubernetes_versions: releases.iter().map(ToString::to_string).collect(),
            releases: BTreeSet::new(),
            files,
            may_be_empty: false,
            accepted: 0,
            refused: 0,
            unchecked: 0,
            unreadable: 0,
            skipped: 0,
            warnings: 0,
            ignored: 0,
            baselined: 0,
            denied_warnings: 0,
            failed: 0,
            complete: true,
            approximate: false,
            changes: None,
            unchecked_kinds: BTreeMap::new(),
            way_out: crate::hosts::cli::schemas::hint(settings),
            remarks: Vec::new(),
            denied,
        }
    }

    pub fn releases_of(settings: &Settings) -> Vec<Release> {
        let targets = settings.targets.iter().map(|target| target.cluster.release);
        targets.chain([settings.cluster.release]).collect()
    }

    pub fn judged_on(&mut self, releases: Vec<Release>) {
        self.releases.extend(releases);
        self.kubernetes_versions = self.releases.iter().map(ToString::to_string).collect();
    }

    pub fn add_changes(&mut self, changes: Option<Changes>) {
        changes.into_iter().for_each(|it| self.changes.get_or_insert_default().add(it));
    }

    pub fn count(&mut self, verdict: &Verdict) {
        match verdict.status {
            _ if verdict.is_continued => {}
            Status::Accepted => self.accepted += 1,
            Status::Refused => self.refused += 1,
            Status::Unchecked => self.unchecked += 1,
            Status::Unreadable => self.unreadable += 1,
            Status::Skipped(_) => self.skipped += 1,
            Status::Empty => {}
        }
        for diagnostic in &verdict.diagnostics {
            match (diagnostic.severity, &verdict.identity) {
                (Severity::Error, _) => {}
                _ if diagnostic.finding.code == Code::UNCHECKED_NOT_RENDERED => {}
                (Severity::Unchecked, _) if diagnostic.finding.code == Code::UNCHECKED_RULE => {}
                // The advice names a likelier cause than a missing definition.
                (Severity::Unchecked, _) if verdict.diagnostics.iter().any(is_about_kind) => {}
                (Severity::Unchecked, Some(object)) => {
                    let kind = format!("{} {}", object.api_version, object.kind);
                    *self.unchecked_kinds.entry(kind).or_default() += 1;
                }
                _ => {
                    self.warnings += 1;
                    self.denied_warnings += usize::from(diagnostic.finding.standing.is_denied);
                }
            }
        }
        self.ignored += verdict.ignored;
        self.failed += usize::from(self.denied.first_failure(verdict).is_some());
        self.approximate |= verdict.approximate;
    }

    pub fn outcome(&self) -> Outcome {
        match self.failed {
            _ if !self.complete => Outcome::CouldNotRun,
            0 if self.may_be_empty => Outcome::Accepted,
            // A command that failed leaves an empty pipe.
            0 if self.objects() > 0 || !(self.denied.deny_unchecked || self.denied.deny_empty) => {
                Outcome::Accepted
            }
            _ => Outcome::Refused,
        }
    }

    fn objects(&self) -> usize {
        self.accepted + self.refused + self.unchecked
    }

    /// For a format that does not print the summary.
    pub(super) fn excused(&self) -> impl Iterator<Item = String> {
        let counts = [(self.ignored, "ignored"), (self.baselined, "in the baseline")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        counts.map(|(count, how)| format!("{} {how}", counted(count, "finding")))
    }

    /// What is said once for the whole run.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.remarks.iter().map(|it| printable(it).into_owned()));
        if !self.unchecked_kinds.is_empty() {
            let named = self.unchecked_kinds.iter().take(MOST_KINDS_NAMED);
            let named = named.map(|(kind, count)| format!("{count} {}", printable(kind)));
            let others = self.unchecked_kinds.len().saturating_sub(MOST_KINDS_NAMED);
            let kinds =
                listed(named.chain((others > 0).then(|| counted(others, "more kind"))), "and");
            notes.push(format!("not checked: {kinds}; {}", self.way_out));
        }
        notes.extend(self.changes.iter().flat_map(Changes::notes));
        if self.approximate {
            notes.push(APPROXIMATE.into());
        }
        if self.objects() + self.unreadable == 0 {
            notes.push("the input holds no objects, so nothing was checked".into());
        }
        // Each environment may have said the same.
        let mut seen = BTreeSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        notes
    }
}

fn is_about_kind(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Advice
        && matches!(&*diagnostic.finding.field, "apiVersion" | "kind")
}

pub(in crate::hosts::cli) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { accepted, refused, unchecked, .. } = self;
        let (objects, files) = (counted(self.objects(), "object"), counted(self.files, "file"));
        let releases = listed(&self.kubernetes_versions, "and");
        write!(out, "{objects} in {files}, on Kubernetes {releases}: ")?;
        write!(out, "{accepted} accepted, {refused} refused, {unchecked} unchecked")?;
        let denied = match self.denied_warnings {
            count if self.denied.deny_warnings || count == self.warnings => " (denied)".into(),
            0 => String::new(),
            count => format!(" ({count} denied)"),
        };
        let extras = [
            (self.unreadable, "unreadable document", ""),
            (self.warnings, "warning", &denied),
            (self.skipped, "non-manifest", " skipped"),
        ];
        let mut extras = extras.into_iter().filter(|(count, ..)| *count > 0);
        extras
            .try_for_each(|(count, noun, rest)| write!(out, "; {}{rest}", counted(count, noun)))?;
        self.excused().try_for_each(|count| write!(out, "; {count}"))?;
        self.changes.iter().try_for_each(|changes| write!(out, "\n{changes}"))
    }
}
