//! kubeconform's flags, output and exit status.

use crate::{BAD, GOOD, WIDGET, pipe, project, run};

#[test]
fn text_has_a_line_for_each_result_and_a_summary() {
    let folder =
        project(&[("a/good.yaml", GOOD), ("a/widget.yaml", WIDGET), ("a/x-test.yaml", BAD)]);
    let flags = "-summary -verbose -n 2 -ignore-missing-schemas -ignore-filename-pattern -test";
    let expected = "a/good.yaml - ConfigMap good is valid\n\
        a/widget.yaml - w Widget skipped\n\
        Summary: 2 resources found in 2 files - Valid: 1, Invalid: 0, Errors: 0, Skipped: 1\n";
    run(&folder, &format!("kubeconform {flags} a")).says(0, expected);
    run(&folder, "kubeconform a")
        .says(1, "Widget w failed validation: could not find schema for Widget");
    run(&folder, "kubeconform missing.yaml").says(1, "missing.yaml - failed validation:");
}

#[test]
fn strict_refuses_unknown_fields_and_repeated_keys() {
    for (rest, words) in
        [("colour: red\n", "is invalid: colour"), ("  name: good\n", "error unmarshalling")]
    {
        let text = format!("{GOOD}{rest}");
        assert_eq!(pipe(&text, "kubeconform --strict=false -kubernetes-version 1.34.0").status, 0);
        pipe(&text, "kubeconform -strict -").says(1, words);
    }
}

#[test]
fn kinds_are_skipped_or_rejected() {
    assert_eq!(pipe(BAD, "kubeconform -skip Pod,v1/ConfigMap").status, 0);
    pipe(GOOD, "kubeconform -reject=ConfigMap").says(1, "prohibited resource kind ConfigMap");
}

#[test]
fn the_other_formats_keep_their_shapes() {
    let text = format!("{GOOD}---\n{BAD}---\n{BAD}");
    let answer = pipe(&text, "kubeconform -output json -summary -exit-on-error").json();
    assert_eq!(
        answer["summary"],
        serde_json::json!({"valid": 1, "invalid": 1, "errors": 0, "skipped": 0})
    );
    assert_eq!(answer["resources"][0]["status"], "statusInvalid");
    assert_eq!(answer["resources"][0]["validationErrors"][0]["path"], "/metadata/name");
    assert_eq!(answer["resources"][0]["validationErrors"][0]["code"], "name/invalid");
    pipe(&text, "kubeconform -output tap")
        .says(1, "TAP version 13\nok 1 - stdin (v1/ConfigMap//good)\nnot ok 2 - ");
    pipe(&text, "kubeconform -output junit")
        .says(1, r#"<testsuite name="stdin" id="1" tests="3" failures="2""#);
}

#[test]
fn wrong_flags_are_status_1_in_kubeconforms_words() {
    for (flags, words) in [
        ("-output yaml", "possible values"),
        (
            "-summary -sxyz=1",
            "flag provided but not defined: -sxyz\nUsage: kubeverdict kubeconform [",
        ),
        ("-schema-location {{.Foo}}", "failed initialising schema location registry: "),
        ("-cache y", "failed opening cache folder y: stat y: "),
    ] {
        pipe(GOOD, &format!("kubeconform {flags}")).says(1, words);
    }
}

#[test]
fn a_path_is_cleaned_before_it_is_matched_or_shown() {
    let folder = project(&[("old/a.yaml", BAD), ("new/a.yaml", GOOD)]);
    let checked = run(&folder, "kubeconform -verbose -ignore-filename-pattern ^old ./old .");
    assert_eq!(checked.out.replace('\\', "/"), "new/a.yaml - ConfigMap good is valid\n");
}

#[test]
fn an_approximate_release_is_named_beside_a_refusal() {
    let notes = |rest| {
        let text = crate::deployment("", rest);
        pipe(text, "kubeconform -kubernetes-version 1.20.0").errors.matches("approximate").count()
    };
    assert_eq!((notes("replicas: 1"), notes("replicas: -1")), (0, 1));
}

#[test]
fn a_generated_name_is_marked() {
    let text = GOOD.replace("name: good", "generateName: a-");
    pipe(text, "kubeconform -verbose").says(0, "ConfigMap a-{{ generateName }} is valid");
}

#[cfg(unix)]
#[test]
fn an_empty_pipe_passes_but_no_input_at_all_fails() {
    pipe("", "kubeconform -summary").says(0, "0 resource found");
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    let output = program.arg("kubeconform").stdin(std::process::Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn a_link_gives_the_program_another_name() {
    let folder = project(&[]);
    let call = |name: &str, arguments| {
        let link = folder.path().join(name);
        if !link.exists() {
            std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_kubeverdict"), &link).unwrap();
        }
        crate::run_program(
            assert_cmd::Command::new(link),
            folder.path(),
            arguments,
            GOOD.as_bytes(),
        )
    };
    call("kubeconform", "-summary").says(0, "Summary: 1 resource found parsing stdin - Valid: 1");
    call("kubeconform", "-h").says(0, "/kubeconform [OPTION]... [FILE OR FOLDER]...\n");
    call("kubeconform", "-kubernetes-version 1.34").says(1, "1.34 is not a valid version");
    assert_eq!(pipe(GOOD, "kubeconform -kubernetes-version 1.34").status, 0);
    call("kubectl-verdict", "check --help").says(0, "Usage: kubectl verdict check");
}
