//! What `check` prints.

use crate::{BAD, GOOD, WIDGET, object, pipe, project, run};

const FORMATS: [&str; 8] =
    ["text", "json", "sarif", "junit", "tap", "github", "gitlab", "markdown"];

#[test]
fn every_format_keeps_its_shape_and_escapes() {
    let odd = BAD.replace("Bad", r#""<a&b>\n::error::{0} # TODO 100%""#);
    let text = format!(
        "# Source: shop/templates/map.yaml\n{odd}---\n{GOOD}  name: good\n---\n{WIDGET}---\na: [\n"
    );
    let folder = project(&[("a, b#.yaml", &text)]);
    for format in FORMATS {
        let checked = run(&folder, &format!("check --kubernetes-version 1.34 -o {format} ."));
        assert_eq!(checked.status, 1);
        let steady = match checked.out.split_once(r#"kubeverdict" time=""#) {
            Some((before, after)) => {
                format!("{before}kubeverdict{}", &after[after.find('"').unwrap()..])
            }
            None => {
                checked.out.replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"VERSION\"")
            }
        };
        insta::assert_snapshot!(format, steady);
    }
}

#[test]
fn a_secret_value_is_never_shown() {
    let item = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}";
    let documents = [
        object("v1", "Secret", "data:\n  password: hunter2!"),
        object("v1", "Secret", "data: {password: hunter2!}"),
        object("v1", "Secret", "data:\n  password:\n    hunter2!"),
        object("v1", "Secret", "data:\n  password: |\n    hunter2: x"),
        object("v1", "Secret", "stringData:\n  bad key: hunter2"),
        object("v1", "Secret", "stringData:\n  a: hunter2\n  a: b"),
        object("v1", "Secret", "stringData:\n  a: hunter2: [\n"),
        object("v1", "Secret", "stringData:\n  a: !hunter2"),
        object("v1", "Secret", "stringData:\n  a: *hunter2"),
        object("v1", "Secret", "password: hunter2"),
        item.replace("name: s", "name: S"),
        format!("{{apiVersion: v1, kind: List, items: [{item}, {{apiVersion: v1, kind: Pod}}]}}"),
    ];
    for format in FORMATS {
        let checked = pipe(documents.join("\n---\n"), &format!("check -o {format}"));
        assert!(checked.status == 1 && !checked.out.contains("hunter2"), "{}", checked.out);
    }
    pipe(&documents[0], "check").says(1, "password: <hidden>");
}

#[test]
fn quiet_prints_only_what_fails_and_verbose_everything() {
    let warned = format!("{GOOD}  name: good\n");
    assert_eq!(pipe(&warned, "check --quiet").out, "");
    pipe(&warned, "check --quiet --deny-warnings").says(1, "warning: kubectl ignores");
    pipe(GOOD, "check -v").says(0, "accepted: stdin:1: ConfigMap good");
}

#[test]
fn completions_know_the_flags() {
    pipe("", "completions bash").says(0, "--deny-warnings");
}
