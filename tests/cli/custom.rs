//! Custom resources, their definitions and CEL. `conformance/found` has the rules one by one.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Run, pipe, project, run};

/// Defines Widget, whose `spec` has this schema.
fn definition(spec: Value) -> Value {
    let schema = json!({"type": "object", "properties": {"spec": spec}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced",
                 "names": {"kind": "Widget", "plural": "widgets"},
                 "versions": [{"name": "v1", "served": true, "storage": true,
                               "schema": {"openAPIV3Schema": schema}}]}})
}

fn widget(spec: Value) -> String {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": spec})
        .to_string()
}

fn at_most(maximum: u32) -> Value {
    definition(json!({"type": "integer", "maximum": maximum}))
}

fn numbers_with(rule: &str) -> Value {
    json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-validations": [{"rule": rule}]})
}

fn check(schema: Value, spec: Value, flags: &str) -> Run {
    let files = [("crd.json", definition(schema).to_string()), ("w.json", widget(spec))];
    let folder = project(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    run(&folder, &format!("check --crds crd.json {flags} w.json"))
}

#[track_caller]
fn assert_unchecked(schema: Value, spec: Value, why: &str) {
    let outcome = check(schema, spec, "--deny-unchecked --output json");
    assert_eq!(outcome.statuses(), ["w.json unchecked"], "{}", outcome.out);
    outcome.says(1, why);
}

#[test]
fn checked_files_win_over_the_flag_and_the_flag_over_the_setting() {
    let settings = json!({"customResourceDefinitions": [at_most(1)]}).to_string();
    let folder = project(&[
        ("settings.json", &settings),
        ("crds/widget.json", &at_most(2).to_string()),
        ("own.json", &at_most(3).to_string()),
        ("w.json", &widget(json!(4))),
    ]);
    let check = |rest| run(&folder, &format!("check --settings settings.json {rest}"));
    check("w.json").says(1, "at most 1,");
    check("--crds crds w.json").says(1, "at most 2,");
    check("--crds crds own.json w.json").says(1, "at most 3,");
    check("--crds crds w.json own.json").says(1, "at most 3,");
}

#[test]
fn definitions_may_come_as_the_list_that_kubectl_prints() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [at_most(1)]});
    let folder = project(&[("crds.json", &list.to_string()), ("w.json", &widget(json!(2)))]);
    run(&folder, "check --crds crds.json w.json").says(1, "at most 1,");
    run(&folder, "check .").says(1, "at most 1,");
}

#[test]
fn an_update_meets_transition_rules_and_keeps_its_old_faults() {
    let schema = json!({"type": "object", "properties": {
        "colour": {"type": "string", "maxLength": 3},
        "size": {"type": "integer", "x-kubernetes-validations": [
            {"rule": "self >= oldSelf", "messageExpression": "'cannot shrink from %d'.format([oldSelf])"}]}}});
    let folder = project(&[
        ("crd.json", &definition(schema).to_string()),
        ("old.json", &widget(json!({"colour": "green", "size": 2}))),
        ("larger.json", &widget(json!({"colour": "green", "size": 3}))),
        ("red.json", &widget(json!({"colour": "red", "size": 2}))),
        ("smaller.json", &widget(json!({"colour": "red", "size": 1}))),
    ]);
    let check = |rest| run(&folder, &format!("check --crds crd.json {rest}"));
    check("larger.json").says(1, "the limit is 3");
    check("--old old.json larger.json").says(0, "1 accepted");
    check("--old red.json smaller.json").says(1, "cannot shrink from 2");
}

#[test]
fn a_pod_template_gets_the_rules_of_pods_as_advice() {
    let anything = json!({"x-kubernetes-preserve-unknown-fields": true});
    let pod = json!({"type": "object", "properties": {"containers": anything,
        "restartPolicy": anything, "nodeName": anything, "hostNetwork": anything}});
    let template = json!({"type": "object", "properties": {"spec": pod}});
    let schema = json!({"type": "object", "properties": {"template": template}});
    let advice = |name| {
        let spec = json!({"template": {"spec": {"containers": [{"name": name, "image": "app"}]}}});
        let outcome = check(schema.clone(), spec, "--output json");
        assert_eq!(outcome.statuses(), ["w.json accepted"]);
        outcome.json()["objects"][0]["findings"].as_array().cloned().unwrap_or_default()
    };
    assert!(advice("app").is_empty());
    let [finding] = &advice("App")[..] else { panic!("one finding was expected") };
    assert_eq!(finding["severity"], "advice");
    assert_eq!(finding["field"], "spec.template.spec.containers[0].name");
}

#[test]
fn a_mount_needs_its_volume_only_where_no_controller_is_likely_to_add_one() {
    let anything = json!({"x-kubernetes-preserve-unknown-fields": true});
    let holding = |fields| json!({"type": "object", "properties": fields});
    let pod = holding(json!({"containers": anything, "restartPolicy": anything,
        "nodeName": anything, "hostNetwork": anything}));
    let own = holding(json!({"spec": pod}));
    let schema = holding(json!({"template": own, "volumeClaimTemplates": anything,
        "worker": holding(json!({"template": own}))}));
    let mounts = json!([{"name": "data", "mountPath": "/data"}]);
    let container = json!({"name": "app", "image": "app", "volumeMounts": mounts});
    let template = json!({"spec": {"containers": [container]}});
    for (spec, status, words) in [
        (json!({"template": template}), 1, "no volume named"),
        (json!({"template": template, "volumeClaimTemplates": [{}]}), 0, "1 accepted"),
        (json!({"worker": {"template": template}}), 0, "1 accepted"),
    ] {
        check(schema.clone(), spec, "--deny-warnings").says(status, words);
    }
}

