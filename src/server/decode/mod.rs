//! Reads a document against the schema table, as the server's JSON decoder reads it into Go types.

mod unknown_field;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::diagnostic::{Check, Code, Reason};
use crate::model::cluster::FieldValidation;
use crate::model::document::limits::{Limit, MOST_LISTED_MAPS};
use crate::model::document::{Cursor, Raw};
use crate::model::formats::quantity::Amount;
use crate::model::formats::{bytes, time};
use crate::model::schema::{FieldId, Holder, Item, TypeId};
use crate::model::wording::quoted;

/// Binds every node to its field, and removes what cannot be bound.
pub(crate) fn decode(object: Cursor, root: TypeId, check: &mut Check) {
    if object.has_more_listed_maps_than(MOST_LISTED_MAPS) {
        check.refuse(Code::FIELD_TOO_LARGE, object, Reason::TooMany, Limit::ListedMaps);
        object.take_children();
    }
    decode_struct(object, root, check);
}

fn decode_struct(object: Cursor, root: TypeId, check: &mut Check) {
    let (cluster, release) = (check.cluster, check.cluster.release);
    object.bind_as_struct();
    for entry in object.take_children() {
        let Some(field) = root.field(entry.entry_key(), release) else {
            // The search for what was meant is slow, and runs only if the finding is worded.
            let message =
                fmt::from_fn(|out| out.write_str(&unknown_field::explain(entry, root, cluster)));
            stray(Code::FIELD_UNKNOWN, entry, &message, check);
            if check.cluster.field_validation != FieldValidation::Strict {
                check.discard(Code::FIELD_UNKNOWN, entry, message);
            }
            continue;
        };
        if object.adopt_as_field(entry, field) {
            repeated(entry, check);
        }
        decode_field(entry, field, check);
    }
}

pub(crate) fn repeated(entry: Cursor, check: &mut Check) {
    let message = "duplicate field: only the last value counts; remove the others";
    stray(Code::FIELD_REPEATED_KEY, entry, message, check);
}

/// An unknown or duplicate field, which `fieldValidation` refuses, warns of or lets pass.
pub(crate) fn stray(code: Code, entry: Cursor, message: impl Display, check: &mut Check) {
    let found = match check.cluster.field_validation {
        FieldValidation::Strict => check.refuse(code, entry, Reason::BadRequest, message),
        FieldValidation::Warn => check.warn(code, entry, message),
        FieldValidation::Ignore => return,
    };
    found.at_key(entry).reported_as(format_args!("{:#}", entry.location()));
}

fn decode_field(value: Cursor, field: FieldId, check: &mut Check) {
    match field.get().holder {
        _ if value.is_null() => value.clear(),
        Holder::Plain | Holder::Pointer => decode_item(value, field.get().item, check),
        Holder::List => decode_list(value, field, check),
        Holder::Map | Holder::MapOfLists if value.raw() == Raw::Map => {
            decode_map(value, field, check)
        }
        Holder::Map | Holder::MapOfLists => mismatch(value, "a map of keys to values", check),
    }
}

fn decode_list(list: Cursor, field: FieldId, check: &mut Check) {
    match list.raw() {
        Raw::List => {}
        Raw::Null => list.read_as(Raw::List),
        _ => return mismatch(list, "a list", check),
    }
    for item in list.children() {
        item.bind_as_item(field);
        decode_item(item, field.get().item, check);
    }
}

fn decode_map(map: Cursor, field: FieldId, check: &mut Check) {
    let mut seen = BTreeMap::new();
    for entry in map.children() {
        if let Some(earlier) = seen.insert(entry.entry_key(), entry) {
            repeated(entry, check);
            earlier.clear();
        }
        entry.bind_as_item(field);
        match field.get().holder {
            Holder::MapOfLists => decode_list(entry, field, check),
            _ => decode_item(entry, field.get().item, check),
        }
    }
}

