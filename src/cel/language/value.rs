//! A custom resource's values in CEL: converting, weighing and comparing them.

use cel::common::traits::Iterable;
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelNull, CelOptional, CelString,
    CelTimestamp, CelUInt, Kind,
};
use cel::common::value::{CowVal, Val};

use super::budget::spend;
use super::library::{self, Special};
use super::shared::{Form, Shared};
use super::trail;
use super::types::visible_field;
use crate::cel::schema::{ListType, Schema, Shape, to_value};
use crate::cel::text::times;
use crate::model::document::{Cursor, Raw};
use crate::model::formats::bytes;
use crate::model::work;

/// The `work` of converting one value.
const CONVERTING: usize = 400;

pub(super) fn convert(value: Cursor, schema: &Schema) -> Box<dyn Val> {
    work::afford(1 + value.text_size() / 100, CONVERTING);
    match (schema.shape, value.raw()) {
        (_, Raw::Null) => Box::new(CelNull),
        (Some(Shape::String), Raw::Text(text)) => {
            formatted(text, &schema.format).unwrap_or(Box::new(Special::Unreadable))
        }
        (None | Some(Shape::IntOrString), Raw::Text(text)) => {
            Box::new(CelString::from(text.to_owned()))
        }
        (None | Some(Shape::Integer | Shape::IntOrString), Raw::Int(number)) => {
            Box::new(CelInt::from(number))
        }
        (Some(Shape::Number), Raw::Int(number)) => Box::new(CelDouble::from(number as f64)),
        (None | Some(Shape::Number), Raw::Float(number)) => Box::new(CelDouble::from(number)),
        (None | Some(Shape::Boolean), Raw::Bool(on)) => Box::new(CelBool::from(on)),
        (None | Some(Shape::Array), Raw::List) => {
            let form = match &schema.list_type {
                ListType::Atomic => Form::List,
                ListType::Set => Form::Unordered(Vec::new()),
                ListType::Map(keys) => Form::Unordered(keys.clone()),
            };
            let items = schema.items.as_deref().unwrap_or(Schema::blank());
            shared(form, value.children().map(|item| (item, items)).collect(), None)
        }
        (None | Some(Shape::Object), Raw::Map) => object(value, schema),
        _ => Box::new(Special::Unreadable),
    }
}

fn formatted(text: &str, format: &str) -> Option<Box<dyn Val>> {
    Some(match format {
        "byte" => Box::new(CelBytes::from(
            bytes::decode(&text.replace('-', "+").replace('_', "/"))
                .ok()
                .filter(|_| !text.contains(['+', '/']))?,
        )),
        "date" => Box::new(CelTimestamp::from(
            times::date(text)?.and_hms_opt(0, 0, 0)?.and_utc().fixed_offset(),
        )),
        "date-time" => Box::new(CelTimestamp::from(library::parse_time(text)?)),
        "duration" => library::duration(
            crate::model::formats::duration::nanos(text)
                .or_else(|| Some((times::loose_duration(text)? * 1e9).round() as i64))?,
        )?,
        _ => Box::new(CelString::from(text.to_owned())),
    })
}

fn object(value: Cursor, schema: &Schema) -> Box<dyn Val> {
    if let Some(values) = schema.values().or(schema.shape.is_none().then(Schema::blank)) {
        return shared(Form::Map, value.children().map(|entry| (entry, values)).collect(), None);
    }
    let (mut fields, mut hidden) = (Vec::new(), Vec::new());
    for entry in value.children() {
        match visible_field(schema, entry.entry_key()).filter(|_| entry.is_present()) {
            Some(own) => fields.push((entry, own)),
            // Much of the metadata is the server's own, which a manifest leaves out.
            None if entry.schema_field().is_some() => {}
            None => hidden.push(entry),
        }
    }
    shared(Form::Object, fields, (!hidden.is_empty()).then(|| as_text(&hidden)))
}

/// The server compares fields without a schema as plain data, where `1` is not `1.0`.
fn as_text(entries: &[Cursor]) -> Box<dyn Val> {
    let entries = entries.iter().map(|entry| (entry.entry_key().to_owned(), to_value(*entry)));
    Box::new(CelString::from(serde_json::Value::Object(entries.collect()).to_string()))
}

fn shared(
    form: Form,
    mut children: Vec<(Cursor, &Schema)>,
    hidden: Option<Box<dyn Val>>,
) -> Box<dyn Val> {
    let mut keys = Vec::new();
    if matches!(form, Form::Map | Form::Object) {
        children.sort_by_key(|(child, _)| child.entry_key());
        keys.extend(
            children.iter().map(|(child, _)| CelString::from(child.entry_key().to_owned())),
        );
    }
    let values: Vec<_> =
        children.into_iter().map(|(child, schema)| convert(child, schema)).collect();
    Box::new(Shared::new(form, keys, values, hidden))
}

/// The items of a list, or the keys of a map.
pub(super) fn items<'a, 'v>(value: &'a (dyn Val + 'v)) -> impl Iterator<Item = &'a (dyn Val + 'v)> {
    let mut items = value.as_iterable().map(Iterable::iter);
    std::iter::from_fn(move || items.as_mut()?.next())
}

/// A list without a schema takes any of these for an index.
pub(super) fn whole_number(value: &dyn Val) -> Option<i64> {
    match value.get_type().kind() {
        Kind::UInt => (*value.downcast_ref::<CelUInt>()?.inner()).try_into().ok(),
        Kind::Double => {
            let number = *value.downcast_ref::<CelDouble>()?.inner();
            (number.fract() == 0.0).then_some(number as i64)
        }
        _ => Some(*value.downcast_ref::<CelInt>()?.inner()),
    }
}

