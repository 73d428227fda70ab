//! The settings of a run: a file, and flags on top of it.

use std::path::{Path, PathBuf};
use std::{env, io};

use serde_json::{Map, Value, json};

use super::{about, input};
use crate::model::Object;
use crate::model::cluster::Release;
use crate::model::document::limits::LARGEST_LIST;
use crate::project::manifest;
use crate::server::Settings;

const PROJECT_FILE: &str = ".kubeverdict.yaml";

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
        let file = self.settings.clone().or_else(project_file);
        let mut entries = file.as_deref().map(read_file).transpose()?.unwrap_or_default();
        self.overlay(&mut entries).map_err(io::Error::other)?;
        let mut settings = Settings::from_value(&Value::Object(entries)).map_err(|error| {
            let origin = file.map(|file| format!(" (from the flags and {})", file.display()));
            io::Error::other(format!("{error}{}", origin.unwrap_or_default()))
        })?;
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

    fn overlay(&self, entries: &mut Map<String, Value>) -> Result<(), String> {
        let releases = releases(&self.kubernetes_version)?;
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

/// In order, and each once.
fn releases(flags: &[String]) -> Result<Vec<String>, String> {
    let parse =
        |text| Release::parse(text).map_err(|problem| format!("--kubernetes-version: {problem}"));
    let mut ranges = Vec::new();
    for flag in flags {
        let (first, last) = flag.split_once("..").unwrap_or((flag, flag));
        let range = parse(first)?..=parse(last)?;
        if range.is_empty() {
            return Err(format!(
                "--kubernetes-version: write the older release first, {last}..{first}"
            ));
        }
        ranges.push(range);
    }
    let chosen =
        Release::all().filter(|release| ranges.iter().any(|range| range.contains(release)));
    Ok(chosen.map(|release| release.to_string()).collect())
}

/// Looks upwards, as far as the repository's root.
fn project_file() -> Option<PathBuf> {
    for folder in env::current_dir().ok()?.ancestors() {
        let file = folder.join(PROJECT_FILE);
        if file.is_file() {
            return Some(file);
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

fn read_file(path: &Path) -> io::Result<Map<String, Value>> {
    let bytes = input::read_named(path, LARGEST_LIST)?;
    let documents = documents(&input::decode(&bytes)).map_err(|problem| about(path, problem))?;
    let is_policy = |object: &&Object| object.kind().ends_with("AdmissionPolicy");
    let is_ours = |policy: &&Object| policy.text_at(&["spec", "module"]).contains("kubeverdict");
    let policies = || documents.iter().filter(is_policy);
    let settings = match (policies().find(is_ours).or(policies().next()), documents.as_slice()) {
        (Some(policy), _) => policy.0.root().child("spec").and_then(|spec| spec.child("settings")),
        (None, []) => None,
        (None, [only]) => Some(only.0.root()),
        (None, _) => return Err(about(path, "must be one document of settings, or hold a policy")),
    };
    match serde_json::to_value(settings)? {
        Value::Object(entries) => Ok(entries),
        Value::Null => Ok(Map::new()),
        _ => Err(about(path, "the settings must be a map of keys to values")),
    }
}

/// Unlike kubectl, this keeps nulls and refuses to read past anything, so that no setting is lost.
fn documents(text: &str) -> Result<Vec<Object>, String> {
    let (mut documents, mut problem) = (Vec::new(), None);
    manifest::read(text, &mut |entry| {
        let loss = || entry.losses.first().map(|loss| entry.with_line(loss, text, 1));
        problem = problem.take().or_else(|| entry.problem(text, 1)).or_else(loss);
        documents.extend(entry.into_object());
    });
    problem.map_or(Ok(documents), Err)
}
