//! Prints results in the shapes that kubeconform's users parse.

use std::io::{self, Write};

use serde::Serialize;

use super::flags::{Flags, Format};
use crate::diagnostic::{Code, Finding, Severity};
use crate::hosts::cli::output::junit::{Case, Suites};
use crate::hosts::cli::output::{inert_json, printable};
use crate::project::{Identity, Verdict};

pub(super) struct Resource {
    pub verdict: Verdict,
    pub state: State,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum State {
    #[serde(rename = "statusValid")]
    Valid,
    #[serde(rename = "statusInvalid")]
    Invalid,
    #[serde(rename = "statusError")]
    Error,
    #[serde(rename = "statusSkipped")]
    Skipped,
    #[serde(rename = "")]
    Empty,
}

pub(super) fn errors(verdict: &Verdict) -> impl Iterator<Item = &Finding> {
    verdict.diagnostics.iter().filter(|it| it.severity == Severity::Error).map(|it| &it.finding)
}

pub(super) struct Printer<'f> {
    flags: &'f Flags,
    is_stdin: bool,
    counts: Counts,
    /// With the empty ones.
    results: usize,
    files: usize,
    last_file: String,
    records: Vec<Record>,
    suites: Suites,
}

#[derive(Default, Serialize)]
struct Counts {
    valid: usize,
    invalid: usize,
    errors: usize,
    skipped: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    filename: String,
    kind: String,
    name: String,
    version: String,
    status: State,
    msg: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    validation_errors: Vec<Cause>,
}

#[derive(Serialize)]
struct Cause {
    path: String,
    msg: String,
    /// Ours alone. Readers of kubeconform's JSON pass over a member that they do not know.
    code: Code,
}

impl<'f> Printer<'f> {
    pub fn new(flags: &'f Flags, is_stdin: bool) -> Self {
        let (counts, last_file, records, suites) = Default::default();
        Self { flags, is_stdin, counts, results: 0, files: 0, last_file, records, suites }
    }

    pub fn print(
        &mut self,
        out: &mut dyn Write,
        file: &str,
        resource: &Resource,
    ) -> io::Result<()> {
        let Resource { verdict, state, message } = resource;
        self.count(file, *state);
        let nobody = Identity::default();
        let object = verdict.identity.as_ref().unwrap_or(&nobody);
        let is_shown = self.flags.verbose || matches!(state, State::Invalid | State::Error);
        match (self.flags.output, state) {
            (Format::Tap, _) => return self.tap(out, file, object, resource),
            (Format::Json, _) if is_shown => self.records.push(record(file, object, resource)),
            (_, State::Empty) => {}
            (Format::Junit, _) => self.suites.add(file, verdict, case(*state), message, &[]),
            (Format::Text, _) if is_shown => {
                writeln!(out, "{} - {}", printable(file), printable(&sentence(object, resource)))?;
            }
            (Format::Pretty, _) if is_shown => pretty(out, file, object, resource)?,
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, file: &str, state: State) {
        self.results += 1;
        if self.last_file != file {
            (self.files, self.last_file) = (self.files + 1, file.into());
        }
        match state {
            State::Valid => self.counts.valid += 1,
            State::Invalid => self.counts.invalid += 1,
            State::Error => self.counts.errors += 1,
            State::Skipped => self.counts.skipped += 1,
            State::Empty => {}
        }
    }

    fn tap(
        &self,
        out: &mut dyn Write,
        file: &str,
        object: &Identity,
        resource: &Resource,
    ) -> io::Result<()> {
        let (number, message) = (self.results, &resource.message);
        let Identity { api_version, kind, namespace, name, .. } = object;
        let name = format!("{api_version}/{kind}/{namespace}/{name}");
        let (result, rest, directive) = match resource.state {
            State::Valid => ("ok", format!(" ({name})"), ""),
            State::Skipped => ("ok", format!(" ({name})"), " # skip"),
            State::Empty => ("ok", " (empty)".into(), ""),
            State::Invalid => ("not ok", format!(" ({name}): {message}"), ""),
            State::Error => ("not ok", format!(": {message}"), ""),
        };
        if number == 1 {
            writeln!(out, "TAP version 13")?;
        }
        let description = printable(&format!("{file}{rest}")).replace('#', "\\#");
        writeln!(out, "{result} {number} - {description}{directive}")
    }

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            resources: &'a [Record],
            #[serde(skip_serializing_if = "Option::is_none")]
            summary: Option<&'a Counts>,
        }
        let summary = self.flags.summary.then_some(&self.counts);
        match self.flags.output {
            Format::Json => {
                let whole = Whole { resources: &self.records, summary };
                writeln!(out, "{}", inert_json(&serde_json::to_string_pretty(&whole)?))
            }
            Format::Junit => self.suites.write(out, "kubeconform"),
            Format::Tap => writeln!(out, "1..{}", self.results),
            Format::Text | Format::Pretty => {
                summary.map_or(Ok(()), |counts| self.summary(out, counts))
            }
        }
    }

    fn summary(&self, out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
        let Counts { valid, invalid, errors, skipped } = counts;
        let counted = |count, noun| format!("{count} {noun}{}", if count > 1 { "s" } else { "" });
        let source = if self.is_stdin {
            "parsing stdin".into()
        } else {
            format!("in {}", counted(self.files, "file"))
        };
        writeln!(
            out,
            "Summary: {} found {source} - Valid: {valid}, Invalid: {invalid}, Errors: {errors}, Skipped: {skipped}",
            counted(valid + invalid + errors + skipped, "resource"),
        )
    }
}

