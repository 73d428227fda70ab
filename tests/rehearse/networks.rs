//! Services, Node ranges, kubelets and mirroring, beyond what can be recorded.

use kubeverdict::rehearse::mirroring::{self, Slice, Verb};
use kubeverdict::rehearse::node_ranges::ClusterCidr;
use kubeverdict::rehearse::services::Allocator;
use kubeverdict::rehearse::{Stored, kubelet};
use serde_json::{Value, json};

use crate::{Steps, apply, make, node, object, plan, play, service, settings, with};

fn in_range(range: &str, state: &[Value], manifests: &[Value]) -> Steps {
    play(&json!({"serviceClusterIPRanges": range}), state, plan(&[], manifests))
}

fn at(name: &str, address: &str) -> Value {
    service(name, json!({"clusterIP": address}))
}

fn stored(value: &Value) -> Stored {
    Stored::new(&settings(&json!({})), object(value)).unwrap()
}

#[test]
fn advice_names_the_static_band() {
    for (range, last_static, first_upper) in [
        ("10.96.0.0/27", "10.96.0.16", "10.96.0.17"),
        ("10.96.0.0/22", "10.96.0.64", "10.96.0.65"),
        ("10.96.0.0/12", "10.96.1.0", "10.96.1.1"),
        ("fd00::/64", "fd00::100", "fd00::101"),
    ] {
        let steps = in_range(range, &[], &[at("low", last_static), at("high", first_upper)]);
        assert!(steps.says("low", true, last_static).advice.is_empty());
        assert!(steps.says("high", true, "static band").advice[0].ends_with(last_static));
    }
    let port = |number| json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": number}]});
    let steps = apply(&[], &[service("low", port(30085)), service("high", port(30086))]);
    assert!(steps.says("low", true, "30085").advice.is_empty());
    steps.says("high", true, "static band 30000-30085");
}

#[test]
fn tiny_ranges_fill_to_their_last_usable_address() {
    let services: Vec<Value> = (1..=15).map(|it| service(&format!("s{it}"), json!({}))).collect();
    let steps = in_range("fd00::/124", &[], &services);
    steps.says("s14", true, "fd00::f");
    steps.says("s15", false, "fd00::/124 is full");
    in_range("10.96.0.0/28", &[], &[at("first", "10.96.0.1")]).says(
        "first",
        false,
        "default/kubernetes",
    );
}

#[test]
fn an_automatic_value_leaves_a_later_fixed_one_alone() {
    let steps =
        in_range("10.96.0.0/24", &[], &[service("any", json!({})), at("own", "10.96.0.17")]);
    steps.says("any", true, "10.96.0.18");
    steps.says("own", true, "10.96.0.17");
}

#[test]
fn an_invalid_service_takes_nothing() {
    let invalid = service("bad", json!({"clusterIP": "10.0.0.5", "ports": [{"port": 0}]}));
    let steps = apply(&[], &[invalid, at("good", "10.0.0.5"), at("late", "10.0.0.5")]);
    steps.says("bad", false, "spec.ports[0].port");
    steps.says("good", true, "takes");
    steps.says("late", false, "default/good");
}

#[test]
fn a_deleted_service_cidr_serves_no_new_service() {
    let range = |name, cidr| {
        make("networking.k8s.io/v1", "ServiceCIDR", name, json!({"spec": {"cidrs": [cidr]}}))
    };
    let state = [
        range("kubernetes", "10.96.0.0/30"),
        range("more", "10.97.0.0/24"),
        at("old", "10.97.0.5"),
    ];
    let manifests =
        [service("last", json!({})), service("none", json!({})), at("old", "10.97.0.5")];
    apply(&state, &manifests).says("none", true, "10.97.0.");
    let steps = play(&json!({}), &state, plan(&["servicecidr/more"], &manifests));
    steps.says("more", true, "default/old");
    steps.says("none", false, "10.96.0.0/30 is full");
    steps.says("old", true, "keeps");
}

#[test]
fn the_allocator_works_alone() {
    let mut allocator =
        Allocator::new(&settings(&json!({"serviceClusterIPRanges": "10.96.0.0/30"})));
    allocator.observe(&stored(&at("old", "10.96.0.2")));
    let mut new = stored(&service("new", json!({})));
    assert!(allocator.allocate(&mut new).is_err());
    allocator.release("default", "old");
    assert_eq!(allocator.allocate(&mut new).unwrap().cluster_ips, ["10.96.0.2"]);
}

