//! The findings that an error hides. A server stops at the first stage that fails, so excusing an
//! error would else let every fault of the later stages through.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Code, Finding, Reason, Report, Severity};
use crate::model::document::limits::MOST_FINDINGS;
use crate::project::{Diagnostic, Project, Source, Status, Verdict, manifest};

/// Adds them to the `verdicts` on `source`.
pub(super) fn add(project: &Project, source: Source, verdicts: &mut [Verdict]) {
    let refused = verdicts.iter().filter(|verdict| verdict.status == Status::Refused);
    let lines: BTreeSet<usize> = refused.map(|verdict| verdict.line).collect();
    if !lines.is_empty() {
        let further =
            manifest::examine(source, &mut |object, verdict| match lines.contains(&verdict.line) {
                true => project.judge(source, object, verdict, true),
                false => Report::accepted(),
            });
        let pairs = verdicts.iter_mut().zip(further);
        pairs.filter(|(it, _)| it.status == Status::Refused).for_each(|(it, all)| join(it, all));
    }
    verdicts.iter_mut().for_each(note_limit);
}

fn join(verdict: &mut Verdict, further: Verdict) {
    let errors = || verdict.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let mut places: BTreeMap<u32, Vec<&Finding>> = BTreeMap::new();
    for Diagnostic { finding, .. } in &verdict.diagnostics {
        places.entry(finding.span.start).or_default().push(finding);
    }
    let lost: Vec<&Finding> = errors().map(|it| &it.finding).filter(|it| is_lost(it)).collect();
    let is_news = |Diagnostic { finding, .. }: &Diagnostic| {
        let mut there = places.get(&finding.span.start).into_iter().flatten();
        // A workload's Pod repeats the faults of its template, under another path.
        let is_same = |it: &&Finding| {
            it.code == finding.code && finding.message.ends_with(&it.message) || is_lost(it)
        };
        !there.any(is_same) && !lost.iter().any(|it| is_within(&finding.field, &it.field))
    };
    let mut news: Vec<Diagnostic> = further.diagnostics.into_iter().filter(is_news).collect();
    if errors().any(|it| it.finding.code.family() == "kind") {
        let message = "nothing else was checked, since there are no rules for this kind here";
        news.push(at_start(Severity::Unchecked, Code::UNCHECKED_RULE, message.into(), verdict));
    }
    news.iter_mut().for_each(|it| it.finding.standing.is_behind = true);
    verdict.diagnostics.extend(news);
    verdict.omitted = verdict.omitted.max(further.omitted);
}

/// A value that cannot be decoded counts as left out, and what follows from that is no news.
fn is_lost(error: &Finding) -> bool {
    error.reason == Some(Reason::BadRequest)
        && ![Code::FIELD_UNKNOWN, Code::FIELD_REPEATED_KEY].contains(&error.code)
        && !error.field.is_empty()
}

fn is_within(field: &str, holder: &str) -> bool {
    field.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// Those that are only counted may have any code.
fn note_limit(verdict: &mut Verdict) {
    let (omitted, shown) = (verdict.omitted, &verdict.diagnostics);
    if omitted == 0 {
        return;
    }
    let errors = shown.iter().filter(|it| it.severity == Severity::Error).count();
    let may_be_errors = errors >= MOST_FINDINGS || errors > 0 && shown.len() < MOST_FINDINGS;
    let severity = if may_be_errors { Severity::Error } else { Severity::Advice };
    let message = format!("{omitted} more findings are past the limit, and may be of any code");
    let mut note = at_start(severity, Code::IGNORE_PAST_LIMIT, message, verdict);
    note.finding.standing.is_behind = true;
    verdict.diagnostics.push(note);
}

fn at_start(severity: Severity, code: Code, message: String, verdict: &Verdict) -> Diagnostic {
    let span = verdict.diagnostics.first().map(|it| it.finding.span).unwrap_or_default();
    let finding = Finding { span, ..Finding::new(code, message) };
    Diagnostic { severity, finding, line: verdict.line, column: 1, end_column: 2, excerpt: None }
}

impl Verdict {
    /// Takes out and counts the findings that `is_ignored` picks, as if the server had not made them.
    pub(crate) fn ignore(&mut self, is_ignored: &mut dyn FnMut(&Diagnostic) -> bool) {
        let has_errors = |all: &[Diagnostic]| all.iter().any(|it| it.severity == Severity::Error);
        let (count, had_errors) = (self.diagnostics.len(), has_errors(&self.diagnostics));
        let is_gap = |it: &Diagnostic| {
            it.severity == Severity::Unchecked || it.finding.code == Code::UNCHECKED_RULE
        };
        let has_gaps = self.diagnostics.iter().any(is_gap);
        self.diagnostics.retain(|it| !is_ignored(it));
        self.ignored += count - self.diagnostics.len();
        if self.status == Status::Refused && had_errors && !has_errors(&self.diagnostics) {
            self.status = if has_gaps { Status::Unchecked } else { Status::Accepted };
        }
    }

    /// Whether an error is left at which the server stops.
    pub(crate) fn is_stopped(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::stops)
    }

    /// Shows or drops what lies behind the errors.
    pub(crate) fn settle(&mut self, is_shown: bool) {
        if self.diagnostics.iter().any(|it| it.finding.standing.is_behind) {
            self.diagnostics.retain(|it| is_shown || !it.finding.standing.is_behind);
            self.diagnostics.iter_mut().for_each(|it| it.finding.standing.is_behind = false);
            self.diagnostics.sort_by_key(|it| it.severity != Severity::Error);
        }
    }
}

impl Diagnostic {
    pub(crate) fn stops(&self) -> bool {
        self.severity == Severity::Error && !self.finding.standing.is_behind
    }
}
