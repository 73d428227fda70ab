//! `x-kubernetes-list-type` and the keys of a list of type map.

use std::collections::BTreeSet;

use super::keywords::needs_type;
use super::subschemas::{Props, single};
use super::validation::Leniency;
use crate::server::rules::prelude::*;

pub(super) fn validate(list: Props, leniency: &Leniency, check: &mut Check) {
    let list_type = list.x_kubernetes_list_type();
    if list.x_kubernetes_list_map_keys().is_set() && list_type != "map" {
        let reason = if list_type.is_set() { Reason::Invalid } else { Reason::Required };
        check.refuse(
            Code::DEFINITION_INVALID_SCHEMA,
            list_type,
            reason,
            "must be \"map\" to go with x-kubernetes-list-map-keys",
        );
    }
    if !list_type.is_set() {
        return;
    }
    needs_type(list, "array", "x-kubernetes-list-type", check);
    check.one_of(list_type, &["atomic", "set", "map"]);
    if list_type == "map" {
        keys(list, check);
    }
    if list.type_() == "array" && !leniency.has_loose_sets {
        set_items(list, check);
    }
    if !leniency.has_loose_keys {
        identifiable_items(list, check);
    }
}

fn keys(list: Props, check: &mut Check) {
    let keys = list.x_kubernetes_list_map_keys();
    check.required_because(keys, "a list of type map needs the fields that identify an item");
    let Some(items) = single(list.items()) else {
        let reason = if list.items().is_set() { Reason::Invalid } else { Reason::Required };
        check.refuse(
            Code::DEFINITION_INVALID_SCHEMA,
            list.items(),
            reason,
            "a list of type map needs one schema for its items",
        );
        return;
    };
    if items.type_() != "object" {
        check.invalid(
            Code::DEFINITION_INVALID_SCHEMA,
            items.type_(),
            "must be \"object\" in a list of type map",
        );
        return;
    }
    let (fields, mut seen) = (items.properties().by_key(), Seen::default());
    for key in keys {
        check
            .unique(key, &mut seen)
            .coded(Code::DEFINITION_INVALID_SCHEMA)
            .with_reason(Reason::Invalid)
            .reported_at(keys);
        match fields.get(key.get()).map(|field| field.type_()) {
            None => check
                .invalid(
                    Code::DEFINITION_INVALID_SCHEMA,
                    key,
                    format_args!("{} is not among the items' properties", quoted(key.get())),
                )
                .reported_at(keys),
            Some(own) if matches!(own.get(), "array" | "object") => check.invalid(
                Code::DEFINITION_INVALID_SCHEMA,
                own,
                "a key must be a string, a number or a boolean",
            ),
            Some(_) => continue,
        };
    }
}

pub(super) fn set_items(list: Props, check: &mut Check) {
    let Some(items) = single(list.items()).filter(|_| list.x_kubernetes_list_type() == "set")
    else {
        return;
    };
    let merging = match items.type_().get() {
        "array" => items.x_kubernetes_list_type().if_set(),
        "object" => Some(items.x_kubernetes_map_type()),
        _ => None,
    };
    if let Some(merging) = merging.filter(|merging| *merging != "atomic") {
        check.invalid(
            Code::DEFINITION_INVALID_SCHEMA,
            merging,
            "must be \"atomic\" in the items of a set",
        );
    }
}

/// Neither an item nor its keys may be null or missing.
pub(super) fn identifiable_items(list: Props, check: &mut Check) {
    let list_type = list.x_kubernetes_list_type().get();
    let Some(items) = single(list.items()).filter(|_| matches!(list_type, "set" | "map")) else {
        return;
    };
    check
        .unset_because(items.nullable(), format_args!("the items of a {list_type} cannot be null"))
        .coded(Code::DEFINITION_INVALID_SCHEMA);
    let keys: BTreeSet<&str> =
        list.x_kubernetes_list_map_keys().values().filter(|_| list_type == "map").collect();
    let required: BTreeSet<&str> = items.required().values().collect();
    for key in items.properties().iter().filter(|field| keys.contains(field.entry_key())) {
        if !required.contains(key.entry_key()) {
            check.required_because(
                key.default(),
                "a key of a list needs a default, or must be required",
            );
        }
        check
            .unset_because(key.nullable(), "a key of a list cannot be null")
            .coded(Code::DEFINITION_INVALID_SCHEMA);
    }
}
