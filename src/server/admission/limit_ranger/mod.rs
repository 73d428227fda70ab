//! LimitRanger: a namespace's defaults for containers, and its bounds on them, on Pods and on claims.

mod blame;
mod bounds;
mod defaults;
mod range;

use api::core_v1::Pod;
use range::Range;

use super::{Attempt, Plugin};
use crate::server::Collection;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

const NAME: &str = "LimitRanger";
pub(super) const PLUGIN: Plugin = Plugin {
    mutate,
    explain,
    validate,
    may_refuse_pods: |attempt| !attempt.objects.list(RANGES.within(attempt.namespace)).is_empty(),
    ..Plugin::named(NAME)
};

pub(in crate::server) const RANGES: Collection = Collection::of("", "LimitRange");
/// Of containers times the amounts in a namespace's LimitRanges.
const MOST_PAIRS: usize = 10_000;

/// Whether the plugin gave up on a Pod, whose resources are then not known.
pub(super) fn gave_up(check: &Check) -> bool {
    check.advice.iter().any(|note| note.code.is_unchecked() && note.plugin == Some(NAME))
}

/// Those that apply to the attempt.
fn ranges(attempt: &Attempt) -> Vec<Range> {
    let is_deleted =
        attempt.old::<Pod>().is_some_and(|it| it.metadata().deletion_timestamp().is_set());
    let applies = match attempt.write.subresource {
        "" if attempt.is("", "Pod") => attempt.write.old.is_none(),
        "" => attempt.is("", "PersistentVolumeClaim"),
        other => other == "resize",
    };
    if !applies || is_deleted {
        return Vec::new();
    }
    let all = attempt.objects.list(RANGES.within(attempt.namespace));
    all.into_iter().map(|other| Range::of(other, attempt.server.cluster)).collect()
}

fn mutate(attempt: &Attempt, check: &mut Check) {
    let (ranges, pod) = (ranges(attempt), attempt.object::<Pod>());
    let amounts: usize = ranges.iter().map(Range::size).sum();
    if amounts > 0 && amounts * parts::own_containers(pod.spec()).count().max(1) > MOST_PAIRS {
        let why = format_args!(
            "not checked against the LimitRanges and quotas of its namespace, since that takes more than {MOST_PAIRS} comparisons"
        );
        check.leave_unchecked(pod.spec(), why);
    } else if attempt.kind == "Pod" {
        defaults::give(attempt, &ranges, check);
    }
}

fn explain(attempt: &Attempt, check: &mut Check) {
    if attempt.is("", "Pod") && !gave_up(check) {
        blame::name_defaults(attempt.object(), &ranges(attempt), &mut check.errors);
    }
}

fn validate(attempt: &Attempt, check: &mut Check) {
    let ranges = if gave_up(check) { Vec::new() } else { ranges(attempt) };
    for range in &ranges {
        match attempt.kind {
            "Pod" => bounds::of_pod(attempt.object(), range, check),
            _ => bounds::of_claim(attempt.object(), range, check),
        }
    }
}
