//! Puts a mutated object back into its document, where what stays keeps its place in the source.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value;

use crate::cel::schema::text_of;
use crate::model::cluster::{Cluster, FieldValidation};
use crate::model::document::{Raw, json};
use crate::server::admission::Attempt;
use crate::server::admission::policies::served::Served;
use crate::server::decode::decode;
use crate::server::rules::prelude::*;
use crate::server::stages::Write;

/// Why the server could not read the object again, to complete "the expression …", and the path of
/// a field that it does not know.
pub(super) fn flaw(
    object: &Value,
    served: &Served,
    cluster: &Cluster,
) -> Option<(String, Option<String>)> {
    let Ok(document) = json::parse(&object.to_string()) else {
        return Some(("makes an object that nests too deep to be read".into(), None));
    };
    let strict = Cluster { field_validation: FieldValidation::Strict, ..cluster.clone() };
    let mut check = Check::new(&strict);
    decode(document.root(), served.built_in?.root, &mut check);
    let error = check.errors.into_iter().next()?;
    Some(match error.code == Code::FIELD_UNKNOWN {
        true => ("sets a field that the kind lacks".into(), Some(error.field)),
        false => ("gives a field a value that it does not take".into(), None),
    })
}

/// Also gives the new parts their defaults.
pub(super) fn store(object: &Value, attempt: &Attempt, served: &Served) {
    let (root, lenient) = (attempt.write.object, attempt.server.cluster.lenient());
    let mut unheard = Check::new(&lenient);
    overwrite(root, object);
    match served.built_in {
        Some(resource) => decode(root, resource.root, &mut unheard),
        None => attempt.strategy.decode(root, &mut unheard),
    }
    attempt.strategy.defaults(Write { old: None, ..attempt.write }, &mut unheard);
}

fn overwrite(node: Cursor, value: &Value) {
    let raw = match value {
        Value::Null => Raw::Null,
        Value::Bool(on) => Raw::Bool(*on),
        Value::Number(number) => {
            number.as_i64().map_or(Raw::Float(number.as_f64().unwrap_or_default()), Raw::Int)
        }
        Value::String(text) => Raw::Text(text),
        Value::Array(_) => Raw::List,
        Value::Object(_) => Raw::Map,
    };
    if node.raw() != raw {
        node.clear();
        node.set_raw(raw);
    }
    match value {
        Value::Array(items) => overwrite_items(node, items),
        Value::Object(entries) => {
            let mut own: BTreeMap<_, _> = node.children().map(|it| (it.entry_key(), it)).collect();
            for (key, value) in entries {
                overwrite(own.remove(key.as_str()).unwrap_or_else(|| node.new_entry(key)), value);
            }
            own.into_values().for_each(Cursor::clear);
        }
        _ => {}
    }
}

/// An item is known again by its name, and among namesakes by its order.
fn overwrite_items(list: Cursor, items: &[Value]) {
    let name = |item| Value::get(item, "name").and_then(Value::as_str).unwrap_or_default();
    let is_in_place = list.item_count() <= items.len()
        && list.children().zip(items).all(|(own, item)| text_of(own, "name") == name(item));
    let mut earlier: BTreeMap<&str, VecDeque<Cursor>> = BTreeMap::new();
    for own in if is_in_place { list.children() } else { list.take_children() } {
        earlier.entry(text_of(own, "name")).or_default().push_back(own);
    }
    for item in items {
        let node = match earlier.get_mut(name(item)).and_then(VecDeque::pop_front) {
            Some(own) if is_in_place => own,
            twin => {
                let node = list.new_item();
                twin.inspect(|&own| node.copy_from(own));
                node
            }
        };
        overwrite(node, item);
    }
}
