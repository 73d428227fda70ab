//! Generated changes, with the answers of real tools on a real server. `conformance/upgrades`
//! records them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use kubeverdict::{Apply, Project, Settings, Source, Status};
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/upgrades");

/// The cases that have this earlier form, and those among them on which the verdicts differ.
fn replay(name: &str, tool: Apply, form: &str) -> (usize, Vec<(bool, String)>) {
    let settings = fs::read_to_string(format!("{FOLDER}/settings.json")).unwrap();
    let settings = Settings::from_json(&settings).unwrap();
    let file = GzDecoder::new(File::open(format!("{FOLDER}/{name}.jsonl.gz")).unwrap());
    let (mut count, mut differences) = (0, Vec::new());
    for line in BufReader::new(file).lines() {
        let case: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let is_creation = case.get("old").or(case.get("export")).is_none();
        let old = case.get(form).map(Value::to_string);
        let Some(old) = old.or((is_creation && form == "old").then(String::new)) else { continue };
        let new = case["new"].to_string();
        let (earlier, sources) = ([Source::new("old", &old)], [Source::new("new", &new)]);
        let project = Project::new(&settings, &sources).sent_by(tool).after(&earlier).unwrap();
        let verdict = &project.check(sources[0])[0];
        let is_accepted = case["accepted"] == true;
        count += 1;
        if verdict.status != if is_accepted { Status::Accepted } else { Status::Refused } {
            let found = Vec::from_iter(verdict.diagnostics.iter().map(|it| it.finding.to_string()));
            differences
                .push((is_accepted, format!("accepted: {is_accepted}\n{old}\n{new}\n{found:?}")));
        }
    }
    (count, differences)
}

#[track_caller]
fn agrees(name: &str, tool: Apply, form: &str) {
    let (count, differences) = replay(name, tool, form);
    let shown = Vec::from_iter(differences.iter().map(|(_, shown)| shown.as_str())).join("\n\n");
    println!("{name}, {form}: {} of {count} differ", differences.len());
    assert!(count >= 500 && differences.is_empty(), "{shown}");
}

#[test]
fn server_side_apply_after_a_manifest() {
    agrees("server", Apply::Server, "old");
}

#[test]
fn server_side_apply_after_an_export() {
    agrees("server", Apply::Server, "export");
}

#[test]
fn helm_3_after_a_manifest() {
    agrees("helm3", Apply::Helm3, "old");
}

#[test]
fn helm_3_after_an_export_refuses_nothing_that_works() {
    // No export holds the manifest that Helm 3 merges with.
    let (count, differences) = replay("helm3", Apply::Helm3, "export");
    println!("helm3, export: {} of {count} differ", differences.len());
    let is_refused = differences.iter().any(|(is_accepted, _)| *is_accepted);
    assert!(count >= 500 && differences.len() <= count / 100 && !is_refused, "{differences:#?}");
}

#[test]
fn helm_4_after_a_manifest() {
    agrees("helm4", Apply::Helm4, "old");
}

#[test]
fn helm_4_after_an_export() {
    agrees("helm4", Apply::Helm4, "export");
}
