//! The policy's allowance of work, and what its targets share.

use kubeverdict::hosts::policy::{Reply, validate};
use kubeverdict::{Object, Request, Settings, admit};
use serde_json::{Value, json};

const RAN_OUT: &str = "needs more work than one request may take";

fn create(settings: &Value, object: &Value) -> Reply {
    let request = json!({"operation": "CREATE", "object": object});
    validate(json!({"settings": settings, "request": request}).to_string().as_bytes())
}

/// No two are alike.
fn targets(count: usize) -> Value {
    let target = |number: usize| {
        json!({"name": format!("t{number}"), "kubernetesVersion": format!("1.{}", 36 - number % 4),
               "serviceNodePortRange": format!("{}-32767", number + 1)})
    };
    (0..count).map(target).collect()
}

fn pod(name: &str, env_vars: usize) -> Value {
    let env: Value = (0..env_vars).map(|number| json!({"name": format!("V{number}")})).collect();
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"},
           "spec": {"containers": [{"name": name, "image": "app:1", "env": env}]}})
}

fn with_rule(rule: &str, targets: Value) -> Value {
    let spec = json!({"type": "array", "items": {"type": "integer"},
                      "x-kubernetes-validations": [{"rule": rule}]});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({"targets": targets, "customResourceDefinitions": [{
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Dial"},
                 "versions": [{"name": "v1", "served": true, "schema": schema}]}}]})
}

fn dial(items: impl Iterator<Item = usize>) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Dial", "metadata": {"name": "one"},
           "spec": items.collect::<Value>()})
}

#[test]
fn too_much_work_is_admitted_with_a_warning_and_only_by_the_policy() {
    let (settings, object) = (json!({"targets": targets(20)}), pod("app", 3000));
    let reply = create(&settings, &object);
    let [warning] = &reply.warnings.as_deref().unwrap() else { panic!("{reply:?}") };
    assert!(reply.accepted && warning.contains(RAN_OUT), "{reply:?}");
    assert!(warning.contains("t19") && !warning.contains("t0"), "{warning}");

    let request = Request::create(Object::from_json(&object.to_string()).unwrap());
    assert!(admit(&Settings::from_json(&settings.to_string()).unwrap(), request).checked);
}

#[test]
fn what_is_too_long_to_read_or_too_full_of_faults_is_admitted_with_that_warning() {
    for (field, items) in [("args", vec![json!(0); 200_000]), ("ports", vec![json!({}); 30_000])] {
        let mut object = pod("app", 0);
        object["spec"]["containers"][0][field] = items.into();
        let reply = create(&json!({"enforcement": "deny"}), &object);
        let [warning] = &reply.warnings.as_deref().unwrap() else { panic!("{reply:?}") };
        assert!(reply.accepted && warning.contains(RAN_OUT), "{reply:?}");
    }
}

#[test]
fn a_refusal_stands_though_later_targets_go_unchecked() {
    let reply = create(&json!({"targets": targets(20)}), &pod("-", 3000));
    assert!(!reply.accepted && reply.warnings.unwrap()[0].contains(RAN_OUT));
}

#[test]
fn the_warning_comes_first_however_many_others_there_are() {
    let mut object = pod("app", 3000);
    object["metadata"]["labels"] = (0..150).map(|number| (format!("-{number}"), "x")).collect();
    let request = json!({"operation": "UPDATE", "object": object, "oldObject": object});
    let payload = json!({"settings": {"targets": targets(20)}, "request": request});
    let warnings = validate(payload.to_string().as_bytes()).warnings.unwrap();
    assert!(warnings[0].contains(RAN_OUT) && warnings[1].contains("labels"), "{warnings:?}");
}

#[test]
fn equal_targets_are_judged_once() {
    let twins: Value = (0..20).map(|number| json!({"name": format!("t{number}")})).collect();
    assert_eq!(create(&json!({"targets": twins}), &pod("app", 3000)).warnings, None);
}

#[test]
fn a_rule_runs_once_for_all_targets_and_each_gets_its_outcome() {
    let settings = with_rule("self.all(a, self.exists_one(b, a == b))", targets(20));
    assert_eq!(create(&settings, &dial(0..120)).warnings, None);
    let message = create(&settings, &dial((0..120).chain([119]))).message.unwrap();
    assert!(message.contains("t0") && message.contains("t19"), "{message}");
    assert!(!message.contains(RAN_OUT), "{message}");
}

#[test]
fn a_rule_that_is_cut_short_refuses_nothing() {
    let rule = format!("self.all(a, self.all(b, {}))", ["true"; 200].join(" && "));
    let reply = create(&with_rule(&rule, targets(1)), &dial(0..100));
    assert!(reply.accepted && reply.warnings.unwrap()[0].contains(RAN_OUT));
}

#[test]
fn a_field_that_is_dropped_and_warned_about_is_told_once() {
    let mut settings = with_rule("true", targets(2));
    settings["fieldValidation"] = "Warn".into();
    settings["objectSource"] = "Manifest".into();
    for mut object in [dial(0..1), pod("app", 0)] {
        object["colour"] = "red".into();
        let warnings = create(&settings, &object).warnings.unwrap();
        assert!(matches!(&warnings[..], [only] if only.starts_with("colour: ")), "{warnings:?}");
    }
}
