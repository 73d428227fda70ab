//! JUnit XML, with a suite for each file and a case for each object. The attributes are
//! kubeconform's, so that one writer serves both commands.

use std::io::{self, Write};
use std::time::Instant;

use super::{Denied, Input, Printer, Summary, in_lines, printable};
use crate::hosts::cli::tell;
use crate::project::{Status, Verdict};

pub(in crate::hosts::cli) struct Suites {
    suites: Vec<Suite>,
    started: Instant,
}

#[derive(Default)]
struct Suite {
    file: String,
    counts: Counts,
    cases: String,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::hosts::cli) enum Case {
    Passed,
    Failure,
    Error,
    Skipped,
}

impl Default for Suites {
    fn default() -> Self {
        Self { suites: Vec::new(), started: Instant::now() }
    }
}

impl Suites {
    pub fn add(
        &mut self,
        file: &str,
        verdict: &Verdict,
        case: Case,
        message: &str,
        lines: &[String],
    ) {
        if self.suites.last().is_none_or(|suite| suite.file != file) {
            self.suites.push(Suite { file: file.into(), ..Suite::default() });
        }
        let Some(Suite { counts, cases, .. }) = self.suites.last_mut() else { return };
        counts.tests += 1;
        counts.failures += usize::from(case == Case::Failure);
        counts.errors += usize::from(case == Case::Error);
        counts.skipped += usize::from(case == Case::Skipped);

        let (name, class) = match &verdict.identity {
            Some(it) if it.namespace.is_empty() => {
                (it.name.clone(), format!("{}@{}", it.kind, it.api_version))
            }
            Some(it) => {
                (format!("{}/{}", it.namespace, it.name), format!("{}@{}", it.kind, it.api_version))
            }
            None => (format!("line {}", verdict.line), "document".into()),
        };
        let message = escaped(message);
        let text = lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\n");
        let body = match case {
            Case::Passed if lines.is_empty() => String::new(),
            Case::Passed => format!("<system-out>{text}</system-out>"),
            Case::Failure => format!(r#"<failure message="{message}" type="">{text}</failure>"#),
            Case::Error => format!(r#"<error message="{message}" type="">{text}</error>"#),
            Case::Skipped => format!(r#"<skipped message="{message}"></skipped>"#),
        };
        let body = if body.is_empty() { body } else { format!("\n      {body}\n    ") };
        let (name, class) = (escaped(&name), escaped(&class));
        *cases += &format!(
            "    <testcase name=\"{name}\" classname=\"{class}\" time=\"0\">{body}</testcase>\n"
        );
    }

    pub fn write(&self, out: &mut dyn Write, name: &str) -> io::Result<()> {
        let total = |part: fn(Counts) -> usize| {
            self.suites.iter().map(|suite| part(suite.counts)).sum::<usize>()
        };
        writeln!(
            out,
            r#"<testsuites name="{name}" time="{:.3}" tests="{}" failures="{}" disabled="{}" errors="{}">"#,
            self.started.elapsed().as_secs_f64(),
            total(|counts| counts.tests),
            total(|counts| counts.failures),
            total(|counts| counts.skipped),
            total(|counts| counts.errors),
        )?;
        for (id, Suite { file, counts, cases }) in (1..).zip(&self.suites) {
            let (file, Counts { tests, failures, errors, skipped }) = (escaped(file), counts);
            write!(
                out,
                r#"  <testsuite name="{file}" id="{id}" tests="{tests}" failures="{failures}""#
            )?;
            writeln!(out, r#" errors="{errors}" disabled="0" skipped="{skipped}">"#)?;
            writeln!(out, "{cases}  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}

/// XML has no way to write a control character, or these two.
fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(super) struct Junit {
    pub denied: Denied,
    pub suites: Suites,
}

impl Printer for Junit {
    fn verdict(&mut self, _: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        let (case, message) = match (verdict.status, self.denied.first_failure(verdict)) {
            (Status::Unreadable, Some(first)) => (Case::Error, format!("{:#}", first.finding)),
            (_, Some(first)) => (Case::Failure, format!("{:#}", first.finding)),
            (Status::Unchecked, _) => (Case::Skipped, "not checked".into()),
            (Status::Skipped(why), _) => (Case::Skipped, why.to_string()),
            _ => (Case::Passed, String::new()),
        };
        self.suites.add(&input.name(), verdict, case, &message, &in_lines(input, verdict));
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        summary.notes().into_iter().chain(summary.excused()).for_each(tell);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        self.suites.write(out, "kubeverdict")
    }
}
