//! The steps as one JSON document.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use crate::diagnostic::secrecy::Withheld;
use crate::hosts::cli::input::Input;
use crate::hosts::cli::output::inert_json;
use crate::project::Diagnostic;
use crate::rehearse::Step;
use crate::rehearse::manifests::Placed;

#[derive(Serialize)]
struct Rehearsal<'a> {
    ok: bool,
    steps: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    step: &'a Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    findings: &'a [Diagnostic],
}

pub(super) fn write(
    out: &mut dyn Write,
    ok: bool,
    steps: &[(&Input, Placed)],
    withheld: &Withheld,
) -> io::Result<()> {
    let steps = steps.iter().map(|(input, Placed { step, source, verdict })| Shown {
        step,
        file: source.map(|_| input.name()),
        line: source.map(|_| verdict.line),
        findings: &verdict.diagnostics,
    });
    let all = Rehearsal { ok, steps: steps.collect() };
    let json = match withheld.is_empty() {
        true => serde_json::to_string(&all)?,
        false => concealed(serde_json::to_value(all)?, withheld).to_string(),
    };
    writeln!(out, "{}", inert_json(&json))
}

/// A step's details repeat names in many shapes.
fn concealed(value: Value, withheld: &Withheld) -> Value {
    let below = |value| concealed(value, withheld);
    match value {
        Value::String(text) => withheld.sentence(&text).into(),
        Value::Array(items) => items.into_iter().map(below).collect(),
        Value::Object(map) => map.into_iter().map(|(key, it)| (key, below(it))).collect(),
        other => other,
    }
}
