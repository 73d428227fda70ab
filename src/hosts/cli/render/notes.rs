//! What the summary says of rendering.

use std::collections::BTreeSet;

use super::KUSTOMIZATIONS;
use super::obstacle::Cause;
use super::scene::declares_units;
use crate::diagnostic::Code;
use crate::hosts::cli::input::Input;
use crate::model::wording::listed;
use crate::project::{Status, Verdict};

const MOST_NAMED: usize = 8;

#[derive(Default)]
pub(super) struct Notes {
    is_rendering: bool,
    /// By `--since`.
    pub untouched: usize,
    kustomizations: usize,
    charts: usize,
    declarers: usize,
    /// The objects that are not refused for what may still be mended.
    excused: usize,
    unknown: BTreeSet<String>,
    remote: BTreeSet<String>,
    /// Each with its reason.
    not_rendered: Vec<String>,
}

fn counted(count: usize, noun: &str, rest: &str) -> String {
    format!("{count} {noun}{}{rest}", if count == 1 { "" } else { "s" })
}

fn some_of<'a>(all: impl ExactSizeIterator<Item = &'a String>) -> String {
    let others = all.len().checked_sub(MOST_NAMED).filter(|&count| count > 0);
    listed(all.take(MOST_NAMED).cloned().chain(others.map(|count| format!("{count} more"))), "and")
}

impl Notes {
    pub fn new(is_rendering: bool) -> Self {
        Self { is_rendering, ..Self::default() }
    }

    pub fn count(&mut self, input: &Input, verdict: &Verdict) {
        self.unknown.extend(verdict.unknown.iter().cloned());
        if let Some(object) = &verdict.identity {
            let is_excused = verdict
                .diagnostics
                .iter()
                .any(|it| it.finding.code == Code::UNCHECKED_NOT_RENDERED);
            self.excused += usize::from(is_excused);
            self.declarers += usize::from(declares_units(&object.api_version, &object.kind));
        } else if matches!(verdict.status, Status::Skipped(_)) {
            self.kustomizations +=
                usize::from(KUSTOMIZATIONS.iter().any(|name| input.path.ends_with(name)));
            self.charts += usize::from(input.path.ends_with("Chart.yaml"));
        }
    }

    pub fn count_obstacle(&mut self, cause: Cause, unit: &str, message: &str) {
        match cause {
            Cause::Remote => _ = self.remote.insert(unit.into()),
            Cause::Unknown => self.not_rendered.push(format!("{unit}: {message}")),
            _ => {}
        }
    }

    pub fn worded(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let sources = [
            (self.kustomizations, "kustomization", ""),
            (self.charts, "chart", ""),
            (self.declarers, "source", " of Flux or Argo CD"),
        ];
        let sources = Vec::from_iter(
            sources
                .iter()
                .filter(|it| it.0 > 0)
                .map(|(count, noun, rest)| counted(*count, noun, rest)),
        );
        if !self.is_rendering && !sources.is_empty() {
            notes.push(format!(
                "not built: {}; --render checks what would be deployed",
                listed(sources, "and")
            ));
        }
        if self.excused > 0 {
            let way_out =
                if self.is_rendering { "-o json says where" } else { "--render checks the result" };
            notes.push(format!(
                "not checked: {}; {way_out}",
                counted(self.excused, "object", " whose faults a patch or a value may yet mend")
            ));
        }
        if !self.remote.is_empty() {
            notes.push(format!(
                "not rendered, in whole or in part, since remote: {}; --render-remote fetches them",
                some_of(self.remote.iter())
            ));
        }
        notes.extend(self.not_rendered.iter().take(MOST_NAMED).cloned());
        if let Some(others @ 1..) = self.not_rendered.len().checked_sub(MOST_NAMED) {
            notes.push(format!(
                "not rendered: {}; -o json lists them",
                counted(others, "more unit", "")
            ));
        }
        if !self.unknown.is_empty() {
            notes.push(format!(
                "known only in the cluster, and so not judged: {}",
                some_of(self.unknown.iter())
            ));
        }
        if self.untouched > 0 {
            notes.push(format!(
                "left out: {}",
                counted(self.untouched, "unit", " that the change does not touch")
            ));
        }
        notes
    }
}
