//! ClusterCIDR, an alpha kind of 1.25 to 1.28.

use api::networking_v1alpha1::{ClusterCIDR, ClusterCIDRSpec};

use crate::model::formats::ip;
use crate::server::rules::core::pod::node_selector;
use crate::server::rules::prelude::*;

const FEWEST_HOST_BITS: i64 = 4;

impl Kind for ClusterCIDR {
    fn validate(object: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(object.metadata(), names::dns_label, check);
        let spec = object.spec();
        if let Some(selector) = spec.node_selector().if_set() {
            node_selector::validate(selector, true, check);
        }
        if !spec.ipv4().is_set() && !spec.ipv6().is_set() {
            check.missing(spec, "needs a range in ipv4, in ipv6 or in both");
        }
        range(spec, spec.ipv4(), ("IPv4", 32), check);
        range(spec, spec.ipv6(), ("IPv6", 128), check);
        if let Some(old) = old.map(|old| old.spec()) {
            check.immutable(spec.node_selector(), old.node_selector());
            check.immutable(spec.per_node_host_bits(), old.per_node_host_bits());
            check.immutable(spec.ipv4(), old.ipv4());
            check.immutable(spec.ipv6(), old.ipv6());
        }
    }
}

fn range(spec: At<ClusterCIDRSpec>, cidr: At<Str>, (family, bits): (&str, u8), check: &mut Check) {
    check
        .optional_format(cidr, ip::lenient_cidr)
        .coded(Code::ADDRESS_INVALID)
        .reported_under(spec, family);
    let Some(range) = ip::parse_cidr(cidr.get()) else { return };
    if range.value.max_prefix_len() != bits {
        let message = format_args!("{} is not an {family} range", quoted(cidr.get()));
        check.invalid(Code::ADDRESS_INVALID, cidr, message).reported_under(spec, family);
    }
    let (wanted, room) =
        (spec.per_node_host_bits(), i64::from(bits) - super::written_prefix(range));
    if check.at_least(wanted, FEWEST_HOST_BITS).passed() && wanted.get() > room {
        let message = format_args!(
            "is {}, but {} leaves only {} bits",
            wanted.get(),
            quoted(cidr.get()),
            room.max(0)
        );
        check.invalid(Code::FIELD_OUT_OF_RANGE, wanted, message);
    }
}
