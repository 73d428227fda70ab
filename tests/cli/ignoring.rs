//! `--ignore`, `--deny`, the comment and the annotation.

use kubeverdict::hosts::policy;
use kubeverdict::{Object, Project, Settings, Source, Status};
use serde_json::json;

use crate::{BAD, GOOD, Run, WIDGET, deployment, object, pipe};

const SHADOWED: &str = "env: [{name: A, value: a}, {name: A, value: b}]";

const TWO_CONTAINERS: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: demo
spec:
  containers:
  - name: one
    image: nginx
    ports:
    - containerPort: 70000
  - name: two
    image: nginx
    ports:
    - containerPort: 80000
";

/// `CODE:LINE` of each finding.
fn found(run: &Run) -> Vec<String> {
    let answer = run.json();
    let objects = answer["objects"].as_array().unwrap().iter();
    let findings = objects.flat_map(|object| object["findings"].as_array().unwrap());
    findings.map(|it| format!("{}:{}", it["code"].as_str().unwrap(), it["line"])).collect()
}

fn findings_in(text: &str) -> Vec<String> {
    found(&pipe(text, "check -o json"))
}

#[test]
fn a_flag_takes_a_code_or_a_family_and_the_summary_counts() {
    let warned = deployment(SHADOWED, "");
    pipe(&warned, "check --deny-warnings").says(1, "env/shadowed");
    for codes in ["env/shadowed", "env", "env/*", "name,env"] {
        let flags = format!("check --deny-warnings --ignore {codes}");
        pipe(&warned, &flags).says(0, "; 1 finding ignored");
        pipe(&warned, &format!("check --deny {codes}")).says(1, "1 warning (denied)");
    }
    pipe(&warned, "check --deny name").says(0, "1 warning\n");
    pipe(WIDGET, "check --deny unchecked/kind").says(1, "no CustomResourceDefinition");
    pipe(WIDGET, "check --deny-unchecked --ignore unchecked").says(0, "1 unchecked");
    let answer = pipe(BAD, "check -o json --ignore name/invalid").json();
    assert_eq!(answer["objects"][0]["status"], "accepted");
    assert_eq!([&answer["objects"][0]["ignored"], &answer["summary"]["ignored"]], [1, 1]);
}

#[test]
fn a_code_stands_above_its_family_and_a_denial_above_an_ignore() {
    for (flags, status) in [
        ("--ignore env --deny env/shadowed", 1),
        ("--ignore env/shadowed --deny env", 0),
        ("--ignore env --deny env", 1),
    ] {
        assert_eq!(pipe(deployment(SHADOWED, ""), &format!("check {flags}")).status, status);
    }
}

