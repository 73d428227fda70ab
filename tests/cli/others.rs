//! Which other objects an object meets: environments, `--state`, `--complete` and `--namespace`.

use std::path::Path;

use crate::{project, run};

/// Its phase shows whether an object has met it.
fn namespace(phase: &str) -> String {
    format!("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\nstatus:\n  phase: {phase}\n")
}

fn map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n  namespace: shop\n")
}

fn refused(folder: &Path, flags: &str) -> Vec<String> {
    let statuses = run(folder, &format!("check -o json {flags}")).statuses();
    statuses.iter().filter_map(|it| it.strip_suffix(" refused")).map(String::from).collect()
}

#[test]
fn an_object_meets_the_nearest_of_its_own_environment() {
    let (ending, active, a, b) =
        (namespace("Terminating"), namespace("Active"), map("a"), map("b"));
    let own = format!("{active}---\n{b}");
    type Files<'a> = &'a [(&'a str, &'a str)];
    let layouts: [(Files, &[&str]); 8] = [
        (&[("infra/ns.yaml", &ending), ("apps/a/map.yaml", &a)], &["apps/a/map.yaml"]),
        (&[("ns.yaml", &ending), ("b.yaml", &own)], &[]),
        (
            &[("ns.yaml", &ending), ("a.yaml", &a), ("old/ns.yaml", &active), ("old/b.yaml", &b)],
            &["a.yaml"],
        ),
        (&[("dev/ns.yaml", &active), ("prod/ns.yaml", &ending), ("base/a.yaml", &a)], &[]),
        (
            &[("dev/ns.yaml", &ending), ("prod/ns.yaml", &ending), ("base/a.yaml", &a)],
            &["base/a.yaml"],
        ),
        (&[("dev/a.yaml", &a), ("prod/a.yaml", &a), ("prod/ns.yaml", &ending)], &["prod/a.yaml"]),
        (&[("dev.yaml", &a), ("prod.yaml", &format!("{ending}---\n{a}"))], &["prod.yaml"]),
        (
            &[
                ("infra/dev/ns.yaml", &active),
                ("infra/prod/ns.yaml", &ending),
                ("apps/dev/a.yaml", &a),
                ("apps/prod/a.yaml", &a),
            ],
            &["apps/prod/a.yaml"],
        ),
    ];
    for (files, wanted) in layouts {
        assert_eq!(refused(project(files).path(), "."), wanted, "{files:?}");
    }
}

#[test]
fn a_finding_points_at_the_other_object() {
    let folder = project(&[
        ("a.yaml", &map("a")),
        ("ns.yaml", &format!("---\n{}", namespace("Terminating"))),
    ]);
    run(&folder, "check .").says(1, "see Namespace shop, at ns.yaml:2");
    run(&folder, "check -o sarif .").says(1, "relatedLocations");
    let finding = &run(&folder, "check -o json .").json()["objects"][0]["findings"][0];
    assert_eq!(
        (&finding["plugin"], &finding["related"]["line"]),
        (&"NamespaceLifecycle".into(), &2.into())
    );
}

#[test]
fn only_what_is_known_to_be_missing_is_a_fault() {
    let elsewhere = namespace("Active").replace("shop", "other");
    let folder = project(&[
        ("a.yaml", &map("a")),
        ("homeless.yaml", crate::GOOD),
        ("widget.yaml", crate::WIDGET),
        ("maps.yaml", &map("b")),
        ("namespaces.yaml", &elsewhere),
        ("empty.yaml", ""),
        ("broken.yaml", "kind: Namespace\napiVersion: v1\nmetadata: ["),
    ]);
    for (arguments, status, words) in [
        ("a.yaml", 0, ""),
        ("a.yaml --state maps.yaml", 0, ""),
        ("a.yaml --state namespaces.yaml", 1, "namespace/missing"),
        ("a.yaml --complete", 1, "namespace/missing"),
        ("homeless.yaml --complete", 0, ""),
        ("homeless.yaml --state namespaces.yaml", 0, ""),
        ("homeless.yaml --state namespaces.yaml --namespace other", 0, ""),
        ("homeless.yaml --state namespaces.yaml --namespace shop", 1, "namespace/missing"),
        ("widget.yaml --state namespaces.yaml", 0, "not checked"),
        ("widget.yaml --complete", 1, "kind/undefined"),
        ("a.yaml --state empty.yaml", 2, "holds no objects"),
        ("a.yaml --state broken.yaml", 2, "broken.yaml: line 3"),
        ("a.yaml --namespace Shop", 2, "--namespace"),
    ] {
        run(&folder, &format!("check {arguments}")).says(status, words);
    }
}

#[test]
fn a_namespace_exists_if_the_export_has_something_in_it() {
    let (other, own) = (namespace("Active").replace("shop", "other"), namespace("Active"));
    let inhabitant = map("b").replace("ConfigMap", "Endpoints");
    let folder = project(&[
        ("a.yaml", &map("a")),
        ("ns.yaml", &own),
        ("other.yaml", &other),
        ("inhabited.yaml", &format!("{other}\n---\n{inhabitant}")),
    ]);
    for command in ["check a.yaml", "rehearse a.yaml", "check --apply client a.yaml ns.yaml"] {
        run(&folder, &format!("{command} --state other.yaml")).says(1, "namespace/missing");
        run(&folder, &format!("{command} --state inhabited.yaml")).says(0, "");
    }
}

#[test]
fn kubectl_needs_the_namespace_first() {
    let folder = project(&[("a.yaml", &map("a")), ("ns.yaml", &namespace("Active"))]);
    run(&folder, "check --complete --apply client a.yaml ns.yaml")
        .says(1, "put the Namespace first");
    for flags in [
        "--complete --apply client ns.yaml a.yaml",
        "--complete a.yaml ns.yaml",
        "--apply client a.yaml ns.yaml",
        "--complete --old ns.yaml a.yaml ns.yaml",
        "--complete --apply client --state ns.yaml a.yaml ns.yaml",
    ] {
        assert_eq!(refused(folder.path(), flags), [""; 0], "{flags}");
    }
}

#[test]
fn of_two_default_priority_classes_the_second_is_refused() {
    let class =
        crate::object("scheduling.k8s.io/v1", "PriorityClass", "value: 1\nglobalDefault: true");
    let folder = project(&[("a.yaml", &class), ("b.yaml", &class.replace("demo", "other"))]);
    assert_eq!(refused(folder.path(), "."), ["b.yaml"]);
}
