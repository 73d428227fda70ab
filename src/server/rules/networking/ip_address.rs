//! IPAddress.

use std::net::IpAddr;

use api::networking_v1::IPAddress;

use crate::model::formats::{Format, ip};
use crate::server::rules::prelude::*;

const MAY_BE_MAPPED: Releases = Releases::before(33);

impl Kind for IPAddress {
    fn defaults(address: At<Self>, _: &mut Check) {
        // Nothing random is appended, since the name is the address.
        if let Some(whole) = address.metadata().generate_name().opt() {
            address.metadata().name().default_to(whole);
        }
    }

    fn validate(address: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let format: Format = if check.release_in(MAY_BE_MAPPED) {
            canonical_or_mapped
        } else {
            ip::canonical_address
        };
        meta::standard(address.metadata(), format, check);
        let parent = address.spec().parent_ref();
        if check.required_because(parent, "must name the object that has the address").passed() {
            check.optional_name(parent.group(), names::dns_subdomain);
            check.required_name(parent.resource(), names::path_segment);
            check.required_name(parent.name(), names::path_segment);
            check.name(parent.namespace(), names::path_segment);
        }
        if let Some(old) = old {
            check.immutable(parent, old.spec().parent_ref());
        }
    }
}

fn canonical_or_mapped(text: &str) -> Result<(), String> {
    match text.parse::<IpAddr>() {
        Ok(address) if address.to_string() == text => Ok(()),
        _ => ip::canonical_address(text),
    }
}
