//! `objectSource: Cluster`, on objects that a 1.36 server and real controllers stored.

use kubeverdict::{Finding, Report, Request, Settings, admit};
use serde_json::{Value, json};

const STORED: &str = include_str!("files/stored-by-1.36.jsonl");

fn stored(kind: &str, name: &str) -> Value {
    let mut objects = STORED.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    objects.find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap()
}

fn on(release: &str) -> Value {
    json!({"kubernetesVersion": release, "objectSource": "Cluster", "droppedFields": "reject"})
}

fn with_other_ranges() -> Value {
    json!({"objectSource": "Cluster", "serviceNodePortRange": "20000-20999", "serviceClusterIPRanges": ["fd00::/108"]})
}

fn send(settings: &Value, request: &Value) -> Report {
    let settings = Settings::from_json(&settings.to_string()).unwrap();
    admit(&settings, Request::from_json(&request.to_string()).unwrap())
}

fn audit(settings: &Value, object: &Value) -> Report {
    send(settings, &json!({"operation": "CREATE", "object": object}))
}

fn update(settings: &Value, old: &Value, change: impl FnOnce(&mut Value)) -> Report {
    let mut object = old.clone();
    change(&mut object);
    send(settings, &json!({"operation": "UPDATE", "object": object, "oldObject": old}))
}

fn fields(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.field.as_str()).collect()
}

fn tolerated(report: &Report) -> Vec<&str> {
    let faults = report.warnings.iter().filter(|warning| warning.reason.is_some());
    faults.map(|fault| fault.field.as_str()).collect()
}

#[track_caller]
fn assert_clean(report: &Report) {
    assert!(report.allowed && report.checked && tolerated(report).is_empty(), "{report:#?}");
}

fn relabel(object: &mut Value) {
    object["metadata"]["labels"]["team"] = "blue".into();
}

fn pod_spec(workload: &mut Value) -> &mut Value {
    &mut workload["spec"]["template"]["spec"]
}

/// Has a field that 1.29 lacks.
fn newer_stateful_set() -> Value {
    let mut set = stored("StatefulSet", "plain");
    pod_spec(&mut set)["containers"][0]["lifecycle"] = json!({"stopSignal": "SIGINT"});
    pod_spec(&mut set)["os"] = json!({"name": "linux"});
    set
}

const STOP_SIGNAL: &str = "spec.template.spec.containers[0].lifecycle.stopSignal";

#[test]
fn what_servers_and_controllers_wrote_is_no_fault_on_any_release() {
    let objects = [
        ("Job", "plain"),
        ("PersistentVolumeClaim", "d-plain-0"),
        ("Pod", "plain-0"),
        ("Service", "allocated"),
        ("StatefulSet", "plain"),
    ];
    for (kind, name) in objects {
        let object = stored(kind, name);
        for minor in 20..=37 {
            let settings = on(&format!("1.{minor}"));
            assert_clean(&audit(&settings, &object));
            assert_clean(&update(&settings, &object, relabel));
        }
        let as_manifest = audit(&json!({"kubernetesVersion": "1.20"}), &object);
        assert!(!as_manifest.allowed || kind == "Pod", "{kind} shows nothing");
    }
}

#[test]
fn merged_keys_ephemeral_containers_and_mirrored_profiles_are_no_fault() {
    let pod = stored("Pod", "armored");
    let mut oldest = on("1.29");
    oldest["featureGates"] = json!({"MatchLabelKeysInPodAffinity": true});
    for settings in [oldest, on("1.33"), on("1.36")] {
        assert_clean(&audit(&settings, &pod));
        assert_clean(&update(&settings, &pod, relabel));
    }
}

#[test]
fn what_the_author_set_and_the_target_lacks_is_refused() {
    assert_eq!(fields(&audit(&on("1.29"), &newer_stateful_set()).errors), [STOP_SIGNAL]);

    let mut job = stored("Job", "plain");
    job["spec"]["podReplacementPolicy"] = "Failed".into();
    assert_eq!(fields(&audit(&on("1.27"), &job).errors), ["spec.podReplacementPolicy"]);
}

#[test]
fn a_newer_field_is_refused_where_its_holder_has_been_renamed() {
    let mut pod = stored("Pod", "plain-0");
    pod["spec"]["containers"][0]["lifecycle"] = json!({"preStop": {"sleep": {"seconds": 5}}});
    assert_eq!(
        fields(&audit(&on("1.21"), &pod).errors),
        ["spec.containers[0].lifecycle.preStop.sleep"]
    );
}

#[test]
fn only_chosen_addresses_and_ports_are_held_to_the_targets_ranges() {
    assert_clean(&audit(&with_other_ranges(), &stored("Service", "allocated")));

    let (chosen, mut settings) = (stored("Service", "chosen"), with_other_ranges());
    settings["serviceClusterIPRanges"] = json!(["172.20.0.0/16"]);
    assert_eq!(fields(&audit(&settings, &chosen).errors), ["spec.clusterIPs"]);
    settings["serviceClusterIPRanges"] = Value::Null;
    assert_eq!(fields(&audit(&settings, &chosen).errors), ["spec.ports[0].nodePort"]);
    settings["serviceNodePortRange"] = "30050".into();
    assert_clean(&audit(&settings, &chosen));
}

