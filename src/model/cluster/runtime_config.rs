//! `--runtime-config`: which API versions and resources are turned on or off.

use crate::model::generated::resources::RESOURCES;
use crate::model::schema::Resource;
use crate::model::wording::{did_you_mean, quoted};

const LEVELS: [&str; 4] = ["api/all", "api/ga", "api/beta", "api/alpha"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RuntimeConfig(Vec<(String, bool)>);

impl RuntimeConfig {
    pub fn set(&mut self, key: &str, on: bool) -> Result<(), String> {
        let key = match key {
            "api/v1" | "v1/" | "/v1" => "v1",
            _ => key,
        };
        if !LEVELS.contains(&key)
            && !RESOURCES.iter().any(|resource| precedence(key, resource).is_some())
        {
            let known = RESOURCES.iter().map(|resource| resource.api_version).chain(LEVELS);
            return Err(format!(
                "{} is not an API version or resource{}",
                quoted(key),
                did_you_mean(key, known)
            ));
        }
        self.0.push((key.into(), on));
        Ok(())
    }

    /// What the most specific key that covers the resource says.
    pub fn switch(&self, resource: &Resource) -> Option<bool> {
        let covering =
            self.0.iter().filter_map(|(key, on)| Some((precedence(key, resource)?, *on)));
        covering.max_by_key(|(precedence, _)| *precedence).map(|(_, on)| on)
    }
}

fn precedence(key: &str, resource: &Resource) -> Option<u8> {
    let level = ["alpha", "beta"].into_iter().find(|level| resource.api_version.contains(level));
    match (key.strip_prefix("api/"), key.strip_prefix(resource.api_version)) {
        (Some("all"), _) => Some(0),
        (Some(named), _) if named == level.unwrap_or("ga") => Some(1),
        (_, Some("")) => Some(2),
        (_, Some(rest)) if rest.strip_prefix('/') == Some(resource.plural) => Some(3),
        _ => None,
    }
}
