//! The policy's replies, from the code that the module is built of.

mod recorded;

use kubeverdict::hosts::policy::{Reply, validate, validate_settings};
use serde_json::{Value, json};

fn service(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec})
}

fn send(settings: Value, request: Value) -> Reply {
    validate(json!({"settings": settings, "request": request}).to_string().as_bytes())
}

fn create(settings: Value, object: Value) -> Reply {
    send(
        settings,
        json!({"operation": "CREATE", "object": object, "userInfo": {"username": "ada"}}),
    )
}

fn with_two_faults() -> Value {
    service(json!({"ports": [{"port": 0, "targetPort": 80}], "sessionAffinity": "Sticky"}))
}

#[test]
fn a_valid_object_is_admitted_without_a_word() {
    let reply = create(json!({}), service(json!({"ports": [{"port": 80}]})));
    assert_eq!(reply, Reply { accepted: true, code: None, message: None, warnings: None });
}

#[test]
fn a_refusal_lists_every_error() {
    let reply = create(json!({}), with_two_faults());
    assert_eq!((reply.accepted, reply.code), (false, Some(422)));
    let message = reply.message.unwrap();
    assert!(message.starts_with("Service \"web\" is invalid:\n"), "{message}");
    assert!(message.contains("\n* spec.ports[0].port: Invalid value: "), "{message}");
    assert!(message.contains("\n* spec.sessionAffinity: Unsupported value: "), "{message}");
}

#[test]
fn warn_admits_and_tells_both_the_client_and_the_audit() {
    let refusal = create(json!({}), with_two_faults());
    let reply = create(json!({"enforcement": "warn"}), with_two_faults());
    assert_eq!((reply.accepted, reply.code), (true, None));
    assert_eq!(reply.message, refusal.message);
    assert_eq!(reply.warnings.unwrap().len(), 2);
}

#[test]
fn errors_come_before_dropped_fields_and_the_audit_gets_both() {
    let object = service(
        json!({"ports": [{"port": 0, "targetPort": 80}], "trafficDistribution": "PreferClose"}),
    );
    let settings = |enforcement| json!({"kubernetesVersion": "1.30", "enforcement": enforcement});
    let warnings = create(settings("warn"), object.clone()).warnings.unwrap();
    let fields: Vec<_> = warnings.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(fields, ["spec.ports[0].port", "spec.trafficDistribution"]);

    let audit = send(settings("deny"), json!({"operation": "CREATE", "object": object}));
    assert!(audit.message.unwrap().contains("* spec.trafficDistribution: is dropped"));
}

#[test]
fn warnings_are_single_lines_within_the_servers_limits() {
    let key = |number| format!("{number}\n{}", "é".repeat(300));
    let data: serde_json::Map<_, _> = (0..150).map(|number| (key(number), "x".into())).collect();
    let object =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
    let settings =
        json!({"enforcement": "warn", "targets": {"edge": {"kubernetesVersion": "1.30"}}});
    let mut warnings = create(settings, object).warnings.unwrap();
    assert!(warnings.iter().map(String::len).sum::<usize>() <= 4096);
    let count = warnings.pop().unwrap();
    let left_out: usize = count.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(warnings.len() + left_out >= 150, "{count}");
    for warning in warnings {
        assert!(warning.len() <= 256 && !warning.contains(char::is_control), "{warning}");
        assert!(warning.contains("(target edge) [") && warning.ends_with(']'), "{warning}");
    }
}

#[test]
fn an_unknown_kind_passes_with_one_warning() {
    for (api_version, source) in
        [("example.com/v1", "Cluster"), ("example.com/v1", "Manifest"), ("apps/v9", "Cluster")]
    {
        let object =
            json!({"apiVersion": api_version, "kind": "Widget", "metadata": {"name": "a"}});
        let reply = create(json!({"objectSource": source}), object);
        assert!(reply.accepted);
        let [warning] = &reply.warnings.unwrap()[..] else { panic!("{api_version} {source}") };
        assert!(warning.contains("was not checked"), "{warning}");
    }
}

