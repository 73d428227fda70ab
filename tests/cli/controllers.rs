//! Replays what `conformance/rehearse/admission.py` recorded of real controllers: a workload gets
//! advice exactly when some of its Pods are refused. Each case is a namespace of its own.

use std::collections::BTreeSet;
use std::io::read_to_string;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::{project, run};

const STALLS: &str = "quota/stalls-rollout";

fn cases() -> Vec<Value> {
    let set = include_bytes!("../../conformance/rehearse/answers/admission.jsonl.gz");
    let text = read_to_string(GzDecoder::new(&set[..])).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn stream<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    objects.into_iter().map(|object| format!("---\n{object}\n")).collect()
}

fn manifests(case: &Value) -> impl Iterator<Item = &Value> {
    items(&case["objects"]).iter().chain(items(&case["workloads"]))
}

/// `NAMESPACE/NAME` of each object that gets advice, and the code.
fn advice(files: &[(&str, &str)], flags: &str) -> Vec<(String, String)> {
    let arguments = format!("check --kubernetes-version 1.34 --output json {flags} new.yaml");
    let run = run(project(files).path(), &arguments);
    assert_eq!(run.status, 0, "{}{}", run.out, run.errors);
    let mut all = Vec::new();
    for object in items(&run.json()["objects"]) {
        let name = title(&object["namespace"], &object["name"]);
        let advice = items(&object["findings"]).iter().filter(|it| it["severity"] == "advice");
        all.extend(advice.map(|it| (name.clone(), it["code"].as_str().unwrap().to_owned())));
    }
    all
}

fn title(namespace: &Value, name: &Value) -> String {
    format!("{}/{}", namespace.as_str().unwrap(), name.as_str().unwrap())
}

#[test]
fn a_workload_gets_advice_exactly_when_it_lacks_pods() {
    let cases = cases();
    let advice = advice(&[("new.yaml", &stream(cases.iter().flat_map(manifests)))], "--complete");
    // Several cases bring the same PriorityClass.
    let is_about_pods = |code: &str| ![STALLS, "collision/same-object"].contains(&code);
    let advised = advice.into_iter().filter(|(_, code)| is_about_pods(code)).map(|(name, _)| name);
    let advised: BTreeSet<_> = advised.collect();
    let short = cases
        .iter()
        .flat_map(|case| items(&case["short"]).iter().map(|name| title(&case["name"], name)));
    let short: BTreeSet<_> = short.collect();
    let count: usize = cases.iter().map(|case| items(&case["workloads"]).len()).sum();
    assert!(short.len() > 100 && count - short.len() > 100);
    assert_eq!((&advised - &short, &short - &advised), Default::default(), "needless, and missed");
}

#[test]
fn a_change_gets_advice_exactly_when_it_stalls_or_lacks_pods() {
    let mut cases = cases();
    cases.retain(|case| case["change"].is_object());
    let outcomes = BTreeSet::from_iter(cases.iter().filter_map(|case| case["outcome"].as_str()));
    assert_eq!(outcomes, ["done", "short", "stalled"].into());

    let export = stream(cases.iter().flat_map(|case| items(&case["export"])));
    let alone = stream(cases.iter().map(|case| &case["change"]));
    let before = stream(cases.iter().flat_map(|case| manifests(case).chain([&case["tight"]])));
    let after = stream(cases.iter().flat_map(|case| {
        let change = &case["change"];
        manifests(case)
            .chain([&case["tight"]])
            .map(move |it| if it["metadata"] == change["metadata"] { change } else { it })
    }));
    for (other, new, flags) in [
        (&export, &alone, "--state other.yaml"),
        (&export, &after, "--state other.yaml"),
        (&before, &after, "--complete --old other.yaml"),
    ] {
        let advice = advice(&[("other.yaml", other), ("new.yaml", new)], flags);
        for case in &cases {
            let change = &case["change"];
            let name = title(&case["name"], &change["metadata"]["name"]);
            let rolls = change["spec"]["template"]["metadata"]["labels"]["round"].is_string();
            let own = advice.iter().find(|it| it.0 == name && (rolls || it.1 != STALLS));
            let foreseen =
                own.map_or("done", |it| if it.1 == STALLS { "stalled" } else { "short" });
            assert_eq!(foreseen, case["outcome"], "{name} with {flags}");
        }
    }
}
