//! The module in Kubewarden's own host.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const MODULE: &str = concat!("file://", env!("CARGO_MANIFEST_DIR"), "/../dist/kubeverdict.wasm");

/// An empty trust configuration keeps kwctl from asking Sigstore for one.
fn kwctl(folder: &Path, arguments: &[&str]) -> String {
    fs::write(folder.join("trust.json"), "{}").unwrap();
    let trust: &[&str] =
        if arguments[0] == "run" { &["--sigstore-trust-config", "trust.json"] } else { &[] };
    let mut command = Command::new("kwctl");
    let output =
        command.current_dir(folder).args(arguments).args(trust).arg(MODULE).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn create_service(folder: &Path, node_port: u16) -> Value {
    let kind = json!({"group": "", "version": "v1", "kind": "Service"});
    let request = json!({
        "uid": "1", "kind": kind, "operation": "CREATE", "userInfo": {"username": "admin"},
        "resource": {"group": "", "version": "v1", "resource": "services"},
        "object": {
            "apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
            "spec": {"type": "NodePort", "ports": [{"port": 80, "nodePort": node_port}]},
        },
    });
    fs::write(folder.join("request.json"), request.to_string()).unwrap();
    let settings = r#"{"kubernetesVersion": "1.34"}"#;
    let arguments = ["run", "--request-path", "request.json", "--settings-json", settings];
    serde_json::from_str(&kwctl(folder, &arguments)).unwrap()
}

#[test]
#[ignore = "needs kwctl on PATH"]
fn kwctl_inspects_and_runs_the_module() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();

    let metadata = kwctl(folder, &["inspect", "--output", "yaml"]);
    assert!(metadata.contains("io.kubewarden.policy.title: kubeverdict"), "{metadata}");

    assert_eq!(create_service(folder, 30080)["allowed"], true);
    let refusal = create_service(folder, 80);
    assert_eq!((&refusal["allowed"], &refusal["status"]["code"]), (&json!(false), &json!(422)));
    let message = refusal["status"]["message"].as_str().unwrap();
    assert!(message.contains("spec.ports[0].nodePort: Invalid value: "), "{message}");
}
