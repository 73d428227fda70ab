//! A structural schema, read once from a definition and shared between threads.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::choices::Choices;
use super::rule::Rule;
use super::text::pattern::Pattern;
use crate::model::collect::set_of;
use crate::model::document::{Cursor, Raw};
use crate::model::work;

/// The `work` of reading one schema, without those below it.
const READING: usize = 7000;

#[derive(Default)]
pub(crate) struct Schema {
    /// None where the schema names no type.
    pub shape: Option<Shape>,
    /// The `type`, which int-or-string overrides in `shape`.
    pub declared: Option<Shape>,
    pub nullable: bool,
    pub keeps_unknown: bool,
    /// A map that a merge replaces as a whole.
    #[cfg(any(feature = "crds", feature = "yaml"))]
    pub is_atomic: bool,
    /// The root, or an embedded resource: it has `apiVersion`, `kind` and `metadata`.
    pub is_resource: bool,
    pub default: Option<Value>,
    pub choices: Choices,
    pub format: String,
    pub pattern: Option<Arc<Pattern>>,
    pub minimum: Option<Limit>,
    pub maximum: Option<Limit>,
    pub multiple_of: Option<f64>,
    pub length: Count,
    pub item_count: Count,
    pub field_count: Count,
    /// Sorted, each once.
    pub required: Vec<String>,
    /// Sorted by name.
    pub properties: Vec<(String, Schema)>,
    /// Which of the properties have a default.
    pub defaulted: Vec<usize>,
    pub others: Others,
    pub items: Option<Box<Schema>>,
    pub list_type: ListType,
    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub one_of: Vec<Schema>,
    pub not: Option<Box<Schema>>,
    pub rules: Vec<Rule>,
    /// Whether there is a rule here or below.
    pub has_rules: bool,
    /// The same, of a list that is not atomic.
    pub has_unique_lists: bool,
    /// Of an embedded resource.
    pub has_resources: bool,
    /// Of a field `containers`.
    pub has_containers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Array,
    Boolean,
    Integer,
    IntOrString,
    Number,
    Object,
    String,
}

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub value: f64,
    pub exclusive: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub least: i64,
    pub most: Option<i64>,
}

/// What `additionalProperties` says of the keys that `properties` lacks.
#[derive(Default)]
pub(crate) enum Others {
    #[default]
    Unknown,
    Allowed,
    Forbidden,
    Like(Box<Schema>),
}

#[derive(Default, PartialEq, Eq)]
pub(crate) enum ListType {
    #[default]
    Atomic,
    Set,
    /// With the names of the fields that identify an item: sorted, each once.
    Map(Vec<String>),
}

impl Schema {
    /// Reads an `openAPIV3Schema`, decoded or not. What is malformed is left out.
    pub fn read(source: Cursor, keeps_all_unknown: bool) -> Self {
        let mut reader = Reader { patterns: BTreeMap::new(), keeps_all_unknown };
        Self { is_resource: true, has_resources: true, ..reader.schema(source) }
    }

    /// The schema that says nothing.
    pub fn blank() -> &'static Self {
        static BLANK: LazyLock<Schema> = LazyLock::new(Schema::default);
        &BLANK
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        // The first byte mostly decides, and spares a call.
        let order = |known: &str| {
            known.bytes().next().cmp(&name.bytes().next()).then_with(|| known.cmp(name))
        };
        let index = self.properties.binary_search_by(|(known, _)| order(known)).ok()?;
        self.properties.get(index).map(|(_, schema)| schema)
    }

    pub fn property_names(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|(name, _)| name.as_str())
    }

    /// The properties that have a default, each with it.
    pub fn defaults(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.defaulted.iter().filter_map(|&index| {
            let (name, own) = self.properties.get(index)?;
            Some((name.as_str(), own.default.as_ref()?))
        })
    }

    /// The schema of the values of a map.
    pub fn values(&self) -> Option<&Self> {
        match &self.others {
            Others::Like(values) => Some(values),
            _ => None,
        }
    }

    /// The schema of what stands under `key`, as a property or in a map.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.property(key).or(self.values())
    }

    /// The schema of an entry or an item of a value that has this schema.
    pub fn of_child(&self, child: Cursor) -> Option<&Self> {
        match child.list_index() {
            Some(_) => self.items.as_deref(),
            None => self.entry(child.entry_key()),
        }
    }
}

struct Reader<'a> {
    /// Generated definitions repeat a few patterns hundreds of times.
    patterns: BTreeMap<&'a str, Arc<Pattern>>,
    keeps_all_unknown: bool,
}

