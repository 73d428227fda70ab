//! DaemonSet.

use api::apps_v1::{DaemonSet, DaemonSetUpdateStrategy, RollingUpdateDaemonSet};

use super::replica_set::UPDATE_CHECKS_NAMES;
use super::{pod_count, selector, template};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// Holds a field of the removed beta versions.
const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

impl Kind for DaemonSet {
    const GATED: &'static [&'static [Gated]] = &[
        pod::GATED,
        template::GATED,
        &[Gated::field(Gate::DaemonSetUpdateSurge, RollingUpdateDaemonSet::MAX_SURGE)
            .only_if(|surge| !pod_count::is_zero(At::of(surge)))
            .only_in(Releases::before(25))],
    ];

    fn defaults(set: At<Self>, check: &mut Check) {
        let (spec, strategy) = (set.spec(), set.spec().update_strategy());
        spec.revision_history_limit().default_to(10);
        strategy.type_().default_to("RollingUpdate");
        if strategy.type_() == "RollingUpdate" {
            strategy.rolling_update().max_unavailable().cast::<Int>().default_to(1);
            strategy.rolling_update().max_surge().cast::<Int>().default_to(0);
        }
        pod::template::defaults(spec.template(), check);
        if let Some(generation) = set.metadata().annotations().find(TEMPLATE_GENERATION) {
            check
                .format(generation, super::whole_number)
                .coded(Code::ANNOTATION_INVALID)
                .with_reason(Reason::BadRequest);
        }
    }

    fn validate(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (set.spec(), old.map(|old| old.spec()));
        let with_names = old.is_none() || check.release_in(UPDATE_CHECKS_NAMES);
        meta::named_once(set.metadata(), with_names, check);
        if let Some(old) = old {
            check.immutable(spec.selector(), old.selector());
        }
        let any_value = old.is_some_and(|old| selector::has_invalid_value(old.selector()));
        selector::not_empty(spec.selector(), check);
        if selector::validate(spec.selector(), any_value, check) {
            selector::finds(spec.selector(), spec.template(), check);
        }
        template::validate(spec.template(), old.map(|old| old.template()), true, check);
        check.non_negative(spec.min_ready_seconds());
        check.non_negative(spec.revision_history_limit());
        strategy(spec.update_strategy(), check);
    }

    fn warn(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (template, old) = (set.spec().template(), old.map(|old| old.spec().template()));
        if !old.is_some_and(|old| template.same_as(old)) {
            pod::template::warn(template, old, check);
        }
    }
}

fn strategy(strategy: At<DaemonSetUpdateStrategy>, check: &mut Check) {
    check.one_of(strategy.type_(), &["RollingUpdate", "OnDelete"]).reported_at(strategy);
    if strategy.type_() != "RollingUpdate" {
        return;
    }
    let rolling = strategy.rolling_update();
    let (unavailable, surge) = (rolling.max_unavailable(), rolling.max_surge());
    pod_count::up_to_all(unavailable, check);
    pod_count::up_to_all(surge, check);
    match (pod_count::is_zero(unavailable), pod_count::is_zero(surge)) {
        (true, true) => check.missing(unavailable, pod_count::NO_ROOM_TO_ROLL),
        (false, false) => check.invalid(
            Code::WORKLOAD_INVALID_ROLLOUT,
            surge,
            "needs \"maxUnavailable: 0\"; its default is 1",
        ),
        _ => return,
    };
}
