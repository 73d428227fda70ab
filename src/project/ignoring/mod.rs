//! Findings that a manifest's author has chosen to live with. The policy never comes here, since
//! an object's author is not its operator.

mod behind;
mod codes;
#[cfg(feature = "cli")]
pub(crate) mod digest;
mod honour;
mod written;

use std::ops::Range;

pub(crate) use codes::Codes;
use honour::Ignores;
use written::Ignore;

use super::manifest::{self, Content, Entry, Locator};
use super::{Diagnostic, Project, Source, Status, Verdict};
use crate::diagnostic::{Code, Finding, Severity};
use crate::model::document::Span;

/// `verdicts` are all those on `source`.
pub(super) fn apply(project: &Project, source: Source, verdicts: &mut [Verdict]) {
    let has_findings = verdicts.iter().any(|verdict| !verdict.diagnostics.is_empty());
    let may_ignore = memchr::memmem::find(source.text.as_bytes(), b"kubeverdict").is_some();
    if !(may_ignore || project.is_triaged && has_findings) {
        return;
    }
    behind::add(project, source, verdicts);
    let locator = Locator::new(source.text, source.first_line);
    let (comments, document, lead, first, next) = Default::default();
    let mut pass = Pass { source, verdicts, locator, comments, document, lead, first, next };
    manifest::read(source.text, &mut |entry| pass.entry(&entry));
    pass.end_document();
    for verdict in verdicts.iter_mut().filter(|_| !project.is_triaged) {
        verdict.settle(verdict.ignored > 0 && !verdict.is_stopped());
    }
}

/// Reads the source again, beside its verdicts.
struct Pass<'a, 't> {
    source: Source<'t>,
    verdicts: &'a mut [Verdict],
    locator: Locator<'t>,
    comments: Ignores,
    document: Range<usize>,
    /// Where the text starts whose comments no document has taken yet.
    lead: usize,
    /// The verdicts on this document so far.
    first: usize,
    next: usize,
}

impl Pass<'_, '_> {
    fn entry(&mut self, entry: &Entry) {
        if entry.document != self.document {
            self.end_document();
            self.begin_document(entry);
        }
        self.next += 1;
        let Some(verdict) = self.verdicts.get_mut(self.next - 1) else { return };
        let object = match &entry.content {
            _ if matches!(verdict.status, Status::Skipped(_)) => return,
            Content::Object(object) => Some(object),
            _ => None,
        };
        #[cfg(feature = "cli")]
        object.inspect(|it| digest::add(verdict, it, entry.document.start, entry.is_item));
        let annotation = object.and_then(|it| Ignore::in_annotation(it, entry.document.start));
        let mut annotation = Ignores::new(Vec::from_iter(annotation));
        verdict.ignore(&mut |it| self.comments.covers(it) | annotation.covers(it));
        annotation.report(std::slice::from_mut(verdict), &mut self.locator);
    }

    fn begin_document(&mut self, Entry { document, content, is_item, .. }: &Entry) {
        self.document = document.clone();
        // Comments above a file's first `---` are about the document after it.
        let is_header = self.source.first_line == 1
            && document.start == 0
            && document.end < self.source.text.len()
            && !is_item
            && matches!(content, Content::Nothing);
        if is_header {
            return;
        }
        let status = self.verdicts.get(self.next).map(|verdict| verdict.status);
        if !matches!(status, Some(Status::Skipped(_))) {
            self.comments =
                Ignores::new(Ignore::in_comments(self.source.text, self.lead, document));
        }
        self.lead = document.end;
    }

    fn end_document(&mut self) {
        let verdicts = self.verdicts.get_mut(self.first..self.next).unwrap_or_default();
        std::mem::take(&mut self.comments).report(verdicts, &mut self.locator);
        self.first = self.next;
    }
}

/// A finding about the bytes `place` of the source. They are not shown, as no comment ever is.
fn placed(
    severity: Severity,
    code: Code,
    message: String,
    place: Range<usize>,
    locator: &mut Locator,
) -> Diagnostic {
    let (start, end) = (locator.position(place.start), locator.position(place.end));
    let end_column = if end.line == start.line { end.column } else { 0 }.max(start.column + 1);
    let span = Span { start: place.start as u32, end: place.end as u32 };
    let finding = Finding { span, ..Finding::new(code, message) };
    let (line, column) = (start.line, start.column);
    Diagnostic { severity, finding, line, column, end_column, excerpt: None }
}
