//! Without `--render`.

use super::*;

fn under(kustomization: &str, base: &str) -> Run {
    let folder = project(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", base),
        ("prod/kustomization.yaml", &format!("resources: [../base]\n{kustomization}\n")),
    ]);
    run(&folder, "check .")
}

fn patches(spec: &str) -> String {
    format!("patches: [{{patch: {:?}}}]", patch(spec))
}

#[test]
fn only_what_an_overlay_may_mend_is_excused() {
    let negative = WEB.replace("spec:\n  sel", "spec:\n  replicas: -1\n  sel");
    under(&patches("replicas: 2"), &negative).says(0, "1 unchecked");
    under(&patches("paused: true"), &negative).says(1, "field/out-of-range");
    under(&patches("replicas: 2").replace("web", "other"), &negative).says(1, "field/out-of-range");

    let unselected = WEB.replace("labels: {app: web}", "labels: {}");
    under("commonLabels: {app: web}", &unselected).says(0, "--render");
    under(&patches("replicas: 2"), &unselected).says(1, "selector/misses-template");

    let mounted =
        WEB.replace("nginx", "nginx\n        volumeMounts: [{name: data, mountPath: /data}]");
    under(&patches("template: {spec: {volumes: [{name: data}]}}"), &mounted).says(0, "1 unchecked");
    under("namespace: shop", &mounted).says(1, "volume/undefined");

    under("namespace: shop", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: _\n")
        .says(0, "1 unchecked");
}

#[test]
fn a_variable_is_excused_only_where_flux_substitutes() {
    let with = |rest| {
        let files = [
            ("flux.yaml", &*flux("./apps", rest)),
            ("apps/web.yaml", &WEB.replace("80", "${PORT}")),
        ];
        run(project(&files), "check .")
    };
    with("  postBuild: {substitute: {PORT: '80'}}").says(0, "--render");
    with("").says(1, "field/wrong-type");
}

#[test]
fn a_file_that_a_literal_names_is_still_a_manifest() {
    let kustomization = "configMapGenerator: [{name: a, literals: [FILE=web.yaml]}]\ncommonAnnotations: {path: web.yaml}\n";
    run(project(&[("kustomization.yaml", kustomization), ("web.yaml", crate::BAD)]), "check .")
        .says(1, "name/invalid");
}

#[test]
fn a_patch_that_no_kustomization_lists_yet_is_skipped() {
    let spare = patch("replicas: 2");
    let with = |kustomization| {
        let files = [
            ("kustomization.yaml", kustomization),
            ("size_patch.yaml", &*spare),
            ("patches/size.yaml", &spare),
        ];
        run(project(&files), "check .")
    };
    with("resources: []\n").says(0, "3 non-manifests skipped");
    with("resources: [size_patch.yaml]\n").says(1, "size_patch.yaml");
}
