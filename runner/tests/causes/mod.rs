//! The causes of `conformance/policy/causes.yaml`, which a real cluster confirms.

use kubeverdict_runner::Cluster;
use serde_json::{Value, json};

pub struct Cause(pub Value);

fn file() -> Value {
    yaml_serde::from_str(include_str!("../../../conformance/policy/causes.yaml")).unwrap()
}

pub fn all() -> Vec<Cause> {
    file()["causes"].as_array().unwrap().iter().cloned().map(Cause).collect()
}

pub fn merged(base: &Value, change: &Value) -> Value {
    let (Some(_), Some(entries)) = (base.as_object(), change.as_object()) else {
        return change.clone();
    };
    let mut whole = base.clone();
    for (key, value) in entries {
        whole[key] = merged(&base[key], value);
    }
    whole
}

/// A CREATE by a person, which the caller may make something else.
pub fn request(object: &Value) -> Value {
    json!({
        "uid": "1", "operation": "CREATE", "object": object, "userInfo": {"username": "ada"},
        "kind": {"group": "apps", "version": "v1", "kind": "Deployment"},
        "resource": {"group": "apps", "version": "v1", "resource": "deployments"},
    })
}

impl Cause {
    pub fn objects(&self) -> Vec<Value> {
        let Self(cause) = self;
        let metadata = json!({"name": cause["name"], "labels": cause["labels"]});
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        let placed = json!({"metadata": {"namespace": cause["name"]}});
        let own = cause["objects"].as_array().unwrap().iter().map(|it| merged(it, &placed));
        own.chain([namespace]).collect()
    }

    pub fn cluster(&self) -> Cluster {
        Cluster::holding(self.objects())
    }

    /// `side` is `wrong` or `right`.
    pub fn deployment(&self, side: &str) -> Value {
        json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": "web", "namespace": self.0["name"]},
            "spec": merged(&file()["spec"], &self.0[side]),
        })
    }
}
