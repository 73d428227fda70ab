//! `clusterIP`, `clusterIPs`, `ipFamilies` and `ipFamilyPolicy`: their form, and how they may change.

use super::families::{PREFER_DUAL_STACK, REQUIRE_DUAL_STACK, SINGLE_STACK};
use super::ip_family::IpFamily;
use super::{ALLOCATES_FIRST, Spec};
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

pub(super) const CANNOT_CHANGE: &str =
    "cannot be changed; keep it, or delete the Service and create it again";

pub(super) fn validate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    if spec.is_external_name() {
        return;
    }
    singular_leads_plural(spec, check);
    let mut seen = Seen::default();
    for family in spec.ip_families() {
        check.one_of(family, &["IPv4", "IPv6"]);
        check.unique(family, &mut seen).coded(Code::SERVICE_IP_FAMILY);
    }
    check.optional_one_of(
        spec.ip_family_policy(),
        &[SINGLE_STACK, PREFER_DUAL_STACK, REQUIRE_DUAL_STACK],
    );
    let list = spec.cluster_ips();
    let are_addresses = check.group(|check| each_is_an_address(list, old, check)).passed();
    if list.len() > 2 {
        check.invalid(
            Code::SERVICE_IP_FAMILY,
            list,
            format_args!("has {} addresses; the limit is one IPv4 and one IPv6", list.len()),
        );
    }
    if are_addresses && !spec.is_headless() {
        addresses_fit_families(spec, check);
    }
}

fn singular_leads_plural(spec: Spec, check: &mut Check) {
    let (singular, list) = (spec.cluster_ip(), spec.cluster_ips());
    match (singular.opt(), list.first()) {
        (Some(_), None) => check.missing(list, "must start with the value of clusterIP"),
        (Some(address), Some(first)) if first != address => check.invalid(
            Code::FIELD_CONFLICT,
            list,
            format_args!("must start with the value of clusterIP, {}", quoted(address)),
        ),
        (None, Some(first)) => check.invalid(
            Code::FIELD_CONFLICT,
            list,
            format_args!("needs clusterIP as well; set that to {}", quoted(first.get())),
        ),
        _ => return,
    };
}

fn each_is_an_address(list: At<List<Str>>, old: Option<Spec>, check: &mut Check) {
    let stored: Stored = old.into_iter().flat_map(|old| old.cluster_ips().values()).collect();
    for address in list {
        if address != "None" || address.list_index() != Some(0) {
            addresses::address(address, &stored, check);
        } else if list.len() > 1 {
            check.invalid(
                Code::FIELD_CONFLICT,
                list,
                "\"None\" makes the Service headless, so it cannot have an address too",
            );
        }
    }
}

fn addresses_fit_families(spec: Spec, check: &mut Check) {
    let list = spec.cluster_ips();
    let has = |family| list.values().any(|address| IpFamily::of(address) == Some(family));
    if list.len() > 1 && !(has(IpFamily::IPv4) && has(IpFamily::IPv6)) {
        check.invalid(
            Code::SERVICE_IP_FAMILY,
            list,
            "has two addresses of one family; give one IPv4 and one IPv6 address",
        );
    }
    for (address, wanted) in list.iter().zip(spec.ip_families()) {
        let actual = IpFamily::of(address.get()).map_or("", IpFamily::name);
        if matches!(wanted.get(), "IPv4" | "IPv6") && wanted != actual {
            let (value, place) = (quoted(address.get()), wanted.location());
            check.invalid(
                Code::SERVICE_IP_FAMILY,
                address,
                format_args!("{value} is an {actual} address, but {place} is {}", wanted.get()),
            );
        }
    }
}

pub(super) fn validate_update(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let Some(old) = old.filter(|old| !old.is_external_name() && !spec.is_external_name()) else {
        return;
    };
    if old.is_headless() && spec.is_headless() {
        return;
    }
    // An old object from a manifest does not show its address, but the stored one has one.
    if old.cluster_ips().is_empty() && spec.is_headless() {
        check
            .invalid(Code::FIELD_IMMUTABLE, spec.cluster_ip(), CANNOT_CHANGE)
            .reported_as("spec.clusterIPs[0]");
    }
    only_the_second_comes_or_goes(spec, spec.cluster_ips(), old.cluster_ips(), check);
    // By now the server has allocated an address for a second family, even behind "None".
    let gains_an_address = old.ip_families().len() == 1
        && spec.ip_families().len() == 2
        && check.release_in(ALLOCATES_FIRST);
    if gains_an_address && spec.is_headless() {
        let why =
            "\"None\" makes the Service headless, so it cannot gain an address of a second family";
        check.invalid(Code::SERVICE_IP_FAMILY, spec.cluster_ips(), why);
    }
    if !old.is_headless() && (!spec.is_headless() || gains_an_address) {
        let (families, stored) = (spec.ip_families(), old.ip_families());
        // Without families the server derives them later, from the addresses.
        if !families.is_empty() || spec.cluster_ips().is_empty() && !old.cluster_ips().is_empty() {
            let found =
                check.group(|check| only_the_second_comes_or_goes(spec, families, stored, check));
            if let Some(second) = families.iter().nth(1) {
                found.moved(second, "spec.ipFamilies[0]");
            }
        }
    }
}

fn only_the_second_comes_or_goes(
    spec: Spec,
    new: At<List<Str>>,
    old: At<List<Str>>,
    check: &mut Check,
) {
    let compared = if new.len() == old.len() { new.len() } else { 1 };
    for (new, old) in new.iter().zip(old).take(compared).filter(|(new, old)| new.get() != old.get())
    {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            new,
            format_args!("is {} and {CANNOT_CHANGE}", quoted(old.get())),
        );
    }
    if new.is_empty() && !old.is_empty() {
        check
            .invalid(Code::FIELD_IMMUTABLE, new, CANNOT_CHANGE)
            .reported_as(format_args!("{}[0]", new.location()));
    }
    if new.len() == 1 && old.len() > 1 && spec.ip_family_policy() != SINGLE_STACK {
        must_become_single_stack(spec, new, check);
    }
}

pub(super) fn must_become_single_stack(spec: Spec, shortened: At<List<Str>>, check: &mut Check) {
    let message =
        format!("must be {SINGLE_STACK} to give up the second entry of {}", shortened.entry_key());
    let is_blamed_on_policy = check.release_in(ALLOCATES_FIRST);
    let found = check.invalid(Code::SERVICE_IP_FAMILY, spec.ip_family_policy(), message);
    if !is_blamed_on_policy {
        found.reported_as("spec.clusterIPs[0]");
    }
}
