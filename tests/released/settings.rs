//! Settings of the first format, with every key and each form of its value.

use std::collections::BTreeSet;
use std::process::Command;

use kubeverdict::hosts::policy::validate;
use kubeverdict::{Object, Request, Settings, admit};
use serde_json::{Value, json};

/// The object's name, and the targets that refuse it.
fn refusals(object: &Value) -> String {
    let findings = object["findings"].as_array().unwrap().iter();
    let errors = findings.filter(|finding| finding["severity"] == "error");
    let targets = errors.flat_map(|error| error["targets"].as_array().unwrap());
    let targets: BTreeSet<&str> = targets.map(|target| target.as_str().unwrap()).collect();
    format!("{}: {}", object["name"].as_str().unwrap(), Vec::from_iter(targets).join(" "))
}

#[test]
fn each_key_of_a_file_has_its_effect() {
    let mut check = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    check.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/released"));
    check.args("check --settings settings.yaml --output json objects.yaml".split(' '));
    let output = check.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        Vec::from_iter(answer["objects"].as_array().unwrap().iter().map(refusals)),
        [
            "kubernetes-version: flags shared",
            "feature-gates: flags",
            "runtime-config: shared",
            "cluster-ip-ranges: flags",
            "node-port-range: lenient shared",
            "allow-privileged: flags shared",
            "dropped-fields: flags shared",
            "object-source: flags shared",
            "definitions: flags shared",
        ]
    );
}

fn misspelt() -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}, "date": {"a": "b"}})
}

#[test]
fn targets_may_be_a_list() {
    let target = |name| json!({"name": name, "fieldValidation": name});
    let settings = json!({"targets": (["Strict", "Warn", "Ignore"].map(target))});
    let object = Object::from_json(&misspelt().to_string()).unwrap();
    let report =
        admit(&Settings::from_json(&settings.to_string()).unwrap(), Request::create(object));
    assert_eq!(report.errors[0].targets, ["Strict"]);
    assert_eq!(report.warnings[0].targets, ["Warn"]);
}

#[test]
fn the_policy_reads_enforcement() {
    let request = json!({"operation": "CREATE", "object": misspelt()});
    let accepts = |settings: Value| {
        validate(json!({"settings": settings, "request": request}).to_string().as_bytes()).accepted
    };
    assert!(accepts(json!({"enforcement": "warn"})));
    assert!(!accepts(json!({"enforcement": "deny"})) && !accepts(json!({})));
}
