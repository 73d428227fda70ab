//! LimitRange.

use std::cmp::Ordering;

use api::core_v1::{LimitRange, LimitRangeItem};

use crate::model::formats::Format;
use crate::model::formats::quantity::{Amount, counted_millis, counted_units};
use crate::server::rules::core::pod::{resource_names, resources};
use crate::server::rules::prelude::*;

const CLAIM: &str = "PersistentVolumeClaim";

impl Kind for LimitRange {
    fn defaults(range: At<Self>, _: &mut Check) {
        for limit in range.spec().limits() {
            lists(limit).into_iter().for_each(resources::round_up);
            if limit.type_() == "Container" {
                resources::fill_from(limit.default(), limit.max());
                resources::fill_from(limit.default_request(), limit.default());
                resources::fill_from(limit.default_request(), limit.min());
            }
        }
    }

    fn prepare(range: At<Self>, old: Option<At<Self>>, _: &mut Check) {
        if old.is_none() {
            range.metadata().name().default_to(meta::system::UNNAMED);
        }
    }

    fn validate(range: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        meta::standard(range.metadata(), names::dns_subdomain, check);
        let mut types = Seen::default();
        for limit in range.spec().limits() {
            limit_type(limit, check);
            check.unique(limit.type_(), &mut types);
            resource_keys(limit, check);
            order(limit, check);
            ratios(limit, check);
        }
    }
}

fn lists(limit: At<'_, LimitRangeItem>) -> [resources::ResourceList<'_>; 5] {
    [
        limit.max(),
        limit.min(),
        limit.default(),
        limit.default_request(),
        limit.max_limit_request_ratio(),
    ]
}

fn limit_type(limit: At<LimitRangeItem>, check: &mut Check) {
    let name = limit.type_();
    if name.get().contains('/') {
        check.format(name, names::qualified_name);
    } else {
        check.one_of(name, &["Container", "Pod", CLAIM]).with_reason(Reason::Invalid);
    }
    if name == "Pod" {
        for defaults in [limit.default(), limit.default_request()] {
            check.unset_because(defaults, "a Pod has no defaults; put them under type: Container");
            // The server then passes over them.
            defaults.clear();
        }
    }
    if name == CLAIM && limit.min().find("storage").or(limit.max().find("storage")).is_none() {
        check
            .missing(limit, "a limit on claims needs storage in min or max")
            .reported_under(limit, "limits");
    }
}

fn resource_keys(limit: At<LimitRangeItem>, check: &mut Check) {
    let format: Format = match limit.type_().get() {
        "Pod" | "Container" => resource_names::for_container,
        _ => resource_names::any,
    };
    for entry in lists(limit).into_iter().flatten() {
        check.key_format(entry, format).coded(Code::RESOURCES_INVALID);
    }
}

/// For each resource, min ≤ defaultRequest ≤ default ≤ max.
fn order(limit: At<LimitRangeItem>, check: &mut Check) {
    let (min, request, default, max) =
        (limit.min(), limit.default_request(), limit.default(), limit.max());
    let blamed_and_bounds = [
        (min, max, Ordering::Greater),
        (request, min, Ordering::Less),
        (request, max, Ordering::Greater),
        (request, default, Ordering::Greater),
        (default, min, Ordering::Less),
        (default, max, Ordering::Greater),
    ];
    for (blamed, bounds, wrong) in blamed_and_bounds {
        let (bound_of, side) = (bounds.by_key(), if wrong.is_gt() { "above" } else { "below" });
        for entry in blamed {
            if let Some(bound) = bound_of.get(entry.entry_key())
                && entry.get().cmp(&bound.get()) == wrong
            {
                let (value, name, bound) =
                    (quoted(entry.text()), bounds.entry_key(), quoted(bound.text()));
                check.invalid(
                    Code::RESOURCES_INVALID,
                    entry,
                    format_args!("{value} is {side} the {name}, {bound}"),
                );
            }
        }
    }
    let default_of = default.by_key();
    for entry in request.iter().filter(|entry| !resource_names::can_overcommit(entry.entry_key())) {
        if let Some(default) = default_of.get(entry.entry_key()).filter(|it| entry.get() < it.get())
        {
            let default = quoted(default.text());
            check.invalid(
                Code::RESOURCES_INVALID,
                entry,
                format_args!(
                    "must equal the default, {default}, since the resource cannot be overcommitted"
                ),
            );
        }
    }
}

fn ratios(limit: At<LimitRangeItem>, check: &mut Check) {
    let (min_of, max_of) = (limit.min().by_key(), limit.max().by_key());
    for ratio in limit.max_limit_request_ratio() {
        let (key, value) = (ratio.entry_key(), quoted(ratio.text()));
        if ratio.get() < Amount::whole(1) {
            check.invalid(
                Code::RESOURCES_INVALID,
                ratio,
                format_args!("must be 1 or more, not {value}"),
            );
        } else if let (Some(min), Some(max)) = (min_of.get(key), max_of.get(key))
            && exceeds_quotient([ratio.text(), max.text(), min.text()])
        {
            let (max, min) = (quoted(max.text()), quoted(min.text()));
            check.invalid(
                Code::RESOURCES_INVALID,
                ratio,
                format_args!("{value} is more than the max, {max}, divided by the min, {min}"),
            );
        }
    }
}

/// In floating point like the server, which counts in thousandths where 64 bits hold them.
fn exceeds_quotient(amounts: [&str; 3]) -> bool {
    let fits = amounts.iter().all(|amount| counted_units(amount) < i64::MAX / 1000);
    let (count, one): (fn(&str) -> i64, _) =
        if fits { (counted_millis, 1000.0) } else { (counted_units, 1.0) };
    let [ratio, max, min] = amounts.map(|amount| count(amount) as f64);
    ratio / one > max / min
}
