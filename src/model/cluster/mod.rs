//! The server whose verdict is wanted: its release, gates and flags.

pub(crate) mod gates;
pub(crate) mod pod_security;
mod release;
pub(crate) mod runtime_config;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ipnet::IpNet;
pub(crate) use release::{Release, Releases};
use serde::Deserialize;

pub(crate) use crate::model::generated::gates::Gate;
use crate::model::schema::Resource;

/// Unicode sets this character aside for a program's own use.
pub(crate) const RELEASES_SLOT: char = '\u{fdd0}';

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cluster {
    pub release: Release,
    pub gates: gates::Overrides,
    pub runtime_config: runtime_config::RuntimeConfig,
    /// Empty when unknown. The first range's family is the default one.
    pub service_ranges: Vec<IpNet>,
    pub node_ports: RangeInclusive<i64>,
    pub allow_privileged: bool,
    pub field_validation: FieldValidation,
    pub reject_dropped: bool,
    pub object_source: ObjectSource,
    /// The plugins that are turned on or off against their default.
    pub admission_plugins: BTreeMap<&'static str, bool>,
    pub pod_security: pod_security::Configuration,
    /// Whether its findings will be merged with those of other targets.
    pub is_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) enum FieldValidation {
    Strict,
    Warn,
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) enum ObjectSource {
    Manifest,
    /// Some API server has already defaulted and filled in the object.
    Cluster,
}

/// What the policy does with a request that a server would refuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Enforcement {
    #[default]
    Deny,
    Warn,
}

impl Default for Cluster {
    fn default() -> Self {
        Self {
            release: Release::NEWEST_VERIFIED,
            gates: gates::Overrides::default(),
            runtime_config: runtime_config::RuntimeConfig::default(),
            service_ranges: Vec::new(),
            node_ports: 30000..=32767,
            allow_privileged: true,
            field_validation: FieldValidation::Strict,
            reject_dropped: false,
            object_source: ObjectSource::Manifest,
            admission_plugins: BTreeMap::new(),
            pod_security: pod_security::Configuration::default(),
            is_target: false,
        }
    }
}

impl Cluster {
    /// A gate is off before it exists, and stays as it last was once it is removed.
    pub fn enabled(&self, gate: Gate) -> bool {
        self.gates.enabled(gate, self.release)
    }

    /// How a message names the release. A target leaves a slot, for all that share the finding.
    pub fn release_name(&self) -> String {
        if self.is_target { RELEASES_SLOT.into() } else { self.release.to_string() }
    }

    /// The same server, but it goes on past the fields that it lacks.
    pub fn lenient(&self) -> Self {
        Self { field_validation: FieldValidation::Ignore, reject_dropped: false, ..self.clone() }
    }

    /// Turns on an API version or resource that `--runtime-config` knows.
    #[cfg(feature = "rehearse")]
    pub fn serve(&mut self, key: &str) {
        _ = self.runtime_config.set(key, true);
    }

    pub fn serves(&self, resource: &Resource) -> bool {
        resource.available.contains(self.release)
            && self
                .runtime_config
                .switch(resource)
                .unwrap_or(resource.by_default.contains(self.release))
    }
}
