//! Hooks, force and the other annotations; what a change removes; and who owns an export's fields.
//! The answers of Flux and Argo CD are read from their source.

use super::{claim, locked};
use crate::{GOOD, Run, deployment, object, pipe, project, run};

fn change(old: &str, new: &str, flags: &str) -> Run {
    let folder = project(&[("old.yaml", old), ("new.yaml", new)]);
    run(&folder, &format!("check --old old.yaml new.yaml {flags}"))
}

fn annotated(manifest: &str, annotations: &str) -> String {
    manifest.replacen("metadata:\n", &format!("metadata:\n  annotations: {{{annotations}}}\n"), 1)
}

fn exported(manifest: &str, rest: &str) -> String {
    manifest.replacen(
        "metadata:\n",
        &format!("metadata:\n  uid: a\n  resourceVersion: '7'\n{rest}"),
        1,
    )
}

const HOOK: &str = "argocd.argoproj.io/hook";
const OPTIONS: &str = "argocd.argoproj.io/sync-options";
const FLUX: &str = "kustomize.toolkit.fluxcd.io";

#[test]
fn annotations_say_what_becomes_of_an_immutable_object() {
    let (refused, replaced, skipped) = ((1, "immutable"), (0, "1 replaced"), (0, "1 non-manifest"));
    let cases = [
        ("helm.sh/hook: pre-upgrade".into(), "", replaced),
        ("helm.sh/hook: pre-upgrade".into(), "--apply server", replaced),
        ("helm.sh/hook: pre-install".into(), "--apply helm4", (0, "1 unchanged")),
        ("helm.sh/hook: pre-install".into(), "--apply argo", replaced),
        (format!("{HOOK}: PreSync"), "--apply flux", replaced),
        (format!("{HOOK}: Sync, {HOOK}-delete-policy: HookSucceeded"), "--apply argo", replaced),
        (format!("{HOOK}: Sync, {HOOK}-delete-policy: HookFailed"), "--apply argo", refused),
        (format!("{HOOK}: Skip"), "--apply argo", skipped),
        (format!("{OPTIONS}: Replace=true"), "--apply argo", refused),
        (format!("{OPTIONS}: 'Force=true, Replace=true'"), "--apply client", replaced),
        (format!("{OPTIONS}: Force=true"), "", replaced),
        (
            format!("{OPTIONS}: 'Force=true,ServerSideApply=true'"),
            "--apply argo",
            (1, "cannot force"),
        ),
        (format!("{FLUX}/force: Enabled"), "--apply helm3", replaced),
        (format!("{FLUX}/force: disabled"), "--apply flux", refused),
        (format!("{FLUX}/ssa: IfNotPresent"), "--apply flux", skipped),
        (format!("{FLUX}/ssa: IfNotPresent"), "", (0, "1 unchanged")),
        (format!("{FLUX}/reconcile: disabled"), "--apply flux", skipped),
        (format!("{FLUX}/reconcile: disabled"), "--apply client", refused),
    ];
    for (annotations, flags, (status, words)) in cases {
        let [old, new] = ["b", "c"]
            .map(|it| annotated(&locked(&format!("stringData: {{a: {it}}}")), &annotations));
        println!("{annotations} {flags}");
        change(&old, &new, flags).says(status, words);
    }
}

#[test]
fn force_deletes_only_what_cannot_be_updated_and_says_what_is_lost() {
    let forced = |spec| annotated(&claim(spec), &format!("{FLUX}/force: enabled"));
    change(&claim(""), &forced(""), "--apply flux --deny-warnings").says(0, "1 changed");
    change(&claim(""), &forced("volumeMode: Block"), "--apply flux")
        .says(0, "its data goes with it");
    change(&claim(""), &forced("volumeMode: Disk"), "--apply flux").says(1, "Disk");
}

#[test]
fn only_a_client_side_apply_keeps_the_object_in_an_annotation() {
    let large = object("v1", "ConfigMap", &format!("data: {{a: '{}'}}", "<".repeat(50_000)));
    for tool in ["helm3", "helm4", "flux"] {
        pipe(&large, &format!("check --deny-warnings --apply {tool}")).says(0, "1 accepted");
    }
    pipe(&large, "check --apply argo").says(1, "ServerSideApply=true");
    for option in ["ServerSideApply=true", "Replace=true"] {
        let large = annotated(&large, &format!("{OPTIONS}: {option}"));
        pipe(&large, "check --deny-warnings --apply argo").says(0, "1 accepted");
        pipe(&large, "check --deny-warnings").says(0, "1 accepted");
    }
}

#[test]
fn flux_and_argo_cd_have_ways_of_their_own() {
    let binding = |role| {
        let role = format!("roleRef: {{kind: Role, name: {role}}}");
        object("rbac.authorization.k8s.io/v1", "RoleBinding", &role)
    };
    change(&binding("a"), &binding("b"), "--apply argo").says(0, "1 replaced");
    change(&binding("a"), &binding("b"), "--apply flux").says(1, "roleRef");
    change(&claim(""), &claim("volumeName: ''"), "--apply flux").says(0, "1 accepted");
    change(&claim(""), &claim("volumeName: ''"), "--apply server").says(1, "immutable");
    let (two, one) = (locked("stringData: {a: b, c: d}"), locked("stringData: {a: b}"));
    change(&two, &one, "--apply flux").says(1, "immutable");
    pipe(deployment("colour: red", ""), "check --apply flux").says(0, "colour");
    let nameless =
        annotated(&GOOD.replace("name: good", "generateName: a-"), &format!("{HOOK}: Sync"));
    pipe(&nameless, "check --apply argo").says(0, "1 accepted");
    pipe(&nameless, "check --apply flux").says(1, "Flux needs a name");
}