pub(super) fn size(value: &dyn Val) -> usize {
    value.as_sizer().map_or(0, |sizer| *sizer.size().inner() as usize)
}

/// The size by which the server bills: characters, bytes, items or entries, and else 1.
pub(super) fn length(value: &dyn Val) -> usize {
    let inner = value.downcast_ref::<CelOptional>().and_then(CelOptional::option);
    match value.downcast_ref::<CelString>() {
        Some(text) => text.chars().count(),
        None if value.as_sizer().is_some() => size(value),
        None => inner.map_or(1, length),
    }
}

pub(super) fn value_at<'a, 'v>(map: &'a (dyn Val + 'v), key: &dyn Val) -> Option<CowVal<'a, 'v>> {
    map.as_indexer()?.get(key).ok()
}

/// A copy that borrows nothing. None for a list, a map or an optional that an expression built.
pub(super) fn detached(value: &dyn Val) -> Option<Box<dyn Val>> {
    fn copy<T: Val + Clone + 'static>(own: Option<&T>) -> Option<Box<dyn Val>> {
        Some(Box::new(own?.clone()))
    }
    match value.get_type().kind() {
        Kind::String => {
            Some(Box::new(CelString::from(value.downcast_ref::<CelString>()?.inner().to_owned())))
        }
        Kind::Bytes => {
            Some(Box::new(CelBytes::from(value.downcast_ref::<CelBytes>()?.inner().to_vec())))
        }
        Kind::Boolean => copy(value.downcast_ref::<CelBool>()),
        Kind::Int => copy(value.downcast_ref::<CelInt>()),
        Kind::UInt => copy(value.downcast_ref::<CelUInt>()),
        Kind::Double => copy(value.downcast_ref::<CelDouble>()),
        Kind::Timestamp => copy(value.downcast_ref::<CelTimestamp>()),
        Kind::Duration => copy(value.downcast_ref::<CelDuration>()),
        _ => copy(value.downcast_ref::<Shared>()),
    }
}

/// The effort of copying each item of a list, or each key of a map.
pub(super) fn weight_of_items(range: &dyn Val) -> usize {
    match range.downcast_ref::<Shared>() {
        Some(shared) => shared.0.weight_of_items,
        None => size(range) / 10 + items(range).map(|item| weight(item, false)).sum::<usize>(),
    }
}

/// The effort of copying a value, or with `all` of reading every part of it.
pub(super) fn weight(value: &dyn Val, all: bool) -> usize {
    const BYTES_PER_UNIT: usize = 10;
    if let Some(shared) = value.downcast_ref::<Shared>() {
        return if all { shared.0.weight } else { 0 };
    }
    let entry = |key| value_at(value, key).map_or(0, |found| weight(found.as_ref(), all));
    match value.get_type().kind() {
        Kind::String => {
            value.downcast_ref::<CelString>().map_or(0, |text| text.len() / BYTES_PER_UNIT)
        }
        Kind::Bytes => size(value) / BYTES_PER_UNIT,
        Kind::List => items(value).map(|item| 1 + weight(item, all)).sum(),
        Kind::Map => items(value).map(|key| 1 + weight(key, all) + entry(key)).sum(),
        _ => match value.downcast_ref::<Special>() {
            Some(special) => special.byte_count() / BYTES_PER_UNIT,
            None => value
                .downcast_ref::<CelOptional>()
                .and_then(CelOptional::option)
                .map_or(0, |inner| weight(inner, all)),
        },
    }
}

/// Equality, whichever of the two is shared. False also once the budget is spent.
pub(super) fn equal(one: &dyn Val, other: &dyn Val) -> bool {
    let (shared, kind) = (one.downcast_ref::<Shared>(), one.get_type().kind());
    let is_alike = || kind == other.get_type().kind() && size(one) == size(other);
    match kind {
        _ if spend(1).is_err() => false,
        Kind::List => {
            let is_unordered = shared.is_some_and(|list| list.0.form != Form::List);
            is_alike()
                && (items(one).zip(items(other)).all(|(one, other)| equal(one, other))
                    || is_unordered && items(other).all(|item| contains(one, item)))
        }
        Kind::Map => {
            let has_same = |key| match (
                one.as_indexer().map(|map| map.get(key).inspect_err(trail::pass_over)),
                other.as_indexer().map(|map| map.get(key).inspect_err(trail::pass_over)),
            ) {
                (Some(Ok(one)), Some(Ok(other))) => equal(one.as_ref(), other.as_ref()),
                (Some(Err(one)), Some(Err(other))) => one == other,
                _ => false,
            };
            let hidden = [one, other]
                .map(|map| map.downcast_ref::<Shared>().and_then(|map| map.0.hidden.as_deref()));
            is_alike() && items(one).all(has_same) && both_equal(hidden)
        }
        _ => match [one, other].map(|value| value.downcast_ref::<CelOptional>()) {
            [Some(one), Some(other)] => both_equal([one.option(), other.option()]),
            _ => spend(weight(one, false).min(weight(other, false))).is_ok() && one.equals(other),
        },
    }
}

pub(super) fn both_equal(pair: [Option<&dyn Val>; 2]) -> bool {
    match pair {
        [Some(one), Some(other)] => equal(one, other),
        [one, other] => one.is_none() && other.is_none(),
    }
}

pub(super) fn contains(list: &dyn Val, wanted: &dyn Val) -> bool {
    items(list).take_while(|_| spend(0).is_ok()).any(|item| equal(item, wanted))
}
