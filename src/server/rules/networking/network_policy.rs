//! NetworkPolicy.

use api::networking_v1::{
    IPBlock, NetworkPolicy, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec,
};

use super::{PROTOCOLS, WARNS_OF_SPELLING, gated_sctp, written_prefix};
use crate::model::formats::ip;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

impl Kind for NetworkPolicy {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(Gate::NetworkPolicyEndPort, NetworkPolicyPort::END_PORT),
        Gated::rule(Gate::SCTPSupport, NetworkPolicyPort::PROTOCOL),
        Gated::rule(Gate::StrictIPCIDRValidation, IPBlock::CIDR),
        Gated::rule(Gate::StrictIPCIDRValidation, IPBlock::EXCEPT),
    ]];

    fn validate(policy: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const KEEPS_STORED_CIDRS: Releases = Releases::since(36);
        const CHECKS_NAMES_AGAIN: Releases = Releases::before(36);
        let checks_names = old.is_none() || check.release_in(CHECKS_NAMES_AGAIN);
        meta::named_once(policy.metadata(), checks_names, check);
        let (spec, old) = (policy.spec(), old.map(|old| old.spec()));
        let any_value = old.is_some_and(|old| {
            meta::selector(old.pod_selector(), false, &mut Check::new(check.cluster)).failed()
        });
        let kept = old.filter(|_| check.release_in(KEEPS_STORED_CIDRS));
        let stored: Stored = kept.into_iter().flat_map(cidrs).map(|cidr| cidr.get()).collect();
        meta::selector(spec.pod_selector(), any_value, check);
        for one in ports(spec) {
            port(one, check);
        }
        if !check.enabled(Gate::SCTPSupport) {
            let protocols = |it| ports(it).map(|port| port.protocol()).collect::<Vec<_>>();
            gated_sctp(&protocols(spec), &old.map(protocols).unwrap_or_default(), check);
        }
        for one in peers(spec) {
            peer(one, any_value, &stored, check);
        }
        if check.max_items(spec.policy_types(), 2).with_reason(Reason::Invalid).passed() {
            for policy_type in spec.policy_types() {
                check.one_of(policy_type, &["Ingress", "Egress"]);
            }
        }
    }

    fn warn(policy: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        if check.release_in(WARNS_OF_SPELLING) {
            for cidr in cidrs(policy.spec()) {
                addresses::warn_of_cidr(cidr, check);
            }
        }
    }
}

fn ports(spec: At<'_, NetworkPolicySpec>) -> impl Iterator<Item = At<'_, NetworkPolicyPort>> {
    let incoming = spec.ingress().iter().flat_map(|rule| rule.ports());
    incoming.chain(spec.egress().iter().flat_map(|rule| rule.ports()))
}

fn peers(spec: At<'_, NetworkPolicySpec>) -> impl Iterator<Item = At<'_, NetworkPolicyPeer>> {
    let sources = spec.ingress().iter().flat_map(|rule| rule.from());
    sources.chain(spec.egress().iter().flat_map(|rule| rule.to()))
}

fn cidrs(spec: At<'_, NetworkPolicySpec>) -> impl Iterator<Item = At<'_, Str>> {
    let blocks = peers(spec).filter_map(|peer| peer.ip_block().if_set());
    blocks.flat_map(|block| std::iter::once(block.cidr()).chain(block.except()))
}

fn port(port: At<NetworkPolicyPort>, check: &mut Check) {
    check.optional_one_of(port.protocol(), PROTOCOLS);
    let start = port.port().if_set();
    if let Some(start) = start {
        check.port_number_or_name(start);
    }
    let Some(end) = port.end_port().if_set() else { return };
    match start.map(|start| start.get()) {
        Some(IntOrStr::Int(start)) if end.get() < start => check.invalid(
            Code::PORT_INVALID,
            end,
            format_args!("is {}, which is below the port, {start}", end.get()),
        ),
        Some(IntOrStr::Int(_)) => check.port_number(end),
        _ => {
            check.invalid(Code::PORT_INVALID, end, "needs a number in port, where the range starts")
        }
    };
}

fn peer(peer: At<NetworkPolicyPeer>, any_value: bool, stored: &Stored, check: &mut Check) {
    let selectors = [peer.pod_selector(), peer.namespace_selector()];
    for selector in selectors {
        meta::selector(selector, any_value, check);
    }
    let selects = selectors.iter().any(|selector| selector.is_set());
    if let Some(block) = peer.ip_block().if_set() {
        ip_block(block, stored, check);
        if selects {
            check.forbidden(
                Code::FIELD_CONFLICT,
                peer,
                "has both an ipBlock and a selector; make them two items",
            );
        }
    } else if !selects {
        check.missing(peer, "needs a podSelector, a namespaceSelector or an ipBlock");
    }
}

fn ip_block(block: At<IPBlock>, stored: &Stored, check: &mut Check) {
    const STOPS_AT_UNREADABLE_EXCEPTION: Releases = Releases::before(30);
    let cidr = block.cidr();
    if check.required(cidr).passed() {
        addresses::cidr(cidr, cidr.get(), stored, check);
    }
    let Some(whole) = ip::parse_cidr(cidr.get()) else { return };
    for exception in block.except() {
        addresses::cidr(exception, exception.get(), stored, check);
        match ip::parse_cidr(exception.get()) {
            None if check.release_in(STOPS_AT_UNREADABLE_EXCEPTION) => return,
            Some(part)
                if !whole.value.contains(&part.value.network())
                    || written_prefix(part) <= written_prefix(whole) =>
            {
                let (part, whole) = (quoted(exception.get()), quoted(cidr.get()));
                check.invalid(
                    Code::ADDRESS_INVALID,
                    exception,
                    format_args!("{part} must be a smaller range inside the cidr, {whole}"),
                );
            }
            _ => {}
        }
    }
}
