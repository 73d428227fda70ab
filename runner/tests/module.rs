//! The built modules.

#[path = "../../tests/recorded/mutants.rs"]
mod mutants;
#[path = "../../tests/recorded/oversized.rs"]
mod oversized;
#[path = "../../tests/recorded/mod.rs"]
mod recorded;

use kubeverdict::hosts::policy::{self, Reply};
use kubeverdict::{Object, Request, Settings, admit};
use kubeverdict_runner::{Policy, built};
use rayon::prelude::*;
use serde_json::{Value, json};

const SMALL: &str = "kubeverdict.wasm";
const FULL: &str = "kubeverdict-crds.wasm";

fn load(name: &str) -> Policy {
    Policy::load(&built(name)).unwrap()
}

fn check_settings(policy: &Policy, settings: &Value) -> Value {
    let answer = policy.call("validate_settings", settings.to_string().as_bytes()).unwrap();
    serde_json::from_slice(&answer).unwrap()
}

#[test]
fn the_modules_import_only_from_wapc() {
    for name in [SMALL, FULL] {
        let policy = load(name);
        let hosts: Vec<&str> = policy.module().imports().map(|import| import.module()).collect();
        assert!(!hosts.is_empty() && hosts.iter().all(|&host| host == "wapc"), "{name}: {hosts:?}");
    }
}

#[test]
#[ignore = "only the shipped module is small; make test MODULES=shipped runs this"]
fn the_small_module_is_at_most_1_7_megabytes() {
    let size = built(SMALL).metadata().unwrap().len();
    assert!(size <= 1_700_000, "{size} bytes");
}

