//! Node.

use api::core_v1::{Node, NodeConfigSource, NodeSpec, NodeStatus};

use super::{node_status, taints};
use crate::model::formats::ip;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::networking::WARNS_OF_SPELLING;
use crate::server::rules::prelude::*;

impl Kind for Node {
    const KEEPS_STATUS_ON_CREATE: bool = true;
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(Gate::DynamicKubeletConfig, NodeSpec::CONFIG_SOURCE)
            .only_in(Releases::before(26)),
        Gated::field(Gate::NodeDeclaredFeatures, NodeStatus::DECLARED_FEATURES),
        Gated::field(Gate::SupplementalGroupsPolicy, NodeStatus::FEATURES),
        Gated::rule(Gate::RecursiveReadOnlyMounts, NodeStatus::RUNTIME_HANDLERS),
        Gated::rule(Gate::StrictIPCIDRValidation, NodeSpec::POD_CIDRS),
    ]];

    fn defaults(node: At<Self>, check: &mut Check) {
        node_status::defaults(node.status());
        let (single, list) = (node.spec().pod_cidr(), node.spec().pod_cidrs());
        if single.is_set() && list.first().is_none_or(|first| first != single.get()) {
            if list.is_set() {
                check.advise(
                    Code::FIELD_IGNORED,
                    list,
                    "is replaced by podCIDR, since it does not start with that range",
                );
            }
            list.clear();
            list.push().assign(single);
        }
    }

    fn prepare(node: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if !check.enabled(Gate::DynamicKubeletConfig)
            && old.is_none_or(|old| !old.spec().config_source().is_set())
        {
            check.discard(
                Code::DEPRECATED_FIELD,
                node.spec().config_source(),
                "is dropped: kubelets no longer read it",
            );
        }
        if old.is_none() {
            node_status::drop_disabled(node.status(), check);
        }
    }

    fn validate(node: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = node.spec();
        meta::standard(node.metadata(), names::dns_subdomain, check);
        taints::in_annotations(node.metadata().annotations(), check);
        check
            .group(|check| taints::validate(spec.taints(), check))
            .moved(spec.taints(), "metadata.taints");
        pod_cidrs(spec.pod_cidrs(), check);
        node_status::validate(node.status(), old.is_some(), check);
        if let Some(old) = old {
            changes(spec, old.spec(), check);
            config_source(spec.config_source(), check);
        }
    }

    fn warn(node: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_CONFIG_SOURCE: Releases = Releases::since(22);
        const WARNS_OF_EXTERNAL_ID: Releases = Releases::since(27);
        let spec = node.spec();
        if spec.config_source().is_set() && check.release_in(WARNS_OF_CONFIG_SOURCE) {
            check.warn(
                Code::DEPRECATED_FIELD,
                spec.config_source(),
                "is deprecated, and kubelets no longer read it",
            );
        }
        if spec.external_id().is_set() && check.release_in(WARNS_OF_EXTERNAL_ID) {
            check.warn(
                Code::DEPRECATED_FIELD,
                spec.external_id(),
                "is deprecated, and nothing reads it",
            );
        }
        if check.release_in(WARNS_OF_SPELLING) {
            for cidr in spec.pod_cidrs() {
                addresses::warn_of_cidr(cidr, check);
            }
        }
    }
}

fn pod_cidrs(cidrs: At<List<Str>>, check: &mut Check) {
    const NAMES_REPEATS: Releases = Releases::before(33);
    let mut seen = Seen::default();
    for cidr in cidrs {
        addresses::cidr(cidr, cidr.get(), &Stored::new(), check);
        if check.release_in(NAMES_REPEATS) {
            check.unique(cidr, &mut seen);
        }
    }
    if cidrs.len() < 2 {
        return;
    }
    let is_ipv4 = |text| ip::parse_cidr(text).map(|range| range.value.addr().is_ipv4());
    let families: Option<Vec<bool>> = cidrs.values().map(is_ipv4).collect();
    if families.is_none() {
        check.refuse(
            Code::ADDRESS_INVALID,
            cidrs,
            Reason::InternalError,
            "has a range whose IP family cannot be told",
        );
    }
    if !matches!(families.as_deref(), Some([first, second]) if first != second) {
        check.invalid(
            Code::ADDRESS_INVALID,
            cidrs,
            "can hold one IPv4 range and one IPv6 range, and no more",
        );
    }
}

fn changes(spec: At<NodeSpec>, old: At<NodeSpec>, check: &mut Check) {
    let found = check.group(|check| {
        if old.pod_cidrs().is_set() {
            check.immutable(spec.pod_cidrs(), old.pod_cidrs());
        }
        if old.provider_id().is_set() {
            check.immutable(spec.provider_id(), old.provider_id());
        }
        check.immutable(spec.external_id(), old.external_id());
    });
    found.with_reason(Reason::Forbidden);
}

fn config_source(source: At<NodeConfigSource>, check: &mut Check) {
    let config = source.config_map();
    if source.is_set()
        && check.required(config).with_reason(Reason::Invalid).reported_at(source).passed()
    {
        for field in [config.uid(), config.resource_version()] {
            check.unset_because(field, "belongs only in the status");
        }
        check.required_name(config.namespace(), names::dns_label);
        check.required_name(config.name(), names::dns_subdomain);
        check.required_format(config.kubelet_config_key(), names::config_key);
    }
}
