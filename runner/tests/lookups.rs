//! The policy says that a workload's Pods will be refused, from what its host answers.

mod causes;

use std::sync::LazyLock;

use causes::{Cause, merged, request};
use kubeverdict::hosts::policy::{self, Reply};
use kubeverdict_runner::{Cluster, Policy, built};
use serde_json::{Value, json};

static SMALL: LazyLock<Policy> =
    LazyLock::new(|| Policy::load(&built("kubeverdict.wasm")).unwrap());
const ALL: [&str; 7] = [
    "quota",
    "limit-range",
    "resources",
    "pod-security",
    "service-account",
    "priority",
    "runtime-class",
];

fn payload(lookups: &Value, request: &Value) -> Vec<u8> {
    let settings = json!({"kubernetesVersion": "1.34", "enforcement": "warn", "lookups": lookups});
    json!({"settings": settings, "request": request}).to_string().into()
}

fn warning(cluster: &Cluster, request: &Value) -> Reply {
    SMALL.validate_in(cluster, &payload(&json!(true), request)).unwrap()
}

fn denying(cluster: &Cluster, request: &Value) -> Reply {
    SMALL.validate_in(cluster, &payload(&json!({"deny": ALL}), request)).unwrap()
}

fn cause(name: &str) -> Cause {
    causes::all().into_iter().find(|cause| cause.0["name"] == name).unwrap()
}

fn update(new: &Value, old: &Value) -> Value {
    merged(&request(new), &json!({"operation": "UPDATE", "oldObject": old}))
}

fn audit(stored: &Value) -> Value {
    merged(&request(stored), &json!({"userInfo": null}))
}

/// As it is stored while that many Pods run.
fn running(deployment: &Value, replicas: u32) -> Value {
    let status = json!({"observedGeneration": 1, "replicas": replicas});
    let metadata = json!({"resourceVersion": "7"});
    merged(
        deployment,
        &json!({"metadata": metadata, "spec": {"replicas": replicas}, "status": status}),
    )
}

fn scaled(deployment: &Value, replicas: u32) -> Value {
    merged(deployment, &json!({"spec": {"replicas": replicas}}))
}

fn with_new_image(deployment: &Value) -> Value {
    let mut changed = deployment.clone();
    changed["spec"]["template"]["spec"]["containers"][0]["image"] = "web:2".into();
    changed
}

fn with_quota(resource: &str, hard: u32, used: u32) -> Cluster {
    let [hard, used] = [hard, used].map(|it| json!({resource: it.to_string()}));
    Cluster::holding([json!({
        "apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "few", "namespace": "quota"},
        "spec": {"hard": hard}, "status": {"hard": hard, "used": used},
    })])
}

#[track_caller]
fn assert_warns(reply: Reply, words: &str) {
    let is_said = matches!(reply.warnings.as_deref(), Some([only]) if only.contains(words));
    assert!(reply.accepted && is_said, "{words}: {reply:?}");
}

#[track_caller]
fn assert_silent(reply: Reply) {
    assert_eq!(reply, Reply { accepted: true, code: None, message: None, warnings: None });
}

#[test]
fn each_cause_is_a_warning_and_its_correction_is_silent() {
    for cause in causes::all() {
        let (cluster, wrong) = (cause.cluster(), request(&cause.deployment("wrong")));
        let reply = warning(&cluster, &wrong);
        let host = |operation: &str, call: &[u8]| cluster.call(operation, call);
        assert_eq!(reply, policy::validate_in(&host, &payload(&json!(true), &wrong)));
        assert_warns(reply, &format!("[{}]", cause.0["code"].as_str().unwrap()));
        assert_silent(denying(&cluster, &request(&cause.deployment("right"))));
    }
}

#[test]
fn a_denied_code_refuses_unless_it_rests_on_an_absent_object() {
    for cause in causes::all() {
        let reply = denying(&cause.cluster(), &request(&cause.deployment("wrong")));
        let code = cause.0["code"].as_str().unwrap();
        if code.ends_with("missing") || code == "quota/needs-amounts" {
            assert_warns(reply, code);
        } else {
            let message = reply.message.unwrap();
            assert!(!reply.accepted && message.contains(code), "{message}");
            assert!(message.starts_with("Deployment \"web\" would not get its Pods"), "{message}");
        }
    }
}

