use super::{finds, is_silent, object, pod, settings};

#[test]
fn an_image_must_parse() {
    let with = |image: &str| pod("", "").replace("app:1", image);
    let digest = "0".repeat(64);
    for (image, words) in [
        ("a:", "tag is empty"),
        (":1", "name is empty"),
        ("/a:1", "empty part"),
        ("a.io/Shop/web", "lower case"),
        ("https://a.io/web", "scheme"),
        ("a:1.0+3", "a tag may have"),
        ("a:1:2", "its name may have"),
        ("a@sha256:abc", "a digest is"),
        ("a:${TAG}", "placeholder"),
        (&digest, "ID"),
    ] {
        finds("", &with(image), ["kubelet/invalid-image", words], [&format!("'{image}'"), "a"]);
    }
    for image in ["Host.io:5000/a__b/c-d:V_1.x", "[::1]:80/a", &format!("a:1@sha256:{digest}")] {
        is_silent("", &with(image));
    }
}

#[test]
fn a_containers_own_user_stands_above_the_pods() {
    let fault = ["kubelet/runs-as-root", "runAsNonRoot"];
    let text = pod("securityContext: {runAsNonRoot: true}", "securityContext: {runAsUser: 0}");
    finds("", &text, fault, ["true", "true, runAsUser: 1"]);
    let text = pod("securityContext: {runAsUser: 0}", "securityContext: {runAsNonRoot: true}");
    finds("", &text, fault, ["User: 0", "User: 0, runAsNonRoot: false"]);
}

#[test]
fn probes_and_hooks_name_their_own_containers_ports() {
    for (handler, words) in [
        ("livenessProbe: {tcpSocket: {port: htp}}", "never run; did you mean \"http\""),
        ("startupProbe: {httpGet: {port: htp}}", "never be ready"),
        ("lifecycle: {postStart: {httpGet: {port: htp}}}", "FailedPostStartHook"),
    ] {
        let text = pod(&format!("ports: [{{name: http, containerPort: 80}}], {handler}"), "");
        finds("", &text, ["kubelet/unknown-port", words], ["htp", "http"]);
    }
}

#[test]
fn a_variable_sees_only_what_is_defined_before_it() {
    let code = "kubelet/unexpanded-variable";
    let late = pod("env: [{name: A, value: 'x$(address)'}, {name: address, value: b}]", "");
    finds("", &late, [code, "only later"], ["x$(", "x$$("]);
    let imported =
        late.replace("env:", "envFrom: [{prefix: P, configMapRef: {name: settings}}], env:");
    finds("", &(settings() + &imported), [code, "only later"], ["prefix: P,", ""]);
    is_silent("", &imported.replace("prefix: P,", ""));
    let text = pod("env: [{name: PATH, value: '$(PATH):/x'}]", "");
    finds("", &text, [code, "its own definition"], ["$(PATH)", "/bin"]);
    let text = pod("env: [{name: ADDRESS, value: a}], args: ['$(date) $(ADRESS)']", "");
    finds("", &text, [code, "did you mean \"ADDRESS\""], ["ADRESS", "ADDRESS"]);
    let mount =
        "env: [{name: B, value: b}], volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(A)}]";
    finds(
        "",
        &pod(mount, "volumes: [{name: v, emptyDir: {}}]"),
        [code, "no variable"],
        ["(A)", "(B)"],
    );
}

#[test]
fn some_things_no_kubelet_does() {
    let code = "kubelet/refused";
    let text = pod("lifecycle: {preStop: {tcpSocket: {port: 80}}}", "");
    finds("", &text, [code, "tcpSocket"], ["tcpSocket", "httpGet"]);
    let field = "resourceFieldRef: {containerName: apps, resource: limits.cpu}";
    let text = pod(&format!("env: [{{name: A, valueFrom: {{{field}}}}}]"), "");
    finds("", &text, [code, "no container"], ["apps", "app"]);
    let text = pod("", "os: {name: linux}, nodeSelector: {kubernetes.io/os: windows}");
    finds("", &text, [code, "PodOSNotSupported"], ["windows", "linux"]);
    let text = pod("", &format!("setHostnameAsFQDN: true, subdomain: x{}", "a".repeat(34)));
    finds("", &text, [code, "65 characters"], ["xa", "a"]);
}

#[test]
fn a_custom_kind_of_the_same_name_is_not_meant() {
    is_silent("", &object("example.com/v1", "Pod", "web", "spec: {containers: [{image: 'a:'}]}"));
}
