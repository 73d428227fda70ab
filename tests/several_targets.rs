//! Several targets in one set of settings.

use kubeverdict::{Finding, Object, Report, Request, Settings, admit};
use serde_json::{Value, json};

fn create_service(settings: Value, spec: Value) -> Report {
    let service =
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec});
    let request = Request::create(Object::from_json(&service.to_string()).unwrap());
    admit(&Settings::from_json(&settings.to_string()).unwrap(), request)
}

fn releases(releases: &[(&str, &str)]) -> Value {
    let targets =
        releases.iter().map(|(name, release)| json!({"name": name, "kubernetesVersion": release}));
    json!({"targets": targets.collect::<Vec<_>>()})
}

fn only(findings: &[Finding]) -> &Finding {
    assert_eq!(findings.len(), 1, "{findings:#?}");
    &findings[0]
}

#[test]
fn an_object_must_pass_on_each_target() {
    let spec = json!({"ports": [{"port": 80}], "trafficDistribution": "PreferClose"});
    let report = create_service(
        releases(&[("old", "1.29"), ("edge", "1.30"), ("next", "1.36")]),
        spec.clone(),
    );
    assert!(!report.allowed);
    assert_eq!(only(&report.errors).targets, ["old"]);
    assert_eq!(only(&report.dropped).targets, ["edge"]);

    let report = create_service(releases(&[("now", "1.34"), ("next", "1.36")]), spec);
    assert!(report.allowed && report.checked && report.dropped.is_empty());
}

#[test]
fn a_fault_is_given_once_with_all_its_targets() {
    let settings = releases(&[("a", "1.29"), ("b", "1.32"), ("c", "1.36")]);
    let report = create_service(settings, json!({"ports": [{"port": 0, "targetPort": 80}]}));
    assert!(only(&report.errors).message.ends_with(" (targets a, b and c)"));
}

#[test]
fn messages_that_differ_only_by_release_are_one() {
    let mut settings = releases(&[("a", "1.32"), ("b", "1.30"), ("c", "1.30")]);
    settings["featureGates"] = json!({"ServiceTrafficDistribution": false});
    let report = create_service(
        settings,
        json!({"ports": [{"port": 80}], "trafficDistribution": "PreferClose"}),
    );
    let message = &only(&report.dropped).message;
    assert!(message.ends_with("is off in 1.30 and 1.32 (targets a, b and c)"), "{message}");
}

#[test]
fn a_value_that_looks_like_a_release_is_left_alone() {
    let settings = releases(&[("a", "1.30"), ("b", "1.32")]);
    let report = create_service(
        settings,
        json!({"ports": [{"port": 80}], "sessionAffinity": "at 1.30 sharp"}),
    );
    let error = only(&report.errors);
    assert!(error.message.contains("\"at 1.30 sharp\"") && error.targets == ["a", "b"], "{error}");
}

#[test]
fn a_target_takes_the_shared_keys_unless_it_has_its_own() {
    let settings = json!({
        "serviceNodePortRange": "20000-20999",
        "targets": {"plain": {}, "wide": {"serviceNodePortRange": "20000-39999"}},
    });
    let report = create_service(
        settings,
        json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}),
    );
    assert_eq!(only(&report.errors).targets, ["plain"]);
}
