//! Every host finds the same in the same objects. The page's own tests compare it with `check`.

use std::fs;

use kubeverdict::hosts::policy;
use kubeverdict::{Object, Project, Request, Settings, Source, admit};
use serde_json::{Value, json};

use crate::{pipe, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/hosts");

fn text() -> String {
    fs::read_to_string(format!("{FOLDER}/manifests.yaml")).unwrap()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// The placed findings of each object.
fn by_check() -> Vec<Value> {
    let output = run(FOLDER, "check -o json --kubernetes-version 1.32 manifests.yaml").json();
    let found: Vec<Value> = each(&output["objects"]).map(|it| it["findings"].clone()).collect();
    let severities: Vec<&Value> = found.iter().flat_map(each).map(|it| &it["severity"]).collect();
    for severity in ["error", "warning", "dropped", "advice"] {
        assert!(severities.contains(&&json!(severity)), "no {severity} in {found:?}");
    }
    found
}

fn payloads() -> Vec<Value> {
    let objects = Object::from_manifest(&text()).unwrap();
    let settings = json!({
        "kubernetesVersion": "1.32", "objectSource": "Manifest", "customResourceDefinitions": [objects[0]],
    });
    let payload = |object| json!({"settings": settings, "request": {"operation": "CREATE", "object": object}});
    objects.iter().map(payload).collect()
}

#[test]
fn the_library_gives_what_check_gives() {
    let (text, settings) =
        (text(), Settings::from_json(r#"{"kubernetesVersion": "1.32"}"#).unwrap());
    let sources = [Source::new("manifests.yaml", &text)];
    let verdicts = Project::new(&settings, &sources).check(sources[0]);
    assert_eq!(Vec::from_iter(verdicts.iter().map(|it| json!(it.diagnostics))), by_check());
    assert_eq!(&text[verdicts[2].diagnostics[0].finding.span().unwrap()], "Web");
}

#[test]
fn a_span_counts_from_the_start_of_the_manifest() {
    let text = text();
    let service = Object::from_manifest(&text).unwrap().swap_remove(2);
    let report = admit(&Settings::default(), Request::create(service));
    assert_eq!(&text[report.errors[0].span().unwrap()], "Web");
}

#[test]
fn rehearse_places_the_same_findings() {
    let output = run(FOLDER, "rehearse -o json --kubernetes-version 1.32 manifests.yaml").json();
    for (step, wanted) in each(&output["steps"]).zip(by_check()) {
        let is_the_servers = |it: &&Value| it["code"] != "scheduling/does-not-fit";
        assert_eq!(json!(Vec::from_iter(each(&step["findings"]).filter(is_the_servers))), wanted);
        assert_eq!(step["file"], "manifests.yaml");
    }
    assert_eq!(each(&output["steps"]).count(), by_check().len());
    for format in ["sarif", "github", "junit", "tap"] {
        run(FOLDER, &format!("rehearse -o {format} manifests.yaml")).says(1, "manifests.yaml");
    }
}

#[test]
fn review_gives_the_same_findings_without_places() {
    for (payload, wanted) in payloads().iter().zip(by_check()) {
        let report = pipe(payload.to_string(), "review").json();
        let all =
            ["errors", "warnings", "dropped", "advice"].iter().flat_map(|key| each(&report[key]));
        let unplaced = each(&wanted).cloned().map(|mut finding| {
            let places = ["severity", "line", "column", "endColumn"];
            finding.as_object_mut().unwrap().retain(|key, _| !places.contains(&key.as_str()));
            finding
        });
        assert_eq!(Vec::from_iter(all.cloned()), Vec::from_iter(unplaced));
    }
}

#[track_caller]
fn assert_says_each<'f>(said: &str, findings: impl Iterator<Item = &'f Value>) {
    let mut count = 0;
    for finding in findings {
        let [message, code] = ["message", "code"].map(|key| finding[key].as_str().unwrap());
        assert!(said.contains(message) && said.contains(code), "{said} lacks {finding}");
        count += 1;
    }
    assert_eq!(said.is_empty(), count == 0, "{said}");
}

#[test]
fn the_policy_says_each_finding() {
    for (payload, wanted) in payloads().iter().zip(by_check()) {
        let reply = policy::validate(payload.to_string().as_bytes());
        assert_eq!(reply.accepted, each(&wanted).all(|it| it["severity"] != "error"));
        assert_says_each(&reply.message.unwrap_or_default(), each(&wanted));
    }
}

#[test]
fn kubeconform_says_each_error() {
    let arguments =
        "kubeconform -strict -verbose -output json -kubernetes-version 1.32.0 manifests.yaml";
    let output = run(FOLDER, arguments).json();
    assert_eq!(each(&output["resources"]).count(), by_check().len());
    for (resource, wanted) in each(&output["resources"]).zip(by_check()) {
        let errors = each(&wanted).filter(|it| it["severity"] == "error");
        assert_says_each(resource["msg"].as_str().unwrap(), errors);
    }
}
