//! Many objects that meet: what the indexes find, and the limits on work and memory.

use serde_json::{Value, json};

use crate::{apply, deployment, make, node, plan, play, pod, pod_spec, service, with, workload};

/// Selectors of each form, and whether they match the label `app: web`.
fn selectors() -> Vec<(Value, bool)> {
    let term = |key, operator, values: &[&str]| json!({"key": key, "operator": operator, "values": values});
    let all = |terms: &[Value]| json!({"matchExpressions": terms});
    vec![
        (json!({}), true),
        (json!({"matchLabels": {"app": "web"}}), true),
        (json!({"matchLabels": {"app": "web", "tier": "front"}}), false),
        (all(&[term("app", "In", &["db", "web", "web"])]), true),
        (all(&[term("app", "In", &["db"])]), false),
        (all(&[term("app", "NotIn", &["db"])]), true),
        (all(&[term("app", "Exists", &[])]), true),
        (all(&[term("tier", "Exists", &[])]), false),
        (all(&[term("tier", "DoesNotExist", &[])]), true),
        (all(&[term("app", "Exists", &[]), term("app", "NotIn", &["web"])]), false),
    ]
}

fn budget(name: &str, selector: &Value) -> Value {
    let spec = json!({"selector": selector, "minAvailable": 1});
    make("policy/v1", "PodDisruptionBudget", name, json!({"spec": spec}))
}

#[test]
fn a_budget_and_its_pods_find_each_other_by_any_selector() {
    for (selector, matches) in selectors() {
        let replaced = budget("keep", &json!({"matchLabels": {"app": "web"}}));
        let manifests = [replaced, budget("keep", &selector), deployment("web", 1, "0")];
        let steps = apply(&[node("n1")], &manifests);
        let status = steps.says("keep", true, "").budget.clone().unwrap();
        assert_eq!(status.current_healthy, i64::from(matches), "{selector}");
        assert_eq!(steps.says("web", true, "").advice.len(), usize::from(matches), "{selector}");
    }
}

#[test]
fn anti_affinity_holds_both_ways_by_any_selector_and_scope() {
    let scopes = [
        (json!({}), false),
        (json!({"namespaces": ["default"]}), true),
        (json!({"namespaces": ["other", "default"]}), true),
        (json!({"namespaces": ["other", "third"]}), false),
        (json!({"namespaceSelector": {}}), true),
    ];
    for (selector, matches) in selectors() {
        for (scope, reaches) in scopes.clone() {
            let key = "kubernetes.io/hostname";
            let term = with(json!({"labelSelector": selector, "topologyKey": key}), scope);
            let terms = json!({"requiredDuringSchedulingIgnoredDuringExecution": [term]});
            let spec = with(pod_spec("0"), json!({"affinity": {"podAntiAffinity": terms}}));
            let shy = workload("Deployment", "shy", Some(1), spec);
            let shy = with(shy, json!({"metadata": {"namespace": "other"}}));
            let (web, fits) = (deployment("web", 1, "0"), !(matches && reaches));
            apply(&[node("n1")], &[web.clone(), shy.clone()]).says("shy", fits, "n1");
            apply(&[node("n1")], &[shy, web]).says("web", fits, "n1");
        }
    }
}

#[test]
fn a_sentence_names_only_some_of_many_budgets() {
    let budgets = (0..20).map(|number| budget(&format!("b{number:02}"), &json!({})));
    let manifests = Vec::from_iter(budgets.chain([deployment("web", 1, "0")]));
    let steps = apply(&[node("n1")], &manifests);
    steps.says("b19", true, "default/b07 and more)");
    assert_eq!(steps.says("web", true, "default/b07 and 12 more)").advice.len(), 9);
}

#[test]
fn past_the_limit_on_work_steps_fail_and_say_so() {
    let terms = vec![json!({}); 20_000];
    let tainted = with(node("n2"), json!({"spec": {"taints": terms}}));
    let tolerant = with(pod("a", "0"), json!({"spec": {"tolerations": terms}}));
    let mut drain = plan(&[], &[]);
    drain.drain = Some("n1".into());
    let steps = play(&json!({}), &[tainted, node("n1"), tolerant, pod("b", "0")], drain);
    steps.says("a", true, "its replacement is past a limit");
    steps.says("b", true, "its replacement is past a limit");

    let tainted = with(node("n1"), json!({"spec": {"taints": terms}}));
    let tolerations = vec![json!({"operator": "Exists"}); 20_000];
    let spec = with(pod_spec("0"), json!({"tolerations": tolerations}));
    let early = json!({"metadata": {"namespace": "other"}, "spec": with(pod_spec("0"), json!({"nodeName": "n1"}))});
    let manifests = [
        make("v1", "Pod", "early", early),
        make("v1", "Pod", "wide", json!({"spec": spec})),
        deployment("web", 1, "0"),
        budget("keep", &json!({})),
        service("door", json!({})),
    ];
    let steps = apply(&[tainted], &manifests);
    for name in ["wide", "web", "keep"] {
        assert_eq!(steps.says(name, false, "past a limit").errors.len(), 1);
    }
    steps.says("door", true, "");
    steps.says("early", true, "n1");
}

#[test]
fn endpoints_that_would_fill_the_memory_are_not_mirrored() {
    let subset =
        |it| json!({"addresses": [{"ip": format!("2001:db8::{it}")}], "ports": [{"port": it}]});
    let rest = json!({
        "metadata": {"annotations": {"note": "x".repeat(200_000)}},
        "subsets": Value::from_iter((1..1_000).map(subset)),
    });
    let steps = apply(&[service("db", json!({}))], &[make("v1", "Endpoints", "db", rest)]);
    steps.says("db", false, "past a limit");
}

#[test]
fn a_service_that_fails_leaves_the_ports_that_it_found() {
    let ports = |count| {
        let ports = (1..=count).map(|port: u16| json!({"name": format!("p{port}"), "port": port}));
        json!({"type": "NodePort", "ports": Value::from_iter(ports)})
    };
    let manifests = [service("greedy", ports(4)), service("modest", ports(3))];
    let steps = play(&json!({"serviceNodePortRange": "30000-30002"}), &[], plan(&[], &manifests));
    steps.says("greedy", false, "is full");
    steps.says("modest", true, "[30000,30001,30002]");
}