fn decode_item(value: Cursor, item: Item, check: &mut Check) {
    let problem = match (item, value.raw()) {
        (Item::Any, _)
        | (Item::Str | Item::IntOrString, Raw::Text(_))
        | (Item::Bool, Raw::Bool(_))
        | (Item::Int64 | Item::Float, Raw::Int(_))
        | (Item::Float, Raw::Float(_)) => return,
        (Item::Struct(owner), Raw::Map | Raw::Null) => return decode_struct(value, owner, check),
        (_, Raw::Null) => return value.read_as(zero(item)),
        (Item::Int32 | Item::IntOrString, Raw::Int(number)) => match i32::try_from(number) {
            Ok(_) => return,
            Err(_) => format!("{number} does not fit in 32 bits: the limit is {}", i32::MAX),
        },
        (Item::Quantity, Raw::Int(number)) => return value.read_as(Raw::Text(&number.to_string())),
        // Here JSON has an exponent, which the server keeps, and which changes how its count overflows.
        (Item::Quantity, Raw::Float(number)) if number.abs() >= 1e21 => {
            return value.read_as(Raw::Text(&format!("{number:e}").replace('e', "e+")));
        }
        (Item::Quantity, Raw::Float(number)) if number != 0.0 && number.abs() < 1e-6 => {
            return value.read_as(Raw::Text(&format!("{number:e}")));
        }
        (Item::Quantity, Raw::Float(number)) => {
            return value.read_as(Raw::Text(&number.to_string()));
        }
        (Item::Quantity, Raw::Text(text)) => match Amount::parse(text) {
            Some(_) => return,
            None => Amount::explain_malformed(text),
        },
        (Item::Time, Raw::Text(text)) if time::parse(text).is_some() => return,
        (Item::MicroTime, Raw::Text(text)) if time::is_micro_time(text) => return,
        (Item::Time | Item::MicroTime, Raw::Text(text)) => {
            format!("{} is not {}", quoted(text), expected(item))
        }
        (Item::Bytes, Raw::Text(text)) => match bytes::decode(text) {
            Ok(_) => return,
            Err(flaw) => flaw.into(),
        },
        (Item::Bytes, Raw::List) => match byte_list(value) {
            Some(list) => return value.read_as(Raw::Text(&bytes::encode(&list))),
            None => return mismatch(value, expected(item), check),
        },
        _ => return mismatch(value, expected(item), check),
    };
    let is_number = matches!(value.raw(), Raw::Int(_));
    let code = if is_number { Code::FIELD_OUT_OF_RANGE } else { Code::FIELD_MALFORMED };
    check.refuse(code, value, Reason::BadRequest, problem);
    value.read_as(Raw::Null);
}

/// Go also reads bytes from a list of numbers.
fn byte_list(list: Cursor) -> Option<Vec<u8>> {
    let byte = |item: Cursor| match item.raw() {
        Raw::Int(number) => u8::try_from(number).ok(),
        _ => None,
    };
    list.children().map(byte).collect()
}

/// What a null in a list or map stands for.
fn zero(item: Item) -> Raw<'static> {
    match item {
        Item::Bool => Raw::Bool(false),
        Item::Int32 | Item::Int64 | Item::Float | Item::IntOrString => Raw::Int(0),
        Item::Quantity => Raw::Text("0"),
        _ => Raw::Text(""),
    }
}

fn expected(item: Item) -> &'static str {
    match item {
        Item::Any | Item::Struct(_) => "a map of fields",
        Item::Bool => "true or false",
        Item::Bytes => "a base64 string",
        Item::Float => "a number",
        Item::Int32 | Item::Int64 => "a whole number",
        Item::IntOrString => "a whole number or a string",
        Item::MicroTime => "a time such as 2026-01-31T12:00:00.000000Z",
        Item::Quantity => "a quantity such as 500m or 2Gi",
        Item::Str => "a string",
        Item::Time => "a time such as 2026-01-31T12:00:00Z",
    }
}

/// Names the type and never the value, which may be a secret.
pub(crate) fn mismatch(value: Cursor, expected: &str, check: &mut Check) {
    let wants_text = expected == "a string";
    let (found, way_out) = match value.raw() {
        Raw::Bool(_) if wants_text => {
            ("a boolean", "; put it in quotes (YAML also reads yes, no, on and off as booleans)")
        }
        Raw::Int(_) | Raw::Float(_) if wants_text => ("a number", "; put it in quotes"),
        Raw::Bool(_) => ("a boolean", ""),
        Raw::Int(_) => ("a number", ""),
        Raw::Float(_) => ("a number with a fraction or an exponent, or a very large one", ""),
        Raw::Text(text) if is_quoted_scalar(text, expected) => ("a string", "; remove the quotes"),
        Raw::Text(_) => ("a string", ""),
        Raw::List if expected.starts_with("a map") => ("a list", "; remove the \"- \""),
        Raw::List => ("a list", ""),
        Raw::Map if expected == "a list" => ("a map", "; start each item with \"- \""),
        Raw::Map | Raw::Null | Raw::Unset => ("a map", ""),
    };
    check.refuse(
        Code::FIELD_WRONG_TYPE,
        value,
        Reason::BadRequest,
        format_args!("must be {expected}, but is {found}{way_out}"),
    );
    value.read_as(Raw::Null);
}

fn is_quoted_scalar(text: &str, expected: &str) -> bool {
    if expected.ends_with("number") {
        text.parse::<f64>().is_ok()
    } else {
        expected.starts_with("true") && text.parse::<bool>().is_ok()
    }
}
