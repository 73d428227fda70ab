use super::*;

const BASE: [(&str, &str); 2] =
    [("base/kustomization.yaml", "resources: [web.yaml]\n"), ("base/web.yaml", WEB)];

fn overlay(rest: &str, files: &[(&str, &str)]) -> Run {
    let kustomization = format!("resources: [../base]\n{rest}\n");
    render(&[&BASE[..], &[("prod/kustomization.yaml", &kustomization)], files].concat())
}

#[test]
fn a_finding_is_placed_in_the_patch_that_gave_the_value() {
    let in_file = [("prod/size.yaml", &*patch("replicas: -2"))];
    overlay("namePrefix: a-\npatches: [{path: size.yaml}]", &in_file)
        .finds(&["prod/size.yaml:6 field/out-of-range"]);
    let operation = "patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: replace\n      \
                     path: /spec/template/spec/containers/0/ports/0/containerPort\n      value: 70000";
    overlay(operation, &[]).finds(&["prod/kustomization.yaml:7 port/invalid"]);
    overlay("replicas:\n- name: web\n  count: -1", &[])
        .finds(&["prod/kustomization.yaml:4 field/out-of-range"]);
}

#[test]
fn a_fault_in_a_base_is_shown_once_with_all_its_overlays() {
    let broken = WEB.replace("80", "70000");
    let run = overlay(
        "namespace: prod",
        &[
            ("base/web.yaml", &broken),
            ("test/kustomization.yaml", "resources: [../base]\nnameSuffix: -t"),
        ],
    );
    run.finds(&["base/web.yaml:16 port/invalid"]);
    run.says(1, r#""units":["the kustomization prod","the kustomization test"]"#);
}

#[test]
fn an_object_with_faults_in_two_files_counts_once() {
    let (broken, size) = (WEB.replace("80", "70000"), patch("replicas: -2"));
    let run = overlay(
        "patches: [{path: size.yaml}]",
        &[("base/web.yaml", &broken), ("prod/size.yaml", &size)],
    );
    run.finds(&["prod/size.yaml:6 field/out-of-range", "base/web.yaml:16 port/invalid"]);
    assert_eq!(run.json()["summary"]["refused"], 1);
}

#[test]
fn a_failed_build_is_a_finding_and_the_others_go_on() {
    let run = overlay("", &[("other/kustomization.yaml", "resources:\n- gone.yaml\n")]);
    run.finds(&["other/kustomization.yaml:2 render/failed"]);
    assert_eq!(run.accepted(), 1);
    let stray = patch("replicas: 2").replace("web", "other");
    overlay("patches: [{path: size.yaml}]", &[("prod/size.yaml", &stray)])
        .says(1, "kustomize says");
}

#[test]
fn what_is_local_is_built_without_a_remote_base_or_a_plugin() {
    let plugin =
        [("prod/secrets.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\n")];
    let run =
        overlay("bases:\n- https://git.example.com/a/b//c\ngenerators:\n- secrets.yaml", &plugin);
    run.finds(&[
        "prod/kustomization.yaml:3 unchecked/not-rendered",
        "prod/kustomization.yaml:5 unchecked/not-rendered",
    ]);
    assert_eq!((run.status, run.accepted()), (0, 1));
}

#[test]
fn a_kustomization_inflates_a_local_chart() {
    let kustomization = "helmGlobals: {chartHome: .}\nhelmCharts:\n\
                         - {name: web, releaseName: a, valuesInline: {nodePort: 8080}}\n";
    let run = render_chart(&[("kustomization.yaml", kustomization)]);
    run.finds(&["kustomization.yaml:3 service/cannot-allocate"]);
}

#[test]
fn since_builds_both_sides_of_only_what_is_touched() {
    let plain = "resources: [../base]\n";
    let overlays = [("prod/kustomization.yaml", plain), ("test/kustomization.yaml", plain)];
    let folder = project(&[BASE, overlays].concat());
    commit(folder.path());
    let labelled = format!("{plain}labels:\n- includeSelectors: true\n  pairs:\n    tier: front\n");
    write(folder.path(), &[("new/kustomization.yaml", &labelled)]);
    let added = run(&folder, "check --render --since HEAD .");
    added.says(0, "2 units that the change does not touch");
    added.says(0, "1 accepted");
    write(folder.path(), &[("prod/kustomization.yaml", &labelled)]);
    run(&folder, "check --render --since HEAD .").says(1, "field/immutable");
}

#[test]
fn a_named_base_is_checked_through_the_overlays_of_its_repository() {
    let labels = "resources: [../base]\nlabels: [{pairs: {app: web}, includeSelectors: true}]\n";
    let bare = WEB.replace("  selector:\n    matchLabels: {app: web}\n", "");
    let folder = project(&[BASE[0], ("base/web.yaml", &bare), ("prod/kustomization.yaml", labels)]);
    git(folder.path(), "init -q");
    run(&folder, "check --render base").says(0, "1 accepted");
    run(folder.path().join("prod"), "check --render .").says(0, "1 accepted");
    run(&folder, "check base/web.yaml").says(0, "1 unchecked");
}

#[test]
fn the_bases_of_an_overlay_that_needs_a_remote_one_are_built_by_themselves() {
    let stray = patch("replicas: 2").replace("web", "remote");
    let rest = "bases: [https://git.example.com/a/b]\npatches: [{path: size.yaml}]";
    let named = ("base/kustomization.yaml", "resources: [web.yaml]\nnamePrefix: Bad-\n");
    overlay(rest, &[("prod/size.yaml", &stray), named]).finds(&[
        "prod/kustomization.yaml:2 unchecked/not-rendered",
        "base/kustomization.yaml:2 name/invalid",
    ]);
}

#[test]
fn a_scaffolds_template_is_no_failed_build() {
    render(&[
        ("a/kustomization.yaml", "resources:\n{% for it in all %}\n- {{ it }}\n"),
        ("b/kustomization.yaml", "resources:\n- ${{ values.name }}.yaml\n"),
        ("c/Chart.yaml", "apiVersion: v2\nname: ${{ values.name }}\nversion: 1.0.0\n"),
    ])
    .says(0, r#""unchecked":3"#);
}
