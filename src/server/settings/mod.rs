//! The settings that the policy, the command line and the playground share.

mod flags;
mod keys;
mod pod_security;
mod reader;

use keys::{DroppedFields, Keys};
use reader::Either;
use serde_json::Value;

use super::admission;
use super::custom::Definitions;
use crate::diagnostic::Code;
use crate::model::Error;
use crate::model::cluster::{Cluster, Enforcement, ObjectSource, Release};
use crate::model::error::malformed;
use crate::model::wording::{did_you_mean, quoted};

/// Each object is judged once for each.
const MOST_TARGETS: usize = 1000;

/// Which server's verdict is wanted. `docs/settings.md` describes the keys.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// With targets, that of the first.
    pub(crate) cluster: Cluster,
    pub(crate) definitions: Definitions,
    pub(crate) targets: Vec<Target>,
    pub(crate) enforcement: Enforcement,
    pub(crate) lookups: Option<Lookups>,
}

/// What the policy makes of the objects in its own cluster.
#[derive(Clone, Debug)]
pub(crate) struct Lookups {
    pub cluster: Cluster,
    pub denied: Vec<Code>,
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

    /// Makes a CustomResourceDefinition known to every target. False if `object` is none.
    #[cfg(feature = "yaml")]
    pub(crate) fn define(&mut self, object: &crate::model::Object) -> bool {
        for own in self.targets.iter_mut().filter_map(|target| target.definitions.as_mut()) {
            own.add(object);
        }
        self.definitions.add(object)
    }

    fn read(value: &Value, source: ObjectSource) -> Result<Self, String> {
        let written: Option<Keys> = reader::read(value).map_err(|problem| problem.to_string())?;
        let shared = written.unwrap_or_default();
        if shared.name.is_some() {
            return Err(ONLY_LISTED_TARGETS_ARE_NAMED.into());
        }
        let targets = under("targets", targets(&shared, source))?;
        Ok(Self {
            // Shared keys need only make sense together with each target's own.
            cluster: match targets.first() {
                Some(first) => Cluster { is_target: false, ..first.cluster.clone() },
                None => cluster(&shared, &shared, source)?,
            },
            definitions: definitions(&shared)?.unwrap_or_default(),
            targets,
            enforcement: shared.enforcement.unwrap_or_default(),
            lookups: under("lookups", lookups(&shared, source))?,
        })
    }
}

const ONLY_LISTED_TARGETS_ARE_NAMED: &str = "\"name\" is not a setting, but for a target in a list";

fn parse(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(|error| malformed("the settings", &error))
}

fn under<T>(key: &str, read: Result<T, String>) -> Result<T, String> {
    read.map_err(|problem| format!("{key}: {problem}"))
}

fn definitions(keys: &Keys) -> Result<Option<Definitions>, String> {
    let items = keys.custom_resource_definitions.as_deref();
    under("customResourceDefinitions", items.map(Definitions::from_setting).transpose())
}

fn lookups(shared: &Keys, source: ObjectSource) -> Result<Option<Lookups>, String> {
    let keys::Lookups { deny, kubernetes_version } = match &shared.lookups {
        None | Some(Either::Other(false)) => return Ok(None),
        Some(Either::Other(true)) => keys::Lookups::default(),
        Some(Either::One(given)) => given.clone(),
    };
    let mut denied = Vec::new();
    for name in deny.iter().flatten() {
        denied.extend(under("deny", Code::named(name))?);
    }
    let own = cluster(&Keys { kubernetes_version, ..Keys::default() }, shared, source)?;
    // Its own server has accepted the object, whatever the settings take it for.
    Ok(Some(Lookups { cluster: own.lenient(), denied }))
}

fn targets(shared: &Keys, source: ObjectSource) -> Result<Vec<Target>, String> {
    let named: Vec<(&str, &Keys)> = match &shared.targets {
        None => Vec::new(),
        Some(Either::One(map)) if map.values().any(|own| own.name.is_some()) => {
            return Err(ONLY_LISTED_TARGETS_ARE_NAMED.into());
        }
        Some(Either::One(map)) => map.iter().map(|(name, own)| (name.as_str(), own)).collect(),
        Some(Either::Other(list)) => {
            list.iter().map(|own| (own.name.as_deref().unwrap_or_default(), own)).collect()
        }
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
        targets.push(under(name, target(name, own, shared, source))?);
    }
    Ok(targets)
}

fn target(name: &str, own: &Keys, shared: &Keys, source: ObjectSource) -> Result<Target, String> {
    let misplaced = [
        ("targets", own.targets.is_some()),
        ("enforcement", own.enforcement.is_some()),
        ("lookups", own.lookups.is_some()),
    ];
    if let Some((key, _)) = misplaced.into_iter().find(|(_, is_given)| *is_given) {
        return Err(format!("{key} holds for all targets; move it to the top level"));
    }
    let cluster = Cluster { is_target: true, ..cluster(own, shared, source)? };
    Ok(Target { name: name.into(), cluster, definitions: definitions(own)? })
}

/// A key of `own` replaces the shared one as a whole.
fn cluster(own: &Keys, shared: &Keys, source: ObjectSource) -> Result<Cluster, String> {
    macro_rules! given {
        ($key:ident) => {
            own.$key.as_ref().or(shared.$key.as_ref())
        };
    }
    let mut cluster = Cluster::default();
    // This comes first, since what a gate may be set to depends on it.
    if let Some(release) = given!(kubernetes_version) {
        cluster.release = under("kubernetesVersion", Release::parse(release))?;
    }
    each_switch("featureGates", given!(feature_gates), &mut |name, on| {
        let on = on.ok_or_else(|| format!("{} needs =true or =false", quoted(name)))?;
        cluster.gates.set(name, on, cluster.release)
    })?;
    each_switch("runtimeConfig", given!(runtime_config), &mut |name, on| {
        cluster.runtime_config.set(name, on.unwrap_or(true))
    })?;
    each_switch("admissionPlugins", given!(admission_plugins), &mut |name, on| {
        let known = admission::NAMES.into_iter().find(|known| *known == name).ok_or_else(|| {
            let hint = did_you_mean(name, admission::NAMES);
            format!("{} is not among the plugins that kubeverdict runs{hint}", quoted(name))
        })?;
        cluster.admission_plugins.insert(known, on.unwrap_or(true));
        Ok(())
    })?;
    if let Some(configuration) = given!(pod_security) {
        cluster.pod_security = under("podSecurity", configuration.read())?;
    }
    if let Some(ranges) = given!(service_ranges) {
        cluster.service_ranges = under("serviceClusterIPRanges", flags::service_ranges(ranges))?;
    }
    if let Some(range) = given!(service_node_port_range) {
        cluster.node_ports = under("serviceNodePortRange", flags::port_range(range))?;
    }
    cluster.allow_privileged = *given!(allow_privileged).unwrap_or(&cluster.allow_privileged);
    cluster.field_validation = *given!(field_validation).unwrap_or(&cluster.field_validation);
    cluster.reject_dropped = given!(dropped_fields) == Some(&DroppedFields::Reject);
    cluster.object_source = *given!(object_source).unwrap_or(&source);
    Ok(cluster)
}

type SetSwitch<'a> = dyn FnMut(&str, Option<bool>) -> Result<(), String> + 'a;

fn each_switch(
    key: &str,
    given: Option<&keys::Switches>,
    set: &mut SetSwitch,
) -> Result<(), String> {
    let switches = under(key, given.map_or(Ok(Vec::new()), flags::switches))?;
    under(key, switches.into_iter().try_for_each(|(name, on)| set(name, on)))
}
