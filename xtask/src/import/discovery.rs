//! The resources that a server lists in discovery, by default and with everything turned on.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::catalog::Fact;

#[derive(Deserialize)]
struct Discovery {
    default: BTreeMap<String, Vec<Resource>>,
    all: BTreeMap<String, Vec<Resource>>,
}

#[derive(Deserialize, PartialEq)]
struct Resource {
    name: String,
    kind: String,
    namespaced: bool,
}

pub fn read(text: &str) -> Result<Vec<Fact<5>>> {
    let Discovery { default, all } = serde_json::from_str(text)?;
    let mut facts = Vec::new();
    for (api_version, resources) in default.iter().chain(&all) {
        for resource in resources.iter().filter(|resource| !resource.name.contains('/')) {
            let by_default = default.get(api_version).is_some_and(|list| list.contains(resource));
            let scope = if resource.namespaced { "namespaced" } else { "cluster" };
            let switch = if by_default { "default" } else { "optional" };
            facts.push(
                [api_version, &resource.kind, &resource.name, scope, switch].map(String::from),
            );
        }
    }
    Ok(facts)
}
