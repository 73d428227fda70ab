//! `make run`, as a newcomer meets it.

use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn run(settings: &str, manifest: &str) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_kubeverdict-runner"))
        .current_dir(ROOT)
        .args(["run", "--settings", settings, manifest, "--module"])
        .arg(kubeverdict_runner::built("kubeverdict.wasm"))
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_examples_are_what_their_names_say() {
    let (status, text) = run("examples/settings.yaml", "examples/manifests/accepted.yaml");
    assert_eq!(status, Some(0), "{text}");
    assert!(text.ends_with("2 admitted, 0 refused\n") && !text.contains("warning"), "{text}");

    let (status, text) = run("examples/settings.yaml", "examples/manifests/refused.yaml");
    assert_eq!(status, Some(1), "{text}");
    assert!(text.contains("* spec.ports[0].nodePort: Invalid value: "), "{text}");
    assert!(text.ends_with("0 admitted, 3 refused\n"), "{text}");
}

#[test]
fn the_other_objects_of_the_files_answer_the_lookups() {
    let (status, text) = run("examples/settings.yaml", "examples/manifests/no-pods.yaml");
    assert_eq!(status, Some(0), "{text}");
    for words in ["room for 2 of its 4 Pods", "[pod-security/", "[service-account/missing]"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let (status, text) = run("examples/settings.yaml", "missing.yaml");
    assert_eq!(status, Some(2));
    assert!(text.contains("cannot read missing.yaml"), "{text}");

    let (status, text) = run("policy.yaml", "examples/manifests/accepted.yaml");
    assert_eq!(status, Some(2));
    assert!(text.contains("in policy.yaml: invalid settings: "), "{text}");
}
