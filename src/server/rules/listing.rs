//! Which feature gates matter to the rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::cluster::{Cluster, Gate};

/// A gate that guards a field, a rule or a kind, as one cluster has it.
#[derive(Serialize)]
pub(crate) struct ListedGate {
    pub name: &'static str,
    pub stage: &'static str,
    pub default: bool,
    pub locked: bool,
    pub enabled: bool,
    /// Such as `PodSpec.hostUsers`, or the name of a whole kind.
    pub fields: BTreeSet<String>,
}

/// The gates of the cluster's release that can change a verdict, by name.
pub(crate) fn gate_listing(cluster: &Cluster) -> Vec<ListedGate> {
    let release = cluster.release;
    let mut guarded: BTreeMap<Gate, BTreeSet<String>> = BTreeMap::new();
    for stages in super::all().map(|rules| rules.stages) {
        for &gate in stages.served_with() {
            guarded.entry(gate).or_default().insert(stages.kind().into());
        }
        for row in stages.gated().iter().copied().flatten().filter(|row| row.matters_in(release)) {
            let field = row.field.get();
            let name = format!("{}.{}", field.owner.name().text(), field.name.text());
            guarded.entry(row.gate).or_default().insert(name);
        }
    }
    let listed = guarded.into_iter().filter_map(|(gate, fields)| {
        Some(ListedGate {
            name: gate.name(),
            stage: gate.stage_in(release)?,
            default: gate.is_default_in(release),
            locked: gate.is_locked_in(release),
            enabled: cluster.enabled(gate),
            fields,
        })
    });
    listed.collect()
}
