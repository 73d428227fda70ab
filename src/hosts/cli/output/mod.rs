//! The formats in which `check` prints its verdicts.

mod github;
mod gitlab;
mod json;
pub(super) mod junit;
mod markdown;
mod places;
mod ranked;
mod releases;
mod sarif;
mod summary;
mod tap;
pub(super) mod text;

use std::io::{self, BufWriter, IsTerminal, Write};

use places::Places;
pub(super) use summary::{APPROXIMATE, Summary, counted};

use super::input::Input;
use crate::diagnostic::{Code, Severity};
pub(super) use crate::hosts::inert::{inert_json, printable};
use crate::project::{Diagnostic, Identity, Status, Verdict};
use crate::server::Settings;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    pub output: Format,
    #[command(flatten)]
    pub denied: Denied,
    /// In text, prints only what fails, and no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// In text, also lists what is accepted, unchecked or skipped, and the webhooks that were not run
    #[arg(short, long, conflicts_with = "quiet")]
    pub verbose: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Sarif,
    Junit,
    Tap,
    Github,
    Gitlab,
    Markdown,
}

/// What fails a run, besides errors.
#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct Denied {
    /// Fails on warnings, dropped fields and advice too
    #[arg(long)]
    deny_warnings: bool,
    /// Fails on an object that could not be checked in full
    #[arg(long)]
    deny_unchecked: bool,
    /// Fails if the input holds no object at all, as after a command that failed in a pipe
    #[arg(long)]
    deny_empty: bool,
}

impl Denied {
    /// What both deny of findings.
    pub fn shared(self, other: Self) -> Self {
        let deny_warnings = self.deny_warnings && other.deny_warnings;
        Self { deny_warnings, deny_unchecked: self.deny_unchecked && other.deny_unchecked, ..self }
    }

    pub fn fails(self, diagnostic: &Diagnostic, verdict: &Verdict) -> bool {
        let is_denied_unchecked = self.deny_unchecked && verdict.status == Status::Unchecked;
        match diagnostic.severity {
            _ if diagnostic.finding.standing.is_denied => true,
            Severity::Error => true,
            Severity::Warning | Severity::Dropped => self.deny_warnings,
            // The advice of an unchecked object says which rule was left out.
            Severity::Advice => self.deny_warnings || is_denied_unchecked,
            Severity::Unchecked => is_denied_unchecked,
        }
    }

    pub fn first_failure(self, verdict: &Verdict) -> Option<&Diagnostic> {
        verdict.diagnostics.iter().find(|diagnostic| self.fails(diagnostic, verdict))
    }
}

pub(super) trait Printer {
    fn start(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    /// The verdicts that follow are under these settings.
    fn enter(&mut self, _settings: &Settings) {}
    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()>;
    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()>;
}

impl OutputFlags {
    pub fn printer(&self, settings: &Settings) -> Box<dyn Printer> {
        let denied = self.denied;
        match self.output {
            Format::Text => Box::new(text::Text::new(self, settings)),
            Format::Json => Box::new(json::Json { denied, separator: "" }),
            Format::Sarif => Box::new(sarif::Sarif::new(denied)),
            Format::Junit => Box::new(junit::Junit { denied, suites: junit::Suites::default() }),
            Format::Tap => Box::new(tap::Tap { denied, count: 0 }),
            Format::Github => Box::new(github::Github { denied, places: Places::new() }),
            Format::Gitlab => {
                Box::new(gitlab::Gitlab { denied, places: Places::new(), separator: "" })
            }
            Format::Markdown => Box::new(markdown::Markdown::new(denied)),
        }
    }
}

pub(super) fn stdout() -> Box<dyn Write> {
    if io::stdout().is_terminal() {
        Box::new(anstream::stdout())
    } else {
        Box::new(BufWriter::with_capacity(64 << 10, io::stdout().lock()))
    }
}

/// Such as `Service shop/web`.
fn subject(verdict: &Verdict) -> String {
    let Some(Identity { kind, namespace, name, .. }) = &verdict.identity else {
        return "the document".into();
    };
    let kind = if kind.is_empty() { "the object" } else { kind };
    let whole = [kind, " ", namespace, if namespace.is_empty() { "" } else { "/" }, name].concat();
    let (shown, rest) = whole.split_at(whole.floor_char_boundary(400));
    [&*printable(shown.trim_end()), if rest.is_empty() { "" } else { "…" }].concat()
}

/// A diagnostic in words alone, for formats that carry its place apart.
fn in_words(diagnostic: &Diagnostic, verdict: &Verdict) -> String {
    let Diagnostic { finding, .. } = diagnostic;
    let subject = verdict.identity.as_ref().map(|_| subject(verdict) + ": ");
    let template = verdict.provenance().map(|note| format!(" ({note})"));
    let related = finding.related.iter().map(|other| format!(" (see {other})"));
    let notes: String = template.chain(related).collect();
    format!("{}{finding}{notes} [{}]", subject.unwrap_or_default(), finding.code)
}

/// Each diagnostic with its place, then how many were left out.
fn in_lines(input: &Input, verdict: &Verdict) -> Vec<String> {
    let lines = verdict.diagnostics.iter().map(|diagnostic| {
        let Diagnostic { severity, line, column, .. } = diagnostic;
        let place =
            if *line == 0 { String::new() } else { format!("{}:{line}:{column}: ", input.name()) };
        printable(&format!("{place}{severity}: {}", in_words(diagnostic, verdict))).into()
    });
    lines.chain(omission(verdict)).collect()
}

fn omission(verdict: &Verdict) -> Option<String> {
    let (count, subject) = (Some(verdict.omitted).filter(|&count| count > 0)?, subject(verdict));
    Some(format!("{count} more in {subject}, past the limit on findings shown"))
}

/// The first sentence of its explanation, on one line.
pub(super) fn summary_of(code: Code) -> String {
    code.explanation().split("\n\n").next().unwrap_or_default().trim().replace('\n', " ")
}

pub(super) fn write_table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().trim_end())
    })
}
