//! The objects that a policy reads, as CEL's values.

use std::collections::BTreeMap;

use cel::common::types::{CelBool, CelDouble, CelInt, CelNull, CelString};
use cel::common::value::Val;
use serde_json::Value;

use crate::cel::language::library::Special;
use crate::cel::language::shared::{Form, Shared};
use crate::cel::language::trail::{self, Gap, Role, Step};
use crate::model::work;

/// The `work` of converting one value.
const CONVERTING: usize = 400;

/// The parts of an input that are unknown.
#[derive(Default)]
pub(crate) struct Gaps {
    here: Option<Gap>,
    below: BTreeMap<String, Gaps>,
}

impl Gaps {
    /// `path` is like `/spec/ports/0/nodePort`. It counts only if the input has its parent.
    pub fn add(&mut self, path: &str, gap: Gap) {
        let keys = path.split('/').skip(1);
        keys.fold(self, |gaps, key| gaps.below.entry(key.into()).or_default()).here = Some(gap);
    }
}

pub(crate) struct Input(pub(super) Box<dyn Val>);

impl Input {
    pub fn new(value: &Value, gaps: &Gaps) -> Self {
        Self(convert(value, Some(gaps), Role::OtherInput))
    }

    /// The one in which faults are placed.
    pub fn object(value: &Value, gaps: &Gaps) -> Self {
        Self(convert(value, Some(gaps), Role::Object))
    }

    pub fn null() -> Self {
        Self(Box::new(CelNull))
    }

    pub fn unknown(why: &'static str) -> Self {
        Self(Box::new(Special::Unknown(Gap { why, is_there: true })))
    }
}

fn convert(value: &Value, gaps: Option<&Gaps>, role: Role) -> Box<dyn Val> {
    work::afford(1, CONVERTING);
    if let Some(gap) = gaps.and_then(|gaps| gaps.here) {
        return Box::new(Special::Unknown(gap));
    }
    let below = gaps.map(|gaps| &gaps.below);
    match value {
        Value::Null => Box::new(CelNull),
        Value::Bool(on) => Box::new(CelBool::from(*on)),
        Value::String(text) => Box::new(CelString::from(text.clone())),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Box::new(CelInt::from(whole)),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or_default())),
        },
        Value::Array(items) => {
            let item = |(index, item): (usize, &Value)| {
                convert(item, below.and_then(|below| below.get(&index.to_string())), role)
            };
            let values = items.iter().enumerate().map(item).collect();
            Box::new(Shared::new(Form::List, Vec::new(), values, None).in_role(role))
        }
        Value::Object(entries) => {
            let unknown = below.into_iter().flatten().filter(|(_, gaps)| gaps.here.is_some());
            let sorted: BTreeMap<&String, &Value> =
                unknown.map(|(key, _)| (key, &Value::Null)).chain(entries).collect();
            let entry = |(key, value): (&String, &Value)| {
                let value = convert(value, below.and_then(|below| below.get(key)), role);
                (CelString::from(key.clone()), value)
            };
            let (keys, values) = sorted.into_iter().map(entry).unzip();
            Box::new(Shared::new(Form::Map, keys, values, None).in_role(role))
        }
    }
}

/// The keys and indexes that lead from `value` to `step`, the last one first.
pub(super) fn way_back(value: &dyn Val, step: Step) -> Option<Vec<String>> {
    let holder = value.downcast_ref::<Shared>()?;
    let name = |position: usize| match holder.0.keys.get(position) {
        Some(key) => key.inner().to_owned(),
        None => position.to_string(),
    };
    if trail::address(holder) == step.holder {
        return Some(step.position.map(name).into_iter().collect());
    }
    holder.0.values.iter().enumerate().find_map(|(position, inner)| {
        let mut way = way_back(inner.as_ref(), step)?;
        way.push(name(position));
        Some(way)
    })
}
