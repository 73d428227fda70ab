//! `--write-baseline` and `--baseline`.

use std::fs;

use tempfile::TempDir;

use crate::{BAD, GOOD, Run, WIDGET, deployment, object, project, run, write};

const CHECK: &str = "check --deny-warnings --baseline known.lock .";

fn with_baseline(files: &[(&str, &str)], flags: &str) -> TempDir {
    let folder = project(files);
    run(&folder, &format!("check --write-baseline known.lock {flags} .")).says(0, "wrote");
    folder
}

fn stored(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("known.lock")).unwrap()
}

fn after_edit(before: &str, after: &str) -> Run {
    let folder = with_baseline(&[("web.yaml", before)], "");
    run(&folder, CHECK).says(0, "in the baseline");
    write(folder.path(), &[("web.yaml", after)]);
    run(&folder, CHECK)
}

fn pod(containers: &[(&str, u32)]) -> String {
    let items = containers.iter().map(|(name, port)| {
        format!("  - name: {name}\n    image: nginx:1\n    ports:\n    - containerPort: {port}\n")
    });
    object("v1", "Pod", &format!("spec:\n  containers:\n{}", String::from_iter(items)))
}

#[test]
fn a_known_fault_outlasts_moved_lines_items_and_other_edits() {
    let before = pod(&[("one", 70000), ("two", 80)]);
    for after in [
        format!("# moved\n{GOOD}---\n{before}").replace('\n', "\r\n"),
        pod(&[("new", 81), ("two", 80), ("one", 70000)]),
        before.replace("nginx:1", "nginx:2"),
        serde_json::to_string(&kubeverdict::Object::from_manifest(&before).unwrap()[0]).unwrap(),
    ] {
        after_edit(&before, &after).says(0, "1 finding in the baseline");
    }
}

#[test]
fn a_new_or_worse_fault_fails() {
    let before = pod(&[("one", 70000), ("two", 80)]);
    for (after, words) in [
        (pod(&[("one", 70000), ("two", 70000)]), "containers[1]"),
        (pod(&[("one", 81), ("two", 70000)]), "containers[1]"),
        (pod(&[("one", 90000), ("two", 80)]), "90000"),
        (before.replace("demo", "other"), "Pod other"),
        (before.replace("demo", "demo\n  namespace: shop"), "Pod shop/demo"),
        (format!("{before}---\n{before}"), "70000"),
    ] {
        after_edit(&before, &after).says(1, words);
    }
    let twice = "env: [{name: A}, {name: A}]";
    let thrice = twice.replace(']', ", {name: A}]");
    after_edit(&deployment(twice, ""), &deployment(&thrice, "")).says(1, "env/shadowed");
}

#[test]
fn a_known_error_hides_no_new_fault_of_a_later_stage() {
    let misspelt =
        |replicas| deployment("imagePulPolicy: Always", &format!("replicas: {replicas}"));
    after_edit(&misspelt(1), &misspelt(-1)).says(1, "field/out-of-range");
    // What stood behind it all along is known too.
    let mended = misspelt(-1).replace("PulPolicy", "PullPolicy");
    after_edit(&misspelt(-1), &mended).says(0, "1 finding in the baseline no longer found");
}

#[test]
fn a_fault_is_worse_as_an_error_or_on_one_more_target() {
    let misspelt = format!("{GOOD}datta: {{}}\n");
    let folder = with_baseline(&[("a.yaml", &misspelt)], "--field-validation Warn");
    run(&folder, CHECK).says(1, "datta");
    let folder = with_baseline(&[("a.yaml", &misspelt)], "");
    run(&folder, &format!("{CHECK} --field-validation Warn")).says(0, "in the baseline");

    let folder = with_baseline(&[("a.yaml", BAD)], "--kubernetes-version 1.32..1.34");
    run(&folder, &format!("{CHECK} --kubernetes-version 1.33..1.34")).says(0, "in the baseline");
    run(&folder, &format!("{CHECK} --kubernetes-version 1.33..1.35")).says(1, "name/invalid");
}

#[test]
fn a_quota_that_is_exceeded_by_more_fails() {
    let quota = object("v1", "ResourceQuota", "spec: {hard: {requests.cpu: 1}}");
    let with = |cpu| {
        let resources = format!("resources: {{requests: {{cpu: {cpu}}}}}");
        format!("{quota}---\n{}", deployment(&resources, "replicas: 3"))
    };
    after_edit(&with("400m"), &with("450m")).says(1, "quota/exceeded");
}

