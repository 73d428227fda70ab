//! Holds the verdicts to the answers of real servers. `docs/conformance.md` defines the measures.

mod recorded;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use kubeverdict::{Request, Settings, admit};
use serde::Deserialize;
use serde_json::{Value, json};

fn known_differences() -> PathBuf {
    recorded::root().join("conformance/known-differences.txt")
}

/// Those whose cases stand among other objects, which the policy cannot be given.
fn admission_sets() -> Vec<PathBuf> {
    let files = fs::read_dir(recorded::root().join("conformance/admission")).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

/// The scorer's output, unless the cases that differ are just those that `known` names.
fn surprises(set: &Path, known: &Path) -> Option<String> {
    let has_replies = set.ends_with("replies.jsonl.gz") || admission_sets().contains(&set.into());
    let output = Command::new("python3")
        .arg(recorded::root().join("conformance/score.py"))
        .args(["--show", "3", "--measure", "warnings", "--exactly"])
        .args([known, set])
        .args(["--", env!("CARGO_BIN_EXE_kubeverdict"), "review"])
        .args(has_replies.then_some("--stored"))
        .output()
        .expect("the scorer needs python3");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let telling: Vec<&str> = text.lines().filter(|line| !line.contains(" cases  ")).collect();
    (!output.status.success()).then(|| format!("{}:\n{}", set.display(), telling.join("\n")))
}

fn assert_agreement(sets: &[PathBuf]) {
    let known = known_differences();
    let failures: Vec<String> = sets.iter().filter_map(|set| surprises(set, &known)).collect();
    assert!(!sets.is_empty() && failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_case_agrees_apart_from_the_known_differences() {
    assert_agreement(&recorded::sets());
}

#[test]
fn every_case_among_other_objects_agrees() {
    assert_agreement(&admission_sets());
}

#[test]
#[ignore = "needs other projects' manifests, in ../shared/cases"]
fn public_manifests_agree() {
    let set = recorded::root().join("../shared/cases/public.jsonl.gz");
    assert_eq!(surprises(&set, &known_differences()), None);
}

/// Whether `docs/settings.md` lets the refused case pass, as an object from a cluster.
fn is_excused(case: &Value) -> bool {
    const MAY_BE_A_SERVERS_WORK: [(&str, &str); 6] = [
        ("Pod", "spec.ephemeralContainers"),
        ("Pod", ".resizePolicy"),
        ("ResourceClaim", ".adminAccess"),
        ("Service", "spec.allocateLoadBalancerNodePorts"),
        ("Service", "spec.clusterIPs"),
        ("Service", "spec.ipFamilies"),
    ];
    let (object, old) = (&case["request"]["object"], &case["request"]["oldObject"]);
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let finalizers = |object: &Value| items(&object["metadata"]["finalizers"]);
    let is_filled_in = |error: &Value| {
        let field = error["field"].as_str().unwrap();
        MAY_BE_A_SERVERS_WORK
            .iter()
            .any(|(kind, part)| object["kind"] == *kind && field.contains(part))
    };
    let has_newer_field = object["metadata"]["uid"].is_string()
        && case["expect"]["message"].as_str().is_some_and(|text| text.contains("unknown field"));
    has_newer_field
        || finalizers(old).iter().any(|finalizer| !finalizers(object).contains(finalizer))
        || items(&case["expect"]["errors"]).iter().any(is_filled_in)
}

#[test]
fn what_a_server_refused_is_refused_as_an_object_from_a_cluster_too() {
    let sets = ["create", "update"].map(|name| format!("conformance/cases/{name}.jsonl.gz"));
    let lines = sets.iter().flat_map(|set| recorded::lines(&recorded::root().join(set)));
    let cases = lines.map(|line| serde_json::from_str::<Value>(&line).unwrap());
    let (mut count, mut passed) = (0, Vec::new());
    for case in cases.filter(|case| case["expect"]["allowed"] == false && !is_excused(case)) {
        let mut payload = recorded::payload(&case);
        payload["settings"]["objectSource"] = "Cluster".into();
        let settings = Settings::from_json(&payload["settings"].to_string()).unwrap();
        count += 1;
        if admit(&settings, Request::from_json(&payload["request"].to_string()).unwrap()).allowed {
            passed.push(format!("{}: {}", case["id"], case["expect"]));
        }
    }
    assert!(passed.is_empty(), "{}", passed.join("\n"));
    assert!(count > 6000, "only {count} cases");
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
