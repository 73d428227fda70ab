//! The state of each feature gate in one release, from upstream's versioned list.

use anyhow::Result;
use serde::Deserialize;

use crate::catalog::Fact;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Gate {
    name: String,
    versioned_specs: Vec<Spec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    version: String,
    default: bool,
    lock_to_default: bool,
    pre_release: String,
}

pub fn read(text: &str, minor: u32) -> Result<Vec<Fact<4>>> {
    let applies = |spec: &&Spec| {
        spec.version
            .split('.')
            .nth(1)
            .and_then(|since| since.parse().ok())
            .is_some_and(|since: u32| since <= minor)
    };
    let gates: Vec<Gate> = yaml_serde::from_str(text)?;
    let facts = gates.iter().filter_map(|gate| {
        let spec = gate.versioned_specs.iter().rfind(applies)?;
        let default = if spec.default { "on" } else { "off" };
        let lock = if spec.lock_to_default { "locked" } else { "free" };
        Some([&gate.name, &spec.pre_release.to_lowercase(), default, lock].map(String::from))
    });
    Ok(facts.collect())
}
