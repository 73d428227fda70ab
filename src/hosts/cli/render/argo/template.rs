//! The `{{ }}` of an ApplicationSet: plain names, or the common part of Go's templates.

use serde_json::Value;

use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::model::wording::quoted;

const LONGEST_TEXT: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Template {
    pub is_go: bool,
}

/// As a name of Kubernetes.
pub(super) fn normalized(text: &str) -> String {
    let is_kept = |it: char| it.is_ascii_alphanumeric() || it == '.' || it == '-';
    text.to_lowercase().replace(|it| !is_kept(it), "-").trim_matches(['-', '.']).into()
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        // What `{{path}}` means, where `{{path.basename}}` has a meaning too.
        Value::Object(entries) => plain(entries.get("")?),
        _ => None,
    }
}

/// A key may have dots of its own.
fn find<'v>(name: &str, parameters: &'v Value) -> Option<&'v Value> {
    let own = parameters.get(name).or_else(|| parameters.get(name.parse::<usize>().ok()?));
    own.or_else(|| {
        name.split_once('.').and_then(|(first, rest)| find(rest, find(first, parameters)?))
    })
}

impl Template {
    pub fn look_up(self, name: &str, parameters: &Value) -> Option<String> {
        plain(find(&name.replace("path[", "path.segments.").replace(']', ""), parameters)?)
    }

    /// In every key and string.
    pub fn fill(self, value: &Value, parameters: &Value) -> Attempt<Value> {
        Ok(match value {
            Value::String(text) => self.fill_text(text, parameters)?.into(),
            Value::Array(items) => {
                items.iter().map(|it| self.fill(it, parameters)).collect::<Attempt<_>>()?
            }
            Value::Object(entries) => {
                let fill = |(key, it): (&String, _)| {
                    Ok((self.fill_text(key, parameters)?, self.fill(it, parameters)?))
                };
                Value::Object(entries.iter().map(fill).collect::<Attempt<_>>()?)
            }
            other => other.clone(),
        })
    }

    fn fill_text(self, text: &str, parameters: &Value) -> Attempt<String> {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, (inside, after))) =
            rest.split_once("{{").and_then(|(a, b)| Some((a, b.split_once("}}")?)))
        {
            let value = match self.is_go {
                true => pipeline(inside, parameters),
                false => Some(
                    self.look_up(inside.trim(), parameters)
                        .unwrap_or_else(|| format!("{{{{{inside}}}}}")),
                ),
            };
            let value = value.filter(|it| filled.len() + it.len() <= LONGEST_TEXT);
            filled += before;
            filled += &value.ok_or_else(|| {
                Obstacle::unknown(format!("the template {} is not rendered", quoted(inside.trim())))
            })?;
            rest = after;
        }
        Ok(filled + rest)
    }
}

/// None for whatever is not plain enough to be sure of.
fn pipeline(text: &str, parameters: &Value) -> Option<String> {
    let mut result: Option<Value> = None;
    for command in text.split('|') {
        // Every other part lies between quotes.
        let parts = command.split('"').enumerate();
        let words = parts.flat_map(|(at, part)| match at % 2 {
            0 => part.split_whitespace().map(|word| (word, false)).collect(),
            _ => vec![(part, true)],
        });
        let mut words = words.peekable();
        let function =
            words.next_if(|(word, is_quoted)| !is_quoted && word.starts_with(char::is_alphabetic));
        let operand = |(word, is_quoted): (&str, bool)| match word.strip_prefix('.') {
            _ if is_quoted => (!word.contains('\\')).then(|| word.into()),
            Some("") => Some(parameters.clone()),
            Some(name) if !name.contains(['(', ')']) => {
                Some(find(name, parameters).cloned().unwrap_or_default())
            }
            _ => word.parse::<u64>().ok().map(Value::from),
        };
        let operands: Vec<Value> =
            words.map(operand).chain(result.map(Some)).collect::<Option<_>>()?;
        result = Some(call(function.map_or("", |(name, _)| name), &operands)?);
    }
    plain(&result?)
}

fn call(function: &str, operands: &[Value]) -> Option<Value> {
    match (function, operands) {
        ("", [only]) => return Some(only.clone()),
        ("default", [otherwise, own]) => {
            return Some(if own.is_null() || own == "" { otherwise } else { own }.clone());
        }
        ("index", [holder, keys @ ..]) => {
            return keys.iter().try_fold(holder, |holder, key| find(&plain(key)?, holder)).cloned();
        }
        _ => {}
    }
    let texts: Vec<String> = operands.iter().map(plain).collect::<Option<_>>()?;
    let text = match (function, texts.as_slice()) {
        ("lower", [text]) => text.to_lowercase(),
        ("upper", [text]) => text.to_uppercase(),
        ("trim", [text]) => text.trim().into(),
        ("toString", [text]) => text.clone(),
        ("quote", [text]) => Value::from(text.as_str()).to_string(),
        ("normalize", [text]) => normalized(text),
        ("base", [text]) => text.trim_end_matches('/').rsplit('/').next()?.into(),
        ("trimPrefix", [part, text]) => text.strip_prefix(part).unwrap_or(text).into(),
        ("trimSuffix", [part, text]) => text.strip_suffix(part).unwrap_or(text).into(),
        ("replace", [old, new, text]) if text.len().saturating_mul(new.len()) <= LONGEST_TEXT => {
            text.replace(old, new)
        }
        _ => return None,
    };
    Some(text.into())
}
