//! What the recorded answers cannot show: our own messages, and settings that no server has.

use kubeverdict::{Object, Reason, Report, Request, Settings, admit};
use serde_json::{Value, json};

fn judge_text(settings: Value, object: &str) -> Report {
    let settings = Settings::from_json(&settings.to_string()).unwrap();
    admit(&settings, Request::create(Object::from_json(object).unwrap()))
}

fn judge(settings: Value, object: Value) -> Report {
    judge_text(settings, &object.to_string())
}

fn on(release: &str) -> Value {
    json!({"kubernetesVersion": release})
}

fn service(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec})
}

fn errors(report: &Report) -> Vec<String> {
    report.errors.iter().map(ToString::to_string).collect()
}

#[test]
fn an_unknown_field_says_what_was_meant() {
    let spec = json!({"ports": [{"port": 80, "targetport": 81}], "nodePort": 1, "trafficDistribution": "x", "topologyKeys": []});
    insta::assert_snapshot!(errors(&judge(on("1.29"), service(spec))).join("\n"), @r#"
    spec.nodePort: Invalid value: unknown field; it belongs in spec.ports[]
    spec.ports[0].targetport: Invalid value: unknown field; did you mean "targetPort"?
    spec.topologyKeys: Invalid value: unknown field in 1.29: it was removed in 1.22
    spec.trafficDistribution: Invalid value: unknown field in 1.29: it was added in 1.30
    "#);
}

#[test]
fn a_wrong_type_is_named_and_its_value_is_not() {
    let spec = json!({"selector": {"on": true, "pin": 1234}, "ports": [{"port": "80"}], "externalIPs": "1.2.3.4"});
    insta::assert_snapshot!(errors(&judge(on("1.34"), service(spec))).join("\n"), @r#"
    spec.externalIPs: Invalid value: must be a list, but is a string
    spec.ports[0].port: Invalid value: must be a whole number, but is a string; remove the quotes
    spec.selector[on]: Invalid value: must be a string, but is a boolean; put it in quotes (YAML also reads yes, no, on and off as booleans)
    spec.selector[pin]: Invalid value: must be a string, but is a number; put it in quotes
    "#);
}

#[test]
fn a_version_that_is_not_served_names_its_replacement() {
    let kinds = [
        ("1.34", "extensions/v1beta1", "Ingress"),
        ("1.34", "apps/v1beta1", "Deployment"),
        ("1.20", "batch/v1", "CronJob"),
        ("1.32", "networking.k8s.io/v1beta1", "ServiceCIDR"),
        ("1.34", "v1", "service"),
    ];
    let messages = kinds.map(|(release, api_version, kind)| {
        errors(&judge(on(release), json!({"apiVersion": api_version, "kind": kind}))).concat()
    });
    insta::assert_snapshot!(messages.join("\n"), @r#"
    apiVersion: Not served: extensions/v1beta1 Ingress is not served by 1.34: it was removed in 1.22; use networking.k8s.io/v1
    apiVersion: Not served: apps/v1beta1 Deployment was removed in 1.16; use apps/v1
    apiVersion: Not served: batch/v1 CronJob is not served by 1.20: it was added in 1.21; use batch/v1beta1
    apiVersion: Not served: networking.k8s.io/v1beta1 ServiceCIDR is turned off in 1.32 (runtimeConfig networking.k8s.io/v1beta1=true turns it on)
    kind: Not served: 1.34 has no kind "service" in "v1"; did you mean "Service"?
    "#);
}

#[test]
fn a_kind_without_rules_is_unchecked() {
    let report = judge(on("1.34"), json!({"apiVersion": "example.com/v1", "kind": "Service"}));
    assert!(report.allowed && !report.checked);
}

#[test]
fn field_validation_decides_about_a_duplicate_field() {
    let twice = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "Bad", "name": "web"},
                    "spec": {"ports": [{"port": 80}]}}"#;
    let counts = ["Strict", "Warn", "Ignore"].map(|mode| {
        let report = judge_text(json!({"fieldValidation": mode}), twice);
        (report.errors.len(), report.warnings.len())
    });
    assert_eq!(counts, [(1, 0), (0, 1), (0, 0)]);
}

#[test]
fn a_dropped_false_is_reported_and_can_be_rejected() {
    let object = service(
        json!({"type": "LoadBalancer", "allocateLoadBalancerNodePorts": false, "ports": [{"port": 80}]}),
    );
    let warned = judge(on("1.21"), object.clone());
    assert!(warned.allowed);
    assert_eq!(warned.dropped[0].field, "spec.allocateLoadBalancerNodePorts");
    assert_eq!(warned.dropped[0].gate, Some("ServiceLBNodePortControl"));
    let rejected = judge(json!({"kubernetesVersion": "1.21", "droppedFields": "reject"}), object);
    assert_eq!(rejected.errors[0].reason, Some(Reason::Forbidden));
}

#[test]
fn unknown_ranges_refuse_nothing_and_known_ones_are_named() {
    let object = service(
        json!({"clusterIP": "fd00::7", "ipFamilyPolicy": "RequireDualStack", "ports": [{"port": 80}]}),
    );
    assert!(judge(json!({}), object.clone()).allowed);
    let report = judge(json!({"serviceClusterIPRanges": ["fd01::/112", "10.96.0.0/12"]}), object);
    insta::assert_snapshot!(errors(&report).concat(), @r#"
    spec.clusterIPs: Invalid value: "fd00::7" cannot be allocated: the service range fd01::/112 gives fd01::1 to fd01::ffff
    "#);
}

#[test]
fn only_unverified_releases_are_approximate() {
    let object = service(json!({"ports": [{"port": 80}]}));
    let approximate = ["1.18", "1.19", "1.26", "1.37"]
        .map(|release| judge(on(release), object.clone()).approximate);
    assert_eq!(approximate, [false, true, false, true]);
}

#[test]
fn findings_past_the_limit_are_counted() {
    let ports: Vec<Value> = (1..=150).map(|port| json!({"port": port})).collect();
    let report = judge(json!({}), service(json!({"ports": ports})));
    assert_eq!((report.errors.len(), report.omitted), (100, 50));
}

#[test]
fn a_finding_points_at_what_to_edit() {
    let text = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "labels": {"a": "b c"}},
                   "spec": {"ports": [{"port": 80}]}}"#;
    let error = &judge_text(json!({}), text).errors[0];
    assert_eq!(
        (error.field.as_str(), &text[error.span().unwrap()]),
        ("metadata.labels", r#""b c""#)
    );
}
