//! The module in Kubewarden's own host.

mod causes;

use std::fs;
use std::path::Path;
use std::process::Command;

use kubeverdict_runner::{Policy, built};
use serde_json::{Value, json};

/// An empty trust configuration keeps kwctl from asking Sigstore for one.
fn kwctl(folder: &Path, arguments: &[&str]) -> String {
    fs::write(folder.join("trust.json"), "{}").unwrap();
    let trust: &[&str] =
        if arguments[0] == "run" { &["--sigstore-trust-config", "trust.json"] } else { &[] };
    let mut command = Command::new("kwctl");
    let module = format!("file://{}", built("kubeverdict.wasm").display());
    let output =
        command.current_dir(folder).args(arguments).args(trust).arg(module).output().unwrap();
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

/// kwctl matches each call against its own form of it.
fn exchange(operation: &str, request: &Value, answer: &Result<Value, String>) -> Value {
    let (name, fields) = match operation {
        "can_i" => {
            ("CanI", json!({"request": request["subject_access_review"], "disable_cache": false}))
        }
        "get_resource" => ("GetResource", request.clone()),
        "list_resources_all" => ("ListResourceAll", request.clone()),
        _ => ("ListResourceNamespace", request.clone()),
    };
    let response = match answer {
        Ok(answer) => json!({"type": "Success", "payload": answer.to_string()}),
        Err(message) => json!({"type": "Error", "message": message}),
    };
    json!({"type": "Exchange", "request": format!("!Kubernetes{name} {fields}"), "response": response})
}

#[test]
#[ignore = "needs kwctl on PATH"]
fn kwctl_gives_the_embedded_hosts_replies_from_replayed_calls() {
    let (scratch, embedded) =
        (tempfile::tempdir().unwrap(), Policy::load(&built("kubeverdict.wasm")).unwrap());
    let (folder, settings) =
        (scratch.path(), json!({"kubernetesVersion": "1.34", "lookups": true}));
    for cause in causes::all() {
        let unreadable = cause.cluster().forbidding(&["ServiceAccount", "LimitRange"]);
        for (cluster, side) in
            [(cause.cluster(), "wrong"), (cause.cluster(), "right"), (unreadable, "right")]
        {
            let request = causes::request(&cause.deployment(side));
            let payload = json!({"settings": settings, "request": request}).to_string();
            let reply = embedded.validate_in(&cluster, payload.as_bytes()).unwrap();
            let calls = cluster.take_calls();
            let calls = calls.iter().map(|it| exchange(&it.operation, &it.request, &it.answer));
            fs::write(folder.join("calls.yml"), Value::from_iter(calls).to_string()).unwrap();
            fs::write(folder.join("request.json"), request.to_string()).unwrap();
            let arguments = [
                "run",
                "--request-path",
                "request.json",
                "--settings-json",
                &settings.to_string(),
                "--allow-context-aware",
                "--replay-host-capabilities-interactions",
                "calls.yml",
            ];
            let answer: Value = serde_json::from_str(&kwctl(folder, &arguments)).unwrap();
            assert_eq!(answer["allowed"], true, "{answer}");
            assert_eq!(answer["warnings"], json!(reply.warnings), "{} {side}", cause.0["name"]);
        }
    }
}
