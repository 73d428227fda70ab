//! The requests and limits that a container gets where it names none.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::Pod;

use super::range::Range;
use crate::model::document::Raw;
use crate::server::admission::Attempt;
use crate::server::controllers;
use crate::server::rules::core::pod::footprint::Side;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

const ANNOTATION: &str = "kubernetes.io/limit-ranger";
/// Of LimitRanges whose every order is tried.
const MOST_RIVALS: usize = 4;

/// The server takes the LimitRanges in any order, and the first default wins. Where that matters,
/// this takes an order in which the Pod is accepted, if there is one.
pub(super) fn give(attempt: &Attempt, ranges: &[Range], check: &mut Check) {
    let pod = attempt.object::<Pod>();
    let (rivals, others) = split_rivals(pod, ranges);
    if rivals.is_empty() {
        return others.iter().for_each(|range| apply(pod, range));
    }
    if rivals.len() > MOST_RIVALS || attempt.write.old.is_some() {
        let why = "not checked against the LimitRanges and quotas of its namespace, since it may get the defaults of any of several LimitRanges";
        return check.leave_unchecked(pod.spec(), why);
    }
    let apply_all =
        |pod, order: &[&Range]| order.iter().chain(&others).for_each(|it| apply(pod, it));
    let (accepted, refused): (Vec<_>, Vec<_>) = orders(&rivals).into_iter().partition(|order| {
        let (copy, mut trial) = (At::<Pod>::of(pod.detached_copy()), Check::new(check.cluster));
        apply_all(copy, order);
        controllers::create(attempt.server, copy, &mut trial);
        !trial.has_errors()
    });
    apply_all(pod, accepted.first().unwrap_or(&rivals));
    // A controller tries again until its Pod is accepted.
    let is_luck = !accepted.is_empty() && pod.parent().is_none();
    if let Some(first) = refused.iter().flatten().next().filter(|_| is_luck) {
        let message = format_args!(
            "may be refused: LimitRanges disagree on its defaults, and the server may take those of {} first; write its requests and limits",
            first.title()
        );
        check
            .advise(Code::LIMITS_RIVAL_DEFAULTS, pod.spec(), message)
            .related(first.object.related());
    }
}

/// Those that disagree with another on a default that the Pod needs, and the rest.
fn split_rivals<'r>(pod: At<Pod>, ranges: &'r [Range]) -> (Vec<&'r Range>, Vec<&'r Range>) {
    let mut disputed = BTreeSet::new();
    for side in Side::BOTH.into_iter().filter(|_| ranges.len() > 1) {
        let (mut offered, mut differing) = (BTreeMap::new(), BTreeSet::new());
        for (name, value) in ranges.iter().flat_map(|range| range.defaults(side)) {
            if *offered.entry(name).or_insert(value.amount) != value.amount {
                differing.insert(name.as_str());
            }
        }
        for container in parts::own_containers(pod.spec()) {
            let own = side.of(container.resources()).by_key();
            disputed
                .extend(differing.iter().filter(|it| !own.contains_key(*it)).map(|&it| (side, it)));
        }
    }
    ranges.iter().partition(|range| {
        let offers = |side| range.defaults(side).keys().any(|it| disputed.contains(&(side, it)));
        Side::BOTH.into_iter().any(offers)
    })
}

fn orders<'r>(ranges: &[&'r Range]) -> Vec<Vec<&'r Range>> {
    ranges.iter().fold(vec![Vec::new()], |shorter, &range| {
        let longer = shorter.iter().flat_map(|order| {
            (0..=order.len()).rev().map(move |place| {
                let mut order = order.clone();
                order.insert(place, range);
                order
            })
        });
        longer.collect()
    })
}

fn apply(pod: At<Pod>, range: &Range) {
    let (spec, mut notes) = (pod.spec(), Vec::new());
    for (what, list) in
        [("container", spec.containers()), ("init container", spec.init_containers())]
    {
        for (container, side) in list.iter().flat_map(|it| Side::BOTH.map(|side| (it, side))) {
            let (list, mut given) = (side.of(container.resources()), Vec::new());
            let own = list.by_key();
            for (name, value) in range.defaults(side) {
                if !own.contains_key(name.as_str()) {
                    list.new_entry(name).set_raw(Raw::Text(&value.text));
                    given.push(name.as_str());
                }
            }
            if !given.is_empty() {
                let (given, name) = (given.join(", "), container.name().get());
                notes.push(format!("{given} {} for {what} {name}", side.word()));
            }
        }
    }
    if !notes.is_empty() {
        let note = format!("LimitRanger plugin set: {}", notes.join("; "));
        pod.metadata().annotations().entry(ANNOTATION).set(&note);
    }
}
