//! Whether an empty cluster could give the Service the addresses and ports that it asks for.
//! What the server would choose by itself is left unset.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use ipnet::IpNet;

use super::{ALLOCATES_FIRST, PLURAL_IP_FIELDS, Spec, carry_over, families, spec};
use crate::model::formats::ip;
use crate::server::rules::prelude::*;

/// The older allocator keeps a bitmap, which covers no more of an IPv6 range than this.
const BITMAP_SIZE: u128 = 1 << 16;
const RESERVES_LAST_IPV6_ADDRESS: Releases = Releases::before(21);

/// Each step stops at its first fault, and hides the later steps.
pub(super) fn run(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let is_settled =
        spec.is_external_name() || old.is_some_and(|old| families::stays_as_stored(spec, old));
    if !is_settled && check.release_in(PLURAL_IP_FIELDS) && check.enabled(Gate::IPv6DualStack) {
        families::derive(spec, old, check);
    }
    if !is_settled && !check.has_errors() {
        addresses(spec, old, check);
    }
    if !check.has_errors() {
        Pool::default().serve(spec, old, check);
    }
    if !check.has_errors() && !check.release_in(ALLOCATES_FIRST) {
        spec::external_traffic_after_allocation(spec, old, check);
    }
}

fn addresses(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let held = match old {
        Some(old) if old.is_headless() => return,
        Some(old) if !old.is_external_name() => old.cluster_ips().len().max(1),
        _ => 0,
    };
    let is_plural = check.release_in(PLURAL_IP_FIELDS);
    let wanted: Vec<At<Str>> =
        if is_plural { spec.cluster_ips().iter().collect() } else { vec![spec.cluster_ip()] };
    for field in wanted.into_iter().skip(held) {
        let Some(address) = ip::parse_address(field.get()).map(|address| address.value) else {
            continue;
        };
        let Some(range) = range_for(spec, address, check) else { continue };
        let (first, last) = usable(range, check);
        if !(first..=last).contains(&address) {
            let message = format!(
                "{} cannot be allocated: the service range {range} gives {first} to {last}",
                quoted(field.get())
            );
            check
                .invalid(Code::SERVICE_CANNOT_ALLOCATE, field, message)
                .reported_at(if is_plural { *spec.cluster_ips() } else { *field });
            return;
        }
    }
}

/// The range of the address's family, or of the singular `ipFamily`. Without dual stack, the first.
fn range_for(spec: Spec, address: IpAddr, check: &Check) -> Option<IpNet> {
    let ranges = &check.cluster.service_ranges;
    let wants_ipv4 = spec.ip_family().opt().map_or(address.is_ipv4(), |family| family == "IPv4");
    let fitting = ranges
        .iter()
        .find(|range| range.addr().is_ipv4() == wants_ipv4 && check.enabled(Gate::IPv6DualStack));
    fitting.or(ranges.first()).copied()
}

/// Without the network's own address and, in IPv4, the broadcast address.
pub(crate) fn usable(range: IpNet, check: &Check) -> (IpAddr, IpAddr) {
    match range {
        IpNet::V4(range) => {
            let (first, last) = (
                range.network().to_bits().saturating_add(1),
                range.broadcast().to_bits().saturating_sub(1),
            );
            (IpAddr::V4(first.into()), IpAddr::V4(last.into()))
        }
        IpNet::V6(range) => {
            let (network, last) = (range.network().to_bits(), range.broadcast().to_bits());
            let reserved = u128::from(check.release_in(RESERVES_LAST_IPV6_ADDRESS));
            let in_bitmap =
                last.min(network.saturating_add(BITMAP_SIZE - 1)).saturating_sub(reserved);
            let last =
                if check.enabled(Gate::MultiCIDRServiceAllocator) { last } else { in_bitmap };
            (IpAddr::V6(network.saturating_add(1).into()), IpAddr::V6(last.into()))
        }
    }
}

/// The node ports that this request has taken so far, and for which field.
#[derive(Default)]
struct Pool<'a>(Seen<'a, i64>);

impl<'a> Pool<'a> {
    fn serve(&mut self, spec: Spec<'a>, old: Option<Spec<'a>>, check: &mut Check) {
        const SERVES_PORTS_ASKED_FOR: Releases = Releases::since(22);
        if spec.allocates_node_ports()
            || spec.has_node_ports() && check.release_in(SERVES_PORTS_ASKED_FOR)
        {
            match old {
                None => self.on_create(spec, check),
                Some(old) => self.on_update(spec, old, check),
            }
        }
        let port = spec.health_check_node_port();
        if spec.needs_health_check()
            && !old.is_some_and(Spec::needs_health_check)
            && port.is_set()
            && !check.has_errors()
        {
            for held in old.into_iter().flat_map(|old| old.ports()) {
                self.0.earlier(held.node_port().get(), held.node_port());
            }
            if let Err(problem) = self.take(port, check) {
                check.refuse(Code::SERVICE_CANNOT_ALLOCATE, port, Reason::InternalError, problem);
            }
        }
    }

    /// Ports with the same number, which differ in protocol, share a node port unless told otherwise.
    fn on_create(&mut self, spec: Spec<'a>, check: &mut Check) {
        let mut shared: BTreeMap<i64, At<Int>> = BTreeMap::new();
        for port in spec.ports().iter().filter(|port| port.node_port().is_set()) {
            shared.entry(port.port().get()).or_insert(port.node_port());
        }
        let mut served = BTreeSet::new();
        for port in spec
            .ports()
            .iter()
            .filter(|port| port.node_port().is_set() || spec.allocates_node_ports())
        {
            let (node_port, number) = (port.node_port(), port.port().get());
            let Some(&common) = shared.get(&number) else { continue };
            if !node_port.is_set() {
                node_port.assign(common);
            }
            if (served.insert(number) || node_port.get() != common.get())
                && let Err(problem) = self.take(node_port, check)
            {
                check.invalid(Code::SERVICE_CANNOT_ALLOCATE, node_port, problem);
                return;
            }
        }
    }

    fn on_update(&mut self, spec: Spec<'a>, old: Spec<'a>, check: &mut Check) {
        let mut held = carry_over::node_ports(old);
        if old.needs_health_check() {
            self.0.earlier(old.health_check_node_port().get(), old.health_check_node_port());
        }
        let mut uses = Seen::default();
        for port in spec.ports().iter().filter(|port| port.node_port().is_set()) {
            let node_port = port.node_port();
            if held.insert(node_port.get())
                && let Err(problem) = self.take(node_port, check)
            {
                check.invalid(Code::SERVICE_CANNOT_ALLOCATE, node_port, problem);
                return;
            }
            if let Some(first) = uses.earlier((node_port.get(), port.protocol().get()), node_port) {
                check.refuse(
                    Code::PORT_CONFLICT,
                    node_port,
                    Reason::InternalError,
                    format_args!("{} is already used by {}", node_port.get(), first.location()),
                );
                return;
            }
        }
    }

    fn take(&mut self, port: At<'a, Int>, check: &Check) -> Result<(), String> {
        let (number, range) = (port.get(), &check.cluster.node_ports);
        if !range.contains(&number) {
            let (first, last) = (range.start(), range.end());
            return Err(format!(
                "{number} is outside the node port range {first}-{last}; choose one in it, or leave it out to get a free one"
            ));
        }
        self.0.earlier(number, port).map_or(Ok(()), |first| {
            Err(format!("{number} is already used by {}", first.location()))
        })
    }
}