#[test]
fn an_absent_object_hides_no_other_fault() {
    let cause = cause("pod-security");
    let account = json!({"spec": {"template": {"spec": {"serviceAccountName": "late"}}}});
    let reply = denying(&cause.cluster(), &request(&merged(&cause.deployment("wrong"), &account)));
    assert!(!reply.accepted && reply.message.unwrap().contains("[pod-security/"));
    assert!(reply.warnings.unwrap()[0].contains("[service-account/missing]"));
}

#[test]
fn only_a_new_fault_blocks_an_update() {
    let cause = cause("pod-security");
    let [wrong, right] = ["wrong", "right"].map(|side| running(&cause.deployment(side), 2));
    let answer = |new: &Value, old| denying(&cause.cluster(), &update(new, old));
    assert!(!answer(&wrong, &right).accepted);
    assert_warns(answer(&with_new_image(&wrong), &wrong), "[pod-security/");
    assert_warns(answer(&scaled(&wrong, 5), &wrong), "[pod-security/");
    assert_warns(answer(&scaled(&wrong, 1), &right), "[pod-security/");
}

#[test]
fn the_usage_of_a_quota_holds_the_workloads_own_pods() {
    let (new, old) =
        (cause("quota").deployment("right"), running(&cause("quota").deployment("right"), 4));
    let full = with_quota("pods", 4, 4);
    assert_silent(denying(&full, &update(&with_new_image(&old), &old)));
    assert_silent(denying(&full, &audit(&old)));
    assert_silent(denying(&with_quota("pods", 5, 4), &update(&scaled(&old, 5), &old)));
    assert_silent(denying(&with_quota("pods", 1, 4), &update(&scaled(&old, 3), &old)));
    assert!(!denying(&full, &update(&scaled(&old, 5), &old)).accepted);
    assert_warns(warning(&with_quota("pods", 4, 3), &request(&new)), "room for 1 of its 2 Pods");
    let sets = with_quota("count/replicasets.apps", 1, 1);
    assert_warns(warning(&sets, &request(&new)), "no room for its ReplicaSet");
}

#[test]
fn a_rollout_that_must_surge_needs_room() {
    let old = running(&cause("quota").deployment("right"), 2);
    let rollout = update(&with_new_image(&old), &old);
    assert_warns(warning(&with_quota("pods", 2, 2), &rollout), "[quota/stalls-rollout]");
    assert_silent(warning(&with_quota("pods", 3, 2), &rollout));
    assert_silent(warning(&with_quota("pods", 2, 2), &update(&old, &old)));
}

#[test]
fn the_audit_finds_what_could_not_replace_a_pod() {
    let stored = running(&cause("quota").deployment("right"), 4);
    let lowered = warning(&with_quota("pods", 3, 4), &audit(&stored));
    assert!(lowered.message.unwrap().contains("a Pod that ends cannot be replaced"));

    let cause = cause("pod-security");
    let stored = running(&cause.deployment("wrong"), 2);
    assert!(warning(&cause.cluster(), &audit(&stored)).message.unwrap().contains("[pod-security/"));
    assert!(!denying(&cause.cluster(), &audit(&stored)).accepted);
}

#[test]
fn what_cannot_be_read_is_named_once_and_admitted() {
    let cause = cause("pod-security");
    let cluster = cause.cluster().forbidding(&["ServiceAccount", "LimitRange", "ResourceQuota"]);
    let unread = "could not read serviceaccounts, limitranges and resourcequotas";
    assert_warns(denying(&cluster, &request(&cause.deployment("right"))), unread);
    // The real host would never answer.
    assert!(!cluster.take_calls().iter().any(|call| call.operation.starts_with("list")));

    let reply = denying(&cluster, &request(&cause.deployment("wrong")));
    assert!(reply.accepted && reply.warnings.unwrap()[1].contains("[pod-security/"));
}

#[test]
fn a_quota_says_nothing_while_the_defaults_are_unknown() {
    let cause = cause("quota-amounts");
    let cluster = cause.cluster().forbidding(&["LimitRange"]);
    assert_warns(warning(&cluster, &request(&cause.deployment("wrong"))), "[unchecked/lookup]");
}

