//! `kubeverdict snapshot`, with a script in the place of kubectl.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{Run, object, project, run, run_program, write};

const KUBECTL: &str = r#"#!/bin/sh
echo "$@" >> calls
list() { echo "{\"apiVersion\": \"v1\", \"items\": [$1], \"kind\": \"List\"}"; }
case "$1 $2" in
    *"--output=json") [ ! -e down ] || { echo "connection refused" >&2; exit 1; } ;;
    "get secrets") list '{"apiVersion": "v1", "kind": "Secret", "data": {"token": "TUFSS0VS"},
        "metadata": {"name": "api", "namespace": "shop", "annotations": {"copy": "MARKER"}}}' ;;
    "get validatingadmissionpolicies."*) list '{"apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "p"},
        "spec": {"paramKind": {"apiVersion": "example.com/v1", "kind": "Dial"}}}' ;;
    "get nodes") echo "nodes is forbidden" >&2; exit 1 ;;
    *) list '' ;;
esac
"#;

fn snapshot(folder: &TempDir, flags: &str) -> Run {
    write(folder.path(), &[("kubectl", KUBECTL)]);
    fs::set_permissions(folder.path().join("kubectl"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    program.env("PATH", folder.path());
    run_program(program, folder.path(), &format!("snapshot {flags}"), b"")
}

#[test]
fn a_secret_keeps_only_its_name_and_keys() {
    let folder = project(&[]);
    let Run { status, out, errors } = snapshot(&folder, "--context test");
    assert!(status == 0 && out.contains(r#""data":{"token":""}"#), "{out}{errors}");
    assert!(!out.contains("MARKER") && !out.contains("TUFSS0VS"), "{out}");
    assert!(errors.contains("left out nodes: nodes is forbidden") && !out.contains("\"Node\""));
    let calls = fs::read_to_string(folder.path().join("calls")).unwrap();
    assert!(calls.contains("get Dial.example.com --all-namespaces --output=json --context=test"));
}

#[test]
fn a_kind_without_objects_is_known_to_have_none() {
    let folder = project(&[("map.yaml", &object("v1", "ConfigMap", "  namespace: mall"))]);
    snapshot(&folder, "--output state.json").says(0, "");
    run(&folder, "check --state state.json map.yaml").says(1, "namespace/missing");
    run(&folder, "rehearse --state state.json map.yaml").says(1, "namespace/missing");

    let state = fs::read_to_string(folder.path().join("state.json")).unwrap();
    write(folder.path(), &[("state.json", &state.replace("kubeverdict/v1", "kubeverdict/v2"))]);
    run(&folder, "check --state state.json map.yaml").says(2, "a later kubeverdict");
}

#[test]
fn a_cluster_that_cannot_be_reached_is_an_error() {
    snapshot(&project(&[("down", "")]), "").says(2, "connection refused");
    let mut program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    program.env("PATH", "");
    run_program(program, project(&[]).path(), "snapshot", b"").says(2, "needs kubectl");
}
