//! What holds of any request. Compiled into the library's own tests, to reach single stages.

#[path = "../recorded/mutants.rs"]
mod mutants;
#[path = "../recorded/mod.rs"]
mod recorded;

use std::panic::catch_unwind;
use std::sync::LazyLock;

use serde_json::Value;

use crate::diagnostic::Check;
use crate::model::schema::{Resource, group_of};
use crate::server::decode::decode;
use crate::server::rules::{self, Stages};
use crate::{Context, Finding, Object, Request, Settings, admit, review};

static MUTANTS: LazyLock<Vec<Value>> = LazyLock::new(|| mutants::mutants(3000));

/// `property` panics, or says whether it applied. It must apply to `least_percent` of the mutants.
fn for_mutants(least_percent: usize, property: fn(&Settings, &Value) -> bool) {
    let (mut applied, mut failures) = (0, Vec::new());
    for payload in MUTANTS.iter() {
        let settings = || Settings::from_value(&payload["settings"]).unwrap();
        match catch_unwind(|| property(&settings(), &payload["request"])) {
            Ok(applies) => applied += usize::from(applies),
            Err(_) => failures.push(payload.to_string()),
        }
    }
    let shortest = failures.iter().min_by_key(|payload| payload.len());
    assert!(shortest.is_none(), "{} fail, such as {}", failures.len(), shortest.unwrap());
    assert!(applied * 100 >= least_percent * MUTANTS.len(), "only {applied} were tested");
}

fn object(json: &Value) -> Object {
    Object::from_json(&json.to_string()).unwrap()
}

/// None unless the object is of a built-in kind with rules, and decodes.
fn decoded(json: &Value, check: &mut Check) -> Option<(Object, &'static dyn Stages)> {
    let object = object(json);
    let (api_version, kind) = (object.api_version(), object.kind());
    let stages = rules::find(group_of(api_version), kind)?;
    decode(object.0.root(), Resource::find(api_version, kind)?.root, check);
    (check.errors.is_empty() && check.warnings.is_empty()).then_some((object, stages))
}

#[test]
fn any_mutant_gets_a_report_that_agrees_with_itself() {
    for_mutants(100, |settings, request| {
        let report = admit(settings, Request::from_json(&request.to_string()).unwrap());
        assert_eq!(report.allowed, report.errors.is_empty());
        assert!(report.checked || report.allowed);
        let is_whole = |error: &Finding| error.reason.is_some() && !error.message.is_empty();
        assert!(report.errors.iter().all(is_whole), "{report:?}");
        true
    });
}

#[test]
fn defaulting_twice_equals_once() {
    for_mutants(50, |settings, request| {
        let defaulted = |json: &Value| {
            let mut check = Check::new(&settings.cluster);
            let (object, stages) = decoded(json, &mut check)?;
            stages.defaults(object.0.root(), &mut check);
            // A definition's nested schemas are decoded only here.
            serde_json::to_value(object.0.root()).ok().filter(|_| !check.has_errors())
        };
        // An object that was converted to another version no longer decodes as its own.
        let once = defaulted(&request["object"]);
        let twice = once.as_ref().and_then(defaulted);
        assert!(twice.is_none() || twice == once, "{once:?} became {twice:?}");
        twice.is_some()
    });
}

#[test]
fn an_accepted_object_updated_to_itself_is_accepted() {
    for_mutants(5, |settings, request| {
        let created = review(Context::new(settings), Request::create(object(&request["object"])));
        let Some(stored) = created.stored().filter(|_| created.report.checked) else {
            return false;
        };
        // Only a server can name an object that has a `generateName`.
        if stored.name().is_empty() {
            return false;
        }
        let stored = serde_json::to_value(stored).unwrap();
        let report = admit(settings, Request::update(object(&stored), object(&stored)));
        assert!(report.allowed, "{stored}: {:?}", report.errors);
        true
    });
}

#[test]
fn yaml_and_json_get_the_same_report() {
    for_mutants(90, |settings, request| {
        let report_on = |text: &str| {
            let object = Object::from_manifest(text).ok()?.pop()?;
            serde_json::to_value(admit(settings, Request::create(object))).ok()
        };
        let yaml = as_yaml(&request["object"], 0);
        let report = report_on(&request["object"].to_string());
        assert_eq!(report_on(&yaml), report, "{yaml}");
        report.is_some()
    });
}

/// Block style, with quotes only where YAML 1.1 may need them.
fn as_yaml(value: &Value, depth: usize) -> String {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let line = |head: &str, value| format!("\n{:depth$}{head} {}", "", as_yaml(value, depth + 1));
    let scalar = |text: &str| {
        let is_plain = text.starts_with(|first: char| first.is_alphabetic())
            && text.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter))
            && !KEYWORDS.contains(&text.to_lowercase().as_str());
        if is_plain { text.into() } else { Value::from(text).to_string() }
    };
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().map(|it| line("-", it)).collect(),
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| line(&(scalar(key) + ":"), value)).collect()
        }
        Value::String(text) => scalar(text),
        other => other.to_string(),
    }
}
