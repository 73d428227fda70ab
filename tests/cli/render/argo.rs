use super::*;

const OWN: &str = "repoURL: 'https://git.example.com/shop/deploy'";

fn checked(kind: &str, spec: &str, files: &[(&str, &str)]) -> Run {
    let object = crate::object("argoproj.io/v1alpha1", kind, &format!("spec:\n{spec}"));
    let folder = project(&[&[("argo.yaml", &*object)], files].concat());
    git(folder.path(), "init -q");
    git(folder.path(), "remote add origin git@git.example.com:shop/deploy.git");
    run(&folder, "check --render -o json .")
}

#[test]
fn helm_gets_parameters_and_the_values_of_another_source() {
    let parameters = format!(
        "  source:\n    {OWN}\n    path: web\n    helm:\n      parameters:\n      - {{name: port, value: '70000'}}"
    );
    checked("Application", &parameters, &CHART).finds(&["argo.yaml:11 port/invalid"]);
    let sources = format!(
        "  sources:\n  - {{{OWN}, ref: own}}\n  - {{{OWN}, path: web, helm: {{valueFiles: [$own/prod.yaml]}}}}"
    );
    checked("Application", &sources, &[&CHART[..], &[("prod.yaml", "port: 70000\n")]].concat())
        .finds(&["prod.yaml:1 port/invalid"]);
}

#[test]
fn kustomize_gets_its_options() {
    let spec = format!(
        "  source:\n    {OWN}\n    path: web\n    kustomize:\n      images: [nginx=a/b:2]\n      replicas: [{{name: web, count: -1}}]"
    );
    checked(
        "Application",
        &spec,
        &[("web/kustomization.yaml", "resources: [web.yaml]\n"), ("web/web.yaml", WEB)],
    )
    .finds(&["argo.yaml:11 field/out-of-range"]);
}

#[test]
fn a_directory_is_sent_to_the_destinations_namespace() {
    let spec = format!(
        "  destination: {{namespace: shop}}\n  source: {{{OWN}, path: web, directory: {{recurse: true}}}}"
    );
    let run = checked("Application", &spec, &[("web/deep/web.yaml", &WEB.replace("80", "70000"))]);
    run.finds(&["web/deep/web.yaml:16 port/invalid"]);
    run.says(1, r#""namespace":"shop""#);
}

#[test]
fn another_repository_and_a_plugin_are_not_rendered() {
    let foreign = "  source: {repoURL: 'https://git.example.com/other/deploy', path: web, helm: {values: 'port: 0'}}";
    checked("Application", foreign, &CHART).finds(&["argo.yaml:6 unchecked/not-rendered"]);
    let files = [
        ("web/kustomization.yaml", "resources: [made.yaml]\n"),
        ("web/web.yaml", &*WEB.replace("80", "<port>")),
    ];
    checked("Application", &format!("  source: {{{OWN}, path: web, plugin: {{name: a}}}}"), &files)
        .finds(&["argo.yaml:4 unchecked/not-rendered"]);
}

#[test]
fn a_set_generates_from_lists_folders_and_files() {
    let template = |name: &str, port: &str| {
        format!(
            "  template:\n    metadata: {{name: '{name}'}}\n    spec:\n      source:\n        {OWN}\n        path: web\n        \
             helm: {{parameters: [{{name: port, value: '{port}'}}]}}"
        )
    };
    let list = "  generators:\n  - list: {elements: [{env: a, port: 80}, {env: b, port: 70000}]}\n";
    let run =
        checked("ApplicationSet", &(list.to_owned() + &template("{{env}}", "{{ port }}")), &CHART);
    run.says(1, r#""units":["Application b"]"#);
    assert_eq!(run.accepted(), 1);

    let files = [
        &CHART[..],
        &[("envs/Prod/own.json", r#"{"web": {"port": 70000}}"#), ("envs/old/own.json", "{}")],
    ]
    .concat();
    let git = format!(
        "  goTemplate: true\n  generators:\n  - git: {{{OWN}, files: [{{path: envs/P*/own.json}}]}}\n"
    );
    checked(
        "ApplicationSet",
        &(git + &template("{{.path.basename | lower}}", "{{.web.port}}")),
        &files,
    )
    .says(1, r#""units":["Application prod"]"#);
    let git = format!(
        "  generators:\n  - git: {{{OWN}, directories: [{{path: envs/*}}, {{path: envs/Prod, exclude: true}}]}}\n"
    );
    let run = checked(
        "ApplicationSet",
        &(git + &template("{{path[0]}}-{{path.basename}}", "80")),
        &files,
    );
    run.says(0, r#""name":"envs-old","status":"accepted""#);
    assert_eq!(run.accepted(), 1);

    let clusters = "  generators:\n  - clusters: {}\n".to_owned() + &template("{{name}}", "80");
    checked("ApplicationSet", &clusters, &CHART).finds(&["argo.yaml:7 unchecked/not-rendered"]);
}

#[test]
fn a_path_that_only_another_branch_has_is_remote() {
    let on = |revision| format!("  source: {{{OWN}, path: gone, targetRevision: {revision}}}");
    checked("Application", &on("main"), &[]).finds(&["argo.yaml:6 render/failed"]);
    checked("Application", &on("team"), &[]).finds(&["argo.yaml:6 unchecked/not-rendered"]);
}

#[test]
fn a_namespace_that_the_application_creates_is_not_missing() {
    let with = |options| {
        let spec = format!(
            "spec:\n  destination: {{namespace: shop}}\n  source: {{{OWN}, path: web}}\n  \
             syncPolicy: {{syncOptions: [{options}]}}"
        );
        let application = crate::object("argoproj.io/v1alpha1", "Application", &spec);
        let folder = project(&[("argo.yaml", &application), ("web/web.yaml", WEB)]);
        run(&folder, "check --render --complete .").out.contains("namespace/missing")
    };
    assert_eq!((with(""), with("CreateNamespace=true")), (true, false));
}
