//! Drains and the advice on budgets.

use serde_json::{Value, json};

use crate::{Steps, apply, deployment, make, node, plan, play, pod, with};

fn budget(name: &str, goal: Value) -> Value {
    let spec = with(json!({"selector": {"matchLabels": {"app": "web"}}}), goal);
    make("policy/v1", "PodDisruptionBudget", name, json!({"spec": spec}))
}

fn drain(state: &[Value], manifests: &[Value]) -> Steps {
    let mut plan = plan(&[], manifests);
    plan.drain = Some("n1".into());
    play(&json!({}), &[&[node("n1"), node("n2")], state].concat(), plan)
}

#[test]
fn budgets_that_can_never_allow_an_eviction_get_advice() {
    let advice = |goal| {
        let steps = apply(&[node("n1")], &[budget("keep", goal), deployment("web", 3, "0")]);
        let own = steps.says("keep", true, "").advice.clone();
        assert_eq!(own, steps.says("web", true, "").advice);
        own.concat()
    };
    for goal in [
        json!({"maxUnavailable": "0%"}),
        json!({"minAvailable": 3}),
        json!({"minAvailable": "67%"}),
        json!({}),
    ] {
        assert!(advice(goal).contains("default/keep can never allow"));
    }
    for goal in [
        json!({"maxUnavailable": "1%"}),
        json!({"minAvailable": 2}),
        json!({"minAvailable": "66%"}),
    ] {
        assert_eq!(advice(goal), "");
    }
}

#[test]
fn pods_under_two_budgets_get_advice() {
    let goal = || json!({"maxUnavailable": 1});
    let steps = apply(
        &[node("n1"), budget("one", goal())],
        &[deployment("web", 2, "0"), budget("two", goal())],
    );
    steps.says("two", true, "default/one and default/two");
    steps.says("web", true, "default/one and default/two");
}

#[test]
fn a_status_holds_only_until_its_pods_change() {
    let spent = with(
        budget("keep", json!({"minAvailable": 1})),
        json!({"status": {"disruptionsAllowed": -1}}),
    );
    let state = [spent, deployment("web", 1, "1"), pod("a", "1")];
    drain(&state, &[]).says("a", false, "403");
    drain(&state, &[deployment("web", 3, "1")]).says("a", true, "201");
}

#[test]
fn a_drain_leaves_some_pods_alone_and_says_what_becomes_of_the_others() {
    let daemon = json!([{"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "agent", "uid": "1", "controller": true}]);
    let changed = |name, metadata| with(pod(name, "0"), json!({"metadata": metadata}));
    let state = [
        changed("daemon", json!({"ownerReferences": daemon})),
        changed("static", json!({"annotations": {"kubernetes.io/config.mirror": "1"}})),
        changed("bare", json!({"ownerReferences": []})),
        pod("first", "1500m"),
        pod("second", "1500m"),
    ];
    let steps = drain(&state, &[]);
    steps.says("daemon", true, "is skipped");
    steps.says("static", true, "is skipped");
    steps.says("bare", true, "--force");
    steps.says("first", true, "on n2");
    steps.says("second", true, "replacement is unschedulable");
}
