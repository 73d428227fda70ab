//! What the policy build without CEL says. Run with `--no-default-features --features policy`.

#![cfg(not(feature = "crds"))]

use kubeverdict::hosts::policy::{validate, validate_settings};
use kubeverdict::{Object, Report, Request, Settings, admit};
use serde_json::{Value, json};

fn definition(schema: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "dials.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Dial", "plural": "dials"},
                 "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]}})
}

fn create(object: Value) -> Report {
    admit(&Settings::default(), Request::create(Object::from_json(&object.to_string()).unwrap()))
}

#[test]
fn the_setting_is_refused_with_the_name_of_the_other_build() {
    let settings = json!({"customResourceDefinitions": [definition(json!({"type": "object"}))]});
    let error = validate_settings(settings.to_string().as_bytes()).unwrap_err();
    assert!(error.to_string().contains("kubeverdict-crds.wasm"), "{error}");
}

#[test]
fn an_expression_leaves_its_object_unchecked() {
    let class = json!({"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass",
        "metadata": {"name": "gpu"}, "spec": {"selectors": [{"cel": {"expression": "nonsense"}}]}});
    let rules = json!({"type": "object", "x-kubernetes-validations": [{"rule": "nonsense"}]});
    for (object, field) in [(class, ".cel.expression"), (definition(rules), ".rule")] {
        let payload = json!({"request": {"operation": "CREATE", "object": object}});
        let warnings = validate(payload.to_string().as_bytes()).warnings.unwrap();
        assert!(warnings[0].ends_with("was not fully checked"), "{warnings:?}");
        let report = create(object);
        let [advice] = &report.advice[..] else { panic!("{report:?}") };
        assert!(report.allowed && !report.checked && advice.field.ends_with(field), "{report:?}");
        assert!(advice.message.contains("unchecked"), "{report:?}");
    }
}

#[test]
fn the_rest_of_a_definition_is_still_judged() {
    let report = create(definition(json!({"type": "object", "properties": {"size": {}}})));
    assert!(!report.allowed && report.errors[0].field.ends_with("[size].type"), "{report:?}");
}
