use super::{finds, is_silent, object, service, workload};

const GATEWAY_API: &str = "gateway.networking.k8s.io/v1";

fn selecting(name: &str, selector: &str) -> String {
    service(name, &format!("selector: {{{selector}}}, ports: [{{port: 80}}]"))
}

#[test]
fn a_selector_that_plainly_means_a_workload_must_match_it() {
    let (web, code) = (workload("Deployment", "", ""), "reference/no-pods");
    let with = |name, selector| web.clone() + &selecting(name, selector);
    finds("", &with("a", "app: sohp"), [code, "have app=shop"], ["sohp", "shop"]);
    finds("", &with("a", "teir: front"), [code, "have tier=front"], ["teir", "tier"]);
    finds("", &with("web", "app: shop, tier: back"), [code, "have tier=front"], ["back", "front"]);
    let outer = with("a", "team: blue").replacen("name: web", "name: web, labels: {team: blue}", 1);
    finds("", &outer, [code, "the template"], ["selector: {team: blue}", "selector: {app: shop}"]);
    is_silent("", &with("a", "app: shop, tier: back"));
    is_silent("", &with("web", "app: shop, role: primary"));
}

#[test]
fn a_selector_misses_only_pods_that_nothing_may_make() {
    let (text, fault) = (selecting("a", "app: db"), ["reference/no-pods", "no endpoints"]);
    let monitor = object("monitoring.coreos.com/v1", "PodMonitor", "b", "");
    finds("--complete", &(monitor + &text), fault, ["PodMonitor", "Prometheus"]);
    let text = workload("StatefulSet", "", "")
        + &selecting("a", "statefulset.kubernetes.io/pod-name: db-2");
    finds("--complete", &text, fault, ["db-2", "web-2"]);
}

#[test]
fn a_named_target_port_needs_its_protocol() {
    let web = workload("Deployment", "ports: [{name: dns, containerPort: 53}]", "");
    let text = web
        + &service(
            "a",
            "selector: {app: shop}, ports: [{port: 53, targetPort: dns, protocol: UDP}]",
        );
    finds("", &text, ["reference/port-missing", "is for \"TCP\""], ["UDP", "TCP"]);
    is_silent("", &text.replace("{labels:", "{annotations: {linkerd.io/inject: enabled}, labels:"));
}

#[test]
fn a_network_policy_names_ports_of_its_own_pods() {
    let spec = "spec: {podSelector: {matchLabels: {app: shop}}, ingress: [{ports: [{port: www}]}]}";
    let text = object("networking.k8s.io/v1", "NetworkPolicy", "a", spec)
        + &workload("Deployment", "ports: [{name: http, containerPort: 80}]", "");
    finds("", &text, ["reference/port-missing", "lets nothing in"], ["www", "http"]);
}

#[test]
fn a_backend_names_a_port_of_the_service() {
    let shop = service("shop-web", "ports: [{name: http, port: 80, targetPort: 8080}]");
    let ingress = |port: &str| {
        let spec =
            format!("spec: {{defaultBackend: {{service: {{name: shop-web, port: {{{port}}}}}}}}}");
        object("networking.k8s.io/v1", "Ingress", "a", &spec)
    };
    let code = "reference/port-missing";
    let text = ingress("number: 8080") + &shop;
    finds("", &text, [code, "the targetPort of its port 80"], ["8080", "80"]);
    is_silent("", &text.replace("{ports:", "{type: ExternalName, externalName: a.io, ports:"));
    finds("", &(ingress("name: www") + &shop), [code, "it has http"], ["www", "use-annotation"]);
    let route = object(
        GATEWAY_API,
        "HTTPRoute",
        "a",
        "spec: {rules: [{backendRefs: [{name: shop-web, port: 81}]}]}",
    );
    finds("", &(route + &shop), [code, "BackendNotFound"], ["81", "81, kind: Bucket"]);
    let spec = "spec: {group: a.io, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: shop-web, namespace: default}}";
    let text = object("apiregistration.k8s.io/v1", "APIService", "v1.a.io", spec) + &shop;
    finds("", &text, [code, "443, which is the default"], ["default}", "default, port: 80}"]);
}

#[test]
fn a_route_must_be_let_in() {
    let gateway = object(
        GATEWAY_API,
        "Gateway",
        "edge, namespace: default",
        "spec: {listeners: [{name: https, port: 443}]}",
    );
    let route = |namespace: &str, spec: &str| {
        object(
            GATEWAY_API,
            "HTTPRoute",
            &format!("a, namespace: {namespace}"),
            &format!("spec: {{{spec}}}"),
        )
    };
    let text = route("default", "parentRefs: [{name: edge, sectionName: http}]") + &gateway;
    finds("", &text, ["reference/port-missing", "NoMatchingParent"], ["http}", "https}"]);
    let text = route("kube-public", "parentRefs: [{name: edge, namespace: default}]") + &gateway;
    let open = "443, allowedRoutes: {namespaces: {from: All}}";
    finds("", &text, ["reference/unsuitable", "allowedRoutes"], ["443", open]);
}

#[test]
fn cert_manager_makes_the_secret_of_an_ingress() {
    let spec = "spec: {tls: [{secretName: tls}], rules: [{host: a.io}]}";
    let text = object("networking.k8s.io/v1", "Ingress", "a, annotations: {a: b}", spec);
    finds(
        "--complete",
        &text,
        ["reference/missing", "certificate"],
        ["a: b", "cert-manager.io/issuer: b"],
    );
}

#[test]
fn services_share_no_node_port_or_address() {
    let first = service("a", "type: NodePort, ports: [{port: 80, nodePort: 30080}]");
    let text = first
        + &service(
            "b, namespace: b",
            "type: LoadBalancer, ports: [{port: 80, protocol: UDP, nodePort: 30080}]",
        );
    finds("", &text, ["collision/node-port", "30080"], ["30080", "30081"]);
    let text =
        ["a", "b"].map(|name| service(name, "clusterIP: 10.96.0.9, ports: [{port: 80}]")).concat();
    finds("", &text, ["collision/address", "10.96.0.9"], ["0.9", "0.8"]);
    is_silent("", &text.replace("10.96.0.9", "None"));
}
