//! The singular `spec.ipFamily` of 1.18 and 1.19.

use api::core_v1::Service;

use super::Spec;
use super::ip_fields::CANNOT_CHANGE;
use crate::diagnostic::Finding;
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::formats::ip;
use crate::model::view::Struct;
use crate::server::Settings;
use crate::server::decode::decode;
use crate::server::rules::prelude::*;

const NEEDED: &str = "must be set while the feature gate IPv6DualStack is on";
/// 1.18 checks only the spelling of the family, and does not carry it over on an update.
const HOLDS_FAMILY_AGAINST_CLUSTER: Releases = Releases::between(19, 19);

/// An IP family, as a Service names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IpFamily {
    /// Addresses such as 10.0.0.1.
    IPv4,
    /// Addresses such as fd00::1.
    IPv6,
}

impl IpFamily {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::IPv4 => "IPv4",
            Self::IPv6 => "IPv6",
        }
    }

    pub(super) fn of(address: &str) -> Option<Self> {
        ip::parse_address(address).map(|address| address.value.into())
    }

    /// The default family first. Empty where the ranges are unknown.
    pub(super) fn of_cluster(cluster: &Cluster) -> Vec<Self> {
        cluster.service_ranges.iter().map(|range| range.addr().into()).collect()
    }
}

impl From<std::net::IpAddr> for IpFamily {
    fn from(address: std::net::IpAddr) -> Self {
        if address.is_ipv4() { Self::IPv4 } else { Self::IPv6 }
    }
}

/// The errors that Kubernetes 1.19 finds in the `spec.ipFamily` of a Service, with `old` on an
/// update. Of `settings`, only the state of the gate `IPv6DualStack` counts.
///
/// This is the one rule alone: unlike [`admit`](crate::server::admit), it neither drops the field nor
/// defaults it first. With no `allowed` families, any is allowed.
pub fn validate_service_ip_family(
    service: &Object,
    old: Option<&Object>,
    allowed: &[IpFamily],
    settings: &Settings,
) -> Vec<Finding> {
    let mut cluster = Cluster::default();
    cluster.release = HOLDS_FAMILY_AGAINST_CLUSTER.iter().next().unwrap_or(cluster.release);
    let decoded = |object: &Object| {
        let copy = object.clone();
        decode(copy.0.root(), Service::TYPE, &mut Check::new(&cluster));
        copy
    };
    fn spec(object: &Object) -> Spec<'_> {
        At::<Service>::of(object.0.root()).spec()
    }
    let (service, old, mut check) = (decoded(service), old.map(decoded), Check::new(&cluster));
    family_fits(
        spec(&service),
        old.as_ref().map(spec),
        allowed,
        settings.cluster.enabled(Gate::IPv6DualStack),
        &mut check,
    );
    check.errors
}

pub(super) fn default(spec: Spec, old: Option<Spec>, check: &Check) {
    let applies = old.is_none() || check.release_in(HOLDS_FAMILY_AGAINST_CLUSTER);
    if applies && check.enabled(Gate::IPv6DualStack) {
        let stored = old.and_then(|old| old.ip_family().opt());
        let first = IpFamily::of_cluster(check.cluster).first().map(|family| family.name());
        spec.ip_family().default_to(stored.or(first).unwrap_or("IPv4"));
    }
}

/// The family and the one address that goes with it.
pub(super) fn validate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let address = spec.cluster_ip();
    if !spec.is_headless() {
        check.optional_format(address, ip::lenient_address).coded(Code::ADDRESS_INVALID);
    }
    let keeps_address = |old: &Spec| {
        old.cluster_ip().is_set() && !old.is_external_name() && !spec.is_external_name()
    };
    let bound = old.filter(keeps_address);
    if bound.is_some_and(|old| !address.same_as(old.cluster_ip())) {
        check.invalid(Code::FIELD_IMMUTABLE, address, CANNOT_CHANGE);
    }
    if check.release_in(HOLDS_FAMILY_AGAINST_CLUSTER) {
        return family_fits(
            spec,
            old,
            &IpFamily::of_cluster(check.cluster),
            check.enabled(Gate::IPv6DualStack),
            check,
        );
    }
    if check.enabled(Gate::IPv6DualStack) {
        check.required_because(spec.ip_family(), NEEDED);
    }
    check.optional_one_of(spec.ip_family(), &["IPv4", "IPv6"]);
    let stored = old.filter(|_| !spec.is_external_name()).map(|old| old.ip_family());
    if stored.is_some_and(|stored| stored.is_set() && !stored.same_as(spec.ip_family())) {
        check.invalid(Code::FIELD_IMMUTABLE, spec.ip_family(), CANNOT_CHANGE);
    }
}

fn family_fits(
    spec: Spec,
    old: Option<Spec>,
    allowed: &[IpFamily],
    dual_stack: bool,
    check: &mut Check,
) {
    let (field, stored) = (spec.ip_family(), old.and_then(|old| old.ip_family().opt()));
    let family = match (field.opt(), dual_stack) {
        (Some(family), _) if stored == Some(family) => return,
        (None, false) => return,
        (Some(family), true) => family,
        (Some(_), false) => {
            let reason = if old.is_some() { Reason::Invalid } else { Reason::Forbidden };
            check.refuse(
                Code::FIELD_NEEDS_GATE,
                field,
                reason,
                "is immutable, and cannot be set, while the feature gate IPv6DualStack is off",
            );
            return;
        }
        (None, true) => {
            check.missing(field, NEEDED);
            return;
        }
    };
    if stored.is_some() && !spec.is_external_name() {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            field,
            "is immutable; keep it, or delete the Service and create it again",
        );
    }
    let allowed = if allowed.is_empty() { &[IpFamily::IPv4, IpFamily::IPv6] } else { allowed };
    if allowed.iter().all(|known| known.name() != family) {
        let choices = listed(allowed.iter().map(|known| known.name()), "and");
        check.invalid(
            Code::SERVICE_IP_FAMILY,
            field,
            format_args!(
                "{} is not among the cluster's families: it has {choices}",
                quoted(family)
            ),
        );
    } else if let Some(actual) =
        IpFamily::of(spec.cluster_ip().get()).filter(|actual| actual.name() != family)
    {
        check.invalid(
            Code::SERVICE_IP_FAMILY,
            field,
            format_args!("does not fit clusterIP, which is an {} address", actual.name()),
        );
    }
}
