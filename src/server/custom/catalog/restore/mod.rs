//! Turns a JSON schema back into a definition's. Where it could have come from several, the most
//! lenient is taken.

mod inlining;
mod references;
mod types;

use std::collections::BTreeSet;

use references::Target;
pub(super) use references::Targets;
use types::{INT_OR_STRING, remove, set};

use super::{Gaps, OtherFields};
use crate::cel::schema::{is_true, text_of};
use crate::model::document::{Cursor, Raw};

const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const DEEPEST: usize = 125;
const MOST_KEYWORDS: usize = 100;
const FOREIGN_KEYWORDS: [&str; 11] = [
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
    "$dynamicRef",
];

/// Where a schema stands.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Root,
    /// Of the root or an embedded resource. The server has its own schema of it.
    Metadata,
    /// The server drops a null here.
    Optional,
    /// A required field, or an item.
    Needed,
    /// Below `allOf`, `anyOf`, `oneOf` or `not`, where nothing is pruned or defaulted.
    Condition,
}

pub(super) fn restore<'a>(
    root: Cursor,
    targets: &'a Targets<'a>,
    other_fields: OtherFields,
) -> Result<Gaps, String> {
    let (way, gaps, depth, copied, loosened, closed) = Default::default();
    let mut restorer =
        Restorer { targets, other_fields, way, gaps, depth, copied, loosened, closed };
    let telling = ["type", "properties", "$ref", "allOf", "anyOf", "oneOf", KEEPS_UNKNOWN];
    let is_schema =
        root.children().next().is_none() || telling.iter().any(|key| root.child(key).is_some());
    if root.raw() != Raw::Map || !is_schema {
        return Err("is not a JSON schema: it has neither a type nor properties".into());
    }
    restorer.schema(root, Role::Root)?;
    if !matches!(text_of(root, "type"), "" | "object") {
        return Err("is not the schema of an object".into());
    }
    // Nothing tells whether the status is a subresource, which a new object is sent without.
    root.child("required").inspect(|it| it.retain_children(&mut |name| name.text() != "status"));
    Ok(restorer.gaps)
}

struct Restorer<'a> {
    targets: &'a Targets<'a>,
    other_fields: OtherFields,
    /// The references that have led to the present schema.
    way: Vec<Target<'a>>,
    gaps: Gaps,
    depth: usize,
    copied: usize,
    /// How often a schema was made to take more than it did.
    loosened: usize,
    /// How many objects had `additionalProperties: false`.
    closed: usize,
}

