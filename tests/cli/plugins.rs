//! What recorded answers cannot show of the small plugins and of Pod Security: a repository's
//! unknowns, advice on workloads, and the cluster's own configuration.

use kubeverdict::{Context, Object, OtherObject, Request, Settings, review};
use serde_json::{Value, json};

use crate::{project, run};

fn named(api_version: &str, kind: &str, name: &str, mut rest: Value) -> Value {
    (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
    rest["metadata"]["name"] = name.into();
    rest
}

fn namespace(name: &str, labels: &[(&str, &str)]) -> Value {
    let label = |&(key, value): &(&str, &str)| {
        (format!("pod-security.kubernetes.io/{key}"), value.to_owned())
    };
    let labels = Value::from_iter(labels.iter().map(label));
    named("v1", "Namespace", name, json!({"metadata": {"labels": labels}}))
}

fn account(name: &str) -> Value {
    named("v1", "ServiceAccount", name, json!({"metadata": {"namespace": "shop"}}))
}

fn pod(mut spec: Value) -> Value {
    if spec["containers"].is_null() {
        spec["containers"] = json!([{"name": "web", "image": "web:1"}]);
    }
    named("v1", "Pod", "web", json!({"metadata": {"namespace": "shop"}, "spec": spec}))
}

fn deployment(spec: Value) -> Value {
    let template = json!({"metadata": {"labels": {"a": "b"}}, "spec": pod(spec)["spec"]});
    let spec = json!({"selector": {"matchLabels": {"a": "b"}}, "template": template});
    named("apps/v1", "Deployment", "web", json!({"metadata": {"namespace": "shop"}, "spec": spec}))
}

fn claim(size: &str, class: Option<&str>) -> Value {
    let spec =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}});
    let mut claim = named("v1", "PersistentVolumeClaim", "data", json!({"spec": spec}));
    class.inspect(|&class| claim["spec"]["storageClassName"] = class.into());
    claim
}

/// `SEVERITY CODE FIELD` for each finding on `objects`. The flags may name `old.yaml` and `settings.json`.
fn check_with(objects: &[Value], old: &[Value], settings: Value, flags: &str) -> Vec<String> {
    let stream = |all: &[Value]| String::from_iter(all.iter().map(|it| format!("---\n{it}\n")));
    let (new, old, settings) = (stream(objects), stream(old), settings.to_string());
    let folder = project(&[("new.yaml", &new), ("old.yaml", &old), ("settings.json", &settings)]);
    let flags = format!("check --output json --settings settings.json {flags} new.yaml");
    let report = run(folder.path(), &flags).json();
    let findings = report["objects"].as_array().unwrap().iter();
    let findings = findings.flat_map(|it| it["findings"].as_array().unwrap());
    let line =
        |it: &Value| ["severity", "code", "field"].map(|key| it[key].as_str().unwrap()).join(" ");
    findings.map(line).collect()
}

fn check(objects: &[Value], flags: &str) -> Vec<String> {
    check_with(objects, &[], json!({}), flags)
}

const NOTHING: [&str; 0] = [];

#[test]
fn what_the_files_lack_is_a_fault_only_if_they_are_complete() {
    for (spec, code) in [
        (
            json!({"serviceAccountName": "runner"}),
            "service-account/missing spec.serviceAccountName",
        ),
        (
            json!({"priorityClassName": "gold", "priority": 7}),
            "priority/class-missing spec.priorityClassName",
        ),
        (json!({"priority": 7}), "priority/contradicts-class spec.priority"),
        (
            json!({"runtimeClassName": "kata", "overhead": {"cpu": 1}}),
            "runtime-class/missing spec.runtimeClassName",
        ),
    ] {
        let objects = [namespace("shop", &[]), pod(spec.clone())];
        assert_eq!(check(&objects, ""), NOTHING);
        assert_eq!(check(&objects, "--complete"), [format!("error {code}")]);
        let advice = format!("advice {}", code.replace("spec.", "spec.template.spec."));
        assert_eq!(check(&[namespace("shop", &[]), deployment(spec)], "--complete"), [advice]);
    }
}

#[test]
fn a_near_miss_reaches_the_workload_once() {
    let using = |name: &str| deployment(json!({"serviceAccountName": name}));
    let advice = "advice reference/near-miss spec.template.spec.serviceAccountName";
    assert_eq!(check(&[account("ledger-token"), using("ledger-tokens")], ""), [advice]);
    assert_eq!(check(&[account("worker-1"), using("worker-2")], ""), NOTHING);
    assert_eq!(
        check(&[namespace("shpo", &[]), account("ledger"), using("legder")], "")[1..],
        ["advice reference/near-miss metadata.namespace", advice]
    );
}

#[test]
fn what_plugins_add_does_not_stand_in_the_way_of_an_update() {
    let version = |image: &str| {
        let mounts = json!([{"name": "tmp", "mountPath": "/tmp"}]);
        pod(
            json!({"volumes": [{"name": "tmp"}], "tolerations": [{"key": "a", "operator": "Exists"}],
                   "containers": [{"name": "web", "image": image, "volumeMounts": mounts}]}),
        )
    };
    let objects = [namespace("shop", &[]), account("default"), version("web:2")];
    for flags in ["", "--complete", "--complete --apply server"] {
        let flags = format!("--old old.yaml {flags}");
        assert_eq!(
            check_with(&objects, &[version("web:1")], json!({}), &flags),
            NOTHING,
            "{flags}"
        );
    }
}

