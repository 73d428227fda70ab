use super::*;

const FROM_SECRET: &str = "  postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";

fn deployed(rest: &str, manifest: &str) -> Run {
    render(&[("clusters/prod/apps.yaml", &flux("./apps", rest)), ("apps/web.yaml", manifest)])
}

fn release(rest: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: shop, namespace: shop}}\n\
         spec:\n  chart: {{spec: {{chart: ./web, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}\n{rest}\n"
    )
}

#[test]
fn a_variable_that_is_the_whole_value_is_blamed_where_it_is_set() {
    let manifest = WEB.replace("80", "${PORT}");
    deployed("  postBuild:\n    substitute:\n      PORT: '70000'", &manifest)
        .finds(&["clusters/prod/apps.yaml:9 port/invalid"]);
    deployed("", &manifest).finds(&["apps/web.yaml:16 field/wrong-type"]);
}

#[test]
fn variables_come_from_config_maps() {
    let values = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars}\ndata: {PORT: '70000'}\n";
    let parent = flux("./apps", &FROM_SECRET.replace("Secret", "ConfigMap"));
    let manifest = WEB.replace("80", "${PORT:=80}");
    render(&[
        ("clusters/prod/apps.yaml", &parent),
        ("clusters/prod/vars.yaml", values),
        ("apps/web.yaml", &manifest),
    ])
    .says(1, "70000");
}

#[test]
fn no_finding_rests_on_an_unknown_value_and_the_rest_is_judged() {
    let resources = "image: ${IMAGE}\n        imagePullPolicy: ${POLICY}\n        stdin: ${STDIN}\n        \
                     resources: {requests: {memory: 1Gi}, limits: {memory: '${SIZE}Mi'}}";
    let manifest = WEB
        .replace("image: nginx", resources)
        .replace("spec:\n  sel", "spec:\n  replicas: ${COUNT}\n  sel");
    let run = deployed(FROM_SECRET, &manifest);
    run.finds(&[]);
    run.says(0, "${COUNT}");
    assert_eq!(run.accepted(), 1);
    deployed(FROM_SECRET, &manifest.replace("80", "70000"))
        .finds(&["apps/web.yaml:20 port/invalid"]);
    let service = "spec:\n  type: ${TYPE}\n  loadBalancerClass: a.b/c\n  clusterIP: ${IP}\n  ports: [{port: 80}]";
    deployed(FROM_SECRET, &crate::object("v1", "Service", service)).finds(&[]);
}

#[test]
fn what_sops_has_encrypted_is_unknown() {
    let secret = "type: kubernetes.io/dockerconfigjson\n\
                  stringData: {.dockerconfigjson: 'ENC[AES256_GCM,data:AA,type:str]'}\nsops: {mac: a}";
    let secret = crate::object("v1", "Secret", secret);
    assert_eq!(deployed("", &secret).accepted(), 1);
    crate::pipe(&secret, "check --deny-warnings").says(0, "1 accepted");
    crate::pipe(secret.replace("demo", "Demo"), "check").says(1, "name/invalid");
}

#[test]
fn a_parents_patch_reaches_the_objects_of_its_children() {
    let nested = "  patches:\n  - target: {kind: Kustomization, name: web}\n    patch: |\n      \
                  - op: add\n        path: /spec/patches\n        value:\n        - target: {kind: Deployment}\n          \
                  patch: |\n            - op: add\n              path: /spec/replicas\n              value: -3";
    render(&[
        ("clusters/prod/flux-system/sync.yaml", &flux("./clusters/prod", "")),
        ("clusters/prod/apps.yaml", &flux("./apps", nested)),
        ("apps/web.yaml", &flux("./web", "")),
        ("web/web.yaml", WEB),
    ])
    .finds(&["clusters/prod/apps.yaml:17 field/out-of-range"]);
}

