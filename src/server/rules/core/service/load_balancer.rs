//! The fields that only a LoadBalancer has, and its status.

use api::core_v1::{LoadBalancerIngress, Service};

use super::ip_fields::CANNOT_CHANGE;
use super::{Spec, ports};
use crate::model::formats::ip;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const WRONG_TYPE: &str = "is only for a Service of the type LoadBalancer";

pub(super) fn validate(service: At<Service>, old: Option<At<Service>>, check: &mut Check) {
    let (spec, old_spec) = (service.spec(), old.map(At::<Service>::spec));
    let class = spec.load_balancer_class();
    if spec.is_load_balancer() {
        ports::on_load_balancer(spec, old_spec, check);
        check.optional_format(class, names::qualified_name);
        if old_spec
            .is_some_and(|old| old.is_load_balancer() && !class.same_as(old.load_balancer_class()))
        {
            check.invalid(Code::FIELD_IMMUTABLE, class, CANNOT_CHANGE);
        }
    } else {
        check.unset_because(class, WRONG_TYPE).coded(Code::SERVICE_WRONG_TYPE);
        check
            .unset_because(spec.allocate_load_balancer_node_ports(), WRONG_TYPE)
            .coded(Code::SERVICE_WRONG_TYPE);
    }
    if spec.load_balancer_source_ranges().is_set() {
        source_ranges(spec, old_spec, check);
    } else {
        source_ranges_annotation(service, old, check);
    }
}

fn source_ranges(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const SERVERS_PATH: &str = "spec.LoadBalancerSourceRanges";
    const REPORTS_EACH_RANGE: Releases = Releases::since(30);
    let (ranges, reports_each) =
        (spec.load_balancer_source_ranges(), check.release_in(REPORTS_EACH_RANGE));
    let stored: Stored = old
        .into_iter()
        .flat_map(|old| old.load_balancer_source_ranges().values())
        .map(str::trim)
        .collect();
    let found = check.group(|check| {
        if !spec.is_load_balancer() {
            check.forbidden(Code::SERVICE_WRONG_TYPE, ranges, WRONG_TYPE);
        }
        for range in ranges {
            addresses::cidr(range, range.get().trim(), &stored, check);
        }
    });
    if reports_each {
        found.moved(ranges, SERVERS_PATH)
    } else {
        found.reported_as(SERVERS_PATH)
    };
}

fn source_ranges_annotation(service: At<Service>, old: Option<At<Service>>, check: &mut Check) {
    let Some(annotation) = service.metadata().annotations().find(SOURCE_RANGES) else { return };
    if !service.spec().is_load_balancer() {
        check.forbidden(Code::SERVICE_WRONG_TYPE, annotation, WRONG_TYPE);
    }
    let stored = old.and_then(|old| old.metadata().annotations().find(SOURCE_RANGES));
    if !annotation.get().trim().is_empty() && stored.is_none_or(|stored| stored != annotation.get())
    {
        for range in annotation.get().split(',') {
            addresses::cidr(annotation, range.trim(), &Stored::new(), check);
        }
    }
}

pub(super) fn status(service: At<Service>, old: At<Service>, check: &mut Check) {
    const NEEDS_THE_TYPE: Releases = Releases::since(29);
    const WARNS_OF_ADDRESSES: Releases = Releases::since(33);
    meta::finalizers_have_domains(service.metadata(), check);
    let points = service.status().load_balancer().ingress();
    let needs_the_type =
        check.release_in(NEEDS_THE_TYPE) && !check.enabled(Gate::AllowServiceLBStatusOnNonLB);
    if needs_the_type && !service.spec().is_load_balancer() {
        check.unset_because(points, WRONG_TYPE).coded(Code::SERVICE_WRONG_TYPE);
        return;
    }
    let stored: Stored =
        old.status().load_balancer().ingress().iter().map(|point| point.ip().get()).collect();
    for point in points {
        ingress_point(point, &stored, check);
    }
    if !check.has_errors() && check.release_in(WARNS_OF_ADDRESSES) {
        for point in points {
            addresses::warn_of_address(point.ip(), check).reported_at(point);
        }
    }
}

fn ingress_point(point: At<LoadBalancerIngress>, stored: &Stored, check: &mut Check) {
    if point.ip().is_set() {
        addresses::address(point.ip(), stored, check);
        check.optional_one_of(point.ip_mode(), &["VIP", "Proxy"]);
        if check.enabled(Gate::LoadBalancerIPMode) {
            check.required_because(point.ip_mode(), "must be set where ip is");
        }
    } else {
        check.unset_because(point.ip_mode(), "can only be set together with ip");
    }
    check.optional_name(point.hostname(), names::dns_subdomain);
    if ip::parse_address(point.hostname().get()).is_some() {
        check.invalid(
            Code::FIELD_MALFORMED,
            point.hostname(),
            "is an IP address; put it in ip instead",
        );
    }
}
