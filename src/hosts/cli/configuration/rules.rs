//! The key `ignore`: codes, and rules that hold only for some paths or objects.

use globset::Glob;
use serde_json::{Map, Value};

use super::file::texts;
use super::folder::Folder;
use crate::hosts::cli::triage::Rule;
use crate::model::wording::{did_you_mean, quoted};

pub(super) const KEYS: [&str; 6] = ["code", "paths", "kind", "namespace", "name", "reason"];
/// Each finding is held against all those of its code.
const MOST_RULES: usize = 1000;

pub(super) fn read(value: &Value, folder: &Folder) -> Result<Vec<Rule>, String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut all = Vec::new();
    for (number, item) in (1..).zip(items) {
        let rules = match item {
            Value::Object(keys) => scoped(keys, folder),
            _ => unscoped(item),
        };
        all.extend(rules.map_err(|problem| format!("item {number}: {problem}"))?);
        if all.len() > MOST_RULES {
            return Err(format!("has more than the limit of {MOST_RULES} rules; use a baseline"));
        }
    }
    Ok(all)
}

fn unscoped(codes: &Value) -> Result<Vec<Rule>, String> {
    let texts = texts(codes)?;
    if texts.is_empty() {
        return Err("needs a code".into());
    }
    texts.iter().flat_map(|it| it.split(',')).map(|it| it.parse().map(Rule::of)).collect()
}

fn scoped(keys: &Map<String, Value>, folder: &Folder) -> Result<Vec<Rule>, String> {
    if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("{} is not a key of a rule{}", quoted(key), did_you_mean(key, KEYS)));
    }
    // A key without a value would widen the rule to everything.
    let given = |key: &str| match keys.get(key).map(texts).transpose() {
        Ok(Some(none)) if none.is_empty() => Err(format!("{key}: needs a value")),
        read => read.map_err(|problem| format!("{key}: {problem}")),
    };
    let paths = given("paths")?;
    let mut scope = Vec::from_iter(paths.iter().map(|paths| format!("in {}", paths.join(", "))));
    let paths = paths.map(|paths| folder.patterns(&paths)).transpose()?;
    let mut object = [None, None, None];
    for (key, wanted) in ["kind", "namespace", "name"].into_iter().zip(&mut object) {
        let Some(names) = given(key)? else { continue };
        let glob = |it: &String| Glob::new(it).map(|it| it.compile_matcher());
        let globs: Result<Vec<_>, _> = names.iter().map(glob).collect();
        *wanted = Some(globs.map_err(|error| format!("{key}: {error}"))?);
        scope.push(format!("for the {key} {}", names.join(", ")));
    }
    let (scope, rules) = (scope.join(" "), unscoped(keys.get("code").unwrap_or(&Value::Null))?);
    let narrowed = rules.into_iter().map(|Rule { codes, .. }| Rule {
        codes,
        scope: scope.clone(),
        paths: paths.clone(),
        object: object.clone(),
    });
    Ok(narrowed.collect())
}