#[test]
fn a_fault_follows_its_object_to_another_file_but_not_a_copy() {
    let folder = with_baseline(&[("prod/a.yaml", &format!("{BAD}---\n{GOOD}"))], "");
    write(folder.path(), &[("dev/a.yaml", BAD)]);
    run(&folder, CHECK).says(1, "dev/a.yaml");
    run(&folder, "check --baseline known.lock dev").says(1, "dev/a.yaml");
    write(folder.path(), &[("prod/a.yaml", GOOD)]);
    run(&folder, CHECK).says(0, "1 finding in the baseline\n");
    fs::remove_dir_all(folder.path().join("prod")).unwrap();
    run(&folder, CHECK).says(0, "1 finding in the baseline\n");
}

#[test]
fn it_holds_from_any_folder_and_for_a_part_of_the_files() {
    let files = [(".git/HEAD", ""), ("a/x.yaml", BAD), ("b/x.yaml", BAD)];
    let folder = with_baseline(&files, "");
    let part = run(folder.path().join("a"), "check --baseline ../known.lock x.yaml");
    part.says(0, "1 finding in the baseline");
    assert!(!part.out.contains("no longer"), "{}", part.out);
}

#[test]
fn it_is_sorted_and_the_same_wherever_the_lines_stand() {
    let (other, port) = (BAD.replace("Bad", "Awful"), pod(&[("one", 70000)]));
    let one = with_baseline(&[("b.yaml", &format!("{BAD}---\n{other}")), ("a.yaml", &port)], "");
    let two = with_baseline(&[("b.yaml", &format!("\n{other}---\n{BAD}")), ("a.yaml", &port)], "");
    assert_eq!(stored(&one), stored(&two));
    // Users keep this in their repositories, so the digests must never change.
    insta::assert_snapshot!("first_version", stored(&one));
}

#[test]
fn it_holds_no_secret_value_and_no_digest_of_one() {
    let baseline_with = |secret: &str| {
        let documents = [
            object("v1", "Secret", &format!("data: {{password: {secret}!}}")),
            object("v1", "Secret", &format!("stringData: {{password:{secret}}}")),
            object("v1", "Secret", &format!("stringData: {{a: &a {secret}!}}\ntype: [*a]")),
            object("v1", "Secret", &format!("stringData:\n  a: {secret}: [")),
            deployment(&format!("env: [{{name: A, value: {secret}, valueFrom: {{}}}}]"), ""),
        ];
        stored(&with_baseline(&[("a.yaml", &documents.join("\n---\n"))], ""))
    };
    let (one, other) = (baseline_with("hunter2hunter"), baseline_with("opensesame123"));
    assert!(one.lines().count() >= 7 && !one.contains("hunter2"), "{one}");
    assert_eq!(one, other);
}

#[test]
fn an_unchecked_kind_is_recorded_only_where_it_fails() {
    assert!(!stored(&with_baseline(&[("a.yaml", WIDGET)], "")).contains("unchecked"));
    let folder = with_baseline(&[("a.yaml", WIDGET)], "--deny-unchecked");
    run(&folder, &format!("{CHECK} --deny-unchecked")).says(0, "1 unchecked");
    write(folder.path(), &[("b.yaml", &WIDGET.replace("name: w", "name: x"))]);
    run(&folder, &format!("{CHECK} --deny-unchecked")).says(1, "b.yaml");
}

#[test]
fn a_broken_baseline_stops_the_run_and_no_other_file_is_overwritten() {
    let folder = with_baseline(&[("a.yaml", BAD)], "");
    let whole = stored(&folder);
    for (text, status, words) in [
        (format!("\u{feff}{}", whole.replace('\n', "\r\n")), 0, "in the baseline"),
        (whole.replace("\n]", "\n=======\n]"), 2, "line 3 is broken"),
        (whole.replace(":1,", ":2,"), 2, "newer kubeverdict"),
        (String::new(), 2, "is not a baseline"),
    ] {
        write(folder.path(), &[("known.lock", &text)]);
        run(&folder, CHECK).says(status, words);
    }
    run(&folder, "check --baseline none.lock .").says(2, "none.lock");
    run(&folder, "check --write-baseline a.yaml .").says(2, "not overwritten");
    assert_eq!(fs::read_to_string(folder.path().join("a.yaml")).unwrap(), BAD);
}
