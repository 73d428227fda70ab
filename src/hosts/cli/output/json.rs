//! One JSON document, with an object on each line.

use std::io::{self, Write};
use std::num::NonZero;

use serde::Serialize;

use super::{Denied, Input, Printer, Summary, inert_json};
use crate::project::{Change, Diagnostic, Identity, Status, Verdict};

pub(super) struct Json {
    pub denied: Denied,
    pub separator: &'static str,
}

#[derive(Serialize)]
struct Object<'a> {
    file: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    units: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unknown: &'a [String],
    #[serde(flatten)]
    identity: Option<&'a Identity>,
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    failed: bool,
    findings: &'a [Diagnostic],
    omitted: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    ignored: Option<NonZero<usize>>,
}

impl Printer for Json {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\"objects\":[")
    }

    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        let object = Object {
            file: &input.name(),
            line: verdict.line,
            template: verdict.template.as_deref(),
            units: &verdict.units,
            unknown: &verdict.unknown,
            identity: verdict.identity.as_ref(),
            status: verdict.status.to_string(),
            why: if let Status::Skipped(why) = verdict.status {
                Some(why.to_string())
            } else {
                None
            },
            change: verdict.change,
            failed: self.denied.first_failure(verdict).is_some(),
            findings: &verdict.diagnostics,
            omitted: verdict.omitted,
            ignored: NonZero::new(verdict.ignored),
        };
        write!(
            out,
            "{}\n{}",
            std::mem::replace(&mut self.separator, ","),
            inert_json(&serde_json::to_string(&object)?)
        )
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        writeln!(out, "\n],\"summary\":{}}}", serde_json::to_string(summary)?)
    }
}
