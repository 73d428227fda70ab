//! What the server warns of in a valid Service.

use api::core_v1::Service;

use super::{Spec, TOPOLOGY_HINTS, TOPOLOGY_MODE, defaults};
use crate::server::rules::addresses::{warn_of_address, warn_of_cidr};
use crate::server::rules::prelude::*;

const HAS_WARNINGS: Releases = Releases::since(27);
const WARNS_OF_IGNORED_BY_TYPE: Releases = Releases::since(28);
const WARNS_OF_IGNORED_IF_HEADLESS: Releases = Releases::since(34);
const PREFER_CLOSE_IS_DEPRECATED: Releases = Releases::since(35);
const EXTERNAL_IPS_ARE_DEPRECATED: Releases = Releases::since(36);

pub(super) fn warn(service: At<Service>, check: &mut Check) {
    let spec = service.spec();
    if !defaults::has_internal_traffic(spec, check) {
        check.discard(
            Code::FIELD_IGNORED,
            spec.internal_traffic_policy(),
            "is dropped, because an ExternalName carries no traffic",
        );
    }
    if !check.release_in(HAS_WARNINGS) {
        return;
    }
    if let Some(hints) = service.metadata().annotations().find(TOPOLOGY_HINTS) {
        check
            .warn(
                Code::DEPRECATED_ANNOTATION,
                hints,
                format_args!("is deprecated; use the annotation {TOPOLOGY_MODE}"),
            )
            .at_key(hints);
    }
    let addresses =
        spec.cluster_ips().iter().filter(|_| !spec.is_headless()).chain(spec.external_ips());
    for address in addresses.chain(spec.load_balancer_ip().if_set()) {
        warn_of_address(address, check);
    }
    for range in spec.load_balancer_source_ranges() {
        warn_of_cidr(range, check);
    }
    ignored_fields(spec, check);
    if spec.traffic_distribution() == "PreferClose" && check.release_in(PREFER_CLOSE_IS_DEPRECATED)
    {
        check.warn(
            Code::DEPRECATED_FIELD,
            spec.traffic_distribution(),
            "PreferClose is deprecated; PreferSameZone means the same",
        );
    }
    let uses_external_ips =
        spec.external_ips().is_set() && !spec.is_headless() && !spec.is_external_name();
    if uses_external_ips && check.release_in(EXTERNAL_IPS_ARE_DEPRECATED) {
        check.warn(
            Code::DEPRECATED_EXTERNAL_IPS,
            spec.external_ips(),
            "is deprecated, and some clusters do not implement it; use a LoadBalancer",
        );
    }
}

fn ignored_fields(spec: Spec, check: &mut Check) {
    if spec.is_headless() && check.release_in(WARNS_OF_IGNORED_IF_HEADLESS) {
        let affinity = Some(*spec.session_affinity()).filter(|_| spec.session_affinity() != "None");
        for field in [*spec.load_balancer_ip(), *spec.external_ips()]
            .into_iter()
            .chain(affinity)
            .filter(|field| field.is_set())
        {
            check.warn(Code::FIELD_IGNORED, field, "has no effect on a headless Service");
        }
    }
    let ignored =
        if spec.is_external_name() { *spec.external_ips() } else { *spec.external_name() };
    if ignored.is_set() && check.release_in(WARNS_OF_IGNORED_BY_TYPE) {
        check.warn(
            Code::FIELD_IGNORED,
            ignored,
            format_args!("has no effect on a Service of the type {}", spec.type_().get()),
        );
    }
}
