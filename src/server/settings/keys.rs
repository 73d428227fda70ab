//! The settings as they are written. Their doc comments become `docs/settings.schema.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::pod_security::PodSecurity;
use super::reader::Either;
use crate::model::cluster::{Enforcement, FieldValidation, ObjectSource};

/// A map of names to true or false, or a flag's own `A=true,B=false`.
pub(super) type Switches = Either<BTreeMap<String, Either<bool, String>>, String>;

/// Which Kubernetes API server's verdict is wanted.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "kubeverdict settings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Keys {
    /// The release, in quotes: "1.34", "v1.34.2" or "1.34.2-gke.100".
    #[serde(default, deserialize_with = "release")]
    pub kubernetes_version: Option<String>,
    /// As --feature-gates: a map of names to booleans, or "A=true,B=false".
    pub feature_gates: Option<Switches>,
    /// As --runtime-config: which API versions are served.
    pub runtime_config: Option<Switches>,
    /// One CIDR, or one for each IP family, the default family first.
    #[serde(rename = "serviceClusterIPRanges")]
    pub service_ranges: Option<Either<Vec<String>, String>>,
    /// As --service-node-port-range, such as "30000-32767".
    pub service_node_port_range: Option<String>,
    /// As --allow-privileged.
    pub allow_privileged: Option<bool>,
    /// What becomes of unknown and duplicate fields.
    pub field_validation: Option<FieldValidation>,
    /// What becomes of a field that the server would silently discard.
    pub dropped_fields: Option<DroppedFields>,
    /// Whether objects are as their authors wrote them, or as a server has filled them in.
    pub object_source: Option<ObjectSource>,
    /// The admission plugins that the cluster turns on or off: a map of names to booleans, or "A=false".
    pub admission_plugins: Option<Switches>,
    /// Pod Security's defaults and exemptions, as in the server's PodSecurityConfiguration.
    pub pod_security: Option<PodSecurity>,
    /// Whole CustomResourceDefinitions.
    pub custom_resource_definitions: Option<Vec<Value>>,
    /// Servers that must all accept an object, each with the keys in which it differs. Only at the top.
    pub targets: Option<Either<BTreeMap<String, Keys>, Vec<Keys>>>,
    /// What the policy does with a request that a server would refuse. Only at the top.
    pub enforcement: Option<Enforcement>,
    /// Whether the policy reads its own cluster, to say that a workload's Pods will be refused. Only at the top.
    pub lookups: Option<Either<Lookups, bool>>,
    /// Only of a target that stands in a list.
    pub name: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Lookups {
    /// The codes, or families of codes, that refuse a request. The others are warnings.
    pub deny: Option<Vec<String>>,
    /// The release of the policy's own cluster, if it is not the one at the top.
    #[serde(default, deserialize_with = "release")]
    pub kubernetes_version: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum DroppedFields {
    Warn,
    Reject,
}

fn release<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(source).map_err(|_: D::Error| {
        de::Error::custom("put the release in quotes, since YAML reads 1.30 as the number 1.3")
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use schemars::generate::SchemaSettings;

    #[test]
    fn the_schema_for_editors_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.schema.json");
        let schema =
            SchemaSettings::draft07().into_generator().into_root_schema_for::<super::Keys>();
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var_os("REWRITE_DOCS").is_some() {
            fs::write(path, &text).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == text, "run `make docs`");
    }
}
