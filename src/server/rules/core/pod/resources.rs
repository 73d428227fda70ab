//! Lists of resources, and a container's requests and limits.

use api::core_v1::ResourceRequirements;

use super::resource_names::{self, can_overcommit, is_counted, is_huge_pages, page_size};
use crate::model::document::Raw;
use crate::model::formats::quantity::{Amount, counted_millis, counted_units, millis_like};
use crate::server::rules::prelude::*;

pub(crate) type ResourceList<'a> = At<'a, Map<Quantity>>;

/// The default of every list of resources: amounts are rounded up to thousandths.
pub(crate) fn round_up(list: ResourceList) {
    for entry in list.iter().filter(|entry| entry.text().contains(['.', 'n', 'u', 'e', 'E'])) {
        let millis = entry.get().millis();
        let rounded = millis_like(millis, entry.text());
        if millis.abs() < i128::MAX && Amount::parse(&rounded) != Some(entry.get()) {
            entry.read_as(Raw::Text(&rounded));
        }
    }
}

/// Gives `list` each entry of `source` that it lacks.
pub(crate) fn fill_from(list: ResourceList, source: ResourceList) {
    fill_from_those(list, source, &|_| true);
}

pub(super) fn fill_from_those(
    list: ResourceList,
    source: ResourceList,
    wanted: &dyn Fn(&str) -> bool,
) {
    let known = list.by_key();
    let is_missing = |name: &str| wanted(name) && !known.contains_key(name);
    for entry in source.iter().filter(|entry| is_missing(entry.entry_key())) {
        list.new_entry(entry.entry_key()).copy_from(*entry);
    }
}

pub(crate) fn non_negative(quantity: At<Quantity>, check: &mut Check) {
    if quantity.get().is_negative() {
        check.invalid(
            Code::RESOURCES_INVALID,
            quantity,
            format_args!("must be 0 or more, not {}", quoted(quantity.text())),
        );
    }
}

/// The amount of a list's entry: not negative, and whole if the resource is counted.
pub(crate) fn amount(entry: At<Quantity>, check: &mut Check) {
    non_negative(entry, check);
    if is_counted(entry.entry_key()) && is_fractional(entry) {
        check.invalid(
            Code::RESOURCES_INVALID,
            entry,
            format_args!("must be a whole number, not {}", quoted(entry.text())),
        );
    }
}

/// As the server sees it. It counts thousandths in 64 bits, which wrap for most huge amounts.
pub(crate) fn is_fractional(quantity: At<Quantity>) -> bool {
    counted_millis(quantity.text()) % 1000 != 0
}

/// Warns of a number of bytes that is not whole.
pub(crate) fn warn_of_fraction(bytes: At<Quantity>, check: &mut Check) {
    if is_fractional(bytes) {
        let hint = if bytes.text().ends_with('m') {
            "; m means thousandths, M or Mi megabytes"
        } else {
            ""
        };
        check.warn(
            Code::RESOURCES_FRACTIONAL_BYTES,
            bytes,
            format_args!("{} is not a whole number of bytes{hint}", quoted(bytes.text())),
        );
    }
}

/// Whether the entry is of huge pages, and not a whole number of them.
pub(super) fn splits_a_page(entry: At<Quantity>) -> bool {
    let name = entry.entry_key();
    is_huge_pages(name)
        && page_size(name)
            .is_none_or(|size| counted_units(entry.text()).checked_rem(size) != Some(0))
}

/// What differs between the holders of requests and limits.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub name_rule: fn(At<Quantity>, &mut Check),
    pub partial_pages: bool,
}

impl Holder {
    pub fn container(partial_pages: bool) -> Self {
        let name_rule = |entry: At<Quantity>, check: &mut Check| {
            check.key_format(entry, resource_names::for_container).coded(Code::RESOURCES_INVALID);
        };
        Self { name_rule, partial_pages }
    }

    fn entry(self, entry: At<Quantity>, check: &mut Check) {
        const CHECKS_WHOLE_PAGES: Releases = Releases::since(22);
        (self.name_rule)(entry, check);
        amount(entry, check);
        if !self.partial_pages && check.release_in(CHECKS_WHOLE_PAGES) && splits_a_page(entry) {
            let (name, value) = (quoted(entry.entry_key()), quoted(entry.text()));
            match page_size(entry.entry_key()) {
                Some(_) => check.invalid(
                    Code::RESOURCES_INVALID,
                    entry,
                    format_args!("{value} is not a whole number of pages of {name}"),
                ),
                None => check.invalid(
                    Code::RESOURCES_INVALID,
                    entry,
                    format_args!("{name} must end in a page size, as in \"hugepages-2Mi\""),
                ),
            };
        }
    }
}

/// The overhead of a Pod or a RuntimeClass, which the server checks as limits and reports so.
pub(crate) fn overhead(list: ResourceList, partial_pages: bool, check: &mut Check) {
    check
        .group(|check| {
            list.iter().for_each(|entry| Holder::container(partial_pages).entry(entry, check))
        })
        .moved(list, format_args!("{}.limits", list.location()));
    huge_pages_have_company(*list, &[list], check);
}

pub(super) fn requirements(resources: At<ResourceRequirements>, holder: Holder, check: &mut Check) {
    let (limits, requests) = (resources.limits(), resources.requests());
    for entry in limits.iter().chain(requests) {
        holder.entry(entry, check);
    }
    let limit_of = limits.by_key();
    for request in requests {
        let (key, value) = (request.entry_key(), quoted(request.text()));
        let name = quoted(key);
        match limit_of.get(key) {
            Some(limit) if !can_overcommit(key) && request.get() != limit.get() => {
                let limit = quoted(limit.text());
                let message = format_args!(
                    "{name} cannot be overcommitted, so the request {value} must equal the limit {limit}"
                );
                check.invalid(Code::RESOURCES_INVALID, request, message).reported_at(requests);
            }
            Some(limit) if request.get() > limit.get() => {
                let limit = quoted(limit.text());
                let message =
                    format_args!("the request {value} for {name} is above its limit {limit}");
                check.invalid(Code::RESOURCES_ABOVE_LIMIT, request, message).reported_at(requests);
            }
            None if !can_overcommit(key) => {
                let message = format_args!(
                    "{name} cannot be overcommitted, so it needs a limit equal to its request"
                );
                check.missing(request, message).coded(Code::RESOURCES_INVALID).reported_at(limits);
            }
            _ => {}
        }
    }
    huge_pages_have_company(*resources, &[limits, requests], check);
}

fn huge_pages_have_company(at: Cursor, lists: &[ResourceList], check: &mut Check) {
    let names = || lists.iter().copied().flatten().map(|entry| entry.entry_key());
    if names().any(is_huge_pages) && !names().any(|name| matches!(name, "cpu" | "memory")) {
        check.forbidden(
            Code::RESOURCES_INVALID,
            at,
            "huge pages need an amount of cpu or memory beside them",
        );
    }
}
