//! Rehearsals: against the answers of real components, and where only the rules say what happens.

#![cfg(feature = "cli")]

mod command_line;
mod draining;
mod networks;
mod recorded;
mod scale;
mod workloads;

use kubeverdict::rehearse::{Plan, Rehearsal, Step};
use kubeverdict::{Object, Settings};
use serde_json::{Value, json};

fn object(value: &Value) -> Object {
    Object::from_json(&value.to_string()).unwrap()
}

fn settings(value: &Value) -> Settings {
    Settings::from_json(&value.to_string()).unwrap()
}

fn plan(deletions: &[&str], manifests: &[Value]) -> Plan {
    let mut plan = Plan::default();
    plan.deletions = deletions.iter().map(ToString::to_string).collect();
    plan.manifests = manifests.iter().map(object).collect();
    plan
}

fn play(server: &Value, state: &[Value], plan: Plan) -> Steps {
    let mut rehearsal = Rehearsal::new(&settings(server), plan);
    state.iter().for_each(|item| rehearsal.observe(object(item)).unwrap());
    Steps(rehearsal.play())
}

fn apply(state: &[Value], manifests: &[Value]) -> Steps {
    play(&json!({}), state, plan(&[], manifests))
}

struct Steps(Vec<Step>);

impl Steps {
    /// Checks the last step of the object of this name.
    #[track_caller]
    fn says(&self, name: &str, ok: bool, words: &str) -> &Step {
        let step = self.0.iter().rfind(|step| step.name == name).unwrap();
        let text = serde_json::to_string(step).unwrap();
        assert!(step.ok == ok && text.contains(words), "{text}");
        step
    }
}

/// `base`, with `more` merged into its maps.
fn with(mut base: Value, more: Value) -> Value {
    for (key, value) in more.as_object().unwrap() {
        let is_map = base[key].is_object() && value.is_object();
        base[key] = if is_map { with(base[key].take(), value.clone()) } else { value.clone() };
    }
    base
}

fn make(api_version: &str, kind: &str, name: &str, rest: Value) -> Value {
    with(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}), rest)
}

/// With 2 CPUs.
fn node(name: &str) -> Value {
    let status = json!({
        "allocatable": {"cpu": "2", "pods": "110"},
        "addresses": [{"type": "InternalIP", "address": "192.0.2.1"}],
    });
    let metadata = json!({"labels": {"kubernetes.io/hostname": name}});
    make("v1", "Node", name, json!({"metadata": metadata, "status": status}))
}

fn pod_spec(cpu: &str) -> Value {
    json!({"containers": [{"name": "app", "image": "app:1", "resources": {"requests": {"cpu": cpu}}}]})
}

fn workload(kind: &str, name: &str, replicas: Option<u32>, pod: Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template});
    make("apps/v1", kind, name, json!({"spec": spec}))
}

fn deployment(name: &str, replicas: u32, cpu: &str) -> Value {
    workload("Deployment", name, Some(replicas), pod_spec(cpu))
}

/// A ready Pod on n1, as a Deployment `web` makes it.
fn pod(name: &str, cpu: &str) -> Value {
    let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-abc", "uid": "1", "controller": true});
    let rest = json!({
        "metadata": {"labels": {"app": "web", "pod-template-hash": "abc"}, "ownerReferences": [owner]},
        "spec": with(pod_spec(cpu), json!({"nodeName": "n1"})),
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    });
    make("v1", "Pod", name, rest)
}

fn service(name: &str, spec: Value) -> Value {
    make("v1", "Service", name, json!({"spec": with(json!({"ports": [{"port": 80}]}), spec)}))
}
