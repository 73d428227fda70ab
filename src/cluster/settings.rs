//! The settings that the policy, the command line and the playground share.

use std::ops::RangeInclusive;

use ipnet::IpNet;
use serde_json::{Map, Value};

use super::{Cluster, Enforcement, FieldValidation, ObjectSource, Release};
use crate::Error;
use crate::custom::Definitions;
use crate::request::malformed;
use crate::wording::{did_you_mean, listed, quoted};

/// In the order in which they are read, since what a gate may be set to depends on the release.
const CLUSTER_KEYS: [&str; 9] = [
    "kubernetesVersion",
    "featureGates",
    "runtimeConfig",
    "serviceClusterIPRanges",
    "serviceNodePortRange",
    "allowPrivileged",
    "fieldValidation",
    "droppedFields",
    "objectSource",
];
const DEFINITIONS: &str = "customResourceDefinitions";
const TARGETS: &str = "targets";
const ENFORCEMENT: &str = "enforcement";
/// Each object is judged once for each.
const MOST_TARGETS: usize = 1000;

type Entries = Map<String, Value>;

/// Which server's verdict is wanted. `docs/settings.md` describes the keys.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// With targets, that of the first.
    pub(crate) cluster: Cluster,
    pub(crate) definitions: Definitions,
    pub(crate) targets: Vec<Target>,
    pub(crate) enforcement: Enforcement,
}

/// One of several servers that must all accept an object.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub name: String,
    pub cluster: Cluster,
    /// None if it uses the shared ones.
    pub definitions: Option<Definitions>,
}

impl Settings {
    /// Reads settings such as `{"kubernetesVersion": "1.34"}`.
    ///
    /// # Errors
    /// If a key, release or gate is unknown, or a real server would not start with these settings.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_value(&parse(text)?)
    }

    pub(crate) fn from_value(value: &Value) -> Result<Self, Error> {
        Self::read(value, ObjectSource::Manifest).map_err(Error::Settings)
    }

    /// `from_json`, with another default for `objectSource`.
    pub(crate) fn from_json_with_source(text: &str, source: ObjectSource) -> Result<Self, Error> {
        Self::read(&parse(text)?, source).map_err(Error::Settings)
    }

    fn read(value: &Value, source: ObjectSource) -> Result<Self, String> {
        let none = Entries::new();
        let shared = match value {
            Value::Null => &none,
            Value::Object(entries) => entries,
            _ => return Err("they must be a map of keys to values".into()),
        };
        refuse_unknown_keys(shared, &[DEFINITIONS, TARGETS, ENFORCEMENT])?;
        let targets = read_key(shared, TARGETS, |value| targets(value, shared, source))?;
        let targets = targets.unwrap_or_default();
        let enforcements = [("deny", Enforcement::Deny), ("warn", Enforcement::Warn)];
        let enforcement = read_key(shared, ENFORCEMENT, |value| choice(value, enforcements))?;
        Ok(Self {
            // Shared keys need only make sense together with each target's own.
            cluster: match targets.first() {
                Some(first) => first.cluster.clone(),
                None => cluster(shared, &none, source)?,
            },
            definitions: read_key(shared, DEFINITIONS, Definitions::from_setting)?
                .unwrap_or_default(),
            targets,
            enforcement: enforcement.unwrap_or_default(),
        })
    }
}

fn parse(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(|error| malformed("the settings", &error))
}

fn refuse_unknown_keys(entries: &Entries, more: &[&str]) -> Result<(), String> {
    let known = || CLUSTER_KEYS.iter().chain(more).copied();
    match entries.keys().find(|key| known().all(|name| name != *key)) {
        Some(key) if key == TARGETS || key == ENFORCEMENT => {
            Err(format!("{key} holds for all targets; move it to the top level"))
        }
        Some(key) => Err(format!("{} is not a setting{}", quoted(key), did_you_mean(key, known()))),
        None => Ok(()),
    }
}

/// None if the key is missing or null.
fn read_key<T>(
    entries: &Entries,
    key: &str,
    read: impl FnOnce(&Value) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let value = entries.get(key).filter(|value| !value.is_null());
    value.map(read).transpose().map_err(|problem| format!("{key}: {problem}"))
}

/// A map of names to overrides, or a list of overrides that each have a `name`, as forms write it.
fn targets(value: &Value, shared: &Entries, source: ObjectSource) -> Result<Vec<Target>, String> {
    let (named, more_keys): (Vec<(&str, &Value)>, &[&str]) = match value {
        Value::Object(entries) => {
            (entries.iter().map(|(name, own)| (name.as_str(), own)).collect(), &[DEFINITIONS])
        }
        Value::Array(items) => {
            let names = items.iter().map(|own| own.get("name").and_then(Value::as_str));
            (names.map(Option::unwrap_or_default).zip(items).collect(), &[DEFINITIONS, "name"])
        }
        _ => return Err("must be a map of names to settings".into()),
    };
    let read = |name: &str, own: &Value| {
        let own =
            own.as_object().ok_or("must be a map such as {\"kubernetesVersion\": \"1.34\"}")?;
        refuse_unknown_keys(own, more_keys)?;
        Ok(Target {
            name: name.into(),
            cluster: cluster(own, shared, source)?,
            definitions: read_key(own, DEFINITIONS, Definitions::from_setting)?,
        })
    };
    if named.len() > MOST_TARGETS {
        return Err(format!("there are more than the limit of {MOST_TARGETS}"));
    }
    let mut targets: Vec<Target> = Vec::new();
    for (name, own) in named {
        if name.is_empty() || name.contains(char::is_control) {
            return Err("each target needs a name, as one line of text".into());
        }
        if targets.iter().any(|earlier| earlier.name == name) {
            return Err(format!("two targets are named {}", quoted(name)));
        }
        targets.push(read(name, own).map_err(|problem: String| format!("{name}: {problem}"))?);
    }
    Ok(targets)
}

/// A key of `own` replaces the shared one as a whole.
fn cluster(own: &Entries, shared: &Entries, source: ObjectSource) -> Result<Cluster, String> {
    let mut cluster = Cluster { object_source: source, ..Cluster::default() };
    for key in CLUSTER_KEYS {
        let entries = if own.get(key).is_some_and(|value| !value.is_null()) { own } else { shared };
        read_key(entries, key, |value| set(&mut cluster, key, value))?;
    }
    Ok(cluster)
}

fn set(cluster: &mut Cluster, key: &str, value: &Value) -> Result<(), String> {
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
        _ => {
            let sources =
                [("Manifest", ObjectSource::Manifest), ("Cluster", ObjectSource::Cluster)];
            cluster.object_source = choice(value, sources)?;
        }
    }
    Ok(())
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
    match bounds {
        Some((first, last)) if first > last => {
            Err(format!("{} ends before it starts; write {last}-{first}", quoted(text)))
        }
        Some((first, last @ ..=65535)) => Ok(first..=last),
        _ => Err(format!(
            "{} is not a range of ports up to 65535, such as \"30000-32767\"",
            quoted(value.as_str().unwrap_or(&value.to_string()))
        )),
    }
}