#[test]
fn components_and_the_target_namespace_apply_and_the_units_of_a_tree_meet() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: _\n  \
                     labels: {pod-security.kubernetes.io/enforce: baseline}\n";
    let pod =
        crate::object("v1", "Pod", "spec:\n  hostPID: true\n  containers: [{name: a, image: b}]");
    render(&[
        (
            "clusters/prod/base.yaml",
            &flux("./base", "  targetNamespace: shop\n  components: [../own]"),
        ),
        ("clusters/prod/apps.yaml", &flux("./apps", "  targetNamespace: shop")),
        ("base/README.md", ""),
        ("own/kustomization.yaml", "kind: Component\nresources: [namespace.yaml]\n"),
        ("own/namespace.yaml", namespace),
        ("apps/pod.yaml", &pod),
    ])
    .says(1, r#""name":"shop","file":"own/namespace.yaml""#);
}

#[test]
fn a_helm_release_has_values_from_several_places_and_post_renderers() {
    let with = |rest| render_chart(&[("release.yaml", &release(rest))]);
    with("  values:\n    nodePort: 8080").finds(&["release.yaml:7 service/cannot-allocate"]);
    let patched = "  postRenderers:\n  - kustomize:\n      patches:\n      - target: {kind: Service}\n        \
                   patch: |\n          - {op: add, path: /spec/ports/0/port, value: 70000}";
    with(patched).finds(&["release.yaml:11 port/invalid"]);
    let generator = "namespace: shop\nresources: [release.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n\
                     configMapGenerator: [{name: own, files: [values.yaml]}]\n";
    render_chart(&[
        ("app/kustomization.yaml", generator),
        ("app/release.yaml", &release("  valuesFrom: [{kind: ConfigMap, name: own}]")),
        ("app/values.yaml", "type: NodePort\nport: 70000\n"),
    ])
    .finds(&["app/values.yaml:2 port/invalid"]);
}

#[test]
fn values_from_a_secret_may_override_only_the_defaults() {
    let with = |rest: &str| {
        let release = release(&format!("  valuesFrom: [{{kind: Secret, name: own}}]\n{rest}"));
        render_chart(&[
            ("web/values.yaml", "type: NodePort\nport: 0\n"),
            ("release.yaml", &release),
        ])
    };
    with("").finds(&["web/values.yaml:2 unchecked/not-rendered"]);
    with("  values: {port: 70000}").finds(&["release.yaml:7 port/invalid"]);
}

#[test]
fn an_artifact_generator_leads_back_to_the_repository() {
    let generator = "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\nmetadata: {name: a}\nspec:\n  \
                     sources: [{alias: all, kind: GitRepository, name: flux-system}]\n  \
                     artifacts: [{name: own, copy: [{from: '@all/apps/**', to: '@artifact/'}]}]\n";
    let child = flux("./web", "  targetNamespace: shop")
        .replace("GitRepository, name: flux-system", "ExternalArtifact, name: own");
    render(&[
        ("clusters/prod/all.yaml", &format!("{generator}---\n{child}")),
        ("apps/web/web.yaml", WEB),
    ])
    .says(0, r#""namespace":"shop","name":"web","status":"accepted""#);
}

#[test]
fn a_missing_path_fails_and_an_ignored_file_does_not() {
    render(&[("apps.yaml", &flux("./gone", ""))]).finds(&["apps.yaml:5 render/failed"]);
    let files = [
        ("apps.yaml", &*flux("./apps", "")),
        ("apps/notes.yaml", "a: b\n"),
        ("apps/web.yaml", WEB),
    ];
    render(&files).says(1, "render/failed");
    render(&[&files[..], &[(".sourceignore", "notes.yaml\n")]].concat()).finds(&[]);
}

#[test]
fn force_replaces_what_cannot_be_changed() {
    let changed = |rest| {
        let folder = project(&[("apps.yaml", &flux("./apps", rest)), ("apps/web.yaml", WEB)]);
        commit(folder.path());
        write(folder.path(), &[("apps/web.yaml", &WEB.replace("app: web", "app: shop"))]);
        run(&folder, "check --render --since HEAD .")
    };
    changed("").says(1, "field/immutable");
    changed("  force: true").says(0, "1 replaced");
}