#[test]
fn deleting_connecting_and_subresources_pass_without_a_word() {
    let (bad, options) = (with_two_faults(), json!({"apiVersion": "v1", "kind": "PodExecOptions"}));
    let requests = [
        json!({"operation": "DELETE", "oldObject": bad}),
        json!({"operation": "CONNECT", "subResource": "exec", "object": options}),
        json!({"operation": "CREATE", "subResource": "eviction", "object": options}),
        json!({"operation": "UPDATE", "subResource": "status", "object": bad, "oldObject": bad}),
        json!({"operation": "UPDATE", "subResource": "novel", "object": bad, "oldObject": bad}),
    ];
    for request in requests {
        let reply = send(json!({}), request);
        assert!(reply.accepted && reply.warnings.is_none(), "{reply:?}");
    }
}

#[test]
fn a_malformed_payload_is_not_echoed_and_does_not_block_under_warn() {
    for request in
        [json!("hunter2"), json!({"operation": "hunter2"}), json!({"operation": ["hunter2"]})]
    {
        let reply = send(json!({}), request.clone());
        assert_eq!((reply.accepted, reply.code), (false, Some(400)));
        assert!(!format!("{reply:?}").contains("hunter2"), "{reply:?}");

        let reply = send(json!({"enforcement": "warn"}), request);
        assert!(reply.accepted && reply.warnings.is_some(), "{reply:?}");
    }
}

#[test]
fn bad_settings_are_refused_at_loading_and_at_each_request() {
    assert_eq!(validate_settings(b"{}"), Ok(()));
    let problem = validate_settings(br#"{"enforcment": "warn"}"#).unwrap_err().to_string();
    let reply = create(json!({"enforcment": "warn"}), with_two_faults());
    assert!(!reply.accepted && reply.message.unwrap().ends_with(&problem));
}

const CANARY_TEXT: &str = "CANARYCANARY";
const CANARY_NUMBER: u32 = 918_273_645;

/// Marks each env value and each value of a Secret, and counts them. Text stays as valid or invalid
/// as it was, since the mark is whole groups of base64.
fn mark_secrets(value: &mut Value, parents: &[&str], in_secret: bool) -> usize {
    let is_secret = matches!(parents, [.., "env", "value"])
        || in_secret && matches!(parents, [_, "data" | "stringData", ..]);
    match value {
        Value::Object(entries) => {
            let mark = |(key, inner): (&String, _)| {
                mark_secrets(inner, &[parents, &[key]].concat(), in_secret)
            };
            return entries.iter_mut().map(mark).sum();
        }
        Value::Array(items) => {
            return items.iter_mut().map(|item| mark_secrets(item, parents, in_secret)).sum();
        }
        Value::String(text) if is_secret => text.insert_str(0, CANARY_TEXT),
        Value::Number(_) if is_secret => *value = CANARY_NUMBER.into(),
        _ => return 0,
    }
    1
}

#[test]
fn no_reply_to_any_case_holds_a_secret_or_an_env_value() {
    let mut marked = 0;
    let lines = recorded::sets().into_iter().flat_map(|set| recorded::lines(&set));
    for line in lines.filter(|line| line.contains("\"env\"") || line.contains("\"Secret\"")) {
        let case: Value = serde_json::from_str(&line).unwrap();
        let mut payload = recorded::payload(&case);
        let in_secret = payload["request"]["object"]["kind"] == "Secret";
        if mark_secrets(&mut payload["request"], &[], in_secret) == 0 {
            continue;
        }
        marked += 1;
        payload["settings"]["enforcement"] = "warn".into();
        for source in ["Manifest", "Cluster"] {
            payload["settings"]["objectSource"] = source.into();
            let reply = format!("{:?}", validate(payload.to_string().as_bytes()));
            let leaks = reply.contains(CANARY_TEXT) || reply.contains(&CANARY_NUMBER.to_string());
            assert!(!leaks, "{}: {reply}", case["id"]);
        }
    }
    assert!(marked > 1000, "only {marked} cases have such values");
}
