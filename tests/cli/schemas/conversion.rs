//! What conversion loses or adds causes no refusal, and what it keeps is checked.

use serde_json::{Value, json};

use super::{FILE, check, closed, kiln, schema};
use crate::{project, run};

/// Each of `good` passes in silence, and each of `bad` is refused with those words.
#[track_caller]
fn judges_whole(schema: &Value, good: &[&str], bad: &[(&str, &str)]) {
    let (schema, flags) = (schema.to_string(), "--deny-warnings --deny-unchecked");
    let numbered =
        good.iter().enumerate().map(|(n, it)| kiln(it).replace("demo", &format!("k{n}")));
    check(&schema, &Vec::from_iter(numbered).join("---\n"), flags).says(0, " 0 refused");
    for (rest, words) in bad {
        check(&schema, &kiln(rest), "").says(1, words);
    }
}

/// The same, for the schema and the values of `spec.x`.
#[track_caller]
fn judges(field: Value, good: &[&str], bad: &[(&str, &str)]) {
    let spec = |value: &&str| format!("spec: {{x: {value}}}");
    let good = Vec::from_iter(good.iter().map(spec));
    let bad = Vec::from_iter(bad.iter().map(|(value, words)| (spec(value), *words)));
    judges_whole(
        &schema(closed(json!({"x": field}))),
        &Vec::from_iter(good.iter().map(String::as_str)),
        &Vec::from_iter(bad.iter().map(|(rest, words)| (rest.as_str(), *words))),
    );
}

fn with(mut schema: Value, key: &str, value: Value) -> Value {
    schema[key] = value;
    schema
}

fn sized() -> Value {
    closed(json!({"size": {"type": "integer"}}))
}

