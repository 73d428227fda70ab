//! A marker in the value of a Secret or an env var reaches no output, whatever befalls the file.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{deployment, object, pipe, project, run};

const MARKER: &str = "marker7";
const COMMANDS: [&str; 12] = [
    "check -v --deny-unchecked",
    "check --apply server --field-validation Warn --kubernetes-version 1.29,1.36",
    "check -o json",
    "check -o sarif",
    "check -o junit",
    "check -o tap",
    "check -o github",
    "kubeconform -strict -verbose",
    "kubeconform -output json -verbose",
    "rehearse",
    "rehearse -o json",
    "check --old a0.yaml --dropped-fields reject",
];

fn files() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/secrets")
}

fn texts(folder: &str) -> Vec<String> {
    let mut paths: Vec<_> =
        files().join(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Each text is a named file, so that none is skipped. The first must parse.
fn assert_no_leak(texts: &[String]) {
    let folder = project(&[]);
    let names: Vec<String> = (0..texts.len()).map(|number| format!("a{number}.yaml")).collect();
    names.iter().zip(texts).for_each(|(name, it)| fs::write(folder.path().join(name), it).unwrap());
    fs::copy(files().join("definition.yaml"), folder.path().join("crd.yaml")).unwrap();
    for command in COMMANDS {
        let output = |names: &[String]| {
            let ran = run(&folder, &format!("{command} --crds crd.yaml {}", names.join(" ")));
            assert!(ran.status < 2, "{command}: {}", ran.errors);
            ran.out + &ran.errors
        };
        let leaks = |names: &[String]| output(names).to_lowercase().contains(MARKER);
        let mut suspects = names.as_slice();
        if leaks(suspects) {
            while let (first @ [_, ..], second) = suspects.split_at(suspects.len() / 2) {
                suspects = if leaks(first) { first } else { second };
            }
            let text = fs::read_to_string(folder.path().join(&suspects[0])).unwrap();
            panic!("{command} shows the marker of\n{text}\nin\n{}", output(suspects));
        }
    }
}

/// A slip of the hand, of an editor or of a template. It leaves each marker whole.
fn mutate(text: &str, random: &mut Rng) -> String {
    const LINES: [&str; 6] = ["---", "...", "--- x", "\t", "items:", "kind: ConfigMap"];
    const MARKS: &[u8] = b" \t\n:,{}[]\"'#&*!|>-?%@=\\x";
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let at = random.usize(..lines.len());
    let line = lines[at].clone();
    let is_in_marker = |at: usize| {
        let mut starts = line.match_indices("MARKER7").chain(line.match_indices(MARKER));
        starts.any(|(start, _)| (start..start + MARKER.len()).contains(&at))
    };
    let column = Some(random.usize(..=line.len())).filter(|&at| !is_in_marker(at)).unwrap_or(0);
    match random.usize(..12) {
        0 => _ = lines.remove(at),
        1 => lines.insert(at, line),
        2 => lines.insert(at, random.choice(LINES).unwrap().into()),
        3 => lines[at] = line.trim_start().into(),
        4 => lines[at] = line.strip_prefix("  ").unwrap_or(&line).into(),
        5 => lines[at] = format!("  {line}"),
        6 => lines[at] = line.replace(['"', '\''], ""),
        7 => lines[at] = line.replace(": ", ":"),
        8 if at > 0 => lines.swap(at - 1, at),
        9 if column < line.len() && !is_in_marker(column) => _ = lines[at].remove(column),
        _ => lines[at].insert(column, char::from(*random.choice(MARKS).unwrap())),
    }
    lines.join("\n") + "\n"
}

#[test]
fn no_mutation_brings_the_marker_out() {
    let count = std::env::var("MUTANTS").map_or(1500, |count| count.parse().unwrap());
    let (bases, mut random) = (texts("bases"), Rng::with_seed(7));
    let mutant = |number: usize| {
        let base = bases[number % bases.len()].clone();
        (0..random.usize(1..=2)).fold(base, |text, _| mutate(&text, &mut random))
    };
    let mutants: Vec<String> = (0..count).map(mutant).collect();
    mutants.chunks(3000).for_each(|some| assert_no_leak(&[&bases, some].concat()));
}

#[test]
fn known_slips_do_not_either() {
    let secret = |rest: &str| object("v1", "Secret", rest);
    let more = [
        secret("stringData: {token: a,MARKER7}"),
        secret("stringData: {token: a,MARKER7: 1}"),
        secret("stringData: {token: {MARKER7, MARKER7}}"),
        secret("stringData:\n  PASSWORD=MARKER7: x"),
        secret("stringData:\n  config: |\n  MARKER7: 1"),
        secret("stringData:\n  config: |\n    a: b\nMARKER7: 1"),
        secret("stringData:\n  a: &MARKER7\n  b: !MARKER7\n  c: *MARKER7"),
        secret("stringData:\n  a: b\n---\nMARKER7: 1\nMARKER7: 2"),
        secret("    password:MARKER7"),
        secret("data: {a: MARKER7}") + &object("v1", "ConfigMap", "data: {a: 1}"),
        deployment("env: [PASSWORD=MARKER7], evn: [{valu: MARKER7}]", ""),
        deployment("env: {PASSWORD: MARKER7}", ""),
        deployment("env: [{name: A, value:MARKER7: x}]", ""),
    ];
    assert_no_leak(&[texts("slips"), more.into()].concat());
}

#[test]
fn a_payload_keeps_its_values_too() {
    let definition = fs::read_to_string(files().join("definition.yaml")).unwrap();
    let definition = &kubeverdict::Object::from_manifest(&definition).unwrap()[0];
    let definition = json!(kubeverdict::hosts::policy::as_sent(definition));
    let objects = [
        json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"password:MARKER7": "x"}}),
        json!({"apiVersion": "example.com/v1", "kind": "Runner",
               "spec": {"env": [{"value": "MARKER7"}]}}),
    ];
    for mut object in objects {
        object["metadata"] = json!({"name": "a"});
        let payload = json!({"settings": {"customResourceDefinitions": [definition]},
                             "request": {"operation": "CREATE", "object": object}});
        let reply = kubeverdict::hosts::policy::validate(payload.to_string().as_bytes());
        let report: Value = pipe(payload.to_string(), "review").json();
        for said in [format!("{reply:?}"), report.to_string()] {
            assert!(said.contains("<hidden>") && !said.contains("MARKER7"), "{said}");
        }
    }
}

#[test]
fn what_is_no_secret_is_still_shown() {
    let shown = |text: String, line: &str| pipe(text, "check").says(1, line);
    shown(
        deployment("imagePullPolicy: Sometimes", ""),
        "image: nginx, imagePullPolicy: Sometimes}",
    );
    shown(deployment("env: [{name: '', value: x}]", ""), "[{name: '', value: <hidden>}]");
    shown(object("v1", "ConfigMap", "data:\n  port: 8080 # web"), "port: 8080\n");
    shown(object("v1", "Secret", "stringDatta:\n  a: b"), "did you mean \"stringData\"");
    shown(object("v1", "Secret", "data:\n  password: a!"), "password: <hidden>");
    shown(object("v1", "Service", "spec:\n  ports: a: b"), "ports: a: b");
    shown(r#"{"apiVersion":"v1","kind":"Pod","spec":{"hostname":12}}"#.into(), r#""hostname":12}"#);
    let named = deployment("env: [{name: A, value: *app}], bogus: 1", "");
    shown(named.replace("name: demo", "name: &app demo"), "in Deployment demo");
}
