//! Diagnostics for people, in the style of rustc.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};

use super::releases::Table;
use super::{Denied, Input, OutputFlags, Printer, Summary, omission, printable, subject};
use crate::Settings;
use crate::manifest::{Diagnostic, Excerpt, Severity, Status, Verdict};

pub(super) struct Text {
    renderer: Renderer,
    denied: Denied,
    quiet: bool,
    verbose: bool,
    table: Table,
}

impl Text {
    pub fn new(flags: &OutputFlags, settings: &Settings) -> Self {
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        Self {
            renderer: if is_plain { Renderer::plain() } else { Renderer::styled() },
            denied: flags.denied,
            quiet: flags.quiet,
            verbose: flags.verbose,
            table: Table::new(settings),
        }
    }

    fn is_shown(&self, diagnostic: &Diagnostic, verdict: &Verdict) -> bool {
        // The summary names the unchecked kinds.
        let is_optional = self.quiet || diagnostic.severity == Severity::Unchecked;
        !is_optional || self.denied.fails(diagnostic, verdict)
    }

    fn render(&self, path: &str, diagnostic: &Diagnostic, verdict: &Verdict) -> String {
        let Diagnostic { severity, finding, place, excerpt } = diagnostic;
        let level = match severity {
            Severity::Error | Severity::Unchecked => Level::ERROR,
            Severity::Warning | Severity::Dropped => Level::WARNING,
            Severity::Advice => Level::WARNING.with_name("advice"),
        };
        let title = level.primary_title(printable(&finding.to_string()).into_owned());
        let label = verdict.identity.as_ref().map(|_| format!("in {}", subject(verdict)));
        let mut shown_column = place.start.column;
        let group = match excerpt {
            Some(excerpt) => {
                let (line, marked) = printable_line(excerpt);
                shown_column = 1 + line.split_at(marked.start).0.chars().count();
                let mark = AnnotationKind::Primary.span(marked).label(label);
                let line = Snippet::source(line).line_start(place.start.line);
                title.element(line.path(path).annotation(mark))
            }
            None => title
                .element(Origin::path(path).line(place.start.line).char_column(place.start.column))
                .elements(label.map(|label| Level::NOTE.message(label))),
        };
        let template = verdict.template.as_ref().map(|path| format!("from {}", printable(path)));
        let notes = template.map(|note| Level::NOTE.message(note));
        let text = self.renderer.render(&[group.elements(notes)]);
        // The renderer counts columns in the line that it shows, which may have parts hidden.
        let origin = |column| format!("{path}:{}:{column}\n", place.start.line);
        text.replacen(&origin(shown_column), &origin(place.start.column), 1)
    }
}

/// The line, and the part of it to mark.
fn printable_line(Excerpt { before, marked, after }: &Excerpt) -> (String, Range<usize>) {
    let up_to = |parts: &[&str]| printable(&parts.concat().replace('\t', "    ")).into_owned();
    let line = up_to(&[before, marked, after]);
    let [start, end] = [up_to(&[before]), up_to(&[before, marked])];
    let marked = line.floor_char_boundary(start.len())..line.floor_char_boundary(end.len());
    (line, marked)
}

impl Printer for Text {
    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        if verdict.diagnostics.is_empty() && !self.verbose {
            return Ok(());
        }
        let name = input.name();
        let (path, line) = (printable(&name), verdict.line);
        let mut shown =
            verdict.diagnostics.iter().filter(|it| self.is_shown(it, verdict)).peekable();
        let omission = shown.peek().and_then(|_| omission(verdict));
        shown.try_for_each(|it| writeln!(out, "{}\n", self.render(&path, it, verdict)))?;
        omission.iter().try_for_each(|note| writeln!(out, "note: {note}\n"))?;
        self.table.add(&path, verdict);
        match verdict.status {
            _ if !self.verbose => Ok(()),
            Status::Accepted | Status::Unchecked => {
                writeln!(out, "{}: {path}:{line}: {}", verdict.status.name(), subject(verdict))
            }
            Status::Skipped(why) => writeln!(out, "skipped: {path}:{line}: {why}"),
            Status::Refused | Status::Unreadable | Status::Empty => Ok(()),
        }
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        if self.quiet {
            return Ok(());
        }
        self.table.write(out)?;
        summary.notes().iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        writeln!(out, "{summary}")
    }
}
