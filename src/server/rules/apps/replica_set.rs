//! ReplicaSet.

use api::apps_v1::{ReplicaSet, ReplicaSetSpec};

use super::{common, selector, template};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// This holds for a DaemonSet too.
pub(super) const UPDATE_CHECKS_NAMES: Releases = Releases::before(34);

impl Kind for ReplicaSet {
    const GATED: &'static [&'static [Gated]] = &[pod::GATED, template::GATED];

    fn defaults(set: At<Self>, check: &mut Check) {
        set.spec().replicas().default_to(1);
        pod::template::defaults(set.spec().template(), check);
    }

    fn validate(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let with_names = old.is_none() || check.release_in(UPDATE_CHECKS_NAMES);
        meta::named_once(set.metadata(), with_names, check);
        replicas(set.spec(), old.map(|old| old.spec()), check);
    }

    fn warn(set: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none() {
            common::warn_of_name(set.metadata(), check);
        }
        if !old.is_some_and(|old| set.spec().same_as(old.spec())) {
            pod::template::warn(set.spec().template(), old.map(|old| old.spec().template()), check);
        }
    }
}

/// The fields that a Deployment hands to its ReplicaSets.
pub(super) fn replicas(
    spec: At<ReplicaSetSpec>,
    old: Option<At<ReplicaSetSpec>>,
    check: &mut Check,
) {
    check.non_negative(spec.replicas());
    check.non_negative(spec.min_ready_seconds());
    if let Some(old) = old {
        check.immutable(spec.selector(), old.selector());
    }
    if selector::strict(spec.selector(), spec.template(), check) {
        let is_replicated = spec.replicas().get() > 1;
        template::validate(spec.template(), old.map(|old| old.template()), is_replicated, check);
    }
}
