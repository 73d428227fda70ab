//! A manifest's text in, and a verdict on each of its objects out, with every finding placed.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::disclosure::Disclosure;
use super::place::Place;
use super::unknown::Gaps;
use super::{Content, Entry, Locator, NonManifest, Remark, pasted, read};
use crate::diagnostic::{Code, Finding, Report, Severity};
use crate::model::Object;
use crate::model::document::Span;
use crate::model::document::limits::{LONGEST_NAME_SHOWN, MOST_DESCRIBED, MOST_FINDINGS};
use crate::project::{Diagnostic, Identity, Source, Status, Verdict};

/// May add to the verdict what a report does not hold.
type Judge<'a> = dyn FnMut(Object, &mut Verdict) -> Report + 'a;

const UNKNOWN_KIND: &str = "not checked, since no CustomResourceDefinition of this kind is known";

/// Asks `judge` about each object of `source`, always in the same order.
pub(crate) fn examine(source: Source, judge: &mut Judge) -> Vec<Verdict> {
    let Source { text, first_line, skips_others, .. } = source;
    let locator = Locator::new(text, first_line);
    let is_rendered = source.rendering.is_some();
    let mut examiner =
        Examiner { text, locator, source: DocumentText::default(), described: 0, is_rendered };
    let mut verdicts: Vec<Verdict> = Vec::new();
    let mut has_manifest = false;
    read(text, &mut |entry| {
        // Beside a manifest, other data is a piece that a stray `---` has cut off.
        let non_manifest = skips_others.then(|| entry.non_manifest(text));
        let non_manifest =
            non_manifest.flatten().filter(|&why| why != NonManifest::Data || !has_manifest);
        if !has_manifest && non_manifest.is_none() && matches!(entry.content, Content::Object(_)) {
            has_manifest = true;
            examiner.review_skipped(&mut verdicts, judge);
        }
        verdicts.push(examiner.verdict(entry, non_manifest, judge));
    });
    verdicts
}

struct Examiner<'t> {
    text: &'t str,
    locator: Locator<'t>,
    source: DocumentText<'t>,
    /// How many findings have been placed.
    described: usize,
    is_rendered: bool,
}

/// One document, and what all the items of a List share.
#[derive(Default)]
struct DocumentText<'t> {
    range: Range<usize>,
    text: &'t str,
    template: Option<&'t str>,
    parsed: OnceCell<Disclosure>,
    broken: OnceCell<Disclosure>,
}

impl DocumentText<'_> {
    fn disclosure(&self, status: Status) -> &Disclosure {
        match status {
            Status::Unreadable => self.broken.get_or_init(|| Disclosure::of_broken(self.text)),
            _ => self.parsed.get_or_init(|| Disclosure::of(self.text)),
        }
    }
}

