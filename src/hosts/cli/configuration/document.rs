//! Finds a file of settings, and reads it as a map.

use std::path::{Path, PathBuf};
use std::{env, io};

use serde_json::{Map, Value};

use crate::hosts::cli::{about, input};
use crate::model::Object;
use crate::model::document::limits::LARGEST_LIST;
use crate::project::manifest;

const PROJECT_FILE: &str = ".kubeverdict.yaml";

/// Looks upwards, as far as the repository's root.
pub(super) fn nearest() -> Option<PathBuf> {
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

pub(super) fn read(path: &Path) -> io::Result<Map<String, Value>> {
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