impl<'a> Reader<'a> {
    fn schema(&mut self, source: Cursor<'a>) -> Schema {
        if !work::afford(1, READING) {
            return Schema::default();
        }
        let mut schema = Schema { keeps_unknown: self.keeps_all_unknown, ..Schema::default() };
        for value in source.children().filter(|value| value.is_present()) {
            self.structure(value, &mut schema);
            self.constraint(value, source, &mut schema);
        }
        let is_either = is_true(source, "x-kubernetes-int-or-string");
        schema.shape = if is_either { Some(Shape::IntOrString) } else { schema.declared };
        schema.properties.sort_by(|(one, _), (other, _)| one.cmp(other));
        let below = schema.properties.iter().map(|(_, property)| property);
        let has_default = |(index, own): (usize, &Schema)| own.default.as_ref().map(|_| index);
        schema.defaulted = below.clone().enumerate().filter_map(has_default).collect();
        let below = below.chain(schema.values()).chain(schema.items.as_deref());
        let has = |test: fn(&Schema) -> bool| below.clone().any(test);
        (schema.has_rules, schema.has_unique_lists, schema.has_resources, schema.has_containers) = (
            !schema.rules.is_empty() || has(|it| it.has_rules),
            schema.list_type != ListType::Atomic || has(|it| it.has_unique_lists),
            schema.is_resource || has(|it| it.has_resources),
            schema.property("containers").is_some() || has(|it| it.has_containers),
        );
        schema
    }

    /// The keywords that hold further schemas.
    fn structure(&mut self, value: Cursor<'a>, schema: &mut Schema) {
        let mut each = || value.children().map(|child| self.schema(child)).collect();
        match (value.entry_key(), value.raw()) {
            ("allOf", _) => schema.all_of = each(),
            ("anyOf", _) => schema.any_of = each(),
            ("oneOf", _) => schema.one_of = each(),
            ("not", _) => schema.not = Some(Box::new(self.schema(value))),
            ("items", Raw::Map) => schema.items = Some(Box::new(self.schema(value))),
            ("additionalProperties", Raw::Bool(true)) => schema.others = Others::Allowed,
            ("additionalProperties", Raw::Bool(false)) => schema.others = Others::Forbidden,
            ("additionalProperties", _) => {
                schema.others = Others::Like(Box::new(self.schema(value)));
            }
            ("properties", _) => {
                let named = |child: Cursor<'a>| (child.entry_key().into(), self.schema(child));
                schema.properties = value.children().map(named).collect();
            }
            _ => {}
        }
    }

    fn constraint(&mut self, value: Cursor<'a>, source: Cursor, schema: &mut Schema) {
        let (on, count) = (value.raw() == Raw::Bool(true), number(value).map(|count| count as i64));
        let limit = |exclusive| {
            number(value).map(|value| Limit { value, exclusive: is_true(source, exclusive) })
        };
        match value.entry_key() {
            "type" => schema.declared = shape(value.text()),
            "nullable" => schema.nullable = on,
            "default" => schema.default = Some(to_value(value)),
            "enum" => schema.choices = Choices::read(value),
            "format" => schema.format = value.text().into(),
            "pattern" if !value.text().is_empty() => {
                let known = self.patterns.entry(value.text());
                schema.pattern =
                    Some(known.or_insert_with(|| Pattern::shared(value.text())).clone());
            }
            "minimum" => schema.minimum = limit("exclusiveMinimum"),
            "maximum" => schema.maximum = limit("exclusiveMaximum"),
            "multipleOf" => schema.multiple_of = number(value),
            "minLength" => schema.length.least = count.unwrap_or_default(),
            "maxLength" => schema.length.most = count,
            "minItems" => schema.item_count.least = count.unwrap_or_default(),
            "maxItems" => schema.item_count.most = count,
            "minProperties" => schema.field_count.least = count.unwrap_or_default(),
            "maxProperties" => schema.field_count.most = count,
            "required" => schema.required = texts(value),
            "x-kubernetes-preserve-unknown-fields" => schema.keeps_unknown |= on,
            #[cfg(any(feature = "crds", feature = "yaml"))]
            "x-kubernetes-map-type" => schema.is_atomic = value.text() == "atomic",
            "x-kubernetes-embedded-resource" => schema.is_resource = on,
            "x-kubernetes-list-type" if value.text() == "set" => schema.list_type = ListType::Set,
            "x-kubernetes-list-type" if value.text() == "map" => {
                let keys = source.child("x-kubernetes-list-map-keys");
                schema.list_type = ListType::Map(keys.map(texts).unwrap_or_default());
            }
            "x-kubernetes-validations" => schema.rules = value.children().map(Rule::read).collect(),
            _ => {}
        }
    }
}

fn shape(name: &str) -> Option<Shape> {
    Some(match name {
        "array" => Shape::Array,
        "boolean" => Shape::Boolean,
        "integer" => Shape::Integer,
        "number" => Shape::Number,
        "object" => Shape::Object,
        "string" => Shape::String,
        _ => return None,
    })
}

pub(crate) fn number(value: Cursor) -> Option<f64> {
    match value.raw() {
        Raw::Int(number) => Some(number as f64),
        Raw::Float(number) => Some(number),
        _ => None,
    }
}

/// The whole number that a server on amd64 makes of a float: the least, if it does not fit.
pub(crate) fn truncated(number: f64) -> i64 {
    if number < 2f64.powi(63) { number as i64 } else { i64::MIN }
}

pub(crate) fn is_true(holder: Cursor, key: &str) -> bool {
    holder.child(key).is_some_and(|value| value.raw() == Raw::Bool(true))
}

pub(crate) fn text_of<'a>(holder: Cursor<'a>, key: &str) -> &'a str {
    holder.child(key).map_or("", Cursor::text)
}

pub(crate) fn to_value(value: Cursor) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

fn texts(list: Cursor) -> Vec<String> {
    Vec::from_iter(set_of(list.children().map(|item| item.text().into())))
}
