//! One entry of `x-kubernetes-validations`, and the paths that it may point at.

use super::schema::{Others, Schema, is_true, text_of};
use crate::diagnostic::Reason;
use crate::model::document::Cursor;
use crate::model::wording::{did_you_mean, quoted};

#[cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build only counts them"))]
pub(crate) struct Rule {
    pub source: String,
    pub message: String,
    pub message_source: String,
    pub reason: Reason,
    pub field_path: String,
    pub optional_old_self: bool,
    /// Compiled when the first value meets the rule.
    #[cfg(feature = "crds")]
    pub compiled:
        std::sync::OnceLock<Result<super::language::CompiledRule, super::language::Problem>>,
}

impl Rule {
    pub fn read(source: Cursor) -> Self {
        Self {
            source: text_of(source, "rule").into(),
            message: text_of(source, "message").trim().into(),
            message_source: text_of(source, "messageExpression").into(),
            reason: match text_of(source, "reason") {
                "FieldValueDuplicate" => Reason::Duplicate,
                "FieldValueForbidden" => Reason::Forbidden,
                "FieldValueRequired" => Reason::Required,
                _ => Reason::Invalid,
            },
            field_path: text_of(source, "fieldPath").into(),
            optional_old_self: is_true(source, "optionalOldSelf"),
            #[cfg(feature = "crds")]
            compiled: std::sync::OnceLock::new(),
        }
    }
}

/// Where a path such as `.ports['a.b']` leads.
pub(crate) struct Destination<'s> {
    pub keys: Vec<String>,
    /// As the server writes it: `ports[a.b]`.
    pub path: String,
    pub schema: &'s Schema,
}

pub(crate) fn follow<'s>(path: &str, start: &'s Schema) -> Result<Destination<'s>, String> {
    let mut found = Destination { keys: Vec::new(), path: String::new(), schema: start };
    let mut rest = path;
    while !rest.is_empty() {
        let (key, tail) = next_key(rest).ok_or("must be a path such as .name or ['name']")?;
        let holder = found.schema;
        let is_map = holder.properties.is_empty() && !matches!(holder.others, Others::Unknown);
        if is_map {
            found.path += &format!("[{key}]");
            found.schema = holder.values().unwrap_or(Schema::blank());
        } else {
            found.path += &format!("{}{key}", if found.path.is_empty() { "" } else { "." });
            found.schema = holder.property(&key).ok_or_else(|| {
                let hint = did_you_mean(&key, holder.property_names());
                format!("names the field {}, which the schema lacks{hint}", quoted(&key))
            })?;
        }
        found.keys.push(key);
        rest = tail;
    }
    Ok(found)
}

fn next_key(path: &str) -> Option<(String, &str)> {
    if let Some(rest) = path.strip_prefix('.').filter(|rest| !rest.is_empty()) {
        // The server takes even a second dot for a name.
        let (key, tail) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()).max(1));
        return Some((key.into(), tail));
    }
    let (mut key, mut letters) = (String::new(), path.strip_prefix("['")?.chars());
    loop {
        key.push(match letters.next()? {
            '\'' => return Some((key, letters.as_str().strip_prefix(']')?)),
            '\\' => match letters.next()? {
                same @ ('\'' | '\\') => same,
                letter => super::text::control_character(letter)?,
            },
            letter => letter,
        });
    }
}
