//! How `kubectl apply` merges a field, from the extensions in an OpenAPI document.

use serde_json::{Map, Value};

/// Words such as `patch-key=name`. A field without any is merged by key if it is a map, and
/// replaced if it is a list.
pub fn hints(property: &Value, definitions: &Map<String, Value>) -> Vec<String> {
    let extension = |name: &str| &property[format!("x-kubernetes-{name}")];
    let mut hints = Vec::new();
    let mut merged_by = None;
    for strategy in extension("patch-strategy").as_str().unwrap_or_default().split(',') {
        match strategy {
            "merge" => merged_by = extension("patch-merge-key").as_str(),
            "retainKeys" => hints.push("patch-retains-keys".into()),
            "replace" => hints.push("patch-replaces".into()),
            _ => {}
        }
    }
    hints.extend(merged_by.map(|key| format!("patch-key={key}")));

    let list_keys = extension("list-map-keys").as_array().into_iter().flatten();
    let list_keys: Vec<&str> = list_keys.filter_map(Value::as_str).collect();
    // Without a list type, server-side apply goes by the patch strategy.
    match extension("list-type").as_str() {
        Some("map") => hints.push(format!("apply-keys={}", list_keys.join(","))),
        Some("set") => hints.push("apply-set".into()),
        Some(_) => {}
        None => hints.extend(merged_by.map(|key| format!("apply-keys={key}"))),
    }

    let target =
        property["$ref"].as_str().and_then(|path| definitions.get(path.rsplit('/').next()?));
    let of_type = target.and_then(|target| target["x-kubernetes-map-type"].as_str());
    if extension("map-type").as_str().or(of_type) == Some("atomic") {
        hints.push("apply-replaces".into());
    }
    hints
}
