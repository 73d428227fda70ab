//! `.kubeverdict.yaml`: the settings of the server, the flags of `check`, and environments.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::{Arg, Command};
use serde_json::{Map, Value};

use super::arguments::{Arguments, complaint};
use super::folder::{Folder, Patterns};
use super::keys::{FOR_THE_WHOLE_RUN, Role, is_list, is_switch, key_of, role_of};
use super::{document, relaxed, rules};
use crate::hosts::cli::about;
use crate::hosts::cli::triage::Rule;
use crate::model::wording::{did_you_mean, quoted};
use crate::server::Settings;

/// Each takes a pass over the input.
const MOST_ENVIRONMENTS: usize = 100;
/// Of one list.
const MOST_VALUES: usize = 10_000;

pub(in crate::hosts::cli) struct File {
    pub path: PathBuf,
    pub(super) folder: Folder,
    pub shared: Layer,
    pub(super) environments: BTreeMap<String, (Patterns, Layer)>,
}

/// The keys at the top of a file, or those of an environment.
#[derive(Default)]
pub(in crate::hosts::cli) struct Layer {
    pub server: Map<String, Value>,
    pub(super) arguments: Arguments,
    pub(super) excluded: Option<Patterns>,
    pub(super) rules: Vec<Rule>,
}

impl File {
    /// The one that is `named`, or else the nearest.
    pub fn find(named: Option<&Path>) -> io::Result<Option<Self>> {
        let Some(path) = named.map(PathBuf::from).or_else(document::nearest) else {
            return Ok(None);
        };
        let (mut entries, folder) = (document::read(&path)?, Folder::of(&path)?);
        let reader = Reader { folder: &folder, command: relaxed() };
        let environments = reader.environments(entries.remove("environments"));
        let environments =
            environments.map_err(|it| about(&path, format!("environments: {it}")))?;
        let shared = reader.layer(entries).map_err(|problem| about(&path, problem))?;
        Ok(Some(Self { path, folder, shared, environments }))
    }
}

/// A key of `upper` replaces the other as a whole, and its release all others.
pub(super) fn overlaid(
    mut lower: Map<String, Value>,
    upper: Map<String, Value>,
) -> Map<String, Value> {
    if upper.contains_key("kubernetesVersion") {
        lower.remove("targets");
    }
    lower.extend(upper);
    lower
}

struct Reader<'a> {
    folder: &'a Folder,
    command: Command,
}

