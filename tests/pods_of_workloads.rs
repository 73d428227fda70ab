//! Workloads that the server accepts, and whose Pods, claims or Jobs it then refuses.
#![cfg(feature = "yaml")]

use std::fs;
use std::path::Path;

use kubeverdict::{Object, Report, Request, Settings, admit};
use serde_json::{Value, json};

fn report(release: &str, manifest: &str) -> Report {
    let settings = Settings::from_json(&json!({"kubernetesVersion": release}).to_string()).unwrap();
    admit(&settings, Request::create(Object::from_manifest(manifest).unwrap().remove(0)))
}

/// The fields of the advice on a workload that is accepted.
fn advised(release: &str, workload: &Value) -> Vec<String> {
    let report = report(release, &workload.to_string());
    assert!(report.allowed, "{:?}", report.errors);
    report.advice.into_iter().map(|advice| advice.field).collect()
}

fn workload(kind: &str, name: &str, mut pod_spec: Value) -> Value {
    if pod_spec["containers"].is_null() {
        pod_spec["containers"] = json!([{"name": "web", "image": "web"}]);
    }
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": {
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": pod_spec},
    }})
}

fn cron_job(name: &str, mut job_spec: Value) -> Value {
    job_spec["template"]["spec"] =
        json!({"restartPolicy": "Never", "containers": [{"name": "work", "image": "work"}]});
    json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": name},
           "spec": {"schedule": "@daily", "jobTemplate": {"spec": job_spec}}})
}

fn claim(name: &str) -> Value {
    json!({"metadata": {"name": name},
           "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}})
}

#[test]
fn each_example_gets_advice_at_the_place_to_edit() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/refused-pods");
    let examples = [
        ("deployment-image-newline", "spec.template.spec.containers[0].image", "web:1.0"),
        ("sts-claim-no-access-mode", "spec.volumeClaimTemplates[0].spec.accessModes", "spec"),
        ("sts-long-name", "metadata.name", "web-aaa"),
        ("sts-mode-decimal", "spec.template.spec.volumes[0].configMap.defaultMode", "750"),
        ("sts-mount-missing", "spec.template.spec.containers[0].volumeMounts[0].name", "conf"),
        ("sts-port-name", "spec.template.spec.containers[0].ports[0].name", "cluster-discover"),
    ];
    assert_eq!(fs::read_dir(&folder).unwrap().count(), examples.len());
    for (name, field, text) in examples {
        let manifest = fs::read_to_string(folder.join(format!("{name}.yaml"))).unwrap();
        let report = report("1.33", &manifest);
        assert!(report.allowed, "{name}: {:?}", report.errors);
        let advice = report.advice.first().unwrap_or_else(|| panic!("{name} got no advice"));
        assert_eq!(advice.field, field, "{name}");
        assert!(manifest[advice.span().unwrap()].contains(text), "{name}");
    }
}

#[test]
fn a_stateful_set_needs_room_for_its_revision() {
    let named = |length| workload("StatefulSet", &"a".repeat(length), json!({}));
    assert!(advised("1.36", &named(52)).is_empty());
    assert_eq!(advised("1.36", &named(53)), ["metadata.name"]);
}

#[test]
fn what_the_cluster_fills_in_is_no_fault() {
    let token = json!({"sources": [{"serviceAccountToken": {"path": "token"}}]});
    let mut set = workload(
        "StatefulSet",
        "db",
        json!({
            "hostname": "Replaced By The Controller",
            "containers": [{"name": "db", "image": "db", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
            "volumes": [{"name": "token", "projected": token}],
        }),
    );
    set["spec"]["volumeClaimTemplates"] = json!([claim("data")]);
    assert!(advised("1.33", &set).is_empty());
}

#[test]
fn the_names_that_a_stateful_set_hands_down_are_checked_where_they_are_written() {
    let mut set = workload("StatefulSet", "db", json!({}));
    set["spec"]["serviceName"] = json!("db.internal");
    set["spec"]["volumeClaimTemplates"] = json!([claim("data.v2")]);
    assert_eq!(
        advised("1.32", &set),
        ["spec.serviceName", "spec.volumeClaimTemplates[0].metadata.name"]
    );
}

#[test]
fn a_pod_has_rules_that_its_template_lacks() {
    let gated = json!({"nodeName": "one", "schedulingGates": [{"name": "wait"}]});
    assert_eq!(
        advised("1.36", &workload("ReplicaSet", "web", gated)),
        ["spec.template.spec.nodeName"]
    );

    let serving = |name| json!({"name": name, "image": "web", "ports": [{"containerPort": 80}]});
    let same_port = json!({"hostNetwork": true, "containers": [serving("one"), serving("two")]});
    assert_eq!(
        advised("1.36", &workload("DaemonSet", "web", same_port)),
        ["spec.template.spec.containers[1].ports[0].hostPort"]
    );
}

#[test]
fn a_job_has_rules_that_its_template_lacks() {
    let indexed = json!({"completionMode": "Indexed", "completions": 11});
    assert!(advised("1.36", &cron_job(&"a".repeat(51), indexed.clone())).is_empty());
    assert_eq!(advised("1.36", &cron_job(&"a".repeat(52), indexed)), ["metadata.name"]);

    let labelled = json!({"template": {"metadata": {"labels": {"job-name": "report"}}}});
    assert_eq!(
        advised("1.36", &cron_job("report", labelled)),
        ["spec.jobTemplate.spec.template.metadata.labels[job-name]"]
    );

    let managed = cron_job("report", json!({"managedBy": "example.com/queue"}));
    assert_eq!(advised("1.31", &managed), ["spec.jobTemplate.spec.managedBy"]);
    assert!(advised("1.32", &managed).is_empty());
}
