//! Which files are read, and how.

use crate::{BAD, GOOD, WIDGET, object, pipe, project, run};

#[test]
fn a_folder_is_checked_without_what_is_not_a_manifest() {
    let sops = object("v1", "Secret", "data: {a: 'ENC[x]'}\nsops: {mac: 'ENC[y]'}");
    let folder = project(&[
        (".gitignore", "built/\n"),
        (".k8s/hidden.yml", GOOD),
        ("README.md", BAD),
        ("app/bad.yaml", BAD),
        ("app/broken.yaml", "apiVersion: v1\nkind: [\n"),
        ("app/commented.json", "// web\n{\"apiVersion\": \"v1\",\n\"kind\": \"Pod\"}"),
        ("app/kindless.yaml", "apiVersion: v1\nmetadata: {name: a}\n"),
        ("app/secret.yaml", &sops),
        ("app/web.yaml.j2.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ name }}\n"),
        ("built/bad.yaml", BAD),
        ("chart/Chart.yaml", "apiVersion: v2\nname: chart\n"),
        ("chart/templates/map.yaml", BAD),
        ("chart/values.yaml", "replicas: 1\n"),
        ("overlay/kustomization.yaml", "resources: [own.yaml]\npatches: [{path: ../patch.yaml}]\n"),
        ("overlay/own.yaml", GOOD),
        ("patch.yaml", BAD),
        ("playbook.yaml", "- k8s:\n    apiVersion: v1\n    kind: Pod\n"),
        ("skaffold.yaml", "apiVersion: skaffold/v4beta6\nkind: Config\n"),
        ("vendor/bad.yaml", BAD),
    ]);
    let checked = run(&folder, "check -o json --exclude vendor/ .");
    let (skipped, others): (Vec<_>, Vec<_>) =
        checked.statuses().into_iter().partition(|line| line.ends_with("skipped"));
    let expected = [
        ".k8s/hidden.yml accepted",
        "app/bad.yaml refused",
        "app/broken.yaml unreadable",
        "app/commented.json unreadable",
        "app/kindless.yaml refused",
        "overlay/own.yaml accepted",
    ];
    assert_eq!(others, expected);
    assert_eq!((skipped.len(), &checked.json()["summary"]["skipped"]), (9, &9.into()));
    run(&folder, "check --no-ignore --exclude app --exclude vendor .").says(1, "built/bad.yaml");
}

#[test]
fn a_named_file_must_be_a_manifest_unless_told_otherwise() {
    let folder = project(&[("values.yaml", "replicas: 1\n")]);
    run(&folder, "check values.yaml").says(1, "must give its kind");
    run(&folder, "check --skip-non-manifests values.yaml").says(0, "1 non-manifest skipped");
    run(&folder, "check missing.yaml").says(2, "missing.yaml");
}

#[test]
fn a_broken_document_hides_no_other() {
    let checked = pipe(format!("{GOOD}---\na: [b\n---\n{BAD}"), "check -o json");
    assert_eq!(checked.statuses(), ["stdin accepted", "stdin unreadable", "stdin refused"]);
    assert_eq!(checked.json()["objects"][1]["line"], 6);
}

#[test]
fn order_and_lines_hold_through_many_files_and_blocks() {
    let long = format!("{}{BAD}", format!("{GOOD}---\n").repeat(3000));
    let names: Vec<String> = (100..400).map(|number| format!("{number}.yaml")).collect();
    let files =
        names.iter().map(|name| (name.as_str(), if name == "250.yaml" { &long } else { BAD }));
    let checked = run(project(&files.collect::<Vec<_>>()), "check -q .");
    let places = checked.out.lines().filter_map(|line| line.trim().strip_prefix("--> "));
    let line = |name| if name == "250.yaml" { 15_004 } else { 4 };
    let expected: Vec<String> =
        names.iter().map(|name| format!("{name}:{}:9", line(name))).collect();
    assert_eq!(places.collect::<Vec<_>>(), expected);
}