fn case(state: State) -> Case {
    match state {
        State::Valid | State::Empty => Case::Passed,
        State::Invalid => Case::Failure,
        State::Error => Case::Error,
        State::Skipped => Case::Skipped,
    }
}

fn sentence(Identity { kind, name, .. }: &Identity, resource: &Resource) -> String {
    let message = &resource.message;
    match resource.state {
        State::Valid | State::Empty => format!("{kind} {name} is valid"),
        State::Invalid => format!("{kind} {name} is invalid: {message}"),
        State::Error if kind.is_empty() || name.is_empty() => {
            format!("failed validation: {message}")
        }
        State::Error => format!("{kind} {name} failed validation: {message}"),
        // The name comes first here, as in kubeconform.
        State::Skipped => format!("{name} {kind} skipped"),
    }
}

/// In colour wherever it goes, as in kubeconform.
fn pretty(
    out: &mut dyn Write,
    file: &str,
    object: &Identity,
    resource: &Resource,
) -> io::Result<()> {
    let (colour, mark, words) = match resource.state {
        State::Valid | State::Empty => (32, "✔", sentence(object, resource)),
        State::Invalid | State::Error => (31, "✖", sentence(object, resource)),
        State::Skipped => (33, "-", format!("{} {} skipped", object.kind, object.name)),
    };
    let (file, words) = (printable(file), printable(&words));
    writeln!(out, "\x1b[{colour}m{mark}\x1b[0m {file}: \x1b[{colour}m{words}\x1b[0m")
}

fn record(file: &str, object: &Identity, resource: &Resource) -> Record {
    let causes = errors(&resource.verdict).filter(|_| resource.state == State::Invalid);
    let causes = causes.map(|error| Cause {
        path: pointer(&error.field),
        msg: error.message.clone(),
        code: error.code,
    });
    Record {
        filename: file.into(),
        kind: object.kind.clone(),
        name: object.name.clone(),
        version: object.api_version.clone(),
        status: resource.state,
        msg: resource.message.clone(),
        validation_errors: causes.collect(),
    }
}

/// `spec.ports[0].name` as `/spec/ports/0/name`. Dots between brackets belong to a key.
fn pointer(field: &str) -> String {
    let pieces = field.trim_start_matches("<nil>").split(['[', ']']).enumerate();
    let parts = pieces
        .flat_map(|(index, piece)| piece.split(move |letter| letter == '.' && index % 2 == 0));
    parts.filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect()
}
