//! `kubeverdict rehearse`: the scenarios with known answers, its flags, and snapshots as kubectl writes them.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{deployment, node, pod, service, with};

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/rehearse");

/// The exit status, and all that it printed.
fn rehearse(folder: impl AsRef<Path>, arguments: &str, input: impl Into<Vec<u8>>) -> (i32, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    program.current_dir(folder).arg("rehearse").args(arguments.split_whitespace());
    let output = program.env_remove("CLICOLOR_FORCE").write_stdin(input).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn says((status, text): (i32, String), wanted: i32, words: &str) {
    assert!(status == wanted && text.contains(words), "status {status}:\n{text}");
}

#[test]
fn the_scenarios_give_their_expected_results() {
    let table = fs::read_to_string(format!("{SCENARIOS}/expected.tsv")).unwrap();
    assert!(table.lines().count() > 15);
    for row in table.lines().skip(1) {
        let [arguments, object, ok, words] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let (status, text) = rehearse(SCENARIOS, &format!("--output json {arguments}"), "");
        let steps =
            serde_json::from_str::<Value>(&text).unwrap()["steps"].as_array().unwrap().clone();
        let (kind, name) = object.split_once('/').unwrap();
        let step = steps.iter().rfind(|step| step["kind"] == kind && step["name"] == name).unwrap();
        assert!(step["ok"] == (ok == "true") && step.to_string().contains(words), "{row}: {step}");
        assert_eq!(status, i32::from(steps.iter().any(|step| step["ok"] == false)), "{row}");
    }
}

#[test]
fn text_has_a_line_for_each_step_and_what_happens_below_it() {
    let arguments = "--state drain-spends-budget.state.yaml --drain n1 no-room-now.apply.yaml";
    insta::assert_snapshot!(rehearse(SCENARIOS, arguments, "").1);
}

#[test]
fn mistakes_are_named() {
    let run = |arguments, input| {
        rehearse(SCENARIOS, &format!("--state no-room-now.state.yaml {arguments}"), input)
    };
    says(run("--drain N1", ""), 1, "not found");
    says(run("--delete Service/none", ""), 1, "not found");
    says(run("--delete n1", ""), 2, "KIND/NAME");
    says(run("--kubernetes-version 1.33..1.34", ""), 2, "one cluster");
    says(run("--cluster-cidr 10.0.0.0", ""), 2, "not a CIDR");
    says(run("--state missing.yaml", ""), 2, "missing.yaml");
    says(run("--state - -", ""), 2, "not both");
    says(run("", "a: [\n"), 1, "stdin");
    let wrong = with(node("n2"), json!({"status": {"allocatable": {"cpu": "many"}}})).to_string();
    says(run("--state -", &wrong), 2, "Node n2: status.allocatable[cpu]");
}

#[test]
fn flags_reach_their_parts() {
    let n2 = node("n2").to_string();
    says(
        rehearse(SCENARIOS, "--cluster-cidr 10.8.0.0/16 --node-cidr-mask-size 26", &*n2),
        0,
        "10.8.0.0/26",
    );
    says(rehearse(SCENARIOS, "--kubelet-port 1", &*n2), 0, "192.0.2.1:1 ");
    says(
        rehearse(SCENARIOS, "--kubelet-preferred-address-types Hostname,ExternalIP", &*n2),
        1,
        "only InternalIP",
    );
    says(rehearse(SCENARIOS, "--state no-room-now.state.yaml", ""), 0, "192.0.2.1:10250");
    let high =
        service("web", json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": 32000}]}));
    says(
        rehearse(SCENARIOS, "-n shop --deny-warnings --quiet", high.to_string()),
        1,
        "Service shop/web",
    );
}

/// Long enough to be cut into pieces, with text that looks like the places to cut at. Together the
/// Pods leave 1m of the Node.
#[test]
fn a_long_list_is_read_whole_in_every_form() {
    let note = "],\"items\":[{\\\n- a\nitems:\n".repeat(40);
    let pods = (0..100).map(|it| {
        let own = pod(&format!("p{it}"), if it == 0 { "19m" } else { "20m" });
        with(own, json!({"metadata": {"annotations": {"note": note}}}))
    });
    let items: Vec<Value> = pods.chain([node("n1")]).collect();
    let list = json!({"apiVersion": "v1", "items": items, "kind": "List"});
    let yaml = |indent: &str| {
        let lines: String =
            items.iter().map(|item| format!("{indent}- {item}\n# more\n")).collect();
        format!(
            "{}\n---\napiVersion: v1\nitems:\n{lines}kind: List\n---\n",
            service("web", json!({}))
        )
    };
    let utf16 = format!("\u{feff}{}", yaml("").replace('\n', "\r\n"));
    let forms: [Vec<u8>; 6] = [
        list.to_string().into(),
        format!("{}\n{list:#}\n---\n# nothing more\n", service("web", json!({}))).into(),
        items.iter().map(Value::to_string).collect::<String>().into(),
        yaml("").into(),
        format!("# exported\n---\n{}", yaml("  ")).into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("new.json"), deployment("new", 1, "2m").to_string()).unwrap();
    for form in forms {
        says(rehearse(&folder, "--state - new.json", form), 1, "other Pods leave 1m");
    }
    let broken = yaml("").replace("\"p90\"", "\"p90\"]");
    says(rehearse(&folder, "--state - new.json", broken), 2, "line 185");
    says(rehearse(&folder, "--state - new.json", &list.to_string()[..150_000]), 2, "line 1");
}