#[test]
fn what_is_removed_is_named_unless_an_annotation_keeps_it() {
    let with = |other: &str| format!("{GOOD}---\n{other}");
    change(&with(&locked("")), GOOD, "--deny-warnings").says(0, "removed: Secret demo");
    change(&with(&claim("")), GOOD, "--deny-warnings").says(1, "apply/data-lost");
    change(&with(&claim("")), GOOD, "--deny-warnings --apply client").says(0, "1 removed");
    change(&with(&exported(&claim(""), "")), GOOD, "--deny-warnings").says(0, "0 removed");
    let kept = with(&annotated(&claim(""), "helm.sh/resource-policy: keep"));
    change(&kept, GOOD, "--deny-warnings --apply helm3").says(0, "0 removed");
    change(&kept, GOOD, "--deny-warnings --apply flux").says(1, "Flux deletes it");
    let json = change(&with(&locked("")), GOOD, "-o json").json();
    assert_eq!(json["objects"][0]["change"], "unchanged");
    assert_eq!(json["summary"]["changes"]["removedObjects"][0]["kind"], "Secret");
}

#[test]
fn the_name_of_a_removed_object_gives_no_secret_away() {
    let old =
        "apiVersion: v1\nkind: Secret\nstringData: {a: &it hunter22}\nmetadata: {name: *it}\n";
    let run = change(old, GOOD, "");
    run.says(0, "1 removed");
    assert!(!run.out.contains("hunter22"), "{}", run.out);
}

#[test]
fn a_manifest_without_a_namespace_pairs_with_its_only_export() {
    let export =
        |namespace| exported(&locked("data: {a: Yg==}"), &format!("  namespace: {namespace}\n"));
    let new = locked("data: {a: Yw==}");
    change(&export("shop"), &new, "").says(1, "immutable");
    change(&export("shop").replace("uid: a", ""), &new, "").says(1, "immutable");
    change(&export("shop"), &new, "--namespace other").says(0, "1 created");
    let both = format!("{}---\n{}", export("shop"), export("blog"));
    change(&both, &new, "--deny-unchecked").says(1, "give --namespace");
    change(&both, &new, "--namespace blog").says(1, "immutable");
}

#[test]
fn another_managers_field_is_a_conflict_unless_it_is_forced_or_ours() {
    let entry = "{manager: ci, operation: Apply, fieldsV1: {'f:spec': {'f:replicas': {}}}}";
    let export = exported(&deployment("", "replicas: 5"), &format!("  managedFields: [{entry}]\n"));
    let new = deployment("", "replicas: 2");
    change(&export, &new, "--apply server").says(1, "field manager \"ci\"");
    change(&export, &deployment("", "replicas: 5"), "--apply server").says(0, "1 accepted");
    for flags in ["server --force-conflicts", "server --field-manager ci", "flux", "argo"] {
        change(&export, &new, &format!("--apply {flags}")).says(0, "1 changed");
    }
}

#[test]
fn an_export_without_its_owners_refuses_nothing_that_may_pass() {
    let probe = |handler| deployment(&format!("livenessProbe: {{{handler}: {{port: 80}}}}"), "");
    let export = exported(&probe("httpGet"), "");
    change(&export, &probe("tcpSocket"), "--apply server").says(0, "passes only if");
    change(&export, &probe("httpGet"), "--apply server --deny-warnings")
        .says(0, "--show-managed-fields");
}

#[test]
fn helm_needs_the_version_of_its_last_manifest() {
    let [old, new] =
        ["policy/v1beta1", "policy/v1"].map(|it| object(it, "PodDisruptionBudget", ""));
    change(&old, &new, "--apply helm3 --kubernetes-version 1.25")
        .says(0, "before the cluster is upgraded");
    change(&old, &new, "--apply helm3 --kubernetes-version 1.24 --deny-warnings")
        .says(0, "1 changed");
}

#[test]
fn an_empty_name_stops_a_patch_only_once_it_is_stored() {
    let pulling = |name| {
        let secrets = format!("imagePullSecrets: [{{name: '{name}'}}], containers:");
        deployment("", "").replace("containers:", &secrets)
    };
    change(&pulling("a"), &pulling(""), "--apply helm3").says(0, "1 accepted");
    change(&pulling(""), &pulling("a"), "--apply helm3").says(1, "no name");
}

#[test]
fn a_release_must_fit_in_a_secret() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut map = |chart: &str| {
        let noise = String::from_iter((0..600_000).map(|_| dice.alphanumeric()));
        let map = object("v1", "ConfigMap", &format!("data: {{a: x{noise}}}"));
        let map = map.replace("demo", &format!("map-{}", dice.u32(..)));
        format!("---\n# Source: {chart}/templates/a.yaml\n{map}")
    };
    let (one, two, other) = (map("shop"), map("shop"), map("blog"));
    pipe(format!("{one}{two}"), "check --apply helm3").says(1, "apply/release-too-large");
    pipe(format!("{one}{other}"), "check --apply helm4").says(0, "files come on top");
    pipe(format!("{one}{two}"), "check --apply server --deny-warnings").says(0, "2 accepted");
}

#[test]
fn a_large_earlier_form_is_not_read_again_without_end() {
    let large = object("example.com/v1", "Widget", &format!("a: {}", "x".repeat(9 << 20)));
    let small = format!("{}---\n", object("example.com/v1", "Widget", "")).repeat(7);
    change(&large, &small, "").says(0, "too many small objects");
}

#[test]
fn an_empty_input_can_be_denied() {
    pipe("", "check").says(0, "no objects");
    pipe("# nothing\n", "check --deny-empty").says(1, "no objects");
    pipe(GOOD, "check --deny-empty").says(0, "1 accepted");
}
