//! Names the default behind a validation error, which is about a value that nobody wrote.

use std::collections::BTreeMap;

use api::core_v1::Pod;

use super::range::Range;
use crate::diagnostic::{Culprit, Finding};
use crate::server::rules::core::pod::footprint::Side;
use crate::server::rules::core::pod::{parts, pod_resources, resource_names};
use crate::server::rules::prelude::*;

/// A container's entry, and where it has it from.
type Given<'a> = (At<'a, Quantity>, Side, &'a Range);

pub(super) fn name_defaults<'a>(pod: At<'a, Pod>, ranges: &'a [Range], errors: &mut [Finding]) {
    if ranges.is_empty() {
        return;
    }
    let causes = causes(pod, ranges);
    for error in errors.iter_mut().filter(|error| error.is_worded()) {
        let holder = error.field.split_inclusive(".resources").next().unwrap_or_default();
        if let Some((entry, side, range)) = causes.get(&(holder.into(), error.culprit)) {
            let (title, word, value) = (range.title(), side.word(), entry.text());
            let name = quoted(entry.entry_key());
            error.message += &format!(
                " ({title} gives a container without a {word} for {name} the default {value}; write one)"
            );
            error.related = Some(Box::new(range.object.related()));
        }
    }
}

/// By the path of the `resources` under which validation would report, and the entry that it blames.
fn causes<'a>(pod: At<'a, Pod>, ranges: &'a [Range]) -> BTreeMap<(String, Culprit), Given<'a>> {
    let (spec, mut causes) = (pod.spec(), BTreeMap::new());
    let whole = spec.resources().location().to_string();
    let caps = Side::BOTH.map(|side| (side, side.of(spec.resources()).by_key()));
    let totals = [
        pod_resources::totals(spec, |it| it.requests()),
        pod_resources::totals(spec, |it| it.limits()),
    ];
    for resources in parts::own_containers(spec).map(|container| container.resources()) {
        let (requests, limits) = (resources.requests().by_key(), resources.limits().by_key());
        for ((side, caps), totals) in caps.iter().zip(&totals) {
            let own = if *side == Side::Request { &requests } else { &limits };
            let offers =
                ranges.iter().flat_map(|it| it.defaults(*side).iter().map(move |one| (it, one)));
            for (range, (name, value)) in offers {
                let name = name.as_str();
                let is_given =
                    |entry: &&At<Quantity>| !entry.is_written() && entry.get() == value.amount;
                let Some(&entry) = own.get(name).filter(is_given) else { continue };
                let mut blame = |holder: String, blamed: &At<Quantity>| {
                    causes.insert((holder, Culprit::of(**blamed)), (entry, *side, range));
                };
                let limit = limits.get(name).map(|limit| limit.get());
                let clashes = |request: &&At<Quantity>| match resource_names::can_overcommit(name) {
                    true => limit.is_some_and(|limit| request.get() > limit),
                    false => limit != Some(request.get()),
                };
                if let Some(request) = requests.get(name).filter(clashes) {
                    blame(resources.location().to_string(), request);
                }
                if let Some(cap) = caps.get(name).filter(|cap| totals.get(name) > Some(&cap.get()))
                {
                    blame(whole.clone(), if *side == Side::Request { cap } else { &entry });
                }
            }
        }
    }
    causes
}