#[test]
fn nothing_is_asked_where_no_pods_follow_or_nobody_listens() {
    let (cluster, wrong) = (cause("quota").cluster(), cause("quota").deployment("wrong"));
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
        "spec": {"ports": [{"port": 80}]}});
    let owner = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "uid": "1"});
    let set = json!({"kind": "ReplicaSet", "metadata": {"ownerReferences": [owner]}});
    let requests = [
        request(&service),
        audit(&merged(&wrong, &set)),
        merged(
            &request(&wrong),
            &json!({"userInfo": {"username": "system:kube-controller-manager"}}),
        ),
        merged(&update(&wrong, &wrong), &json!({"subResource": "status"})),
        json!({"operation": "DELETE", "oldObject": wrong}),
    ];
    requests.iter().for_each(|request| assert_silent(denying(&cluster, request)));
    for off in [json!(null), json!(false)] {
        assert_silent(SMALL.validate_in(&cluster, &payload(&off, &request(&wrong))).unwrap());
    }
    assert!(cluster.take_calls().is_empty());
}

#[test]
fn only_its_own_namespace_is_read_and_nothing_twice() {
    let metadata: Value = yaml_serde::from_str(include_str!("../../metadata.yml")).unwrap();
    let cluster = Cluster::holding(causes::all().iter().flat_map(Cause::objects));
    for cause in causes::all() {
        denying(&cluster, &request(&cause.deployment("wrong")));
        let calls = cluster.take_calls();
        assert!((5..=7).contains(&calls.len()), "{calls:?}");
        for call in calls.iter().filter(|call| call.operation != "can_i") {
            let asked = &call.request;
            let kind = json!({"apiVersion": asked["api_version"], "kind": asked["kind"]});
            assert!(metadata["contextAwareResources"].as_array().unwrap().contains(&kind));
            let place = &asked[if asked["kind"] == "Namespace" { "name" } else { "namespace" }];
            assert!(place.is_null() || *place == cause.0["name"], "{call:?}");
            assert_eq!(calls.iter().filter(|other| other.request == *asked).count(), 1);
        }
    }
}

#[test]
fn claims_are_followed_too() {
    let claim =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "3"}}});
    let base = cause("quota").deployment("right");
    let templates = json!([{"metadata": {"name": "data"}, "spec": claim}]);
    let set =
        merged(&base, &json!({"kind": "StatefulSet", "spec": {"volumeClaimTemplates": templates}}));
    assert_warns(warning(&with_quota("requests.storage", 5, 0), &request(&set)), "room for 1 of");
    assert_silent(warning(&with_quota("requests.storage", 6, 0), &request(&set)));

    let volumes = json!([{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}]);
    let scratch = merged(&base, &json!({"spec": {"template": {"spec": {"volumes": volumes}}}}));
    let reply = warning(&with_quota("requests.storage", 2, 0), &request(&scratch));
    assert_warns(reply, "refuse each claim");
}

#[test]
fn the_larger_module_puts_the_pods_through_admission_policies() {
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]});
    let named = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "teams"}, "spec": spec});
    let validations = json!([{"expression": "'team' in object.metadata.labels"}]);
    let cluster = Cluster::holding([
        named(
            "ValidatingAdmissionPolicy",
            json!({"matchConstraints": {"resourceRules": [rule]}, "validations": validations}),
        ),
        named(
            "ValidatingAdmissionPolicyBinding",
            json!({"policyName": "teams", "validationActions": ["Deny"]}),
        ),
    ]);
    let sent = request(&cause("quota").deployment("right"));
    assert_silent(warning(&cluster, &sent));
    let larger = Policy::load(&built("kubeverdict-crds.wasm")).unwrap();
    let reply = larger.validate_in(&cluster, &payload(&json!(true), &sent)).unwrap();
    assert_warns(reply, "[policy/violated]");
}

#[test]
fn a_code_to_deny_must_be_known() {
    let problem = policy::validate_settings(br#"{"lookups": {"deny": ["quota/exceded"]}}"#);
    assert!(problem.unwrap_err().to_string().contains("quota/exceeded"));
}
