//! Whether two forms of an object differ in anything that its author decides.

use serde_json::Value;

use super::helm::MANAGED_BY;
use super::stored::LAST_APPLIED;
use crate::model::Object;

const SET_BY_THE_SERVER: [&str; 7] = [
    "creationTimestamp",
    "generation",
    "managedFields",
    "namespace",
    "resourceVersion",
    "selfLink",
    "uid",
];
/// The starts of the labels and annotations by which a tool knows its objects.
const SET_BY_A_TOOL: [&str; 6] = [
    LAST_APPLIED,
    MANAGED_BY,
    "argocd.argoproj.io/tracking-id",
    "helm.toolkit.fluxcd.io/name",
    "kustomize.toolkit.fluxcd.io/name",
    "meta.helm.sh/",
];

pub(crate) fn is_same(one: &Object, other: &Object) -> bool {
    essence(one) == essence(other)
}

fn essence(object: &Object) -> Value {
    let mut value = serde_json::to_value(object).unwrap_or_default();
    drop_nulls(&mut value);
    value.as_object_mut().and_then(|root| root.remove("status"));
    if let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, value| match value.as_object_mut() {
            Some(map) => {
                map.retain(|key, _| !SET_BY_A_TOOL.iter().any(|start| key.starts_with(start)));
                !map.is_empty()
            }
            None => !SET_BY_THE_SERVER.contains(&key.as_str()),
        });
    }
    value
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