#[test]
fn a_folder_sorts_by_its_own_name_among_files() {
    let names = ["a/z.yaml", "a-b.yaml", "a.yaml", "b/a/c.yaml", "b/a.yaml"];
    let checked = run(project(&names.map(|name| (name, GOOD))), "check -o json .");
    assert_eq!(checked.statuses(), names.map(|name| format!("{name} accepted")));
}

#[test]
fn what_parses_is_what_kubectl_parses() {
    let pod = |args: &str| {
        object(
            "v1",
            "Pod",
            &format!("spec:\n  containers:\n  - name: a\n    image: b\n    args: {args}"),
        )
    };
    pipe(pod("[cat, -]#stdin"), "check").says(0, "1 accepted");
    pipe(pod("[http://a/?b]"), "check").says(1, "needs quotes");
    pipe(pod(r#"["a\/b"]"#), "check").says(1, "escape");
    pipe(pod(r#"["a\\/b"]"#), "check").says(0, "1 accepted");
    pipe(pod(r#"["\ud83d\ude00"]"#), "check").says(1, "surrogate");
    pipe(pod("[&a.b x, *a.b]"), "check").says(1, "anchor's name");
    pipe(pod("\n    - |\n      \tx\n"), "check").says(1, "starts with a tab");
    pipe(pod("\n    - |2\n      \tx\n"), "check").says(0, "1 accepted");
    let labels = r#"  labels: {a: "\\ it\'s \'so\'"}"#;
    let quoted = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n{labels}");
    pipe(quoted, "check").says(1, " it's 'so'");
}

#[test]
fn what_kubectl_would_lose_is_a_warning() {
    for (data, words) in [
        ("{a: }", "kubectl drops \"a\""),
        ("\n  a: !important", "reads as a tag"),
        ("{a: b, <<: {a: c}}", "put the \"<<\" first"),
    ] {
        pipe(object("v1", "ConfigMap", &format!("data: {data}")), "check").says(0, words);
    }
    let merged = object("v1", "ConfigMap", "data: {<<: [{a: b}, {a: 1}], a: c, <<: []}");
    pipe(merged, "check --deny-warnings").says(0, "1 accepted");
}

#[test]
fn a_finding_in_a_list_or_in_json_points_at_its_own_value() {
    let list = r#"{"apiVersion": "v1", "kind": "ConfigMapList", "items": [
        {"metadata": {"name": "good"}}, {"metadata": {"name": "Bad"}}]}"#;
    pipe(list, "check").says(1, "stdin:2:63");
}

#[test]
fn a_custom_resource_needs_its_definition() {
    let definition = crate::WIDGET_DEFINITION;
    let folder = project(&[("a.yaml", WIDGET), ("z.yaml", definition)]);
    run(&folder, "check a.yaml").says(0, "not checked: 1 example.com/v1 Widget");
    run(&folder, "check --deny-unchecked a.yaml").says(1, "a.yaml:1:1");
    run(&folder, "check --crds z.yaml a.yaml").says(1, "a.yaml:5:7");
    run(&folder, "check .").says(1, "a.yaml:5:7");
    run(&folder, "check --crds a.yaml a.yaml").says(2, "holds no CustomResourceDefinition");
    pipe(format!("{WIDGET}---\n{definition}"), "check").says(1, "stdin:5:7");
}

#[test]
fn an_empty_pipe_is_said_to_be_empty() {
    pipe("", "check").says(0, "nothing was checked");
    pipe("", "check --deny-unchecked").says(1, "nothing was checked");
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    pipe(format!("```yaml\n{GOOD}```\n"), "check").says(1, "fence of Markdown");
    pipe(GOOD.replacen(' ', "\u{a0}", 1), "check").says(1, "no-break space");
    pipe("// exported\n{\"kind\": \"ConfigMap\"}", "check").says(1, "starts no comment");
    pipe(format!("{GOOD}---\n{BAD}").replace('\n', "\r"), "check").says(0, "these end in CR");
}

#[test]
fn a_broken_manifest_in_a_folder_is_not_taken_for_other_data() {
    let json = r#"{"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "{{ .A }}" "b": "c"}}"#;
    let broken = [
        format!(" ---\n{GOOD}"),
        format!("--\n{GOOD}"),
        format!("----\n{GOOD}"),
        format!("- a\n{GOOD}"),
        format!("labels: {{}}\n---\n{GOOD}"),
        format!("- {}", GOOD.trim().replace('\n', "\n  ")),
        format!("{GOOD}data: {{a: '{{{{ .A }}}}' b}} # {{{{ .B }}}}"),
        GOOD.chars().flat_map(|letter| [letter, '\0']).collect(),
        json.into(),
        format!("{{{json}"),
    ];
    for text in broken {
        let checked = run(project(&[("app.yaml", &text)]), "check .");
        assert_eq!(checked.status, 1, "{text}\n{}", checked.out);
    }
    let template = format!("{GOOD}data:\n  a: \"{{{{ include \"b\" . }}}}\"\n");
    run(project(&[("app.yaml", &template)]), "check .").says(0, "1 non-manifest skipped");
}

#[cfg(unix)]
#[test]
fn links_devices_and_pipes_are_named_and_never_waited_for() {
    use std::os::unix::fs::symlink;

    let with = |make: &dyn Fn(&std::path::Path)| {
        let folder = project(&[("in/bad.yaml", BAD), ("other/good.yaml", GOOD)]);
        make(&folder.path().join("in"));
        run(&folder, "check -v in")
    };
    let linked = |target, name| with(&|folder| symlink(target, folder.join(name)).unwrap());
    let piped = |name| {
        let mkfifo = |folder: &std::path::Path| {
            assert!(
                std::process::Command::new("mkfifo")
                    .arg(folder.join(name))
                    .status()
                    .unwrap()
                    .success()
            );
        };
        with(&mkfifo)
    };
    linked("missing", "app.yaml").says(2, "app.yaml: is a link that leads to no file");
    linked("../other", "more").says(1, "skipped: in/more:1: it is a link to a folder");
    for run in [linked("/dev/zero", ".gitignore"), piped(".gitignore")] {
        run.says(1, "1 refused");
    }
    for run in [linked("/dev/zero", "kustomization.yaml"), piped("kustomization.yaml")] {
        run.says(2, "kustomization.yaml: is a device");
        run.says(2, "1 refused");
    }
    pipe("", "check /dev/zero").says(2, "limit of 128 MiB");
    pipe("", "check --settings /dev/zero").says(2, "limit of 67108864 bytes");
}

#[test]
fn gitignore_files_count_from_the_repositorys_root_down() {
    let files = [
        (".gitignore", "*.yaml\n"),
        ("repo/.git/HEAD", ""),
        ("repo/.gitignore", "/app/built.yaml\n*.json\n"),
        ("repo/app/.gitignore", "!kept.json\n"),
        ("repo/app/built.yaml", BAD),
        ("repo/app/kept.json", GOOD),
        ("repo/app/left.json", BAD),
        ("repo/app/own/.git", ""),
        ("repo/app/own/a.json", GOOD),
        ("repo/app/web.yaml", GOOD),
    ];
    let checked = run(project(&files).path().join("repo/app"), "check -o json .");
    assert_eq!(
        checked.statuses(),
        ["kept.json accepted", "own/a.json accepted", "web.yaml accepted"]
    );
}

#[test]
fn input_that_would_change_the_verdict_must_be_readable() {
    let empty_list = "apiVersion: v1\nkind: List\nitems: []\n";
    let broken = format!("{GOOD}---\nkind: [\n");
    let folder = project(&[("a", GOOD), ("empty", ""), ("list", empty_list), ("broken", &broken)]);
    run(&folder, "check --old empty a").says(2, "empty: holds no objects");
    run(&folder, "check --old broken a").says(2, "broken: line 6");
    run(&folder, "check --crds broken a").says(2, "broken: line 6");
    run(&folder, "check --old list a").says(0, "1 accepted");
    run(&folder, "rehearse").says(2, "nothing was rehearsed");
    run(&folder, "rehearse --state list empty").says(2, "nothing was rehearsed");
    run(&folder, "rehearse --state empty a").says(2, "empty: is empty");
}
