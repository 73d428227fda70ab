//! Diagnostics for people, in the style of rustc.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};

use super::releases::Table;
use super::{Denied, Input, OutputFlags, Printer, Summary, omission, printable, subject};
use crate::diagnostic::Severity;
use crate::project::manifest::Excerpt;
use crate::project::{Diagnostic, Status, Verdict};
use crate::server::Settings;

pub(in crate::hosts::cli) struct Text {
    renderer: Renderer,
    denied: Denied,
    quiet: bool,
    verbose: bool,
    /// One for each environment.
    tables: Vec<Table>,
}

impl Text {
    pub fn new(flags: &OutputFlags, settings: &Settings) -> Self {
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        Self {
            renderer: if is_plain { Renderer::plain() } else { Renderer::styled() },
            denied: flags.denied,
            quiet: flags.quiet,
            verbose: flags.verbose,
            tables: vec![Table::new(settings)],
        }
    }

    fn is_shown(&self, diagnostic: &Diagnostic, verdict: &Verdict) -> bool {
        // The summary names the unchecked kinds.
        let is_optional = self.quiet || diagnostic.severity == Severity::Unchecked;
        !is_optional || self.denied.fails(diagnostic, verdict)
    }

    /// Each diagnostic that is shown, and then how many were left out.
    pub fn paragraphs(&self, input: &Input, verdict: &Verdict) -> Vec<String> {
        let (name, shown) = (input.name(), verdict.diagnostics.iter());
        let shown = shown.filter(|it| self.is_shown(it, verdict));
        let mut all: Vec<_> = shown.map(|it| self.render(&printable(&name), it, verdict)).collect();
        let omission = omission(verdict).filter(|_| !all.is_empty());
        all.extend(omission.map(|note| format!("note: {note}")));
        all
    }

    fn render(&self, path: &str, diagnostic: &Diagnostic, verdict: &Verdict) -> String {
        let Diagnostic { severity, finding, line, column, excerpt, .. } = diagnostic;
        let level = match severity {
            Severity::Error | Severity::Unchecked => Level::ERROR,
            Severity::Warning | Severity::Dropped => Level::WARNING,
            Severity::Advice => Level::WARNING.with_name("advice"),
        };
        let title = level.primary_title(printable(&finding.to_string()).into_owned());
        let label = verdict.identity.as_ref().map(|_| format!("in {}", subject(verdict)));
        let mut shown_column = *column;
        let group = match excerpt {
            Some(excerpt) => {
                let (text, marked) = printable_line(excerpt);
                shown_column = 1 + text.split_at(marked.start).0.chars().count();
                let mark = AnnotationKind::Primary.span(marked).label(label);
                title.element(Snippet::source(text).line_start(*line).path(path).annotation(mark))
            }
            None if *line == 0 => Group::with_title(title),
            None => title
                .element(Origin::path(path).line(*line).char_column(*column))
                .elements(label.map(|label| Level::NOTE.message(label))),
        };
        let template = verdict.provenance().map(|note| printable(&note).into_owned());
        let related =
            finding.related.as_ref().map(|it| format!("see {}", printable(&it.to_string())));
        let notes = template.chain(related).map(|note| Level::NOTE.message(note));
        let code = Level::NOTE.with_name("code").message(finding.code.as_str());
        let text = self.renderer.render(&[group.elements(notes).element(code)]);
        // The renderer counts columns in the line that it shows, which may have parts hidden.
        let origin = |column| format!("{path}:{line}:{column}\n");
        text.replacen(&origin(shown_column), &origin(*column), 1)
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
    fn enter(&mut self, settings: &Settings) {
        self.tables.push(Table::new(settings));
    }

    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        if verdict.diagnostics.is_empty() && !self.verbose {
            return Ok(());
        }
        let name = input.name();
        let (path, line) = (printable(&name), verdict.line);
        self.paragraphs(input, verdict).iter().try_for_each(|text| writeln!(out, "{text}\n"))?;
        self.tables.iter_mut().rev().take(1).for_each(|table| table.add(&path, verdict));
        match verdict.status {
            _ if !self.verbose => Ok(()),
            Status::Accepted | Status::Unchecked => {
                writeln!(out, "{}: {path}:{line}: {}", verdict.status, subject(verdict))?;
                let mut webhooks = verdict.webhooks.iter().map(ToString::to_string);
                webhooks.try_for_each(|it| writeln!(out, "  not run: {}", printable(&it)))
            }
            Status::Skipped(why) => writeln!(out, "skipped: {path}:{line}: {why}"),
            Status::Refused | Status::Unreadable | Status::Empty => Ok(()),
        }
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        if self.quiet {
            return Ok(());
        }
        self.tables.iter().try_for_each(|table| table.write(out))?;
        summary.notes().iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        writeln!(out, "{summary}")
    }
}