#[test]
fn a_closed_object_has_unknown_fields_as_on_a_server() {
    judges(sized(), &["{size: 1}", "{size: null}"], &[("{sise: 1}", r#"did you mean "size""#)]);
    let lenient =
        check(&schema(sized()).to_string(), &kiln("spec: {a: 1}"), "--field-validation Warn");
    lenient.says(0, "unknown field");
}

#[test]
fn a_section_that_the_schema_has_never_heard_of_is_unchecked() {
    let fields = json!({"heat": {"type": "integer"}, "door": closed(json!({"latch": sized()}))});
    let rule = json!([{"rule": "has(self.heat)"}]);
    let schema = schema(with(closed(fields), "x-kubernetes-validations", rule)).to_string();
    check(&schema, &kiln("spec: {chimney: {}}"), "").says(0, "1 unchecked");
    check(&schema, &kiln("spec: {}"), "").says(1, "cel/rule-failed");
    for section in ["{a: 1}", "{}", "[{a: 1}]"] {
        let newer = kiln(&format!("spec: {{heat: 1, chimney: {section}}}"));
        check(&schema, &newer, "").says(0, "spec.chimney: was left unchecked");
        check(&schema, &newer, "--deny-unchecked").says(1, "0 refused, 1 unchecked");
        check(&schema, &newer.replace("heat: 1", "heat: a"), "").says(1, "spec.heat");
    }
    for slip in
        ["spec: {dor: {}}", "spec: {latch: {}}", "spec: {chimney: 1}", "spec: {chimney: [a]}"]
    {
        check(&schema, &kiln(slip), "").says(1, "unknown field");
    }
    let folder = project(&[(FILE, &schema), ("a.yaml", &kiln("spec: {chimney: {}}"))]);
    run(&folder, "kubeconform -strict -schema-location s a.yaml").says(1, "unknown field");
}

#[test]
fn an_object_that_keeps_unknown_fields_stays_open_though_it_was_closed() {
    let open = with(sized(), "x-kubernetes-preserve-unknown-fields", json!(true));
    judges(open, &["{a: {b: [{c: 1}]}}"], &[("{size: a}", "whole number")]);
}

#[test]
fn an_object_that_is_not_closed_is_open_all_the_way_down() {
    for open in [
        json!({"type": "object"}),
        json!({"type": "object", "properties": {"size": {"type": "integer"}}}),
        json!({"type": "object", "additionalProperties": true}),
        json!({"type": "object", "additionalProperties": {}}),
        json!({}),
        json!(true),
    ] {
        judges(open, &["{a: {b: [{c: 1}]}}"], &[]);
    }
    judges(json!({"type": "array"}), &["[{a: {b: 1}}, null]"], &[("a", "must be a list")]);
}

#[test]
fn the_root_is_closed_only_where_the_converter_would_have_left_it_open() {
    judges_whole(&schema(sized()), &[""], &[("sepc: {}", r#"did you mean "spec""#)]);
    let keeping = with(schema(sized()), "x-kubernetes-preserve-unknown-fields", json!(true));
    let partial = json!({"properties": {"spec": sized()}});
    for open in [keeping, partial, schema(json!({"type": "object"}))] {
        judges_whole(&open, &["other: {a: 1}"], &[("spec: 1", "must be a map")]);
    }
    judges_whole(&closed(json!({"spec": sized()})), &["spec: {}"], &[("a: 1", "unknown field")]);
}

#[test]
fn metadata_is_the_servers_though_its_schema_was_closed() {
    let mut root = schema(sized());
    root["properties"]["metadata"] = closed(json!({"name": {"type": "string", "maxLength": 3}}));
    judges_whole(
        &root,
        &["  labels: {a: b}"],
        &[("", "the limit is 3 (by the schema"), ("  lables: {}", "unknown")],
    );
    let manifest = kiln("  labels: {a: b}").replace("demo", "k");
    let folder = project(&[(FILE, &root.to_string()), ("a.yaml", &manifest)]);
    run(&folder, "kubeconform -summary -schema-location s a.yaml").says(0, "Valid: 1");
    let embedded = with(sized(), "x-kubernetes-embedded-resource", json!(true));
    judges(embedded, &["{apiVersion: v1, kind: A, metadata: {name: a}}"], &[("{}", "embedded")]);
}

#[test]
fn a_field_named_properties_gains_no_neighbour() {
    let fields = json!({"properties": {"type": "object"}, "additionalProperties": false});
    judges(closed(fields), &["{properties: {a: 1}}"], &[("{additionalProperties: 1}", "unknown")]);
    let default = json!({"properties": "a", "additionalProperties": false});
    let map =
        json!({"type": "object", "additionalProperties": {"type": "string"}, "default": default});
    judges(map, &["null"], &[]);
}

#[test]
fn a_not_that_was_closed_excludes_what_it_did() {
    let not = json!({"properties": {"a": {"enum": [1]}}, "additionalProperties": false});
    let field =
        with(closed(json!({"a": {"type": "integer"}, "b": {"type": "integer"}})), "not", not);
    judges(field, &["{a: 2, b: 1}"], &[("{a: 1, b: 1}", "excludes")]);
}

#[test]
fn alternatives_that_were_closed_take_the_other_fields() {
    let form = |name: &str| json!({"properties": {name: {}}, "required": [name], "additionalProperties": false});
    let fields = closed(json!({"a": {"type": "integer"}, "b": {}, "c": {}}));
    let field = with(fields, "oneOf", json!([form("a"), form("b")]));
    judges(field, &["{a: 1, c: 1}"], &[("{c: 1}", "forms"), ("{a: 1, d: 1}", "unknown")]);
}

#[test]
fn each_form_of_int_or_string_has_its_type_in_rules() {
    let rules = json!([{"rule": "self.port != 0", "message": "no zero"}]);
    for port in [
        json!({"oneOf": [{"type": "string"}, {"type": "integer"}]}),
        json!({"oneOf": [{"type": ["string", "null"]}, {"type": ["integer", "null"]}]}),
        json!({"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": true}),
        json!({"type": "string", "format": "int-or-string"}),
        json!({"type": ["string", "integer"]}),
    ] {
        let field = with(closed(json!({"port": port})), "x-kubernetes-validations", rules.clone());
        let bad = [("{port: 0}", "no zero"), ("{port: true}", "a whole number or a string")];
        judges(field, &["{port: 1}", "{port: http}"], &bad);
    }
    judges(json!({"type": ["string", "boolean"], "format": "date"}), &["true"], &[("1", "forms")]);
}

#[test]
fn a_null_among_the_types_leaves_defaults_and_choices_as_they_were() {
    let choice = json!({"type": ["string", "null"], "enum": ["a"]});
    judges(choice, &["a", "null"], &[("b", "must be")]);
    let list = json!({"type": "array", "items": {"type": ["string", "null"]}});
    judges(list, &["[null]"], &[("[1]", "must be a string")]);
}

#[test]
fn defaults_come_before_required_fields_list_keys_and_rules() {
    let fields =
        json!({"port": {"type": "integer"}, "protocol": {"type": "string", "default": "TCP"}});
    let item = with(closed(fields), "required", json!(["port", "protocol"]));
    let rules = json!([{"rule": "self.all(it, it.protocol == 'TCP')", "message": "only TCP"}]);
    let list = json!({"type": "array", "items": item, "x-kubernetes-validations": rules,
                      "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port", "protocol"]});
    let twice = ("[{port: 1}, {port: 1, protocol: TCP}]", "has the same port and protocol");
    judges(list, &["[{port: 1}]"], &[twice, ("[{port: 1, protocol: UDP}]", "only TCP")]);
}

#[test]
fn the_status_counts_as_a_subresource() {
    let mut root = with(schema(sized()), "required", json!(["spec", "status"]));
    root["properties"]["status"] = with(sized(), "required", json!(["size"]));
    judges_whole(&root, &["spec: {}", "spec: {}\nstatus: {}"], &[("", "must be set")]);
}

#[test]
fn later_drafts_are_read_in_a_definitions_words() {
    judges(json!({"type": "integer", "exclusiveMinimum": 1}), &["2"], &[("1", "more than 1")]);
    let tighter = json!({"type": "integer", "exclusiveMaximum": 9, "maximum": 5});
    judges(tighter, &["5"], &[("6", "at most 5")]);
    judges(json!({"const": "a"}), &["a"], &[("b", "must be")]);
    let set = json!({"type": "array", "uniqueItems": true, "items": {"type": "integer"}});
    judges(set, &["[1, 2]"], &[("[1, 1]", "same value")]);
}

#[test]
fn a_keyword_that_no_definition_can_hold_is_named_and_refuses_nothing() {
    let patterned = with(sized(), "patternProperties", json!({"^a": {}}));
    let overlapping = json!({"oneOf": [{"contains": {"const": 1}}, {"contains": {"const": 2}}]});
    let negated = json!({"not": {"propertyNames": {"const": "b"}}});
    for (spec, words) in [
        (patterned, "`patternProperties`"),
        (overlapping, "`contains`"),
        (negated, "`propertyNames`"),
    ] {
        check(&schema(spec).to_string(), &kiln("spec: {a: 1}"), "").says(0, words);
    }
}

#[test]
fn references_are_followed_within_and_across_files() {
    let root = json!({"$ref": "#/definitions/a~1b", "definitions":
        {"a/b": schema(json!({"allOf": [{"$ref": "../shared.json#/$defs/spec"}], "default": {}}))}});
    let spec = with(closed(json!({"heat": {"$ref": "#/$defs/heat"}})), "required", json!(["heat"]));
    let shared = json!({"$defs": {"spec": spec, "heat": {"type": "integer", "maximum": 5}}});
    let manifests = format!("{}---\n{}", kiln(""), kiln("spec: {heat: 6}").replace("demo", "hot"));
    let (root, shared) = (root.to_string(), shared.to_string());
    let folder = project(&[(FILE, &root), ("s/shared.json", &shared), ("a.yaml", &manifests)]);
    let checked = run(&folder, "check --schema-location s a.yaml");
    checked.says(1, "at most 5");
    checked.says(1, "1 accepted, 1 refused");
}

#[test]
fn references_that_circle_or_multiply_come_to_an_end() {
    let tree = closed(json!({"size": {"type": "integer"}, "next": {"$ref": "#/properties/spec"}}));
    let deep = kiln("spec: {next: {next: {next: {size: 1}}}}");
    check(&schema(tree).to_string(), &deep, "").says(0, "a $ref to itself");
    check(r##"{"$ref": "#"}"##, &kiln(""), "").says(0, "a $ref to itself");

    let levels = |count: usize, next: &dyn Fn(Value) -> Value| {
        let level = |n| next(json!({"$ref": format!("#/levels/{}", n + 1)}));
        let levels = Vec::from_iter((0..count).map(level).chain([json!({})]));
        check(&json!({"$ref": "#/levels/0", "levels": levels}).to_string(), &kiln(""), "")
    };
    let filler = "a".repeat(50_000);
    levels(40, &|next| json!({"allOf": [next, next], "title": filler}))
        .says(2, "expand to more than");
    levels(200, &|next| json!({"not": next})).says(2, "deeper than the limit");
}