impl Reader<'_> {
    fn environments(
        &self,
        all: Option<Value>,
    ) -> Result<BTreeMap<String, (Patterns, Layer)>, String> {
        let all = match all {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(all)) if all.len() <= MOST_ENVIRONMENTS => all,
            Some(Value::Object(_)) => {
                return Err(format!("there are more than the limit of {MOST_ENVIRONMENTS}"));
            }
            Some(_) => return Err("must be a map of names to settings".into()),
        };
        let read = |(name, own): (String, Value)| match self.environment(own) {
            Ok(environment) => Ok((name, environment)),
            Err(problem) => Err(format!("{name}: {problem}")),
        };
        all.into_iter().map(read).collect()
    }

    fn environment(&self, own: Value) -> Result<(Patterns, Layer), String> {
        let Value::Object(mut own) = own else {
            return Err("must be a map of keys to values".into());
        };
        if let Some(key) = FOR_THE_WHOLE_RUN.iter().find(|key| own.contains_key(**key)) {
            return Err(format!("{key} holds for all environments; move it to the top level"));
        }
        let paths = texts(&own.remove("paths").unwrap_or_default()).and_then(|paths| {
            let is_empty = paths.is_empty();
            if is_empty {
                Err("must say which files are its own".into())
            } else {
                self.folder.patterns(&paths)
            }
        });
        Ok((paths.map_err(|problem| format!("paths: {problem}"))?, self.layer(own)?))
    }

    fn layer(&self, entries: Map<String, Value>) -> Result<Layer, String> {
        let (mut layer, mut included) = (Layer::default(), Map::new());
        for (key, value) in entries {
            let flag = self.command.get_arguments().find(|flag| key_of(flag) == key);
            let Some(flag) = flag.filter(|_| role_of(&key) != Role::Setting) else {
                self.refuse_misspelt(&key)?;
                layer.server.insert(key, value);
                continue;
            };
            let read = match &*key {
                _ if value.is_null() => Ok(()),
                "exclude" => {
                    let patterns = texts(&value).and_then(|it| self.folder.patterns(&it));
                    patterns.map(|patterns| layer.excluded = Some(patterns))
                }
                "ignore" => rules::read(&value, self.folder).map(|rules| layer.rules = rules),
                "settings" => self.included(&value).map(|entries| included = entries),
                _ => self.values(flag, &value).map(|it| layer.arguments.insert(key.clone(), it)),
            };
            read.map_err(|problem| format!("{key}: {problem}"))?;
        }
        Ok(Layer { server: overlaid(included, layer.server), ..layer })
    }

    /// The server's settings have their own hints, but know none of the flags.
    fn refuse_misspelt(&self, key: &str) -> Result<(), String> {
        let keys = self.command.get_arguments().map(key_of).chain(["environments".into()]);
        let keys = Vec::from_iter(keys.filter(|key| role_of(key) != Role::Setting));
        let hint = did_you_mean(key, keys.iter().map(String::as_str));
        let alone = Value::from_iter([(key, Value::Null)]);
        match hint.is_empty() || Settings::from_value(&alone).is_ok() {
            true => Ok(()),
            false => Err(format!("{} is not a setting{hint}", quoted(key))),
        }
    }

    /// Only the server's settings are taken from there, so it can name no further file.
    fn included(&self, name: &Value) -> Result<Map<String, Value>, String> {
        let path = self.folder.path_of(name.as_str().ok_or("must name a file")?)?;
        match path.is_file() {
            true => document::read(&path).map_err(|error| error.to_string()),
            false => Err(format!("{} is not a file", path.display())),
        }
    }

    fn values(&self, flag: &Arg, value: &Value) -> Result<Vec<OsString>, String> {
        let (key, long) = (key_of(flag), flag.get_long().unwrap_or_default());
        let role = role_of(&key);
        let written = match value {
            _ if matches!(role, Role::Refused(_)) => vec![String::new()],
            Value::Bool(is_on) if is_switch(flag) => vec![is_on.to_string()],
            _ if is_switch(flag) => return Err("must be true or false".into()),
            Value::Array(_) if !is_list(flag) => return Err("must be one value".into()),
            Value::Number(number)
                if flag.get_value_parser().type_id() == std::any::TypeId::of::<u64>() =>
            {
                vec![number.to_string()]
            }
            _ => texts(value)?,
        };
        let values = written.into_iter().map(|text| match role {
            Role::Plain => Ok(text.into()),
            Role::Path => self.folder.path_of(&text).map(OsString::from),
            Role::SchemaLocation => self.folder.schema_location(&text).map(OsString::from),
            Role::Refused(what) => {
                Err(format!("a file cannot {what}; give --{long} on the command line"))
            }
            Role::Own | Role::Setting => Err("cannot stand here".into()),
        });
        let values = values.collect::<Result<Vec<_>, String>>()?;
        let mut alone = Arguments::default();
        alone.insert(key, values.clone());
        let parsed = self.command.clone().try_get_matches_from(alone.words(&self.command));
        parsed.map(|_| values).map_err(|error| complaint(&error))
    }
}

/// One text stands for a list of one.
pub(super) fn texts(value: &Value) -> Result<Vec<String>, String> {
    let items = match value {
        Value::Null => &[],
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    if items.len() > MOST_VALUES {
        return Err(format!("has more than the limit of {MOST_VALUES} values"));
    }
    let text = |item: &Value| match item {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Err("must be text; put it in quotes".to_owned()),
        _ => Err("must be text, or a list of texts".into()),
    };
    items.iter().map(text).collect()
}
