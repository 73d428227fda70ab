//! The server whose verdict is wanted: its release, gates and flags.

pub(crate) mod gates;
mod release;
mod runtime_config;
mod settings;

use std::ops::RangeInclusive;

use ipnet::IpNet;
pub(crate) use release::{Release, Releases};
pub use settings::Settings;

pub(crate) use crate::generated::gates::Gate;
use crate::schema::Resource;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cluster {
    pub release: Release,
    gates: gates::Overrides,
    runtime_config: runtime_config::RuntimeConfig,
    /// Empty when unknown. The first range's family is the default one.
    pub service_ranges: Vec<IpNet>,
    pub node_ports: RangeInclusive<i64>,
    pub allow_privileged: bool,
    pub field_validation: FieldValidation,
    pub reject_dropped: bool,
    pub object_source: ObjectSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldValidation {
    Strict,
    Warn,
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectSource {
    Manifest,
    /// Some API server has already defaulted and filled in the object.
    Cluster,
}

/// What the policy does with a request that a server would refuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        }
    }
}

impl Cluster {
    /// A gate is off before it exists, and stays as it last was once it is removed.
    pub fn enabled(&self, gate: Gate) -> bool {
        self.gates.enabled(gate, self.release)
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
