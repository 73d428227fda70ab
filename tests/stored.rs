//! What a comparison with recorded replies cannot show, since it removes the made-up parts.

use kubeverdict::{Context, Object, Request, Settings, review};
use serde_json::{Value, json};

fn object(json: &Value) -> Object {
    Object::from_json(&json.to_string()).unwrap()
}

fn reply(request: Request) -> Value {
    let settings = Settings::default();
    let answer = review(Context::new(&settings), request);
    assert!(answer.report.allowed, "{:?}", answer.report.errors);
    serde_json::to_value(answer.stored()).unwrap()
}

fn created(json: &Value) -> Value {
    reply(Request::create(object(json)))
}

fn job(metadata: &Value) -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "app", "image": "app"}]});
    json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": metadata,
        "spec": {"activeDeadlineSeconds": i64::MAX, "template": {"spec": pod}},
    })
}

#[test]
fn a_new_object_has_nothing_that_only_a_server_can_choose() {
    let copied =
        json!({"name": "once", "uid": "mine", "creationTimestamp": "2026-01-01T00:00:00Z"});
    let stored = created(&job(&copied));
    let labels = json!({"job-name": "once", "batch.kubernetes.io/job-name": "once"});
    assert_eq!(
        stored["metadata"],
        json!({"name": "once", "namespace": "default", "generation": 1, "labels": labels})
    );
    assert!(!stored.to_string().contains("uid"), "{stored}");
}

#[test]
fn a_generated_name_is_left_out_but_a_written_one_that_looks_like_it_stays() {
    let stored = created(&job(&json!({"generateName": "once-"})));
    assert!(stored["metadata"]["name"].is_null() && !stored.to_string().contains("xxxxx"));
    let stored = created(&job(&json!({"generateName": "once-", "name": "once-xxxxx"})));
    assert_eq!(stored["metadata"]["name"], "once-xxxxx");
}

#[test]
fn a_large_integer_is_exact() {
    let stored = created(&job(&json!({"name": "once"})));
    assert_eq!(stored["spec"]["activeDeadlineSeconds"].as_i64(), Some(i64::MAX));
}

#[test]
fn an_update_keeps_the_identity_of_the_stored_object() {
    let map = |metadata| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
    let identity = json!({
        "name": "a", "namespace": "shop", "uid": "real", "creationTimestamp": "2026-01-01T00:00:00Z",
    });
    let mut old = map(identity.clone());
    old["metadata"]["resourceVersion"] = "7".into();
    let stored = reply(Request::update(object(&map(json!({"name": "a"}))), object(&old)));
    assert_eq!(stored["metadata"], identity);
}

#[test]
fn an_earlier_manifest_counts_as_the_first_generation() {
    let old = job(&json!({"name": "once"}));
    let generation = |new: &Value| {
        reply(Request::update(object(new), object(&old)))["metadata"]["generation"].clone()
    };
    let mut new = old.clone();
    new["spec"]["suspend"] = true.into();
    assert_eq!([generation(&old), generation(&new)], [1, 2]);
}

#[test]
fn a_review_has_no_answer() {
    let spec = json!({"user": "ada", "nonResourceAttributes": {"path": "/", "verb": "get"}});
    let question = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec});
    let stored = created(&question);
    assert_eq!((&stored["spec"], stored.get("status")), (&spec, None));
}

#[cfg(feature = "cli")]
#[test]
fn a_secrets_value_is_printed_only_when_asked_for() {
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"key": "hush"},
    });
    let payload = json!({"settings": {}, "request": {"operation": "CREATE", "object": secret}});
    let printed = |arguments: &[&str]| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
        let run = command.args(arguments).write_stdin(payload.to_string()).assert().success();
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    };
    let (plain, asked) = (printed(&["review"]), printed(&["review", "--stored"]));
    assert!(!plain.contains("hush") && !plain.contains("aHVzaA=="), "{plain}");
    assert!(asked.contains(r#""data":{"key":"aHVzaA=="}"#) && !asked.contains("hush"), "{asked}");
}
