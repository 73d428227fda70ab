//! Diagnostics for people, in the style of rustc.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};

use super::releases::Table;
use super::{Denied, Input, OutputFlags, Printer, Summary, omission, printable, subject};
use crate::Settings;
use crate::manifest::{Diagnostic, Severity, Status, Verdict};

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
        let Diagnostic { severity, finding, place } = diagnostic;
        let level = match severity {
            Severity::Error | Severity::Unchecked => Level::ERROR,
            Severity::Warning | Severity::Dropped => Level::WARNING,
            Severity::Advice => Level::WARNING.with_name("advice"),
        };
        let title = level.primary_title(printable(&finding.to_string()).into_owned());
        let label = verdict.identity.as_ref().map(|_| format!("in {}", subject(verdict)));
        let group = match &place.excerpt {
            Some(excerpt) => {
                let mark = AnnotationKind::Primary.span(excerpt.marked.clone()).label(label);
                let line = Snippet::source(&excerpt.line).line_start(place.start.line);
                title.element(line.path(path).annotation(mark))
            }
            None => title
                .element(Origin::path(path).line(place.start.line).char_column(place.start.column))
                .elements(label.map(|label| Level::NOTE.message(label))),
        };
        let template = verdict.template.as_ref().map(|path| format!("from {}", printable(path)));
        self.renderer.render(&[group.elements(template.map(|note| Level::NOTE.message(note)))])
    }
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