#[test]
fn a_port_that_an_update_is_given_is_no_fault() {
    let report = update(&with_other_ranges(), &stored("Service", "allocated"), |service| {
        let added =
            json!({"name": "c", "port": 8, "protocol": "TCP", "targetPort": 8, "nodePort": 31999});
        service["spec"]["ports"].as_array_mut().unwrap().push(added);
    });
    assert_clean(&report);
}

#[test]
fn a_field_from_an_unknown_release_is_advice_unless_no_server_sent_it() {
    let mut pod = stored("Pod", "plain-0");
    pod["spec"]["novelty"] = "Default".into();
    let report = audit(&on("1.36"), &pod);
    assert_clean(&report);
    assert_eq!(fields(&report.advice), ["spec.novelty"]);

    pod["metadata"] = json!({"name": "by-hand"});
    assert_eq!(fields(&audit(&on("1.36"), &pod).errors), ["spec.novelty"]);
}

#[test]
fn an_update_is_refused_for_a_fault_that_it_brings() {
    let report =
        update(&on("1.29"), &stored("StatefulSet", "plain"), |set| *set = newer_stateful_set());
    assert_eq!(fields(&report.errors), [STOP_SIGNAL]);
}

#[test]
fn an_old_fault_is_a_warning_even_after_it_has_moved() {
    let report = update(&on("1.29"), &newer_stateful_set(), relabel);
    assert!(report.allowed);
    assert_eq!(tolerated(&report), [STOP_SIGNAL]);

    let report = update(&on("1.29"), &newer_stateful_set(), |set| {
        let containers = pod_spec(set)["containers"].as_array_mut().unwrap();
        containers.insert(0, json!({"name": "first", "image": "first"}));
    });
    assert!(report.allowed, "{report:#?}");
}

#[test]
fn a_second_fault_like_an_old_one_is_new() {
    let report = update(&on("1.29"), &newer_stateful_set(), |set| {
        let mut twin = pod_spec(set)["containers"][0].clone();
        twin["name"] = "twin".into();
        pod_spec(set)["containers"].as_array_mut().unwrap().push(twin);
    });
    assert_eq!(fields(&report.errors), [STOP_SIGNAL.replace("[0]", "[1]")]);
}

#[test]
fn an_old_fault_hides_no_new_one() {
    let mut old = stored("Service", "allocated");
    old["spec"]["trafficDistribution"] = "PreferClose".into();
    let report =
        update(&on("1.29"), &old, |service| service["spec"]["sessionAffinity"] = "Sticky".into());
    assert_eq!(fields(&report.errors), ["spec.sessionAffinity"]);
}

#[test]
fn mending_one_fault_is_not_refused_for_another_that_it_hid() {
    let mut old = newer_stateful_set();
    old["spec"]["minReadySeconds"] = (-1).into();
    let report =
        update(&on("1.29"), &old, |set| pod_spec(set)["containers"][0]["lifecycle"] = Value::Null);
    assert!(report.allowed, "{report:#?}");
    assert_eq!(tolerated(&report), ["spec.minReadySeconds"]);
}

#[test]
fn a_change_that_the_target_forbids_is_refused() {
    let report = update(&on("1.29"), &stored("StatefulSet", "plain"), |set| {
        set["spec"]["serviceName"] = "other".into();
    });
    assert!(!report.allowed);
}

#[test]
fn cleaning_up_always_passes() {
    let mut old = stored("StatefulSet", "plain");
    old["metadata"]["finalizers"] = json!(["example.com/keep"]);
    let without_finalizer = update(&on("1.29"), &old, |set| *set = newer_stateful_set());

    old["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    let being_deleted =
        update(&on("1.29"), &old, |set| set["spec"] = newer_stateful_set()["spec"].take());
    for report in [without_finalizer, being_deleted] {
        assert!(report.allowed);
        assert_eq!(tolerated(&report), [STOP_SIGNAL]);
    }
}

#[test]
fn controllers_can_still_make_the_pods_of_a_faulty_workload() {
    let mut pod = stored("Pod", "plain-0");
    pod["spec"]["hostnameOverride"] = "db".into();
    let allowed = |user: &str| {
        send(
            &on("1.29"),
            &json!({"operation": "CREATE", "object": pod, "userInfo": {"username": user}}),
        )
        .allowed
    };
    assert!(allowed("system:serviceaccount:kube-system:statefulset-controller"));
    assert!(allowed("system:kube-controller-manager") && allowed("system:node:worker-1"));
    assert!(!allowed("ada") && !allowed("system:serviceaccount:kube-system:deployer"));
}

#[test]
fn an_object_that_the_server_made_for_itself_passes() {
    let mut range = stored("ServiceCIDR", "kubernetes");
    assert!(audit(&on("1.29"), &range).allowed);
    range["metadata"]["managedFields"].as_array_mut().unwrap().push(json!({"manager": "kubectl"}));
    assert!(!audit(&on("1.29"), &range).allowed);
}
