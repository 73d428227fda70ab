//! Service.

pub(crate) mod allocation;
mod carry_over;
mod defaults;
mod families;
pub(crate) mod ip_family;
mod ip_fields;
mod load_balancer;
mod ports;
mod spec;
mod warnings;

use api::core_v1::{LoadBalancerIngress, Service, ServicePort, ServiceSpec, ServiceStatus};
use api::meta_v1::ObjectMeta;

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[Rules::of::<Service>(&[""])];

/// Older releases validate a Service first, and then derive and allocate its addresses and ports.
const ALLOCATES_FIRST: Releases = Releases::since(23);
/// `clusterIPs`, `ipFamilies` and `ipFamilyPolicy` replaced the singular `ipFamily`.
const PLURAL_IP_FIELDS: Releases = Releases::since(20);

const GATED: &[Gated] = &[
    Gated::field(Gate::IPv6DualStack, ServiceSpec::IP_FAMILY),
    Gated::field(Gate::IPv6DualStack, ServiceSpec::IP_FAMILIES),
    Gated::field(Gate::IPv6DualStack, ServiceSpec::IP_FAMILY_POLICY),
    Gated::field(Gate::LoadBalancerIPMode, LoadBalancerIngress::IP_MODE),
    Gated::field(Gate::ServiceInternalTrafficPolicy, ServiceSpec::INTERNAL_TRAFFIC_POLICY),
    Gated::field(Gate::ServiceLBNodePortControl, ServiceSpec::ALLOCATE_LOAD_BALANCER_NODE_PORTS),
    Gated::field(Gate::ServiceLoadBalancerClass, ServiceSpec::LOAD_BALANCER_CLASS),
    Gated::field(Gate::ServiceTopology, ServiceSpec::TOPOLOGY_KEYS),
    Gated::field(Gate::ServiceTrafficDistribution, ServiceSpec::TRAFFIC_DISTRIBUTION),
    Gated::rule(Gate::AllowServiceLBStatusOnNonLB, ServiceStatus::LOAD_BALANCER),
    Gated::rule(Gate::IPv6DualStack, ServiceSpec::CLUSTER_IPS),
    Gated::rule(Gate::MixedProtocolLBService, ServiceSpec::PORTS),
    Gated::rule(Gate::MultiCIDRServiceAllocator, ServiceSpec::CLUSTER_IPS),
    Gated::rule(Gate::PreferSameTrafficDistribution, ServiceSpec::TRAFFIC_DISTRIBUTION),
    Gated::rule(Gate::RelaxedServiceNameValidation, ObjectMeta::NAME),
    Gated::rule(Gate::SCTPSupport, ServicePort::PROTOCOL),
    Gated::rule(Gate::ServiceAppProtocol, ServicePort::APP_PROTOCOL),
    Gated::rule(Gate::StrictIPCIDRValidation, LoadBalancerIngress::IP),
    Gated::rule(Gate::StrictIPCIDRValidation, ServiceSpec::CLUSTER_IPS),
    Gated::rule(Gate::StrictIPCIDRValidation, ServiceSpec::EXTERNAL_IPS),
    Gated::rule(Gate::StrictIPCIDRValidation, ServiceSpec::LOAD_BALANCER_SOURCE_RANGES),
];

type Spec<'a> = At<'a, ServiceSpec>;

impl Kind for Service {
    const GATED: &'static [&'static [Gated]] = &[GATED];
    const STATUS: Option<fn(At<Self>, At<Self>, &mut Check)> = Some(load_balancer::status);

    fn defaults(service: At<Self>, check: &mut Check) {
        defaults::apply(service, check);
    }

    fn prepare(service: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (service.spec(), old.map(At::<Self>::spec));
        carry_over::prepare(spec, old, check);
        if check.release_in(ALLOCATES_FIRST) {
            allocation::run(spec, old, check);
        }
        if let Some(old) = old {
            carry_over::drop_what_the_type_lost(spec, old, check);
        }
    }

    fn validate(service: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old_spec) = (service.spec(), old.map(At::<Self>::spec));
        metadata(service.metadata(), old.is_some(), check);
        spec::validate(spec, old_spec, check);
        ports::validate(spec, old_spec, check);
        load_balancer::validate(service, old, check);
        if check.release_in(PLURAL_IP_FIELDS) {
            ip_fields::validate(spec, old_spec, check);
            ip_fields::validate_update(spec, old_spec, check);
        } else {
            ip_family::validate(spec, old_spec, check);
        }
        if !check.release_in(ALLOCATES_FIRST) && !check.has_errors() {
            allocation::run(spec, old_spec, check);
        }
    }

    fn warn(service: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        warnings::warn(service, check);
    }
}

const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";

fn metadata(metadata: At<ObjectMeta>, is_update: bool, check: &mut Check) {
    const NAME_RECHECKED_ON_UPDATE: Releases = Releases::before(34);
    const HAS_TOPOLOGY_MODE: Releases = Releases::since(27);
    if !is_update || check.release_in(NAME_RECHECKED_ON_UPDATE) {
        let relaxed = check.enabled(Gate::RelaxedServiceNameValidation);
        meta::validate(
            metadata,
            if relaxed { names::dns_label } else { names::dns_1035_label },
            check,
        );
    }
    meta::finalizers_have_domains(metadata, check);
    let annotations = metadata.annotations();
    if let (Some(mode), Some(hints)) =
        (annotations.find(TOPOLOGY_MODE), annotations.find(TOPOLOGY_HINTS))
        && mode.get() != hints.get()
        && check.release_in(HAS_TOPOLOGY_MODE)
    {
        check.invalid(
            Code::ANNOTATION_INVALID,
            mode,
            format_args!("contradicts the older annotation {TOPOLOGY_HINTS}; remove that one"),
        );
    }
}

impl Spec<'_> {
    pub(crate) fn is_external_name(self) -> bool {
        self.type_() == "ExternalName"
    }

    fn is_load_balancer(self) -> bool {
        self.type_() == "LoadBalancer"
    }

    pub(crate) fn has_node_ports(self) -> bool {
        self.type_() == "NodePort" || self.is_load_balancer()
    }

    /// Whether a port without a `nodePort` is given one.
    pub(crate) fn allocates_node_ports(self) -> bool {
        self.type_() == "NodePort"
            || self.is_load_balancer()
                && self.allocate_load_balancer_node_ports().opt() != Some(false)
    }

    /// By `clusterIPs`, or by `clusterIP` in the releases that have no such list.
    pub(crate) fn is_headless(self) -> bool {
        match self.cluster_ips().len() {
            0 => self.cluster_ip() == "None" && !self.cluster_ips().is_present(),
            count => count == 1 && self.cluster_ips().contains("None"),
        }
    }

    pub(crate) fn needs_health_check(self) -> bool {
        self.is_load_balancer() && self.external_traffic_policy() == "Local"
    }

    fn takes_external_traffic(self, check: &Check) -> bool {
        const EXTERNAL_IPS_COUNT: Releases = Releases::since(29);
        let by_address = self.type_() == "ClusterIP" && self.external_ips().is_set();
        self.has_node_ports() || by_address && check.release_in(EXTERNAL_IPS_COUNT)
    }
}
