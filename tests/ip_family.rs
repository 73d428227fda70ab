//! The singular `spec.ipFamily` of 1.19, for which no server can be asked.

use kubeverdict::IpFamily::{self, IPv4, IPv6};
use kubeverdict::Reason::{self, Forbidden, Invalid, Required};
use kubeverdict::{Finding, Object, Request, Settings, admit, validate_service_ip_family};
use serde_json::{Value, json};

fn service(mut spec: Value) -> Object {
    spec["ports"] = json!([{"port": 80}]);
    let service =
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec});
    Object::from_json(&service.to_string()).unwrap()
}

fn settings(dual_stack: bool) -> Settings {
    let settings = json!({
        "kubernetesVersion": "1.19",
        "featureGates": {"IPv6DualStack": dual_stack},
        "serviceClusterIPRanges": ["10.96.0.0/12"],
    });
    Settings::from_json(&settings.to_string()).unwrap()
}

fn errors(new: Value, old: Option<Value>, allowed: &[IpFamily], dual_stack: bool) -> Vec<Finding> {
    let errors = validate_service_ip_family(
        &service(new),
        old.map(service).as_ref(),
        allowed,
        &settings(dual_stack),
    );
    assert!(errors.iter().all(|error| error.field == "spec.ipFamily"));
    errors
}

fn reasons(new: Option<&str>, old: Option<Option<&str>>, dual_stack: bool) -> Vec<Reason> {
    let spec = |family| json!({"ipFamily": family});
    errors(spec(new), old.map(spec), &[IPv4, IPv6], dual_stack)
        .iter()
        .filter_map(|error| error.reason)
        .collect()
}

#[test]
fn an_unchanged_family_passes_whatever_it_is() {
    for dual_stack in [false, true] {
        assert_eq!(reasons(Some("IPv9"), Some(Some("IPv9")), dual_stack), []);
    }
}

#[test]
fn with_the_gate_off_the_family_can_only_be_cleared() {
    assert_eq!(reasons(None, None, false), []);
    assert_eq!(reasons(None, Some(Some("IPv4")), false), []);
    assert_eq!(reasons(Some("IPv4"), None, false), [Forbidden]);
    assert_eq!(reasons(Some("IPv4"), Some(None), false), [Invalid]);
    assert_eq!(reasons(Some("IPv4"), Some(Some("IPv6")), false), [Invalid]);
}

#[test]
fn with_the_gate_on_the_family_is_required_and_immutable() {
    assert_eq!(reasons(None, None, true), [Required]);
    assert_eq!(reasons(None, Some(Some("IPv4")), true), [Required]);
    assert_eq!(reasons(Some("IPv6"), Some(None), true), []);
    assert_eq!(reasons(Some("IPv6"), Some(Some("IPv4")), true), [Invalid]);
    assert_eq!(reasons(Some("IPv9"), Some(Some("IPv4")), true), [Invalid, Invalid]);
    let alias = json!({"type": "ExternalName", "ipFamily": "IPv6"});
    assert_eq!(errors(alias, Some(json!({"ipFamily": "IPv4"})), &[IPv4, IPv6], true), []);
}

#[test]
fn the_family_must_fit_the_cluster_and_then_the_address() {
    let spec = json!({"ipFamily": "IPv6", "clusterIP": "10.96.0.9"});
    let messages = |allowed| {
        errors(spec.clone(), None, allowed, true)
            .into_iter()
            .map(|error| error.message)
            .collect::<Vec<_>>()
    };
    assert_eq!(messages(&[IPv4]), [r#""IPv6" is not among the cluster's families: it has IPv4"#]);
    assert_eq!(messages(&[IPv4, IPv6]), ["does not fit clusterIP, which is an IPv4 address"]);
    assert_eq!(errors(json!({"ipFamily": "IPv6", "clusterIP": "None"}), None, &[IPv6], true), []);
}

#[test]
fn the_rule_runs_after_the_drop_and_the_default() {
    let create = |spec, dual_stack| admit(&settings(dual_stack), Request::create(service(spec)));
    let dropped = create(json!({"ipFamily": "IPv6"}), false);
    assert!(dropped.allowed && dropped.approximate);
    assert_eq!(dropped.dropped[0].gate, Some("IPv6DualStack"));
    assert!(create(json!({}), true).allowed);
    assert_eq!(create(json!({"ipFamily": "IPv6"}), true).errors[0].field, "spec.ipFamily");
}
