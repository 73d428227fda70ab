//! `--old`, `--since` and `--apply`. The statuses in the table are kubectl's, on 1.34.

mod recorded;
mod since;
mod tools;

use std::path::Path;
use std::process::Command;

use crate::{deployment, object, pipe, project, run, write};

fn env(entries: &str) -> String {
    let items = entries
        .split(' ')
        .map(|entry| format!("{{name: {}, value: '{}'}}", &entry[..1], &entry[1..]));
    deployment(&format!("env: [{}]", items.collect::<Vec<_>>().join(", ")), "")
}

fn locked(data: &str) -> String {
    object("v1", "Secret", &format!("immutable: true\n{data}"))
}

fn claim(spec: &str) -> String {
    let size = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";
    object("v1", "PersistentVolumeClaim", &format!("spec: {{{size}, {spec}}}"))
}

#[test]
fn client_and_server_merge_in_their_own_ways() {
    let service = |spec: &str| object("v1", "Service", &format!("spec: {spec}"));
    let (tcp, udp) = ("{name: t, port: 53}", "{name: u, port: 53, protocol: UDP}");
    let cases = [
        (
            deployment("", ""),
            deployment("", "strategy: {type: Recreate, rollingUpdate: null}"),
            [0, 1],
        ),
        (env("A1 B1"), env("A1 B1 A2"), [0, 1]),
        (env("A1 B1"), env("A3 B2 A4"), [1, 1]),
        (
            service(&format!("{{ports: [{tcp}, {udp}]}}")),
            service(&format!("{{ports: [{tcp}]}}")),
            [1, 0],
        ),
        (
            service(&format!("{{ports: [{tcp}]}}")),
            service("{type: ExternalName, externalName: a.b}"),
            [0, 0],
        ),
        (locked("stringData: {a: b, c: d}"), locked("stringData: {a: b}"), [0, 0]),
        (locked("stringData: {a: b}"), locked("data: {a: Yg==}"), [0, 0]),
        (locked("stringData: {a: b}"), locked("stringData: {a: c}"), [1, 1]),
    ];
    for (old, new, statuses) in cases {
        let folder = project(&[("old.yaml", &old), ("new.yaml", &new)]);
        let status =
            |mode| run(&folder, &format!("check --apply {mode} --old old.yaml new.yaml")).status;
        assert_eq!(["client", "server"].map(status), statuses, "{old}{new}");
    }
}

#[test]
fn a_kept_default_is_named_as_the_cause() {
    let folder = project(&[
        ("old.yaml", &deployment("", "")),
        ("new.yaml", &deployment("", "strategy: {type: Recreate}")),
    ]);
    run(&folder, "check --apply server --old old.yaml new.yaml").says(1, "keeps the stored value");
}

#[test]
fn the_last_applied_annotation_has_a_limit() {
    let large = object("v1", "ConfigMap", &format!("data: {{a: '{}'}}", "<".repeat(50_000)));
    pipe(&large, "check").says(0, "--server-side");
    pipe(&large, "check --apply client").says(1, "262144");
    pipe(&large, "check --apply server --deny-warnings").says(0, "1 accepted");
}

#[test]
fn an_export_tells_what_the_cluster_chose() {
    let service = |rest: &str, address: &str| {
        object("v1", "Service", &format!("{rest}spec: {{ports: [{{port: 80}}], {address}}}"))
    };
    let folder = project(&[
        ("manifest.yaml", &service("", "")),
        ("export.yaml", &service("  uid: a\n  resourceVersion: '7'\n", "clusterIP: 10.0.0.1")),
        ("new.yaml", &service("", "clusterIP: 10.0.0.2")),
    ]);
    run(&folder, "check --old manifest.yaml new.yaml").says(0, "the value that the cluster chose");
    run(&folder, "check --old export.yaml new.yaml").says(1, "spec.clusterIP");
    run(&folder, "check --old export.yaml manifest.yaml").says(0, "1 accepted");
}

#[test]
fn fixing_what_was_never_stored_is_no_change() {
    let broken = deployment("", "").replacen("a: b", "a: c", 1);
    let folder = project(&[("old.yaml", &broken), ("new.yaml", &deployment("", ""))]);
    run(&folder, "check --old old.yaml new.yaml").says(0, "judged as a new object");
}

fn git(folder: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(folder).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    assert!(git.args(arguments.split(' ')).status().unwrap().success());
}

#[test]
fn since_follows_moved_objects_but_not_copies() {
    let (old, new) = (locked("stringData: {a: b}"), locked("stringData: {a: c}"));
    let folder = project(&[("deploy/prod/a.yaml", &old)]);
    ["init -q", "add .", "commit -qm first"].iter().for_each(|step| git(folder.path(), step));

    write(folder.path(), &[("deploy/test/a.yaml", &new)]);
    run(&folder, "check --since HEAD deploy").says(0, "2 accepted");
    write(folder.path(), &[("deploy/prod/a.yaml", &new)]);
    run(&folder, "check --since HEAD .").says(1, "1 accepted, 1 refused");
    run(folder.path().join("deploy/prod"), "check --since HEAD a.yaml").says(1, "immutable");
    write(folder.path(), &[("deploy/prod/a.yaml", "")]);
    run(&folder, "check --since HEAD deploy").says(1, "deploy/test/a.yaml");
    run(&folder, "check --since nowhere deploy").says(2, "git says");
}
