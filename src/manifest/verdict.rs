//! A manifest's text in, and a verdict on each of its objects out, with every finding placed.

use std::cell::OnceCell;
use std::ops::Range;

use serde::Serialize;

use super::{Content, Entry, Foreign, Locator, Place, Remark, read, secrets};
use crate::document::Span;
use crate::{Finding, Object, Report};

const MOST_LOSSES: usize = 100;
const UNKNOWN_KIND: &str = "not checked, since no CustomResourceDefinition of this kind is known";

/// What there is to say about one object, or about a document that gave none.
pub(crate) struct Verdict {
    pub status: Status,
    pub identity: Option<Identity>,
    /// Where the object starts.
    pub line: usize,
    /// The template that Helm's `# Source:` comment names.
    pub template: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// How many findings are left out.
    pub omitted: usize,
    pub approximate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Accepted,
    Refused,
    Unchecked,
    Unreadable,
    Skipped(Foreign),
    /// A document without an object.
    Empty,
}

/// Each part is empty if the object does not give it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Identity {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub finding: Finding,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    /// One of the server's own.
    Warning,
    /// What kubectl or the server would discard without a word.
    Dropped,
    Advice,
    /// There are no rules for the object's kind.
    Unchecked,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Refused => "refused",
            Self::Unchecked => "unchecked",
            Self::Unreadable => "unreadable",
            Self::Skipped(_) => "skipped",
            Self::Empty => "empty",
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Dropped => "dropped",
            Self::Advice => "advice",
            Self::Unchecked => "unchecked",
        }
    }
}

impl Verdict {
    pub fn without_object(status: Status, line: usize) -> Self {
        let (identity, template, diagnostics) = (None, None, Vec::new());
        Self { status, identity, line, template, diagnostics, omitted: 0, approximate: false }
    }
}

/// Asks `judge` about each object in `text`. With `sift`, what is not a manifest is skipped.
pub(crate) fn examine(
    text: &str,
    first_line: usize,
    sift: bool,
    judge: &dyn Fn(Object) -> Report,
) -> Vec<Verdict> {
    let locator = Locator::new(text, first_line);
    let mut examiner = Examiner { text, locator, document: 0..0, holds_secret: OnceCell::new() };
    let mut verdicts: Vec<Verdict> = Vec::new();
    let mut has_manifest = false;
    read(text, &mut |entry| {
        // After a manifest, a stray `---` may have cut off a piece of it.
        let foreign = sift.then(|| entry.foreign(text));
        let foreign = foreign.flatten().filter(|&why| why != Foreign::Data || !has_manifest);
        has_manifest |= foreign.is_none() && matches!(entry.content, Content::Object(_));
        verdicts.push(examiner.verdict(entry, foreign, judge));
    });
    verdicts
}

struct Examiner<'t> {
    text: &'t str,
    locator: Locator<'t>,
    document: Range<usize>,
    /// Kept for all the items of a List.
    holds_secret: OnceCell<bool>,
}

impl<'t> Examiner<'t> {
    fn slice(&self, range: &Range<usize>) -> &'t str {
        self.text.get(range.clone()).unwrap_or_default()
    }

    fn verdict(
        &mut self,
        entry: Entry,
        foreign: Option<Foreign>,
        judge: &dyn Fn(Object) -> Report,
    ) -> Verdict {
        if self.document != entry.document {
            (self.document, self.holds_secret) = (entry.document, OnceCell::new());
        }
        let start = match &entry.content {
            Content::Object(object) => object.0.root().span(),
            Content::Broken(flaw) => flaw.span,
            Content::Nothing => Span::default(),
        };
        let line = self.locator.position(self.document.start + start.start as usize).line;
        let mut verdict = Verdict::without_object(Status::Empty, line);
        if let Some(why) = foreign {
            return Verdict { status: Status::Skipped(why), ..verdict };
        }
        verdict.template = helm_template(self.slice(&self.document));
        match entry.content {
            Content::Nothing => {}
            Content::Broken(flaw) => {
                verdict.status = Status::Unreadable;
                verdict.diagnostics.push(self.of_text(Severity::Error, flaw, false));
            }
            Content::Object(object) => {
                verdict.identity = Some(Identity::of(&object));
                let is_secret = secrets::is_secret(object.kind());
                self.add_report(judge(object), start, is_secret, &mut verdict);
            }
        }
        verdict.omitted += entry.losses.len().saturating_sub(MOST_LOSSES);
        for loss in entry.losses.into_iter().take(MOST_LOSSES) {
            verdict.diagnostics.push(self.of_text(Severity::Dropped, loss, true));
        }
        verdict
    }

    fn add_report(&mut self, report: Report, start: Span, is_secret: bool, verdict: &mut Verdict) {
        verdict.status = match report {
            Report { allowed: false, .. } => Status::Refused,
            Report { checked: false, .. } => Status::Unchecked,
            _ => Status::Accepted,
        };
        (verdict.omitted, verdict.approximate) = (report.omitted, report.approximate);
        // Advice says why, where only some rule was left out.
        let is_unknown = !report.checked && report.advice.is_empty();
        let unknown = is_unknown.then(|| Finding::new(String::new(), UNKNOWN_KIND.into(), start));
        let lists = [
            (Severity::Error, report.errors),
            (Severity::Warning, report.warnings),
            (Severity::Dropped, report.dropped),
            (Severity::Advice, report.advice),
            (Severity::Unchecked, Vec::from_iter(unknown)),
        ];
        for (severity, findings) in lists {
            for finding in findings {
                let span = if finding.span.is_empty() { start } else { finding.span };
                let mut place = self.locator.place(&self.document, span);
                // In flow style, the other items of a List may share the line.
                let is_flow =
                    place.excerpt.as_ref().is_some_and(|it| it.line.contains(['{', '\r']));
                if is_secret || is_flow && self.holds_secret() {
                    place.excerpt =
                        place.excerpt.and_then(|it| secrets::conceal(it, &finding.field));
                }
                verdict.diagnostics.push(Diagnostic { severity, finding, place });
            }
        }
    }

    /// In text that did not parse, what looks like a key may be a line of a value.
    fn of_text(&mut self, severity: Severity, remark: Remark, has_parsed: bool) -> Diagnostic {
        let mut place = self.locator.place(&self.document, remark.span);
        if self.holds_secret() {
            let excerpt = place.excerpt.filter(|_| has_parsed);
            place.excerpt = excerpt.and_then(|excerpt| secrets::conceal(excerpt, ""));
        }
        let finding = Finding::new(String::new(), remark.message, remark.span);
        Diagnostic { severity, finding, place }
    }

    fn holds_secret(&self) -> bool {
        *self.holds_secret.get_or_init(|| secrets::may_hold_secret(self.slice(&self.document)))
    }
}

impl Identity {
    fn of(object: &Object) -> Self {
        let name = match object.name() {
            "" => object.text_at(&["metadata", "generateName"]),
            name => name,
        };
        Self {
            api_version: object.api_version().into(),
            kind: object.kind().into(),
            namespace: object.namespace().into(),
            name: name.into(),
        }
    }
}

fn helm_template(document: &str) -> Option<String> {
    let path = document.trim_ascii_start().strip_prefix("# Source: ")?.lines().next()?;
    Some(path.trim().into())
}
