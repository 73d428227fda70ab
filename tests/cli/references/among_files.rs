use super::{findings, finds, is_silent, object, pod, reads, service, settings};
use crate::{pipe, project, run};

fn in_files(files: &[(&str, &str)], arguments: &str) -> (i32, Vec<String>) {
    let run = run(project(files).path(), &format!("check --output json {arguments}"));
    (run.status, findings(&run).iter().map(|it| it.split(':').next().unwrap().into()).collect())
}

#[test]
fn an_object_stands_once_in_a_stream() {
    let twice = settings() + &settings();
    let fault = ["collision/same-object", "twice"];
    finds("", &twice, fault, ["settings", "settings, namespace: other"]);
    finds("", &twice, fault, ["settings", "settings, annotations: {helm.sh/hook: pre-install}"]);
    is_silent("", &["a.io/v1", "b.io/v1"].map(|group| object(group, "Widget", "a", "")).concat());
    assert_eq!(
        in_files(&[("a.yaml", &settings()), ("b.yaml", &settings())], ". a.yaml"),
        (0, vec![])
    );
}

#[test]
fn the_nearest_folder_answers_and_rivals_leave_it_unknown() {
    let (asker, other) =
        (pod(&reads("configMap", "settings", "url"), ""), settings().replace("address", "url"));
    let check = |files: &[(&str, &str)]| in_files(files, "-n default .").1;
    let missing = ["reference/key-missing"];
    assert_eq!(
        check(&[("a/pod.yaml", &asker), ("a/map.yaml", &settings()), ("b/map.yaml", &other)]),
        missing
    );
    assert!(
        check(&[("pod.yaml", &asker), ("a/map.yaml", &settings()), ("b/map.yaml", &other)])
            .is_empty()
    );
}

#[test]
fn a_node_port_is_refused_only_where_both_services_are_surely_sent() {
    let [a, b] = ["a", "b"]
        .map(|name| service(name, "type: NodePort, ports: [{port: 80, nodePort: 30080}]"));
    let (files, found) =
        ([("a.yaml", &*a), ("b.yaml", &*b)], vec!["collision/node-port".to_owned()]);
    assert_eq!(in_files(&files, "."), (0, found.clone()));
    assert_eq!(in_files(&files, "--complete ."), (1, found.clone()));
    assert_eq!(in_files(&files, "--state a.yaml b.yaml"), (1, found));
    assert_eq!(in_files(&files, "--state a.yaml a.yaml"), (0, vec![]));
    assert_eq!(in_files(&[("x/a.yaml", &a), ("y/b.yaml", &b)], "."), (0, vec![]));
}

#[test]
fn an_export_tells_what_is_absent_of_the_kinds_that_it_covers() {
    let export = settings().replace("settings", "settings, namespace: default");
    let check = |container: &str| {
        in_files(
            &[("state.yaml", &export), ("a.yaml", &pod(container, ""))],
            "--state state.yaml a.yaml",
        )
        .1
    };
    assert_eq!(check(&reads("configMap", "other", "a")), ["reference/missing"]);
    assert_eq!(check(&reads("configMap", "settings", "a")), ["reference/key-missing"]);
    assert!(check(&reads("secret", "other", "a")).is_empty());
}

#[test]
fn both_places_are_shown_wherever_they_stand_in_a_long_stream() {
    let map = |name: &str| {
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\nstringData:\n  key: {}\n---\n",
            "hunter2".repeat(100)
        )
    };
    let filler = String::from_iter((0..200).map(|number| map(&format!("s{number}"))));
    for (name, line) in [("s0", 1), ("s199", 1394)] {
        let run = pipe(filler.clone() + &pod(&reads("secret", name, "kye"), ""), "check");
        run.says(0, &format!("Secret default/{name}, at stdin:{line}"));
        assert!(run.out.contains("did you mean \"key\"") && !run.out.contains("hunter2"));
    }
}

#[test]
fn a_backend_in_another_namespace_needs_a_grant() {
    let api = "gateway.networking.k8s.io/v1";
    let route = object(
        api,
        "HTTPRoute",
        "a, namespace: a",
        "spec: {rules: [{backendRefs: [{name: a, namespace: b, port: 80}]}]}",
    );
    for (kind, found) in [("GRPCRoute", &["reference/missing"][..]), ("HTTPRoute", &[])] {
        let spec =
            format!("spec: {{from: [{{kind: {kind}, namespace: a}}], to: [{{kind: Service}}]}}");
        let grant = object(api, "ReferenceGrant", "a, namespace: b", &spec);
        assert_eq!(
            in_files(&[("state.yaml", &grant), ("a.yaml", &route)], "--state state.yaml a.yaml").1,
            found
        );
    }
}