#[test]
fn an_unknown_code_is_an_error_wherever_it_stands() {
    pipe(GOOD, "check --ignore name/invald").says(2, r#"did you mean "name/invalid"?"#);
    pipe(GOOD, "check --deny no/such-code").says(2, "no/such-code");
    for comment in ["ignore name/invald", "ignore", "ignore-next-line name", "ignore env, nmae"] {
        let found = findings_in(&format!("# kubeverdict: {comment}\n{GOOD}"));
        assert_eq!(found[0], "ignore/unknown-code:1", "{comment}");
    }
    let annotated = format!("{GOOD}  annotations: {{kubeverdict/ignore: nothing/known}}\n");
    pipe(annotated, "check").says(1, "nothing/known");
    pipe(format!("# kubeverdict: ignores nothing here\n{GOOD}"), "check").says(0, "1 accepted");
}

#[test]
fn an_ignore_that_matches_nothing_is_reported() {
    pipe(GOOD, "check --deny-warnings --ignore env").says(0, "the ignore of env is unused");
    let idle = format!("# kubeverdict: ignore name/invalid, env\n{BAD}");
    pipe(&idle, "check").says(0, "env matches nothing");
    pipe(&idle, "check --deny ignore/unused").says(1, "stdin:1:1");
    assert!(findings_in(&idle.replace("env", "env, ignore/unused")).is_empty());
    // Its definition might have given the finding.
    let unchecked = format!("# kubeverdict: ignore schema\n{WIDGET}");
    assert_eq!(findings_in(&unchecked), ["unchecked/kind:2"]);
}

#[test]
fn a_comment_covers_its_document_or_its_field() {
    const COMMENT: &str = "# kubeverdict: ignore port/invalid";
    let after = |line: &str, more: String| TWO_CONTAINERS.replace(line, &format!("{line}{more}"));
    let (beside, below) = (format!("  {COMMENT}"), |indent| format!("\n{:indent$}{COMMENT}", ""));
    let cases: [(String, &[&str]); 11] = [
        (format!("{COMMENT}\n{TWO_CONTAINERS}"), &[]),
        (format!("{TWO_CONTAINERS}{COMMENT}"), &[]),
        (format!("{COMMENT}\n---\n{TWO_CONTAINERS}"), &[]),
        (format!("{GOOD}--- {COMMENT}\n{TWO_CONTAINERS}"), &[]),
        (after("kind: Pod", beside.clone()), &[]),
        (after("containers:", beside.clone()), &[]),
        (after("70000", beside.clone()), &["port/invalid:14"]),
        (after("name: one", beside.clone()), &["port/invalid:14"]),
        (after("70000", below(2)), &["port/invalid:10"]),
        (after("name: two", below(4)), &["port/invalid:10", "port/invalid:15", "ignore/unused:12"]),
        (
            format!("{COMMENT}\n{TWO_CONTAINERS}---\n{}", TWO_CONTAINERS.replace("demo", "other")),
            &["port/invalid:26", "port/invalid:30"],
        ),
    ];
    for (text, wanted) in cases {
        assert_eq!(findings_in(&text), wanted, "{text}");
        assert_eq!(findings_in(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), wanted);
    }
}

#[test]
fn a_comment_may_be_spelt_freely_and_give_a_reason() {
    for comment in [
        "#kubeverdict:ignore name",
        "## kubeverdict: ignore=name/invalid",
        "# kubeverdict: ignore name/invalid -- see ops/renaming",
        "# kubeverdict: ignore name/invalid because of the script, which renames it",
        "# kubeverdict: ignore name/invalid: https://example.com/why",
        "# kubeverdict: ignore ignore/unused name/invalid.",
    ] {
        assert!(findings_in(&format!("{comment}\n{BAD}")).is_empty(), "{comment}");
    }
}

#[test]
fn text_that_looks_like_the_comment_ignores_nothing() {
    for data in [
        "|\n    # kubeverdict: ignore name",
        "|\n    a\n    # kubeverdict: ignore name/unknown\n",
        "'a # kubeverdict: ignore name'",
        "\"a\n    # kubeverdict: ignore name\"",
        "a\n#  b: c # kubeverdict: ignore name",
    ] {
        assert_eq!(
            findings_in(&format!("{BAD}data:\n  a: {data}\n")),
            ["name/invalid:4"],
            "{data}"
        );
    }
    assert!(
        findings_in(&format!("{BAD}data:\n  a: |\n    b\n# kubeverdict: ignore name")).is_empty()
    );
    let on_header = format!("{GOOD}data:\n  a b: | # kubeverdict: ignore name, field\n    b\n");
    assert_eq!(findings_in(&on_header), ["ignore/unused:6"]);
}

#[test]
fn an_annotation_covers_its_own_object_in_a_list_too() {
    let item = |name: &str, codes: &str| {
        let metadata = json!({"name": name, "annotations": {"kubeverdict/ignore": codes}});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
    };
    let items = [item("One", "name/invalid"), item("Two", "env, ignore/unused")];
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    assert_eq!(
        pipe(list.to_string(), "check -o json").statuses(),
        ["stdin accepted", "stdin refused"]
    );
}

#[test]
fn an_ignored_error_lets_no_later_stage_pass_unseen() {
    let misspelt = deployment("imagePulPolicy: Always", "replicas: -1");
    assert_eq!(findings_in(&misspelt), ["field/unknown:5"]);
    assert_eq!(
        found(&pipe(&misspelt, "check -o json --ignore field/unknown")),
        ["field/out-of-range:5"]
    );
    let commented = format!("{misspelt}# kubeverdict: ignore field/unknown\n");
    assert_eq!(findings_in(&commented), ["field/out-of-range:5"]);
    // While the server still stops at the first, the others stay behind it.
    assert_eq!(found(&pipe(&misspelt, "check -o json --ignore env")), ["field/unknown:5"]);

    let labels = "  labels: {pod-security.kubernetes.io/enforce: baseline}";
    let namespace = object("v1", "Namespace", labels);
    let pod = TWO_CONTAINERS.replace("spec:", "  namespace: demo\nspec:\n  hostPID: true");
    let both = format!("{namespace}---\n{pod}");
    pipe(both, "check --ignore port").says(1, "pod-security/host-namespaces");
}

#[test]
fn what_follows_from_an_ignored_error_is_no_new_finding() {
    let variable = deployment("ports: [{containerPort: '${PORT}'}]", "");
    pipe(variable, "check --deny-warnings --ignore field/wrong-type").says(0, "1 finding ignored");
    let port = deployment("ports: [{containerPort: 70000}]", "");
    let on_the_host = port.replace("spec: {containers", "spec: {hostNetwork: true, containers");
    pipe(on_the_host, "check --deny-warnings --ignore port").says(0, "1 accepted");
}

#[test]
fn an_object_whose_kind_is_excused_counts_as_unchecked() {
    let old = object("extensions/v1beta1", "Ingress", "");
    pipe(&old, "check --deny-warnings --ignore kind").says(0, "1 unchecked");
    pipe(&old, "check --deny-unchecked --ignore kind").says(1, "nothing else was checked");
}

#[test]
fn findings_past_the_limit_are_not_taken_for_ignored() {
    let fields: String = (0..150).map(|number| format!("x{number}: a\n")).collect();
    let text = format!("{GOOD}{fields}data: []\n");
    pipe(&text, "check --ignore field/unknown").says(1, "ignore/past-limit");
    assert!(!pipe(&text, "check --ignore env").out.contains("ignore/past-limit"));
}

#[test]
fn the_library_honours_the_author_and_the_policy_does_not() {
    let annotated = format!("{BAD}  annotations: {{kubeverdict/ignore: name}}\n");
    for text in [&annotated, &format!("# kubeverdict: ignore name\n{BAD}")] {
        let (settings, sources) = (Settings::default(), [Source::new("it.yaml", text)]);
        let verdicts = Project::new(&settings, &sources).check(sources[0]);
        assert_eq!((verdicts[0].status, verdicts[0].ignored), (Status::Accepted, 1));
    }
    let request =
        json!({"operation": "CREATE", "object": Object::from_manifest(&annotated).unwrap()[0]});
    let payload = json!({"settings": {}, "request": request}).to_string();
    assert!(!policy::validate(payload.as_bytes()).accepted);
    assert_eq!(pipe(payload, "review").json()["allowed"], false);
}

#[test]
fn each_comment_in_the_manual_is_needed() {
    let page = include_str!("../../docs/ignoring.md");
    let example = page.split("```yaml\n").nth(1).unwrap().split_once("```").unwrap().0;
    pipe(example, "check --deny-warnings").says(0, "3 findings ignored");
}
