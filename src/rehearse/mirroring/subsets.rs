//! The subsets of Endpoints, regrouped into one slice for each address family and set of ports.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::{EndpointAddress, Endpoints};

use super::slice::{Endpoint, Port, Slice};
use crate::model::formats::ip;
use crate::rehearse::Stored;
use crate::rehearse::step::counted;
use crate::rehearse::work::Work;
use crate::server::rules::prelude::*;

const MOST_ADDRESSES: usize = 1000;
const BYTES_OF_A_MEMBER: usize = 60;

/// An address's text and the UID of its target, by which the controller tells addresses apart.
type Identity<'a> = (&'a str, &'a str);
/// Whether each address is ready.
type Members<'a> = BTreeMap<Identity<'a>, bool>;

/// The slices that should exist, without names, and the warning events about what they leave out.
pub(super) fn slices(endpoints: &Stored, work: &Work) -> (Vec<Slice>, Vec<String>) {
    let mut addresses = BTreeMap::new();
    let groups = regroup(endpoints.view(), &mut addresses, work);
    let (empty, mut slices) = (Slice::empty(endpoints), Vec::new());
    let (mut unparsable, mut lost) = (0, 0);
    for (members, ports) in groups {
        let mut ready_first = Vec::from_iter(members);
        ready_first.sort_by_key(|(_, is_ready)| !is_ready);
        let mut families: BTreeMap<&str, BTreeSet<Endpoint>> = BTreeMap::new();
        let mut room = MOST_ADDRESSES;
        for (identity, is_ready) in ready_first {
            match ip::parse_address(identity.0).zip(addresses.get(&identity)) {
                _ if room == 0 => lost += 1,
                None => unparsable += 1,
                Some((ip, &address)) => {
                    let family = if ip.value.is_ipv4() { "IPv4" } else { "IPv6" };
                    let endpoint = Endpoint::of(address, ip.value.to_string(), is_ready);
                    if !work.afford_bytes(2 * endpoint.bytes()) {
                        return Default::default();
                    }
                    families.entry(family).or_default().insert(endpoint);
                    room -= 1;
                }
            }
        }
        for (family, members) in families {
            if !work.afford_bytes(2 * empty.bytes()) {
                return Default::default();
            }
            let mut slice = empty.clone();
            (slice.address_type, slice.ports) = (family.into(), ports.clone());
            slice.endpoints = Vec::from_iter(members);
            slices.push(slice);
        }
    }
    slices.sort_by(|a, b| (&a.ports, &a.address_type).cmp(&(&b.ports, &b.address_type)));
    let events = [
        (unparsable > 0).then(|| {
            let count = counted(unparsable, "address");
            format!("InvalidIPAddress: skips {count} that cannot be parsed")
        }),
        (lost > 0).then(|| {
            let count = counted(lost, "address");
            format!(
                "TooManyAddressesToMirror: skips {count} past the limit of {MOST_ADDRESSES} for one set of ports, which then get no traffic; write EndpointSlices instead"
            )
        }),
    ];
    (slices, events.into_iter().flatten().collect())
}

/// Finds the addresses of each port, then joins the ports that have the same ones. An address that
/// is listed as both ready and not ready is not ready.
fn regroup<'a>(
    endpoints: At<'a, Endpoints>,
    addresses: &mut BTreeMap<Identity<'a>, At<'a, EndpointAddress>>,
    work: &Work,
) -> BTreeMap<Members<'a>, Vec<Port>> {
    let subsets = Vec::from_iter(endpoints.subsets());
    let mut subsets_of_port: BTreeMap<Option<Port>, Vec<usize>> = BTreeMap::new();
    for (index, subset) in subsets.iter().enumerate() {
        let none = subset.ports().is_empty().then_some(None);
        for port in subset.ports().iter().map(Port::of).map(Some).chain(none) {
            subsets_of_port.entry(port).or_default().push(index);
        }
    }
    // Ports of the same subsets share the work, which keeps it linear in most Endpoints.
    let mut ports_of_subsets: BTreeMap<Vec<usize>, Vec<Port>> = BTreeMap::new();
    for (port, indexes) in subsets_of_port {
        ports_of_subsets.entry(indexes).or_default().extend(port);
    }
    let mut groups: BTreeMap<Members, Vec<Port>> = BTreeMap::new();
    for (indexes, ports) in ports_of_subsets {
        let mut members = Members::new();
        for subset in indexes.into_iter().filter_map(|index| subsets.get(index)) {
            for (list, is_ready) in
                [(subset.addresses(), true), (subset.not_ready_addresses(), false)]
            {
                for address in list.iter().take_while(|_| work.afford_bytes(BYTES_OF_A_MEMBER)) {
                    let identity = (address.ip().get(), address.target_ref().uid().get());
                    addresses.entry(identity).or_insert(address);
                    *members.entry(identity).or_insert(true) &= is_ready;
                }
            }
        }
        groups.entry(members).or_default().extend(ports);
    }
    groups.values_mut().for_each(|ports| ports.sort());
    groups
}