impl Restorer<'_> {
    fn schema(&mut self, schema: Cursor, role: Role) -> Result<(), String> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("is nested deeper than the limit of {DEEPEST} schemas"));
        }
        match schema.raw() {
            Raw::Map => {}
            Raw::Bool(true) | Raw::Null => schema.set_raw(Raw::Map),
            Raw::Bool(false) => {
                schema.set_raw(Raw::Map);
                set(schema, "not", Raw::Map);
            }
            _ => return Err(format!("{} is not a schema", schema.location())),
        }
        let followed = self.way.len();
        while self.inline_reference(schema)? {}
        if schema.children().nth(MOST_KEYWORDS).is_some() {
            return Err(format!(
                "has more than the limit of {MOST_KEYWORDS} keywords in one schema"
            ));
        }
        let has_null = types::restore_type(schema)?;
        let is_typeless = schema.child("type").is_none() && !is_true(schema, INT_OR_STRING);
        if role == Role::Condition || role == Role::Needed && (has_null || is_typeless) {
            set(schema, "nullable", Raw::Bool(true));
        }
        let is_resource = role == Role::Root || is_true(schema, "x-kubernetes-embedded-resource");
        for keyword in schema.children() {
            self.keyword(schema, keyword, role == Role::Condition, is_resource)?;
        }
        self.other_fields(schema, role, is_resource);
        self.way.truncate(followed);
        self.depth -= 1;
        Ok(())
    }

    fn keyword(
        &mut self,
        schema: Cursor,
        keyword: Cursor,
        is_condition: bool,
        is_resource: bool,
    ) -> Result<(), String> {
        let below = |role| if is_condition { Role::Condition } else { role };
        let loosened = self.loosened;
        match (keyword.entry_key(), keyword.raw()) {
            (_, Raw::Null | Raw::Unset) => {}
            ("properties", Raw::Map) => {
                let required = schema.child("required").into_iter().flat_map(Cursor::children);
                let required: BTreeSet<&str> = required.map(Cursor::text).collect();
                for field in keyword.children() {
                    match (field.entry_key(), field.raw()) {
                        // The converter adds this beside a field that is named `properties`.
                        ("additionalProperties", Raw::Bool(false)) => field.clear(),
                        ("metadata", _) if is_resource => self.schema(field, Role::Metadata)?,
                        (name, _) if required.contains(name) => {
                            self.schema(field, below(Role::Needed))?;
                        }
                        _ => self.schema(field, below(Role::Optional))?,
                    }
                }
            }
            ("items", Raw::List) => {
                keyword.clear();
                self.leave_out("a list of items");
            }
            ("items", _) => self.schema(keyword, below(Role::Needed))?,
            ("additionalProperties", Raw::Bool(_)) => {}
            ("additionalProperties", _) => self.schema(keyword, below(Role::Optional))?,
            (junctor @ ("allOf" | "anyOf" | "oneOf"), Raw::List) => {
                keyword.children().try_for_each(|form| self.schema(form, Role::Condition))?;
                // Forms that take more than they did may now overlap.
                if junctor == "oneOf" && self.loosened > loosened {
                    if schema.child("anyOf").is_none() {
                        self.copy(keyword, schema.new_entry("anyOf"))?;
                    }
                    keyword.clear();
                }
            }
            ("not", _) => {
                self.schema(keyword, Role::Condition)?;
                if self.loosened > loosened {
                    keyword.clear();
                }
            }
            ("default", _) => types::restore_default(keyword),
            ("required", Raw::List | Raw::Bool(_)) | ("enum", Raw::List) => {}
            ("properties" | "allOf" | "anyOf" | "oneOf" | "required" | "enum", _) => {
                return Err(format!("{} has the wrong form", keyword.location()));
            }
            (key, _) => match FOREIGN_KEYWORDS.into_iter().find(|foreign| *foreign == key) {
                Some(foreign) => self.leave_out(foreign),
                None => types::restore_keyword(schema, keyword),
            },
        }
        Ok(())
    }

    fn leave_out(&mut self, keyword: &'static str) {
        self.gaps.keywords.insert(keyword);
        self.loosened += 1;
    }

    /// A definition's object is closed unless it says otherwise, and a JSON schema's is open.
    fn other_fields(&mut self, schema: Cursor, role: Role, is_resource: bool) {
        let others = schema.child("additionalProperties").filter(|it| it.is_present());
        let has_patterns = schema.child("patternProperties").is_some();
        let is_closed = others.is_some_and(|it| it.raw() == Raw::Bool(false)) && !has_patterns;
        let has = |name| schema.child("properties").is_some_and(|it| it.child(name).is_some());
        let may_be_closed = !is_true(schema, KEEPS_UNKNOWN) && role != Role::Metadata;
        let forbids = self.other_fields == OtherFields::Forbidden;
        self.closed += usize::from(is_closed);
        if others.is_some_and(|it| it.raw() == Raw::Map) && !has_patterns {
            return;
        } else if is_closed && role == Role::Condition {
            // A definition's conditions have no type, and only a converter can have closed them.
            if schema.child("type").is_none() {
                remove(schema, "additionalProperties");
                self.loosened += usize::from(!is_below_not(schema));
            }
            return;
        } else if is_closed && may_be_closed {
            if !forbids || is_resource && !["apiVersion", "kind", "metadata"].into_iter().all(has) {
                remove(schema, "additionalProperties");
            }
            return;
        }
        remove(schema, "additionalProperties");
        // The converter closes all but the root, which the server prunes too.
        let is_converted_root =
            role == Role::Root && others.is_none() && self.closed > 0 && has("apiVersion");
        let may_hold_fields = match text_of(schema, "type") {
            "object" => true,
            "" | "array" => schema.child("items").is_none() && !is_true(schema, INT_OR_STRING),
            _ => false,
        };
        if may_hold_fields && (!is_converted_root || has_patterns) {
            set(schema, KEEPS_UNKNOWN, Raw::Bool(true));
        }
    }
}

fn is_below_not(schema: Cursor) -> bool {
    std::iter::successors(Some(schema), |it| it.parent()).any(|it| it.entry_key() == "not")
}
