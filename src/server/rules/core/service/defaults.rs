//! The defaults of a Service.

use api::core_v1::Service;

use super::{Spec, families};
use crate::server::rules::prelude::*;

const THREE_HOURS: i64 = 10_800;

pub(super) fn apply(service: At<Service>, check: &mut Check) {
    let spec = service.spec();
    spec.type_().default_to("ClusterIP");
    session_affinity(spec, check);
    for port in spec.ports() {
        port.protocol().default_to("TCP");
        if !port.target_port().is_set() {
            port.target_port().cast::<Int>().set(port.port().get());
        }
    }
    if spec.takes_external_traffic(check) {
        spec.external_traffic_policy().default_to("Cluster");
    }
    if check.enabled(Gate::ServiceInternalTrafficPolicy) && has_internal_traffic(spec, check) {
        spec.internal_traffic_policy().default_to("Cluster");
    }
    if spec.is_load_balancer() && check.enabled(Gate::ServiceLBNodePortControl) {
        spec.allocate_load_balancer_node_ports().default_to(true);
    }
    if spec.is_load_balancer() && check.enabled(Gate::LoadBalancerIPMode) {
        for ingress in service
            .status()
            .load_balancer()
            .ingress()
            .iter()
            .filter(|ingress| ingress.ip().is_set())
        {
            ingress.ip_mode().default_to("VIP");
        }
    }
    families::early_defaults(spec, check);
}

fn session_affinity(spec: Spec, check: &mut Check) {
    spec.session_affinity().default_to("None");
    let config = spec.session_affinity_config();
    match spec.session_affinity().get() {
        "None" => check.discard(
            Code::FIELD_IGNORED,
            config,
            "is dropped, because sessionAffinity is not ClientIP",
        ),
        "ClientIP" => config.client_ip().timeout_seconds().default_to(THREE_HOURS),
        _ => {}
    }
}

pub(super) fn has_internal_traffic(spec: Spec, check: &Check) -> bool {
    const EVERY_TYPE_HAS_A_POLICY: Releases = Releases::before(24);
    spec.type_() == "ClusterIP"
        || spec.has_node_ports()
        || check.release_in(EVERY_TYPE_HAS_A_POLICY)
}