#[test]
fn a_rule_that_does_not_compile_refuses_its_definition_and_leaves_a_resource_unchecked() {
    let schema = numbers_with("self.lenght() > 0");
    pipe(definition(schema.clone()).to_string(), "check").says(1, "not a function");
    assert_unchecked(schema, json!([1]), "was left unchecked");
}

#[test]
fn a_rule_over_the_servers_budget_is_refused_whether_it_holds_or_not() {
    let numbers = |count| json!((0..count).collect::<Vec<u32>>());
    for (rule, status) in [("self.distinct() == self", 0), ("self.distinct() != self", 1)] {
        assert_eq!(check(numbers_with(rule), numbers(10), "--deny-unchecked").status, status);
        check(numbers_with(rule), numbers(2000), "").says(1, "cel/too-costly");
    }
}

#[test]
fn a_schema_that_needs_too_much_work_is_unchecked() {
    let schema = json!({"type": "string", "pattern": "(a{1,1000}b|c{1,1000}d)"});
    assert_unchecked(schema, json!("a".repeat(300_000)), "too much work");
}

#[test]
fn a_deep_rule_is_run_or_left_unchecked() {
    let sum = |terms| numbers_with(&format!("self[0]{} < 0", " + 1".repeat(terms)));
    check(sum(90), json!([1]), "").says(1, "breaks the definition's rule");
    for terms in [120, 20_000] {
        assert_unchecked(sum(terms), json!([1]), "nests deeper");
    }
    let brackets = format!("{}true{}", "[".repeat(40_000), "]".repeat(40_000));
    assert_unchecked(numbers_with(&brackets), json!([1]), "the limit of 250");
}

#[test]
fn the_deepest_schema_is_read() {
    let mut schema = numbers_with(&format!("self[0]{} < 0", " + 1".repeat(40)));
    let mut spec = json!([1]);
    for _ in 0..110 {
        (schema, spec) = (json!({"type": "array", "items": schema}), json!([spec]));
    }
    check(schema, spec, "").says(1, "breaks the definition's rule");
}

#[test]
fn a_rule_without_a_bound_on_its_cost_is_told_the_way_out() {
    let with_message = |message| {
        let rule = json!({"rule": "self > 0", "messageExpression": message});
        let schema = json!({"type": "integer", "x-kubernetes-validations": [rule]});
        pipe(definition(schema).to_string(), "check")
    };
    with_message("'is ' + string(self)").says(1, "'%s'.format(");
    with_message("'is %s'.format([self])").says(0, "1 accepted");
}

#[test]
#[ignore = "needs Gateway API's own examples, in ../shared/files"]
fn public_examples_of_gateway_api_get_their_own_answers() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/files/gateway-api");
    for (folder, count, refused) in [("valid", 81, 0), ("invalid", 32, 32)] {
        let flags = "--kubernetes-version 1.34 --crds definitions --output json";
        let statuses = run(&suite, &format!("check {flags} {folder}")).statuses();
        let mut files: Vec<_> =
            statuses.iter().filter_map(|line| line.strip_suffix(" refused")).collect();
        files.dedup();
        assert_eq!(
            (fs::read_dir(suite.join(folder)).unwrap().count(), files.len()),
            (count, refused)
        );
        assert!(
            statuses.iter().all(|line| line.ends_with(" accepted") || line.ends_with(" refused"))
        );
    }
}

#[test]
fn a_wide_schema_gives_short_messages() {
    let names: Vec<String> = (0..3_000).map(|number| format!("{number:0>90}")).collect();
    let choices = json!({"type": "array", "items": {"type": "string", "enum": names}});
    check(choices.clone(), json!([names[2_999]]), "").says(0, "1 accepted");
    let forms: Vec<Value> = names.iter().take(100).map(|it| json!({"required": [it]})).collect();
    for (schema, spec, words) in [
        (choices, json!(["other"]), "or one of 2984 more"),
        (json!({"type": "object", "anyOf": forms}), json!({}), "or more, but has none"),
        (json!({"type": "object", "required": names}), json!({}), "must be set"),
    ] {
        let outcome = check(schema, spec, "--output json");
        outcome.says(1, words);
        assert!(outcome.out.len() < 50_000, "{}", outcome.out.len());
    }
}

#[test]
fn a_small_resource_gets_a_small_share_of_work_and_defaults() {
    let forms = vec![json!({"maximum": 0}); 5_000];
    assert_unchecked(
        json!({"type": "integer", "not": {"anyOf": forms}}),
        json!(1),
        "past the limit",
    );
    let hundred = |item: Value, schema: Value| json!({"type": "array", "default": vec![item; 100], "items": schema});
    let holding = |list: Value| json!({"type": "object", "properties": {"list": list}});
    let numbers = holding(hundred(json!(0), json!({"type": "integer"})));
    let nested = holding(hundred(json!({}), holding(hundred(json!({}), numbers))));
    assert_unchecked(nested, json!({}), "its defaults grow it past the limit");
}

#[test]
fn a_fault_of_the_whole_object_is_shown_without_a_path() {
    let schema = json!({"type": "integer", "not": {"minimum": 1}});
    let outcome = check(schema.clone(), json!(1), "");
    outcome.says(1, "spec has a value that its schema excludes");
    assert!(!outcome.out.contains("<nil>"), "{}", outcome.out);
    check(schema, json!(1), "--output json").says(1, "<nil>");
}
