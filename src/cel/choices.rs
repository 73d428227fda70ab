//! A schema's `enum`, in which a value is found without reading all of it.

use std::collections::BTreeSet;
use std::ops::Deref;

use serde_json::Value;

use super::schema::{to_value, truncated};
use crate::model::document::{Cursor, Raw};
use crate::model::wording::{listed, quoted};

const MOST_SHOWN: usize = 16;
const LONGEST_SHOWN: usize = 80;

#[derive(Default)]
pub(crate) struct Choices {
    values: Vec<Value>,
    texts: BTreeSet<String>,
    /// As JSON, in which `1` and `1.0` differ.
    others: BTreeSet<String>,
    /// `"a", "b" or "c"`, cut short.
    pub in_words: String,
}

impl Choices {
    pub fn read(list: Cursor) -> Self {
        let values: Vec<Value> = list.children().map(to_value).collect();
        let (mut texts, mut others) = (BTreeSet::new(), BTreeSet::new());
        for value in &values {
            match value {
                Value::String(text) => texts.insert(text.clone()),
                other => others.insert(other.to_string()),
            };
        }
        let mut shown: Vec<String> = values.iter().take(MOST_SHOWN).map(shortened).collect();
        if let more @ 1.. = values.len() - shown.len() {
            shown.push(format!("one of {more} more"));
        }
        Self { values, texts, others, in_words: listed(shown, "or") }
    }

    /// The server converts the value to each choice's type, so even 65 is `"A"`.
    pub fn allow(&self, value: Cursor) -> bool {
        let has = |value: Value| self.others.contains(&value.to_string());
        let has_float = |number: f64| has(number.into()) || number == 0.0 && has((-number).into());
        match value.raw() {
            _ if self.values.is_empty() => true,
            Raw::Null | Raw::Unset => false,
            Raw::Text(text) => self.texts.contains(text),
            Raw::Int(number) => {
                let letter = u32::try_from(number).ok().and_then(char::from_u32);
                has(number.into())
                    || has_float(number as f64)
                    || self.texts.contains(&letter.unwrap_or('\u{fffd}').to_string())
            }
            Raw::Float(number) => has_float(number) || has(truncated(number).into()),
            Raw::Bool(_) | Raw::List | Raw::Map => has(to_value(value)),
        }
    }
}

impl Deref for Choices {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

fn shortened(value: &Value) -> String {
    if let Value::String(text) = value {
        return quoted(text).to_string();
    }
    let text = value.to_string();
    let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_SHOWN));
    format!("{shown}{}", if rest.is_empty() { "" } else { "…" })
}
