//! The settings of a run: a file, and flags on top of it.

use std::io;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::configuration::File;
use super::{about, input};
use crate::model::cluster::Release;
use crate::server::Settings;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "The server")]
pub(super) struct SettingsFlags {
    /// A release such as 1.34, a range such as 1.31..1.36, or a list
    #[arg(long, value_name = "RELEASES", value_delimiter = ',')]
    pub kubernetes_version: Vec<String>,
    /// Such as A=true,B=false; also AllAlpha and AllBeta
    #[arg(long, value_name = "GATES")]
    pub feature_gates: Vec<String>,
    /// Which API versions are served, such as api/all=true
    #[arg(long, value_name = "VERSIONS")]
    pub runtime_config: Vec<String>,
    /// One CIDR, or one of each IP family [default: unknown]
    #[arg(long, value_name = "CIDRS")]
    pub service_cluster_ip_range: Option<String>,
    /// [default: 30000-32767]
    #[arg(long, value_name = "RANGE")]
    pub service_node_port_range: Option<String>,
    /// [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub allow_privileged: Option<bool>,
    /// For unknown fields: Strict, Warn or Ignore [default: Strict]
    #[arg(long, value_name = "MODE")]
    pub field_validation: Option<String>,
    /// For fields that the server would discard: warn or reject [default: warn]
    #[arg(long, value_name = "MODE")]
    pub dropped_fields: Option<String>,
    /// Manifest, or Cluster for objects that a server has filled in [default: Manifest]
    #[arg(long, value_name = "SOURCE")]
    pub object_source: Option<String>,
    /// A file or folder of CustomResourceDefinitions
    #[arg(long, value_name = "PATH")]
    pub crds: Vec<PathBuf>,
    /// A settings file or a policy.yaml [default: the nearest .kubeverdict.yaml]
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
}

impl SettingsFlags {
    pub fn read(&self) -> io::Result<Settings> {
        let file = File::find(self.settings.as_deref())?;
        let origin = file.as_ref().map(|file| file.path.display().to_string());
        self.on_top_of(file.map(|file| file.shared.server).unwrap_or_default(), origin)
    }

    /// `origin` says where the `entries` are written.
    pub fn on_top_of(
        &self,
        mut entries: Map<String, Value>,
        origin: Option<String>,
    ) -> io::Result<Settings> {
        let origin = origin.map(|it| format!(" (from the flags and {it})")).unwrap_or_default();
        let invalid = |problem: String| io::Error::other(problem + &origin);
        let listed =
            several_releases(&entries).map_err(|it| invalid(format!("kubernetesVersion: {it}")))?;
        self.overlay(&mut entries, listed).map_err(io::Error::other)?;
        let settings = Settings::from_value(&Value::Object(entries));
        let mut settings = settings.map_err(|error| invalid(error.to_string()))?;
        for path in &self.crds {
            let mut found = false;
            input::each_source(&input::gather_one(path)?, &mut |source| {
                let reading =
                    source.each_object(&mut |object, _| found |= settings.define(&object));
                reading.problem.map_or(Ok(()), |problem| Err(about(source.path, problem)))
            })?;
            if !found {
                return Err(about(path, "holds no CustomResourceDefinition"));
            }
        }
        Ok(settings)
    }

    /// `listed` are the file's own releases, if it has a range or a list.
    fn overlay(&self, entries: &mut Map<String, Value>, listed: Vec<String>) -> Result<(), String> {
        let asked = releases(&self.kubernetes_version)
            .map_err(|it| format!("--kubernetes-version: {it}"))?;
        let releases = if asked.is_empty() { listed } else { asked };
        if let [.., newest] = releases.as_slice() {
            // The file's targets stand for other releases.
            let targets =
                releases.iter().map(|name| json!({"name": name, "kubernetesVersion": name}));
            entries.insert(
                "targets".into(),
                (releases.len() > 1).then(|| Value::from_iter(targets)).into(),
            );
            entries.insert("kubernetesVersion".into(), json!(newest));
        }
        self.override_keys(entries, true);
        let targets: Vec<&mut Value> = match entries.get_mut("targets") {
            Some(Value::Object(targets)) => targets.values_mut().collect(),
            Some(Value::Array(targets)) => targets.iter_mut().collect(),
            _ => Vec::new(),
        };
        for own in targets.into_iter().filter_map(Value::as_object_mut) {
            self.override_keys(own, false);
        }
        Ok(())
    }

    fn override_keys(&self, entries: &mut Map<String, Value>, may_add: bool) {
        let switched = |key, flags: &[String]| {
            let earlier = switches(entries.get(key));
            (!flags.is_empty()).then(|| [earlier, flags.join(",")].join(","))
        };
        let flags = [
            ("featureGates", json!(switched("featureGates", &self.feature_gates))),
            ("runtimeConfig", json!(switched("runtimeConfig", &self.runtime_config))),
            ("serviceClusterIPRanges", json!(self.service_cluster_ip_range)),
            ("serviceNodePortRange", json!(self.service_node_port_range)),
            ("allowPrivileged", json!(self.allow_privileged)),
            ("fieldValidation", json!(self.field_validation)),
            ("droppedFields", json!(self.dropped_fields)),
            ("objectSource", json!(self.object_source)),
        ];
        for (key, value) in flags.into_iter().filter(|(_, value)| !value.is_null()) {
            if may_add || entries.contains_key(key) {
                entries.insert(key.into(), value);
            }
        }
    }
}

/// A file's switches in the form of a flag, so that the flags can follow them.
fn switches(setting: Option<&Value>) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match setting {
        Some(Value::Object(switches)) => {
            switches.iter().map(|(name, on)| format!("{name}={},", plain(on))).collect()
        }
        Some(Value::Null) | None => String::new(),
        Some(other) => plain(other),
    }
}

/// A file may write them as the flag does, which the shared settings cannot.
fn several_releases(entries: &Map<String, Value>) -> Result<Vec<String>, String> {
    let items = match entries.get("kubernetesVersion") {
        Some(Value::Array(items)) if !items.is_empty() => items.as_slice(),
        Some(one @ Value::String(text)) if text.contains("..") || text.contains(',') => {
            std::slice::from_ref(one)
        }
        _ => return Ok(Vec::new()),
    };
    if entries.get("targets").is_some_and(|targets| !targets.is_null()) {
        return Err("beside targets it must be one release".into());
    }
    let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
    let texts =
        texts.ok_or("put each release in quotes, since YAML reads 1.30 as the number 1.3")?;
    releases(&Vec::from_iter(texts.iter().flat_map(|it| it.split(',')).map(|it| it.trim().into())))
}

/// In order, and each once.
fn releases(flags: &[String]) -> Result<Vec<String>, String> {
    let mut ranges = Vec::new();
    for flag in flags {
        let (first, last) = flag.split_once("..").unwrap_or((flag, flag));
        let range = Release::parse(first)?..=Release::parse(last)?;
        if range.is_empty() {
            return Err(format!("write the older release first, {last}..{first}"));
        }
        ranges.push(range);
    }
    let chosen =
        Release::all().filter(|release| ranges.iter().any(|range| range.contains(release)));
    Ok(chosen.map(|release| release.to_string()).collect())
}
