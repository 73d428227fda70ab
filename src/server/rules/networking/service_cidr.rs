//! ServiceCIDR.

use api::networking_v1::ServiceCIDR;
use ipnet::IpNet;

use crate::model::formats::ip;
use crate::server::rules::prelude::*;

const MAY_BE_MAPPED: Releases = Releases::before(33);
/// Two ranges that are not one of each family hid what is wrong with either.
const FAMILIES_COME_FIRST: Releases = Releases::before(33);
const MAY_GAIN_A_FAMILY: Releases = Releases::since(33);

impl Kind for ServiceCIDR {
    fn validate(object: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let checks_names = old.is_none() || !check.release_in(MAY_GAIN_A_FAMILY);
        meta::named_once(object.metadata(), checks_names, check);
        let cidrs = object.spec().cidrs();
        match old.map(|old| old.spec().cidrs()) {
            None => ranges(cidrs, check),
            Some(old) if check.release_in(MAY_GAIN_A_FAMILY) => change(cidrs, old, check),
            Some(old) => {
                ranges(cidrs, check);
                check.immutable(cidrs, old);
            }
        }
    }
}

fn ranges(cidrs: At<List<Str>>, check: &mut Check) {
    check.required_because(cidrs, "needs at least one range");
    if check.max_items(cidrs, 2).with_reason(Reason::Invalid).failed() {
        return;
    }
    let mut families =
        cidrs.values().map(|text| ip::parse_cidr(text).map(|it| it.value.addr().is_ipv4()));
    if let (Some(first), Some(second)) = (families.next(), families.next()) {
        let is_unreadable = first.is_none() || second.is_none();
        let comes_first = check.release_in(FAMILIES_COME_FIRST);
        let is_faulty = if is_unreadable { comes_first } else { first == second };
        if is_faulty {
            check.invalid(
                Code::ADDRESS_INVALID,
                cidrs,
                "two ranges must be one IPv4 CIDR and one IPv6 CIDR",
            );
            if comes_first {
                return;
            }
        }
    }
    for cidr in cidrs {
        let prints_as_written = |range: IpNet| range.trunc().to_string() == cidr.get();
        if !(check.release_in(MAY_BE_MAPPED) && cidr.get().parse().is_ok_and(prints_as_written)) {
            check.format(cidr, ip::canonical_cidr).coded(Code::ADDRESS_INVALID);
        }
    }
}

fn change(cidrs: At<List<Str>>, old: At<List<Str>>, check: &mut Check) {
    let gains_a_family = (old.len(), cidrs.len()) == (1, 2);
    if cidrs.len() != old.len() && !gains_a_family {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            cidrs,
            "cannot be changed, except to add a range of the other family",
        );
        return;
    }
    for (cidr, stored) in cidrs.iter().zip(old) {
        check.immutable(cidr, stored);
    }
    if gains_a_family {
        ranges(cidrs, check);
    }
}
