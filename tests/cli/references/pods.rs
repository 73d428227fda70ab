use super::{finds, is_silent, object, pod, pod_spec, reads, settings};

const MOUNT: &str = "volumeMounts: [{name: v, mountPath: /v}]";

#[test]
fn each_way_to_a_secret_is_followed() {
    let secret = object(
        "v1",
        "Secret",
        "ledger",
        "type: kubernetes.io/dockercfg\nstringData: {.dockercfg: '{}'}",
    );
    let volume = |source: &str| pod(MOUNT, &format!("volumes: [{{name: v, {source}}}]"));
    for text in [
        pod(&reads("secret", "legder", ".dockercfg"), ""),
        pod("envFrom: [{secretRef: {name: legder}}]", ""),
        pod("", "imagePullSecrets: [{name: legder}]"),
        volume("secret: {secretName: legder}"),
        volume("projected: {sources: [{secret: {name: legder}}]}"),
        volume("csi: {driver: a.io, nodePublishSecretRef: {name: legder}}"),
        object("v1", "ServiceAccount", "web", "imagePullSecrets: [{name: legder}]"),
    ] {
        let (all, fix) = (secret.clone() + &text, ["legder", "ledger"]);
        finds("", &all, ["reference/near-miss", "did you mean \"ledger\""], fix);
        finds("--complete", &all, ["reference/missing", "did you mean \"ledger\""], fix);
        is_silent("", &text);
    }
}

#[test]
fn what_is_optional_or_not_mounted_is_not_needed() {
    let text = pod(MOUNT, "volumes: [{name: v, secret: {secretName: a}}]");
    finds("--complete", &text, ["reference/missing", "FailedMount"], [MOUNT, ""]);
    is_silent("--complete", &text.replace("Name: a", "Name: a, optional: true"));
    is_silent("--complete", &pod(&reads("configMap", "kube-root-ca.crt", "ca.crt"), ""));
}

#[test]
fn keys_and_files_must_be_there() {
    let with = |container: &str, spec: &str| settings() + &pod(container, spec);
    let (typo, fix) =
        (["reference/key-missing", "did you mean \"address\""], ["adress", "address"]);
    finds("", &with(&reads("configMap", "settings", "adress"), ""), typo, fix);
    let items =
        "volumes: [{name: v, configMap: {name: settings, items: [{key: adress, path: p}]}}]";
    finds("", &with(MOUNT, items), typo, fix);
    let file = "volumeMounts: [{name: v, mountPath: /v, subPath: adress}]";
    finds("", &with(file, "volumes: [{name: v, configMap: {name: settings}}]"), typo, fix);
    let renamed = with(file, items).replace("adress", "address");
    finds("", &renamed, ["reference/key-missing", "no file"], ["Path: address", "Path: p"]);
    let text = with(&reads("configMap", "settings", "logo"), "");
    finds("", &text, ["reference/key-missing", "binaryData"], ["key: logo", "key: address"]);
}

#[test]
fn a_config_map_is_taken_for_a_secret_only_if_it_has_the_key() {
    let text = settings() + &pod(&reads("secret", "settings", "address"), "");
    finds(
        "",
        &text,
        ["reference/near-miss", "the ConfigMap of that name"],
        ["key: address", "key: other"],
    );
}

#[test]
fn a_pull_secret_has_its_own_type() {
    let secret = object("v1", "Secret", "a", "type: Opaque\nstringData: {.dockerconfigjson: '{}'}");
    let text = secret + &pod("", "imagePullSecrets: [{name: a}]");
    finds(
        "",
        &text,
        ["reference/unsuitable", "type"],
        ["Opaque", "kubernetes.io/dockerconfigjson"],
    );
}

#[test]
fn operators_make_secrets() {
    let asker = pod(&reads("secret", "ledger", "user"), "");
    let fault = ["reference/key-missing", "no key \"user\""];
    let external = "spec: {target: {name: ledger}, data: [{secretKey: pass}]}";
    let text = object("external-secrets.io/v1", "ExternalSecret", "a", external) + &asker;
    finds("--complete", &text, fault, [" data:", " dataFrom: [{extract: {}}], data:"]);
    let text = object(
        "bitnami.com/v1alpha1",
        "SealedSecret",
        "ledger",
        "spec: {encryptedData: {pass: a}}",
    ) + &asker;
    finds("--complete", &text, fault, ["pass", "user"]);
    let text =
        object("cert-manager.io/v1", "Certificate", "a", "spec: {secretName: legder}") + &asker;
    finds("--complete", &text, ["reference/missing", "did you mean"], ["legder", "ledger"]);
}

#[test]
fn programs_of_the_input_may_make_what_it_lacks() {
    let (asker, fault) =
        (pod(&reads("secret", "ledger-app", "a"), ""), ["reference/missing", "ledger-app"]);
    let text = object("example.com/v1", "Database", "other", "") + &asker;
    finds("--complete", &text, fault, ["other", "ledger"]);
    let template = format!(
        "spec: {{template: {{{}}}}}",
        pod_spec("args: [--to=other]", "restartPolicy: Never")
    );
    finds(
        "--complete",
        &(object("batch/v1", "Job", "a", &template) + &asker),
        fault,
        ["other", "ledger-app"],
    );
    let rules = "rules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]";
    let text = object("rbac.authorization.k8s.io/v1", "Role", "a", rules) + &asker;
    finds("--complete", &text, fault, ["get", "create"]);
}

fn hooked(own: &str, others: &str) -> String {
    let spec = pod_spec("envFrom: [{configMapRef: {name: settings}}]", "");
    object("v1", "ConfigMap", &format!("settings, annotations: {{{others}}}"), "")
        + &object("v1", "Pod", &format!("migrate, annotations: {{{own}}}"), &spec)
}

#[test]
fn a_hook_cannot_wait_for_what_comes_after_it() {
    let (helm, argo) = (["reference/out-of-order", "Helm"], ["reference/out-of-order", "Argo CD"]);
    let early = "helm.sh/hook: pre-install";
    finds("", &hooked(early, ""), helm, ["pre-install", "pre-upgrade"]);
    finds(
        "",
        &hooked(early, "helm.sh/hook: pre-upgrade"),
        helm,
        ["pre-upgrade", "'pre-upgrade, pre-install'"],
    );
    let weighted = hooked(early, &format!("{early}, helm.sh/hook-weight: '1'"));
    finds("", &weighted, helm, ["'1'", "'0'"]);
    finds("--apply helm3", &weighted.replace("'1'", "'0'"), helm, ["'0'", "'-1'"]);
    let removed = format!("{early}, helm.sh/hook-delete-policy: hook-succeeded");
    finds("", &hooked("", &removed), helm, ["succeeded", "failed"]);
    finds("", &hooked("argocd.argoproj.io/hook: PreSync", ""), argo, ["PreSync", "PostSync"]);
    finds("", &hooked("", "argocd.argoproj.io/sync-wave: '1'"), argo, ["'1'", "'0'"]);
}
