//! The setting `podSecurity`, which is written as the server's PodSecurityConfiguration.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::under;
use crate::model::cluster::pod_security::{Configuration, Level, Modes, Standard, Version};
use crate::model::collect::set_of;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct PodSecurity {
    /// Ignored, so that the server's own configuration can be pasted.
    #[serde(rename = "apiVersion")]
    _api_version: Option<String>,
    /// Ignored too.
    #[serde(rename = "kind")]
    _kind: Option<String>,
    /// What holds where a Namespace lacks the label of the same name.
    defaults: Option<Defaults>,
    /// What no level holds for.
    exemptions: Option<Exemptions>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Defaults {
    enforce: Option<Level>,
    /// "latest", or a release such as "v1.34".
    enforce_version: Option<String>,
    audit: Option<Level>,
    audit_version: Option<String>,
    warn: Option<Level>,
    warn_version: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Exemptions {
    usernames: Option<Vec<String>>,
    runtime_classes: Option<Vec<String>>,
    namespaces: Option<Vec<String>>,
}

impl PodSecurity {
    pub fn read(&self) -> Result<Configuration, String> {
        let mut read = Configuration::default();
        if let Some(given) = &self.defaults {
            read.defaults = Modes {
                enforce: standard(given.enforce, &given.enforce_version, "enforce-version")?,
                audit: standard(given.audit, &given.audit_version, "audit-version")?,
                warn: standard(given.warn, &given.warn_version, "warn-version")?,
            };
        }
        if let Some(given) = &self.exemptions {
            read.exempt_users = names(&given.usernames);
            read.exempt_runtime_classes = names(&given.runtime_classes);
            read.exempt_namespaces = names(&given.namespaces);
        }
        Ok(read)
    }
}

fn standard(level: Option<Level>, version: &Option<String>, key: &str) -> Result<Standard, String> {
    let version = version.as_deref().map_or(Some(Version::Latest), Version::parse);
    let version = under("defaults", under(key, version.ok_or_else(|| Version::FORM.into())))?;
    Ok(Standard { level: level.unwrap_or_default(), version })
}

/// An empty name would stand for all that name none.
fn names(given: &Option<Vec<String>>) -> BTreeSet<String> {
    set_of(given.iter().flatten().filter(|name| !name.is_empty()).cloned())
}