#[test]
fn a_deleted_range_goes_with_its_last_node() {
    let spec = json!({"spec": {"perNodeHostBits": 8, "ipv4": "10.1.0.0/23"}});
    let range = make("networking.k8s.io/v1alpha1", "ClusterCIDR", "small", spec);
    let state = [range.clone(), with(node("n1"), json!({"spec": {"podCIDR": "10.1.0.0/24"}}))];
    let old = json!({"kubernetesVersion": "1.25"});
    let steps = play(&old, &state, plan(&["ClusterCIDR/small"], &[node("n2")]));
    steps.says("small", true, "keeps it for n1");
    steps.says("n2", false, "is deleted");
    play(&old, &state, plan(&["cc/small", "no/n1"], &[])).says(
        "small",
        true,
        "gone with its last Node",
    );
    play(&old, &[], plan(&[], &[range, node("n2")])).says("n2", true, "10.1.0.0/24");
    apply(&state, &[node("n2")]).says("small", true, "is ignored");
}

#[test]
fn a_node_keeps_its_block_and_shares_it_with_none() {
    let twin = with(node("n2"), json!({"spec": {"podCIDR": "10.244.0.128/25"}}));
    let mut plan = plan(&[], &[node("n1"), node("n1"), twin]);
    plan.cluster_cidr = ClusterCidr::new("10.244.0.0/16", None, None).ok();
    let steps = play(&json!({}), &[], plan);
    steps.says("n1", true, "has the pod CIDR 10.244.0.0/24");
    steps.says("n2", false, "of Node n1");
    assert!(ClusterCidr::new("10.244.0.0/25", None, None).is_err());
}

#[test]
fn an_ipv6_kubelet_is_written_in_brackets() {
    let status =
        json!({"status": {"addresses": [{"type": "ExternalIP", "address": "2001:db8::1"}]}});
    let found = kubelet::endpoint(&stored(&with(node("n1"), status)), &Default::default());
    assert_eq!(found.unwrap().to_string(), "[2001:db8::1]:10250");
}

fn endpoints(addresses: &[&str]) -> Value {
    let addresses = Value::from_iter(addresses.iter().map(|ip| json!({"ip": ip})));
    make(
        "v1",
        "Endpoints",
        "db",
        json!({"subsets": [{"addresses": addresses, "ports": [{"port": 80}]}]}),
    )
}

#[test]
fn nothing_is_deleted_after_a_write_that_fails() {
    let service = stored(&service("db", json!({})));
    let plan =
        |ips, existing| mirroring::plan(Some(&stored(&endpoints(ips))), Some(&service), existing);
    let old = json!(plan(&["2001:db8::1"], Vec::new()).changes[0].slice);
    let mut mirror = plan(&["192.0.2.1"], Vec::from_iter(Slice::read(&stored(&old))));
    assert_eq!(
        Vec::from_iter(mirror.changes.iter().map(|it| it.verb)),
        [Verb::Create, Verb::Delete]
    );
    let mut sent = Vec::new();
    let outcome = mirror.write(|change| {
        sent.push(change.verb);
        Err("quota")
    });
    assert_eq!((outcome, sent), (Err("quota"), vec![Verb::Create]));
}

#[test]
fn what_is_not_mirrored_is_named() {
    let db = service("db", json!({}));
    let many: Vec<String> =
        (0..1003).map(|it| format!("10.1.{}.{}", it / 200, it % 200 + 1)).collect();
    let many = endpoints(&Vec::from_iter(many.iter().map(String::as_str)));
    apply(&[], &[many, db.clone()]).says("db", true, "TooManyAddressesToMirror: skips 3 addresses");
    let broken = endpoints(&["192.0.2.1", "nonsense"]);
    apply(&[broken], std::slice::from_ref(&db)).says("db", true, "InvalidIPAddress");
    let ending = with(
        endpoints(&["192.0.2.1"]),
        json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}),
    );
    apply(&[ending, db], &[]).says("db", true, "being deleted");
}