#[test]
fn a_claim_grows_unless_its_class_is_known_to_forbid_it() {
    let marked = json!({"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}});
    let class = json!({"metadata": marked, "provisioner": "example.com/disk"});
    let class = named("storage.k8s.io/v1", "StorageClass", "fixed", class);
    let change =
        |objects: &[Value]| check_with(objects, &[claim("1Gi", None)], json!({}), "--old old.yaml");
    assert_eq!(change(&[claim("2Gi", None)]), NOTHING);
    assert_eq!(
        change(&[class.clone(), claim("2Gi", None)]),
        ["error storage-class/no-expansion spec.resources.requests[storage]"]
    );
    // The claim may be older than today's default class.
    assert_eq!(change(&[class, claim("2Gi", Some("standard"))]), NOTHING);
}

#[test]
fn a_priority_that_a_server_filled_in_is_not_the_authors() {
    let class = named("scheduling.k8s.io/v1", "PriorityClass", "gold", json!({"value": 9}));
    let objects = [class, pod(json!({"priorityClassName": "gold", "priority": 7}))];
    assert_eq!(check(&objects, ""), ["error priority/contradicts-class spec.priority"]);
    assert_eq!(check_with(&objects, &[], json!({"objectSource": "Cluster"}), ""), NOTHING);
}

#[test]
fn an_enforced_fault_of_a_template_is_spelt_out_once() {
    let workload = deployment(json!({"hostPID": true}));
    let under = |labels| check(&[namespace("shop", labels), workload.clone()], "");
    let advice = "advice pod-security/host-namespaces spec.template.spec.hostPID";
    assert_eq!(
        under(&[("enforce", "baseline")]),
        ["warning pod-security/warned spec.template", advice]
    );
    assert_eq!(under(&[("enforce", "baseline"), ("warn", "privileged")]), [advice]);
    assert_eq!(
        under(&[("warn", "baseline")]),
        ["warning pod-security/warned spec.template.spec.hostPID"]
    );
    let stricter = "warning pod-security/warned spec.template.spec.containers[0].securityContext.allowPrivilegeEscalation";
    assert_eq!(under(&[("enforce", "baseline"), ("warn", "restricted")]), [stricter, advice]);
    // Such a Namespace never comes to be.
    let label =
        "error pod-security/invalid-label metadata.labels[pod-security.kubernetes.io/enforce]";
    assert_eq!(under(&[("enforce", "Baseline")]), [label]);
}

#[test]
fn defaults_hold_unless_a_label_or_an_exemption_says_otherwise() {
    let judged = |labels, exemptions: Value| {
        let settings = json!({"defaults": {"enforce": "baseline"}, "exemptions": exemptions});
        let objects =
            [namespace("shop", labels), pod(json!({"hostPID": true, "runtimeClassName": "kata"}))];
        check_with(&objects, &[], json!({"podSecurity": settings}), "")
    };
    assert_eq!(judged(&[], json!({})), ["error pod-security/host-namespaces spec.hostPID"]);
    assert_eq!(judged(&[("enforce", "privileged")], json!({})), NOTHING);
    assert_eq!(judged(&[], json!({"runtimeClasses": ["kata"]})), NOTHING);
    assert_eq!(judged(&[], json!({"namespaces": ["shop"]})), NOTHING);
    assert_eq!(
        judged(&[("enforce", "restricted")], json!({"namespaces": ["shop"]})),
        ["warning pod-security/exempt-namespace metadata.labels"]
    );
}

#[test]
fn an_exempt_user_frees_only_the_pods_that_they_send() {
    let settings = r#"{"podSecurity": {"exemptions": {"usernames": ["ada"]}}}"#;
    let settings = Settings::from_json(settings).unwrap();
    let held = [namespace("shop", &[("enforce", "baseline")]), account("default")];
    let held =
        Vec::from(held.map(|it| OtherObject::new(&Object::from_json(&it.to_string()).unwrap())));
    let answer = |user: &str, object: &Value| {
        let request =
            json!({"operation": "CREATE", "userInfo": {"username": user}, "object": object});
        let request = Request::from_json(&request.to_string()).unwrap();
        let report = review(Context::new(&settings).among(&held), request).report;
        (report.allowed, report.checked, report.advice.len())
    };
    let (pod, deployment) = (pod(json!({"hostPID": true})), deployment(json!({"hostPID": true})));
    assert_eq!(answer("ada", &pod), (true, true, 0));
    assert_eq!(answer("bob", &pod), (false, true, 0));
    assert_eq!(answer("", &pod), (true, false, 1));
    assert_eq!(answer("ada", &deployment), (true, true, 1));
}

#[test]
fn a_version_in_the_settings_is_written_as_in_a_label() {
    let settings = r#"{"podSecurity": {"defaults": {"warn-version": "1.30"}}}"#;
    let problem = Settings::from_json(settings).unwrap_err().to_string();
    assert!(problem.contains("podSecurity: defaults: warn-version: must be"), "{problem}");
}
