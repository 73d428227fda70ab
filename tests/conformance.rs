//! Holds the verdicts to the answers of real servers. `docs/conformance.md` defines the measures.

mod recorded;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

fn known_differences() -> PathBuf {
    recorded::root().join("conformance/known-differences.txt")
}

/// The scorer's output, unless the cases that differ are just those that `known` names.
fn surprises(set: &Path, known: &Path) -> Option<String> {
    let output = Command::new("python3")
        .arg(recorded::root().join("conformance/score.py"))
        .args(["--show", "3", "--measure", "warnings", "--exactly"])
        .args([known, set])
        .args(["--", env!("CARGO_BIN_EXE_kubeverdict"), "review"])
        .output()
        .expect("the scorer needs python3");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let telling: Vec<&str> = text.lines().filter(|line| !line.contains(" cases  ")).collect();
    (!output.status.success()).then(|| format!("{}:\n{}", set.display(), telling.join("\n")))
}

#[test]
fn every_case_agrees_apart_from_the_known_differences() {
    let (sets, known) = (recorded::sets(), known_differences());
    let failures: Vec<String> = sets.iter().filter_map(|set| surprises(set, &known)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn each_known_difference_names_a_case() {
    #[derive(Deserialize)]
    struct Case {
        id: String,
    }
    let text = fs::read_to_string(known_differences()).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let mut unseen: BTreeSet<&str> =
        rows.filter_map(|line| line.split_whitespace().next()).collect();
    for line in recorded::sets().iter().flat_map(|set| recorded::lines(set)) {
        unseen.remove(serde_json::from_str::<Case>(&line).unwrap().id.as_str());
    }
    assert!(unseen.is_empty(), "no set has {unseen:?}");
}

#[test]
fn a_new_difference_fails_and_so_does_a_mended_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let (set, known) = (folder.path().join("set.jsonl"), folder.path().join("known.txt"));
    let passes = |name: &str, rows: &str| {
        let object = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        let case = json!({
            "id": "one",
            "settings": {},
            "request": {"operation": "CREATE", "object": object},
            "expect": {"allowed": true, "warnings": [], "dropped": []},
        });
        fs::write(&set, case.to_string()).unwrap();
        fs::write(&known, rows).unwrap();
        surprises(&set, &known).is_none()
    };
    assert!(passes("shop", "") && passes("Shop", "one verdict why"));
    assert!(!passes("Shop", "") && !passes("Shop", "one warnings why"));
    assert!(!passes("shop", "one verdict why"));
}