impl Examiner<'_> {
    /// `verdicts` are those of the entries before the first manifest.
    fn review_skipped(&mut self, verdicts: &mut [Verdict], judge: &mut Judge) {
        let is_data = |verdict: &Verdict| verdict.status == Status::Skipped(NonManifest::Data);
        if verdicts.iter().any(is_data) {
            let mut earlier = verdicts.iter_mut();
            read(self.text, &mut |entry| {
                if let Some(verdict) = earlier.next().filter(|verdict| is_data(verdict)) {
                    *verdict = self.verdict(entry, None, judge);
                }
            });
        }
    }

    fn verdict(
        &mut self,
        entry: Entry,
        non_manifest: Option<NonManifest>,
        judge: &mut Judge,
    ) -> Verdict {
        if self.source.range != entry.document {
            let text = self.text.get(entry.document.clone()).unwrap_or_default();
            let (range, template) = (entry.document, helm_template(text));
            self.source = DocumentText { range, text, template, ..DocumentText::default() };
        }
        let start = match &entry.content {
            Content::Object(object) => object.0.root().span(),
            Content::Broken(flaw) => flaw.span,
            Content::Nothing => Span::default(),
        };
        let line = self.locator.position(self.source.range.start + start.start as usize).line;
        let mut verdict = Verdict::without_object(Status::Empty, line);
        if let Some(why) = non_manifest {
            return Verdict { status: Status::Skipped(why), ..verdict };
        }
        verdict.template = self.source.template.map(String::from);
        let of_text =
            |code, it: Remark| Finding { span: it.span, ..Finding::new(code, it.message) };
        let mut losses = entry.losses;
        verdict.omitted = losses.len().saturating_sub(MOST_FINDINGS);
        losses.truncate(MOST_FINDINGS);
        match entry.content {
            Content::Nothing => {}
            Content::Broken(flaw) => {
                verdict.status = Status::Unreadable;
                self.add(
                    Severity::Error,
                    vec![of_text(Code::TEXT_UNREADABLE, flaw)],
                    start,
                    &mut verdict,
                );
            }
            Content::Object(object) => {
                verdict.identity = Some(self.identity(&object));
                let mut report = match Gaps::of(&object, self.is_rendered) {
                    Some(mut gaps) => {
                        verdict.unknown = gaps.names.iter().cloned().collect();
                        gaps.judge(&object, &mut |object| judge(object, &mut verdict))
                    }
                    None => judge(object, &mut verdict),
                };
                if matches!(verdict.status, Status::Skipped(_)) {
                    return verdict;
                }
                if !entry.is_item {
                    pasted::explain_identity(&mut report.errors, self.source.text);
                }
                self.add_report(report, start, &mut verdict);
            }
        }
        let losses = losses.into_iter().map(|loss| of_text(Code::TEXT_LOST, loss));
        self.add(Severity::Dropped, losses.collect(), start, &mut verdict);
        verdict
    }

    fn identity(&self, object: &Object) -> Identity {
        let name = match object.name() {
            "" => object.text_at(&["metadata", "generateName"]),
            name => name,
        };
        let parts = [object.api_version(), object.kind(), object.namespace(), name];
        let [api_version, kind, namespace, name] = parts.map(|part| {
            let (part, _) = part.split_at(part.floor_char_boundary(LONGEST_NAME_SHOWN));
            match object.0.has_aliases() || part.contains([' ', '=', '\n']) {
                true => self.source.disclosure(Status::Accepted).withheld.name(part),
                false => part.into(),
            }
        });
        let is_generated = object.name().is_empty() && !name.is_empty();
        Identity { api_version, kind, namespace, name, is_generated }
    }

    fn add_report(&mut self, mut report: Report, start: Span, verdict: &mut Verdict) {
        verdict.status = match report {
            Report { allowed: false, .. } => Status::Refused,
            Report { checked: false, .. } => Status::Unchecked,
            _ => Status::Accepted,
        };
        verdict.omitted += report.omitted;
        verdict.approximate = report.approximate;
        if !report.dropped.is_empty() {
            let said = report.errors.iter().chain(&report.warnings);
            let said: BTreeSet<_> = said.map(|it| (it.code, &it.field, &it.targets)).collect();
            report.dropped.retain(|lost| !said.contains(&(lost.code, &lost.field, &lost.targets)));
        }
        // Advice says why, where only some rule was left out.
        let is_unknown = !report.checked && (report.is_unknown_kind || report.advice.is_empty());
        for (severity, findings) in report.into_findings() {
            self.add(severity, findings, start, verdict);
        }
        if is_unknown {
            let finding =
                Finding { span: start, ..Finding::new(Code::UNCHECKED_KIND, UNKNOWN_KIND) };
            let (place, _) = self.locator.place(&self.source.range, start);
            verdict.diagnostics.reserve_exact(1);
            verdict.diagnostics.push(self.placed(Severity::Unchecked, finding, place));
        }
    }

    fn placed(&self, severity: Severity, finding: Finding, place: Place) -> Diagnostic {
        let finding = Finding { span: finding.span.shifted(self.source.range.start), ..finding };
        let (line, column, end_column) = (place.start.line, place.start.column, place.end_column);
        Diagnostic { severity, finding, line, column, end_column, excerpt: None }
    }

    /// The only way by which a finding about the source, or a piece of it, gets into a verdict.
    fn add(&mut self, severity: Severity, findings: Vec<Finding>, start: Span, to: &mut Verdict) {
        let is_brief = self.described >= MOST_DESCRIBED;
        let kept = if is_brief { findings.len().min(1) } else { findings.len() };
        (self.described, to.omitted) = (self.described + kept, to.omitted + findings.len() - kept);
        to.diagnostics.reserve_exact(kept);
        for mut finding in findings.into_iter().take(kept) {
            let span = if finding.span.is_empty() { start } else { finding.span };
            let (place, marked) = self.locator.place(&self.source.range, span);
            let disclosure = self.source.disclosure(to.status);
            disclosure.withheld.conceal(&mut finding);
            let line = marked.line.filter(|_| !is_brief);
            let excerpt = line.and_then(|it| disclosure.excerpt(self.source.text, it, marked.part));
            to.diagnostics.push(Diagnostic { excerpt, ..self.placed(severity, finding, place) });
        }
    }
}

pub(crate) fn helm_template(document: &str) -> Option<&str> {
    let path = document.trim_ascii_start().strip_prefix("# Source: ")?.lines().next()?.trim();
    (path.len() <= LONGEST_NAME_SHOWN).then_some(path)
}
