//! An ApplyConfiguration: merged as by server-side apply, but it may touch nothing that is atomic.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Fault, named};
use crate::server::layout::Layout;
use crate::server::rules::prelude::*;

/// Before, no configuration applies to an object that has, say, one env var twice.
const TAKES_REPEATED_ITEMS: Releases = Releases::since(35);

pub(super) fn apply(
    object: &Value,
    mut patch: Value,
    layout: Layout,
    source: &str,
    check: &Check,
) -> Result<Value, Fault> {
    patch
        .as_object_mut()
        .into_iter()
        .for_each(|all| all.retain(|key, _| key != "apiVersion" && key != "kind"));
    inspect(&patch, layout, "", true, source).map_err(Fault::Failed)?;
    if let Some(list) =
        repeats_within(object, layout, "").filter(|_| !check.release_in(TAKES_REPEATED_ITEMS))
    {
        return Err(Fault::Failed(format!(
            "cannot be merged into an object whose {list} has an item twice"
        )));
    }
    Ok(merge(object, patch, layout))
}

/// The server looks for atomic parts only under the fields that a schema names.
fn inspect(
    patch: &Value,
    layout: Layout,
    name: &str,
    is_named: bool,
    source: &str,
) -> Result<(), String> {
    let field = || named("field", name, source);
    let atomic = || format!("sets {}, which is atomic; use a JSONPatch", field());
    match patch {
        _ if !layout.fits(patch) => Err(format!("gives {} a value of the wrong type", field())),
        Value::Object(_) if is_named && layout.is_atomic() => Err(atomic()),
        Value::Object(entries) => {
            entries.iter().try_for_each(|(key, value)| match (layout.field(key), layout.rest()) {
                (Some(own), _) => inspect(value, own, key, is_named, source),
                (None, Some(own)) => inspect(value, own, name, false, source),
                (None, None) => {
                    Err(format!("sets {}, which the kind lacks", named("field", key, source)))
                }
            })
        }
        Value::Array(_) if is_named && layout.keys().is_none() => Err(atomic()),
        Value::Array(items) if has_repeats(items, layout) => {
            Err(format!("gives {} an item twice", field()))
        }
        Value::Array(items) => items
            .iter()
            .zip(layout.rest().into_iter().cycle())
            .try_for_each(|(item, own)| inspect(item, own, name, is_named, source)),
        _ => Ok(()),
    }
}

/// The name of a list that has two items with the same keys.
fn repeats_within<'v>(value: &'v Value, layout: Layout, name: &'v str) -> Option<&'v str> {
    match value {
        Value::Object(entries) => entries.iter().find_map(|(key, value)| match layout.field(key) {
            Some(own) => repeats_within(value, own, key),
            None => repeats_within(value, layout.rest()?, name),
        }),
        Value::Array(items) if has_repeats(items, layout) => Some(name),
        Value::Array(items) => {
            items.iter().find_map(|item| repeats_within(item, layout.rest()?, name))
        }
        _ => None,
    }
}

fn has_repeats(items: &[Value], list: Layout) -> bool {
    list.keys().is_some_and(|keys| {
        BTreeSet::from_iter(items.iter().map(|item| identity(item, &keys, list))).len()
            < items.len()
    })
}

fn identity(item: &Value, keys: &[&str], list: Layout) -> String {
    let value = |key: &&str| item.get(key).cloned().or_else(|| list.rest()?.default_of(key));
    if keys.is_empty() {
        item.to_string()
    } else {
        Value::from_iter(keys.iter().map(value)).to_string()
    }
}

fn merge(live: &Value, patch: Value, layout: Layout) -> Value {
    match (live, patch, layout.keys()) {
        (Value::Object(_), patch, _) if layout.is_atomic() => patch,
        (Value::Object(entries), Value::Object(changes), _) => {
            let mut merged = entries.clone();
            for (key, change) in changes {
                let value = match entries.get(&key).zip(layout.field(&key).or(layout.rest())) {
                    Some((own, layout)) => merge(own, change, layout),
                    None => change,
                };
                merged.insert(key, value);
            }
            merged.into()
        }
        (Value::Array(items), Value::Array(changes), Some(keys)) => {
            merge_items(items, changes, &keys, layout).into()
        }
        (_, patch, _) => patch,
    }
}

/// The patch's items keep its order. One that is new comes as late as that order allows.
fn merge_items(live: &[Value], patch: Vec<Value>, keys: &[&str], list: Layout) -> Vec<Value> {
    let live: Vec<_> = live.iter().map(|item| (identity(item, keys, list), item)).collect();
    let patched: Vec<_> = patch.iter().map(|item| identity(item, keys, list)).collect();
    let mut twins = BTreeMap::new();
    for (own, item) in &live {
        twins.entry(own).and_modify(|twin| *twin = &Value::Null).or_insert(*item);
    }
    let is_patched: BTreeSet<&String> = patched.iter().collect();
    let mut shared = patched.iter().filter(|own| twins.contains_key(own)).peekable();
    let (mut rest, mut merged) = (live.iter().peekable(), Vec::new());
    let untouched =
        |(own, item): &(String, &Value)| (!is_patched.contains(own)).then(|| (*item).clone());
    for (own, change) in patched.iter().zip(patch) {
        let next_shared = shared.peek().copied();
        while let Some(earlier) = rest.next_if(|(other, _)| Some(other) != next_shared) {
            merged.extend(untouched(earlier));
        }
        if shared.next_if_eq(&own).is_some() {
            rest.next();
        }
        merged.push(match twins.get(own).zip(list.rest()) {
            Some((twin, layout)) => merge(twin, change, layout),
            None => change,
        });
    }
    merged.extend(rest.filter_map(untouched));
    merged
}
