//! What the targets in `fuzz/` call. Each function panics if it finds a fault.

use std::net::IpAddr;

use crate::model::Object;
use crate::model::document::yaml;
use crate::model::formats::quantity::Amount;
use crate::model::formats::{cron, ip};
use crate::project::{Apply, Project, Source};
use crate::server::{Request, Settings, admit};

/// What a YAML scalar is read as means the same once it is written as JSON.
pub fn scalar(text: &str) {
    let as_json = |source: &str| {
        let parsed = yaml::parse(&format!("key: {source}\n")).ok()?;
        let value = parsed.document.root().child("key")?;
        let is_scalar = value.children().next().is_none();
        serde_json::to_string(&value).ok().filter(|_| is_scalar)
    };
    // YAML refuses or folds some characters that JSON leaves unescaped.
    let is_portable = |json: &String| json.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if let Some(json) = as_json(text).filter(is_portable) {
        assert_eq!(as_json(&json), Some(json));
    }
}

/// A quantity reads back from our spelling of it.
pub fn quantity(text: &str) {
    match Amount::parse(text) {
        // A binary suffix saturates there.
        Some(amount) if amount.units().unsigned_abs() >= i64::MAX.unsigned_abs().into() => {}
        Some(amount) => assert_eq!(Amount::parse(&amount.to_string()), Some(amount)),
        None => assert_one_line(&Amount::explain_malformed(text)),
    }
}

/// A schedule is taken, or refused in one line.
pub fn schedule(text: &str) {
    cron::schedule(text).err().iter().for_each(|flaw| assert_one_line(flaw));
}

/// The lenient parsers agree with the standard library, and the spelling they suggest is canonical.
pub fn address(text: &str) {
    let address = ip::parse_address(text).map(|address| address.value);
    if let Ok(strict) = text.parse::<IpAddr>() {
        assert_eq!(address, Some(strict.to_canonical()));
    }
    if let Some(address) = address {
        assert_eq!(ip::canonical_address(&address.to_string()), Ok(()));
    }
    if let Some(range) = ip::parse_cidr(text) {
        assert_eq!(ip::canonical_cidr(&range.value.trunc().to_string()), Ok(()));
    }
}

/// Settings are refused, or can be used.
pub fn settings(text: &str) {
    const SERVICE: &str = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
        "spec": {"type": "NodePort", "ports": [{"port": 80}]}}"#;
    if let (Ok(settings), Ok(service)) = (Settings::from_json(text), Object::from_json(SERVICE)) {
        let report = admit(&settings, Request::create(service));
        assert_eq!(report.allowed, report.errors.is_empty());
    }
}

/// A payload gets the policy's reply. A manifest gets a place for each finding, as a create and as
/// either kind of apply on top of itself.
pub fn pipeline(text: &str) {
    let reply = super::policy::validate(text.as_bytes());
    assert!(reply.accepted || reply.message.is_some());
    let (settings, sources) = (Settings::default(), [Source::new("", text)]);
    let project = || Project::new(&settings, &sources);
    let changes = [Apply::Client, Apply::Server].map(|it| project().sent_by(it).after(&sources));
    for project in changes.into_iter().flatten().chain([project()]) {
        let verdicts = project.check(Source { skips_others: true, ..Source::new("", text) });
        for diagnostic in verdicts.iter().flat_map(|verdict| &verdict.diagnostics) {
            assert!(diagnostic.line <= text.lines().count());
        }
    }
}

fn assert_one_line(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}
