//! The manifests of a rehearsal, read as `check` reads them.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde_json::Value;

use crate::hosts::cli::input::{self, Input};
use crate::manifest::{self, Severity, Verdict};
use crate::rehearse::Step;
use crate::secrecy::Withheld;
use crate::{Object, Report};

#[derive(Default)]
pub(super) struct Manifests {
    pub objects: Vec<Object>,
    /// One for each document that kubectl cannot read, or of which it loses something.
    pub steps: Vec<Step>,
    pub withheld: Withheld,
}

impl Manifests {
    pub fn read(inputs: &[Input]) -> io::Result<Self> {
        let (mut all, objects) = (Self::default(), RefCell::new(Vec::new()));
        let keep = |object| {
            objects.borrow_mut().push(object);
            Report::accepted()
        };
        for input in inputs.iter().filter(|input| input.foreign.is_none()) {
            for block in input.blocks() {
                let block = block?;
                let text = input::decode(&block.bytes);
                let verdicts = manifest::examine(&text, block.first_line, input.sift, &keep);
                all.steps.extend(verdicts.iter().filter_map(|verdict| step(input, verdict)));
                all.withheld.extend(manifest::withheld_in(&text));
            }
        }
        Ok(Self { objects: objects.into_inner(), ..all })
    }
}

fn step(input: &Input, verdict: &Verdict) -> Option<Step> {
    let lines = |severity| -> Vec<String> {
        let own = verdict.diagnostics.iter().filter(|it| it.severity == severity);
        own.map(|it| format!("line {}: {}", it.place.start.line, it.finding)).collect()
    };
    let (errors, advice) = (lines(Severity::Error), lines(Severity::Dropped));
    let (kind, name) = ("File".into(), input.name().into());
    let step = Step { kind, name, ok: errors.is_empty(), errors, advice, ..Step::default() };
    (!verdict.diagnostics.is_empty()).then_some(step)
}

pub(super) fn conceal(step: &mut Step, withheld: &Withheld) {
    for name in [&mut step.kind, &mut step.namespace, &mut step.name] {
        *name = withheld.name(name);
    }
    for line in [&mut step.errors, &mut step.events, &mut step.advice].into_iter().flatten() {
        *line = withheld.sentence(line);
    }
}

/// A step's details repeat names in many shapes.
pub(super) fn concealed_json(all: &impl Serialize, withheld: &Withheld) -> io::Result<String> {
    fn concealed(value: Value, withheld: &Withheld) -> Value {
        let below = |value| concealed(value, withheld);
        match value {
            Value::String(text) => withheld.sentence(&text).into(),
            Value::Array(items) => items.into_iter().map(below).collect(),
            Value::Object(map) => map.into_iter().map(|(key, it)| (key, below(it))).collect(),
            other => other,
        }
    }
    Ok(match withheld.is_empty() {
        true => serde_json::to_string(all)?,
        false => concealed(serde_json::to_value(all)?, withheld).to_string(),
    })
}
