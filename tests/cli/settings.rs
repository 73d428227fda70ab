//! Flags, settings files, several releases, and `gates`.

use crate::{GOOD, object, pipe, project, run};

fn service() -> String {
    object("v1", "Service", "spec:\n  type: NodePort\n  ports: [{port: 80, nodePort: 8080}]")
}

#[test]
fn flags_stand_above_the_nearest_project_file() {
    let folder = project(&[
        (".kubeverdict.yaml", "serviceNodePortRange: 8000-9000\n"),
        ("app/web.yaml", &service()),
    ]);
    run(folder.path().join("app"), "check web.yaml").says(0, "1 accepted");
    run(&folder, "check --service-node-port-range 1-2 app").says(1, "range 1-2");
}

#[test]
fn gates_of_the_file_and_of_the_flags_add_up() {
    let file = "kubernetesVersion: '1.30'\nfeatureGates: {UserNamespacesSupport: true, ProcMountType: true}\n";
    let listing = run(
        project(&[("s.yaml", file)]),
        "gates -o json --settings s.yaml --feature-gates ProcMountType=false",
    )
    .json();
    let gate = |name| {
        listing["gates"].as_array().unwrap().iter().find(|gate| gate["name"] == name).unwrap()
    };
    assert_eq!(gate("UserNamespacesSupport")["enabled"], true);
    assert_eq!(gate("ProcMountType")["enabled"], false);
    pipe("", "gates --kubernetes-version 1.30").says(0, "PodSpec.hostUsers");
}

#[test]
fn a_policy_gives_its_settings() {
    let policy = "spec:\n  settings:\n    targets:\n      wide: {serviceNodePortRange: 1-9000}\n      plain: {}";
    let policy = object("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", policy);
    let folder = project(&[("policy.yaml", &policy), ("web.yaml", &service())]);
    run(&folder, "check --settings policy.yaml web.yaml").says(1, "(target plain)");
}

#[test]
fn wrong_settings_stop_the_run() {
    let folder = project(&[("s.yaml", "kubernetesVersion: 1.30\n"), ("good.yaml", GOOD)]);
    run(&folder, "check --settings s.yaml good.yaml").says(2, "in quotes");
    pipe(GOOD, "check --feature-gates ProcMountTyp=true").says(2, "did you mean");
    pipe(GOOD, "check --kubernetes-version 1.36..1.31").says(2, "older release first");
}

#[test]
fn several_releases_give_a_table() {
    let budget = object("policy/v1beta1", "PodDisruptionBudget", "spec: {minAvailable: 1}");
    let checked =
        pipe(format!("{GOOD}---\n{budget}"), "check --kubernetes-version 1.20,1.24..1.25");
    let table = "OBJECT                    1.20  1.24   1.25     FILE\n\
                 PodDisruptionBudget demo  ok    warns  REFUSED  stdin:6\n\n";
    checked.says(1, table);
}

#[test]
fn an_approximate_release_is_named_once() {
    let checked = pipe(format!("{GOOD}---\n{GOOD}"), "check --kubernetes-version 1.19");
    assert_eq!(checked.out.matches("approximate").count(), 1);
}

#[test]
fn no_line_of_a_settings_file_is_lost_in_silence() {
    for (settings, words) in [
        ("featureGates:\n  ImageVolume:\n", "must be true or false"),
        ("allowPrivileged: false\nallowPrivileged: true\n", "line 1: kubectl ignores this"),
        ("  droppedFields: reject\nallowPrivileged: false\n", "line 2: kubectl ignores everything"),
    ] {
        let folder = project(&[(".kubeverdict.yaml", settings), ("good.yaml", GOOD)]);
        run(&folder, "check good.yaml").says(2, words);
    }
}
