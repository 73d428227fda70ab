//! Scheduling over several steps: updates, claims, and what holds or frees room.

use serde_json::{Value, json};

use crate::{apply, deployment, make, node, plan, play, pod, pod_spec, with, workload};

#[test]
fn a_workload_that_fails_frees_its_room_and_its_victims() {
    let urgent = with(pod_spec("1"), json!({"priorityClassName": "system-node-critical"}));
    let greedy = workload("Deployment", "greedy", Some(2_000_000_000), urgent);
    let steps = apply(
        &[node("n1"), pod("a", "1")],
        &[greedy, deployment("next", 1, "1"), deployment("last", 1, "1")],
    );
    steps.says("greedy", false, "only 2 of its 2000000000 Pods fit");
    steps.says("next", true, "n1");
    steps.says("last", false, "unschedulable");
}

#[test]
fn preemption_takes_the_least_and_is_not_tried_in_vain() {
    let ranked = |name, priority| with(pod(name, "1"), json!({"spec": {"priority": priority}}));
    let class = make("scheduling.k8s.io/v1", "PriorityClass", "high", json!({"value": 100}));
    let state = [node("n1"), ranked("dear", 50), ranked("cheap", 1), class];
    let urgent = |name, cpu, class| {
        workload(
            "Deployment",
            name,
            Some(1),
            with(pod_spec(cpu), json!({"priorityClassName": class})),
        )
    };
    let steps = apply(
        &state,
        &[urgent("huge", "3", "high"), urgent("fits", "1", "high"), urgent("typo", "1", "hihg")],
    );
    assert!(
        steps.says("huge", false, "unresolvable").placement.as_ref().unwrap().preempted.is_empty()
    );
    assert_eq!(
        steps.says("fits", true, "preempts").placement.as_ref().unwrap().preempted,
        ["default/cheap"]
    );
    steps.says("typo", false, "no PriorityClass");
}

#[test]
fn an_update_keeps_or_replaces_the_pods_that_run() {
    let state = [node("n1"), deployment("web", 2, "1"), pod("a", "1"), pod("b", "1")];
    let update = |replicas, cpu| {
        apply(&state, &[deployment("web", replicas, cpu), deployment("next", 1, "1")])
    };
    update(2, "1").says("web", true, "keeps 2 Pods");
    update(3, "1").says("web", false, "only 2 of its 3");
    update(1, "1").says("next", true, "n1");
    update(2, "500m").says("web", true, "the rollout stalls");
    update(2, "500m").says("next", true, "n1");
    update(2, "3").says("next", false, "unschedulable");
    play(&json!({}), &state, plan(&["deploy/web"], &[deployment("next", 2, "1")]))
        .says("next", true, "n1");
}

#[test]
fn each_kind_wants_its_own_number_of_pods() {
    let template = json!({"spec": with(pod_spec("1"), json!({"restartPolicy": "Never"}))});
    let spec = json!({"parallelism": 5, "completions": 2, "template": template});
    let nightly = json!({"spec": {"schedule": "@daily", "jobTemplate": {"spec": spec}}});
    let steps = apply(
        &[node("n1"), with(node("n2"), json!({"spec": {"unschedulable": true}}))],
        &[
            make("batch/v1", "CronJob", "nightly", nightly),
            make("batch/v1", "Job", "once", json!({"spec": spec})),
            workload("DaemonSet", "agent", None, pod_spec("1")),
            deployment("idle", 0, "9"),
        ],
    );
    steps.says("nightly", true, "places 2 Pods");
    steps.says("once", true, "places 2 Pods");
    steps.says("agent", false, "only 1 of its 2");
    steps.says("idle", true, "no Pods");
}

#[test]
fn a_node_name_passes_the_scheduler_by() {
    let cordoned = with(node("n1"), json!({"spec": {"unschedulable": true}}));
    let on = |name, node| {
        make("v1", "Pod", name, json!({"spec": with(pod_spec("1500m"), json!({"nodeName": node}))}))
    };
    let steps = apply(&[cordoned], &[on("a", "n1"), on("a", "n1"), on("b", "n1"), on("c", "n9")]);
    steps.says("a", true, "update");
    steps.says("b", false, "unschedulable");
    steps.says("c", false, "unresolvable");
}

fn claim_spec(class: &str) -> Value {
    json!({"accessModes": ["ReadWriteOnce"], "storageClassName": class, "resources": {"requests": {"storage": "1Gi"}}})
}

#[test]
fn each_pod_of_a_stateful_set_needs_its_own_volume() {
    let waits = json!({"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"});
    let volume = |node: &str| {
        let term = json!({"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}]});
        let spec = json!({
            "capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "storageClassName": "local",
            "local": {"path": "/data"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
        });
        make("v1", "PersistentVolume", node, json!({"spec": spec}))
    };
    let class = make("storage.k8s.io/v1", "StorageClass", "local", waits);
    let state = [node("n1"), node("n2"), volume("n1"), volume("n2"), class];
    let set = |name, replicas| {
        let claims = json!({"volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim_spec("local")}]});
        with(workload("StatefulSet", name, Some(replicas), pod_spec("1")), json!({"spec": claims}))
    };
    let steps = apply(&state, &[set("big", 3), set("db", 2), set("late", 1)]);
    steps.says("big", false, "data-big-2");
    steps.says("db", true, "n1 and n2");
    steps.says("late", false, "unresolvable");
}

#[test]
fn only_a_new_immediate_claim_is_provisioned() {
    let class = make(
        "storage.k8s.io/v1",
        "StorageClass",
        "fast",
        json!({"provisioner": "disks.example.com"}),
    );
    let claim = make("v1", "PersistentVolumeClaim", "data", json!({"spec": claim_spec("fast")}));
    let volumes =
        json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    let user = || workload("Deployment", "web", Some(1), with(pod_spec("1"), volumes.clone()));
    apply(&[node("n1"), class.clone()], &[claim.clone(), user()]).says("web", true, "n1");
    apply(&[node("n1"), class, claim], &[user()]).says("web", false, "unbound immediate claim");
    apply(&[node("n1")], &[user()]).says("web", false, "not found");
}

#[test]
fn a_pod_that_is_being_shrunk_holds_what_it_has() {
    let resized = json!({"status": {"containerStatuses": [{"name": "app", "resources": {"requests": {"cpu": "2"}}}]}});
    let steps = apply(&[node("n1"), with(pod("a", "1"), resized)], &[deployment("next", 1, "1")]);
    steps.says("next", false, "other Pods leave 0");
}

#[test]
fn a_quota_adds_up_what_is_used_and_what_each_step_takes() {
    let (hard, used) = (json!({"pods": "4"}), json!({"pods": "1"}));
    let body = json!({"spec": {"hard": hard}, "status": {"hard": hard, "used": used}});
    let state = [node("n1"), make("v1", "ResourceQuota", "share", body)];
    let sized = |name, replicas| deployment(name, replicas, "1m");
    let steps = apply(&state, &[sized("a", 2), sized("b", 2), sized("a", 1), sized("c", 2)]);
    steps.says("b", false, "its Pods add 2 to the 3 in use");
    steps.says("c", true, "places 2 Pods");
}

#[test]
fn pods_that_a_plugin_refuses_are_not_placed() {
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    let namespace = make("v1", "Namespace", "default", json!({"metadata": {"labels": labels}}));
    apply(&[node("n1"), namespace], &[deployment("web", 1, "1")]).says("web", false, "restricted");
}
