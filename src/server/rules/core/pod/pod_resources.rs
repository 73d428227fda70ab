//! Requests and limits of a whole Pod.

use api::core_v1::{Container, PodSpec, ResourceRequirements};

use super::footprint::{Amounts, amounts};
use super::resource_names::{self, is_huge_pages};
use super::resources::{self, Holder, ResourceList};
use super::spec::Context;
use super::{claims, parts};
use crate::model::document::Raw;
use crate::model::formats::quantity::{Amount, millis_like};
use crate::server::rules::prelude::*;

const HAS_HUGE_PAGES: Releases = Releases::since(33);
/// The beta brought rules for Windows and for huge pages, and stopped reading a missing request as 0.
const HAS_BETA_RULES: Releases = Releases::since(34);

type Side = for<'a> fn(At<'a, ResourceRequirements>) -> ResourceList<'a>;
const LIMITS: Side = |resources| resources.limits();
const REQUESTS: Side = |resources| resources.requests();

fn is_supported(name: &str, check: &Check) -> bool {
    matches!(name, "cpu" | "memory") || is_huge_pages(name) && check.release_in(HAS_HUGE_PAGES)
}

/// The `peak` of what the containers ask for.
pub(crate) fn totals<'a>(spec: At<'a, PodSpec>, side: Side) -> Amounts<'a> {
    peak(spec, &|container, _| amounts(side(container.resources())))
}

/// The most that the containers need at one time. Sidecars run beside all that start after them.
/// `needs` is also told whether it has an init container.
pub(crate) fn peak<'a>(
    spec: At<'a, PodSpec>,
    needs: &dyn Fn(At<'a, Container>, bool) -> Amounts<'a>,
) -> Amounts<'a> {
    let [mut running, mut peaks]: [Amounts; 2] = Default::default();
    let init = spec.init_containers().iter().map(|item| (item, true));
    for (container, is_init) in init.chain(spec.containers().iter().map(|item| (item, false))) {
        for (name, amount) in needs(container, is_init) {
            let needed = running.get(name).copied().unwrap_or_default() + amount;
            if is_init {
                peaks.entry(name).and_modify(|peak| *peak = needed.max(*peak)).or_insert(needed);
            }
            if !is_init || parts::is_sidecar(container) {
                running.insert(name, needed);
            }
        }
    }
    for (name, peak) in peaks {
        running.entry(name).and_modify(|total| *total = peak.max(*total)).or_insert(peak);
    }
    running
}

pub(super) fn defaults(spec: At<PodSpec>, check: &Check) {
    let (limits, requests) = (spec.resources().limits(), spec.resources().requests());
    let add = |list: ResourceList, name, text: &str| list.new_entry(name).set_raw(Raw::Text(text));
    if limits.is_empty() && requests.is_empty() {
        return;
    }
    let (limited, requested) = (limits.by_key(), requests.by_key());
    for (name, total) in totals(spec, LIMITS) {
        let is_settled = limited.contains_key(name)
            || requested.contains_key(name) && check.release_in(HAS_BETA_RULES);
        if is_huge_pages(name) && is_supported(name, check) && !is_settled {
            add(limits, name, &total.to_string());
        }
    }
    if limits.is_empty() {
        return;
    }
    for (name, total) in totals(spec, REQUESTS) {
        if matches!(name, "cpu" | "memory") && !requested.contains_key(name) {
            add(requests, name, &sum_as_written(spec, name, total));
        }
    }
    resources::fill_from_those(requests, limits, &|name| is_supported(name, check));
}

/// The server writes a sum of requests like the first of them, and a peak like the one that it is.
fn sum_as_written(spec: At<PodSpec>, name: &str, total: Amount) -> String {
    let containers = spec.containers().iter().chain(spec.init_containers());
    let terms = containers.filter_map(|it| it.resources().requests().find(name));
    let first = terms
        .filter(|term| term.get() != Amount::ZERO)
        .reduce(|first, next| if next.get() == total { next } else { first });
    let like_first = first.map(|first| match first.get() == total {
        true => first.text().into(),
        false => millis_like(total.millis(), first.text()),
    });
    like_first.filter(|it| Amount::parse(it) == Some(total)).unwrap_or_else(|| total.to_string())
}

pub(super) fn validate(pod: &Context, check: &mut Check) {
    let own = pod.spec.resources();
    if !own.is_set() || !check.enabled(Gate::PodLevelResources) {
        return;
    }
    if parts::is_windows(pod.spec) && check.release_in(HAS_BETA_RULES) {
        check.forbidden(
            Code::RESOURCES_INVALID,
            own,
            "a Windows Pod cannot have resources of its own; set them on its containers",
        );
        return;
    }
    if own.claims().is_present() {
        check.forbidden(
            Code::RESOURCES_INVALID,
            own.claims(),
            "only a container's resources can have claims",
        );
    }
    resources::requirements(
        own,
        Holder { name_rule, partial_pages: pod.allowed.partial_huge_pages },
        check,
    );
    claims::in_use(own.claims(), &pod.claims, check);
    covers_the_containers(pod.spec, check);
    caps_each_container(pod.spec, check);
}

fn name_rule(entry: At<Quantity>, check: &mut Check) {
    let name = entry.entry_key();
    if check.key_format(entry, resource_names::any).coded(Code::RESOURCES_INVALID).passed()
        && !is_supported(name, check)
    {
        let choices = if check.release_in(HAS_HUGE_PAGES) {
            "cpu, memory and huge pages"
        } else {
            "cpu and memory"
        };
        check
            .unsupported(
                entry,
                format_args!(
                    "a whole Pod can have only {choices}; set {} on a container",
                    quoted(name)
                ),
            )
            .coded(Code::RESOURCES_INVALID)
            .at_key(entry);
    }
}

fn covers_the_containers(spec: At<PodSpec>, check: &mut Check) {
    let is_beta = check.release_in(HAS_BETA_RULES);
    let mut at_least = |own: At<Quantity>, total: Amount| {
        if total > own.get() {
            check.invalid(
                Code::RESOURCES_INVALID,
                own,
                format_args!(
                    "must be at least {total}, which the containers have together, not {}",
                    own.get()
                ),
            );
        }
    };
    let requests = spec.resources().requests();
    let requested = requests.by_key();
    for (name, total) in totals(spec, REQUESTS) {
        match requested.get(name) {
            Some(request) => at_least(*request, total),
            None if is_beta => {}
            None => at_least(At::of(requests.new_entry(name)), total),
        }
    }
    let limited = spec.resources().limits().by_key();
    for (name, total) in totals(spec, LIMITS) {
        if let Some(limit) = limited.get(name).filter(|_| is_beta && is_huge_pages(name)) {
            at_least(*limit, total);
        }
    }
}

fn caps_each_container(spec: At<PodSpec>, check: &mut Check) {
    let caps = spec.resources().limits().by_key();
    for (index, container) in spec.containers().iter().enumerate() {
        for limit in container.resources().limits() {
            let name = limit.entry_key();
            if let Some(cap) = caps.get(name).filter(|cap| limit.get() > cap.get()) {
                check
                    .invalid(
                        Code::RESOURCES_ABOVE_LIMIT,
                        limit,
                        format_args!(
                            "the container's limit {} is above the Pod's, {}",
                            limit.get(),
                            cap.get()
                        ),
                    )
                    .reported_as(format_args!(
                        "{}.containers[{index}][{name}].limits",
                        spec.resources().location()
                    ));
            }
        }
    }
}