#[test]
fn the_modules_carry_their_metadata_and_protocol() {
    for name in [SMALL, FULL] {
        let policy = load(name);
        assert_eq!(policy.call("protocol_version", b"").unwrap(), br#""v1""#);
        let mut sections = policy.module().custom_sections();
        let section = sections.find(|section| section.name() == "io.kubewarden.metadata").unwrap();
        let metadata: Value = serde_json::from_slice(section.data()).unwrap();
        assert_eq!(metadata["protocolVersion"], "v1");
        assert_eq!(metadata["annotations"]["io.kubewarden.policy.title"], "kubeverdict");
    }
}

#[test]
fn the_small_module_names_the_one_that_takes_definitions() {
    let settings = json!({"customResourceDefinitions": [{
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Widget"}},
    }]});
    let answer = check_settings(&load(SMALL), &settings);
    assert_eq!(answer["valid"], false);
    assert!(answer["message"].as_str().unwrap().contains(FULL), "{answer}");
    assert_eq!(check_settings(&load(FULL), &settings)["valid"], true);
}

#[test]
fn unusable_input_gets_an_answer_and_no_trap() {
    let policy = load(SMALL);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let deep = format!(r#"{{"request": {{"operation": "CREATE", "object": {{"spec": {deep}}}}}}}"#);
    for payload in [&b""[..], b"\xff", b"[]", b"{}", deep.as_bytes()] {
        let reply = policy.validate(payload).unwrap();
        assert_eq!((reply.accepted, reply.code), (false, Some(400)));
    }
    let answer = check_settings(&policy, &json!({"kubernetesVersion": 1.3}));
    assert_eq!(answer["valid"], false);
}

#[test]
fn every_recorded_case_gets_the_native_reply() {
    let (small, full) = (load(SMALL), load(FULL));
    for set in recorded::sets() {
        recorded::lines(&set).par_bridge().for_each(|line| compare(&line, &small, &full));
    }
}

#[test]
#[ignore = "needs other projects' manifests, in ../shared/cases"]
fn public_manifests_get_the_native_reply() {
    let (small, full) = (load(SMALL), load(FULL));
    let set = recorded::root().join("../shared/cases/public.jsonl.gz");
    recorded::lines(&set).par_bridge().for_each(|line| compare(&line, &small, &full));
}

fn compare(line: &str, small: &Policy, full: &Policy) {
    let case: Value = serde_json::from_str(line).unwrap();
    let (id, parts) = (&case["id"], recorded::payload(&case));
    let payload = parts.to_string().into_bytes();
    let native = policy::validate(&payload);
    let settings = Settings::from_json(&case["settings"].to_string()).unwrap();
    let report = admit(&settings, Request::from_json(&case["request"].to_string()).unwrap());
    // Only the rules that compare every two of hundreds of items pass the policy's limit.
    let ran_out = native.warnings.iter().flatten().any(|it| it.contains("needs more work"));
    assert!(!ran_out || line.contains("self.all(a, self."), "{id}");
    assert_eq!(native.accepted, report.allowed || ran_out, "{id}");

    if parts["settings"]["customResourceDefinitions"].is_null() {
        let reply = small.validate(&payload).unwrap_or_else(|error| panic!("{id}: {error:#}"));
        if reply == native {
            return;
        }
        // The small module compiles no CEL and no schema, and so may find less.
        let needs_more =
            ["xpression\"", "CustomResourceDefinition"].iter().any(|s| line.contains(s));
        assert!(needs_more && (reply.accepted || !native.accepted), "{id}: {reply:?} {native:?}");
    }
    assert_eq!(
        full.validate(&payload).unwrap_or_else(|error| panic!("{id}: {error:#}")),
        native,
        "{id}"
    );
}

#[test]
fn mutated_cases_get_the_native_reply() {
    let full = load(FULL);
    mutants::mutants(2000).par_iter().map(Value::to_string).for_each(|payload| {
        let reply = full.validate(payload.as_bytes());
        let reply = reply.unwrap_or_else(|error| panic!("{payload}: {error:#}"));
        assert_eq!(reply, policy::validate(payload.as_bytes()), "{payload}");
    });
}

fn create(policy: &Policy, object: &str) -> Reply {
    let payload = format!(r#"{{"request": {{"operation": "CREATE", "object": {object}}}}}"#);
    policy.validate(payload.as_bytes()).unwrap()
}

/// Those of the inputs that are one object, and have a form in JSON.
#[test]
fn oversized_objects_get_their_answer_and_no_trap() {
    let (small, folder) = (load(SMALL), oversized::oversized(recorded::root()));
    let read = |file: &str| std::fs::read_to_string(folder.path().join(file)).unwrap();
    let as_json = |file: &str| {
        let objects = Object::from_manifest(&read(file)).unwrap();
        serde_json::to_string(&policy::as_sent(&objects[0])).unwrap()
    };
    for file in ["pod-20000-env.yaml", "service-5000-ports.yaml"] {
        let reply = create(&small, &as_json(file));
        assert!(reply.accepted && reply.warnings.is_none(), "{file}: {reply:?}");
    }
    for (object, words) in [
        (read("nesting-100000.json"), "limit of 125 levels"),
        (format!(r#"{{"data": {{"big": "{}"}}}}"#, "x".repeat(50_000_000)), "limit of 16 MiB"),
        (as_json("pod-10000-invalid-env.yaml"), "and 9900 more findings"),
    ] {
        let reply = create(&small, &object);
        assert!(!reply.accepted && reply.message.unwrap().contains(words), "{words}");
    }
}

/// Each stage recurses over a definition's schema, and over its default.
#[test]
fn the_deepest_nesting_fits_the_stack() {
    let nest = |(schema, default), _| (json!({"type": "array", "items": schema}), json!([default]));
    let (mut schema, default) = (0..117).fold((json!({"type": "string"}), json!("x")), nest);
    schema["default"] = default;
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {
                "openAPIV3Schema": {"type": "object", "properties": {"deep": schema}}}}]},
    });
    for name in [SMALL, FULL] {
        let reply = create(&load(name), &definition.to_string());
        assert!(reply.accepted, "{name}: {reply:?}");
    }
}

fn definition(schema: Value) -> String {
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    let names = json!({"kind": "Dial", "plural": "dials"});
    let spec =
        json!({"group": "example.com", "scope": "Cluster", "names": names, "versions": [version]});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "dials.example.com"}, "spec": spec,
    })
    .to_string()
}

#[test]
fn the_small_module_says_which_expression_it_did_not_read() {
    let class = json!({"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass",
        "metadata": {"name": "gpu"}, "spec": {"selectors": [{"cel": {"expression": "nonsense"}}]}});
    let rules = json!({"type": "object", "x-kubernetes-validations": [{"rule": "nonsense"}]});
    for (object, field) in
        [(class.to_string(), ".cel.expression: "), (definition(rules), ".rule: ")]
    {
        let reply = create(&load(SMALL), &object);
        let Some([first, second]) = reply.warnings.as_deref() else { panic!("{reply:?}") };
        assert!(reply.accepted && first.contains("was not fully checked"), "{reply:?}");
        assert!(second.contains(field) && second.ends_with("[unchecked/rule]"), "{reply:?}");
    }
}

#[test]
fn the_small_module_judges_the_rest_of_a_definition() {
    let reply =
        create(&load(SMALL), &definition(json!({"type": "object", "properties": {"size": {}}})));
    assert!(!reply.accepted && reply.message.unwrap().contains("[size].type: "));
}
