//! The settings that the policy, the command line and the playground share.

use std::ops::RangeInclusive;

use ipnet::IpNet;
use serde_json::Value;

use super::{Cluster, FieldValidation, ObjectSource, Release};
use crate::Error;
use crate::custom::Definitions;
use crate::request::malformed;
use crate::wording::{did_you_mean, listed, quoted};

const KEYS: [&str; 10] = [
    "kubernetesVersion",
    "featureGates",
    "runtimeConfig",
    "serviceClusterIPRanges",
    "serviceNodePortRange",
    "allowPrivileged",
    "fieldValidation",
    "droppedFields",
    "objectSource",
    "customResourceDefinitions",
];

/// Which server's verdict is wanted. `docs/settings.md` describes the keys.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) cluster: Cluster,
    pub(crate) definitions: Definitions,
}

impl Settings {
    /// Reads settings such as `{"kubernetesVersion": "1.34"}`.
    ///
    /// # Errors
    /// If a key, release or gate is unknown, or a real server would not start with these settings.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_value(
            &serde_json::from_str(text).map_err(|error| malformed("the settings", &error))?,
        )
    }

    pub(crate) fn from_value(value: &Value) -> Result<Self, Error> {
        let mut settings = Self::default();
        let entries = match value {
            Value::Null => return Ok(settings),
            Value::Object(entries) => entries,
            _ => return Err(Error::Settings("they must be a map of keys to values".into())),
        };
        if let Some(key) = entries.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(Error::Settings(format!(
                "{} is not a setting{}",
                quoted(key),
                did_you_mean(key, KEYS)
            )));
        }
        // In this order, since what a gate may be set to depends on the release.
        for key in KEYS {
            if let Some(value) = entries.get(key).filter(|value| !value.is_null()) {
                settings
                    .set(key, value)
                    .map_err(|problem| Error::Settings(format!("{key}: {problem}")))?;
            }
        }
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let cluster = &mut self.cluster;
        match key {
            "kubernetesVersion" => {
                let text = value
                    .as_str()
                    .ok_or("put the release in quotes, since YAML reads 1.30 as the number 1.3")?;
                cluster.release = Release::parse(text)?;
            }
            "featureGates" => {
                for (name, on) in switches(value)? {
                    let on = on.ok_or_else(|| format!("{} needs =true or =false", quoted(name)))?;
                    cluster.gates.set(name, on, cluster.release)?;
                }
            }
            "runtimeConfig" => {
                for (name, on) in switches(value)? {
                    cluster.runtime_config.set(name, on.unwrap_or(true))?;
                }
            }
            "serviceClusterIPRanges" => cluster.service_ranges = service_ranges(value)?,
            "serviceNodePortRange" => cluster.node_ports = port_range(value)?,
            "allowPrivileged" => {
                cluster.allow_privileged = value.as_bool().ok_or("must be true or false")?
            }
            "fieldValidation" => {
                use FieldValidation::{Ignore, Strict, Warn};
                cluster.field_validation =
                    choice(value, [("Strict", Strict), ("Warn", Warn), ("Ignore", Ignore)])?;
            }
            "droppedFields" => {
                cluster.reject_dropped = choice(value, [("warn", false), ("reject", true)])?
            }
            "objectSource" => {
                let sources =
                    [("Manifest", ObjectSource::Manifest), ("Cluster", ObjectSource::Cluster)];
                cluster.object_source = choice(value, sources)?;
            }
            _ => self.definitions = Definitions::from_setting(value)?,
        }
        Ok(())
    }
}

fn choice<T: Copy, const N: usize>(value: &Value, choices: [(&str, T); N]) -> Result<T, String> {
    let (given, names) = (value.as_str().unwrap_or_default(), choices.map(|(name, _)| name));
    let found = choices.iter().find(|(name, _)| *name == given).map(|(_, choice)| *choice);
    found.ok_or_else(|| format!("must be {}{}", listed(names, "or"), did_you_mean(given, names)))
}

/// A map of names to booleans, or a flag's own `A=true,B=false`. A bare name has no value.
fn switches(value: &Value) -> Result<Vec<(&str, Option<bool>)>, String> {
    match value {
        Value::Object(entries) => entries
            .iter()
            .map(|(name, on)| match on {
                Value::Bool(on) => Ok((name.as_str(), Some(*on))),
                _ => switch(name, on.as_str().unwrap_or_default()),
            })
            .collect(),
        Value::String(flag) => comma_separated(flag)
            .map(|pair| {
                pair.split_once('=')
                    .map_or(Ok((pair, None)), |(name, on)| switch(name.trim(), on.trim()))
            })
            .collect(),
        _ => {
            Err("must be a map of names to true or false, or a string like \"A=true,B=false\""
                .into())
        }
    }
}

fn switch<'a>(name: &'a str, on: &str) -> Result<(&'a str, Option<bool>), String> {
    match on {
        "true" | "True" | "TRUE" | "t" | "T" | "1" => Ok((name, Some(true))),
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Ok((name, Some(false))),
        _ => Err(format!("{} must be true or false", quoted(name))),
    }
}

fn comma_separated(flag: &str) -> impl Iterator<Item = &str> {
    flag.split(',').map(str::trim).filter(|part| !part.is_empty())
}

fn service_ranges(value: &Value) -> Result<Vec<IpNet>, String> {
    let texts: Option<Vec<&str>> = match value {
        Value::String(flag) => Some(comma_separated(flag).collect()),
        Value::Array(items) => items.iter().map(Value::as_str).collect(),
        _ => None,
    };
    let parse = |text: &str| match text.parse::<IpNet>() {
        Ok(range) => Ok(range.trunc()),
        Err(_) => Err(format!("{} is not a CIDR such as 10.96.0.0/12", quoted(text))),
    };
    let ranges = texts
        .ok_or("must be a list of CIDRs")?
        .into_iter()
        .map(parse)
        .collect::<Result<Vec<_>, _>>()?;
    match ranges[..] {
        [] | [_] => Ok(ranges),
        [first, second] if first.addr().is_ipv4() != second.addr().is_ipv4() => Ok(ranges),
        _ => Err("give one range, or one IPv4 and one IPv6 range".into()),
    }
}

/// `30000-32767`, `30000+2767` or a single port, as the server's flag takes them.
fn port_range(value: &Value) -> Result<RangeInclusive<i64>, String> {
    let text = value.as_str().unwrap_or_default();
    let port = |part: &str| part.trim().parse::<u16>().ok().map(i64::from);
    let bounds = match (text.split_once('-'), text.split_once('+')) {
        (Some((first, last)), _) => port(first).zip(port(last)),
        (_, Some((first, more))) => {
            port(first).zip(port(more)).map(|(first, more)| (first, first + more))
        }
        _ => port(text).zip(port(text)),
    };
    let valid = bounds.filter(|(first, last)| first <= last && *last <= 65535);
    valid
        .map(|(first, last)| first..=last)
        .ok_or_else(|| "must be a range of ports like \"30000-32767\"".into())
}
