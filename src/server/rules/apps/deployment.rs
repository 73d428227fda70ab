//! Deployment.

use api::apps_v1::{Deployment, DeploymentSpec, DeploymentStrategy};

use super::{common, pod_count, template};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// Holds a field of the removed beta versions.
const ROLLBACK: &str = "deprecated.deployment.rollback.to";

impl Kind for Deployment {
    const GATED: &'static [&'static [Gated]] = &[pod::GATED, template::GATED];

    fn defaults(deployment: At<Self>, check: &mut Check) {
        let (spec, strategy) = (deployment.spec(), deployment.spec().strategy());
        spec.replicas().default_to(1);
        spec.revision_history_limit().default_to(10);
        spec.progress_deadline_seconds().default_to(600);
        strategy.type_().default_to("RollingUpdate");
        if strategy.type_() == "RollingUpdate" {
            strategy.rolling_update().max_unavailable().cast::<Str>().default_to("25%");
            strategy.rolling_update().max_surge().cast::<Str>().default_to("25%");
        }
        pod::template::defaults(spec.template(), check);
        if let Some(revision) = rollback(deployment) {
            check
                .format(revision, super::whole_number)
                .coded(Code::ANNOTATION_INVALID)
                .with_reason(Reason::BadRequest);
        }
    }

    fn validate(deployment: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old_spec) = (deployment.spec(), old.map(|old| old.spec()));
        meta::named_once(deployment.metadata(), old.is_none(), check);
        super::replica_set::replicas(spec.cast(), old_spec.map(At::cast), check);
        strategy(spec.strategy(), check);
        check.non_negative(spec.revision_history_limit());
        progress_deadline(spec, check);
        if let Some(revision) = rollback(deployment)
            && revision.get().parse::<i64>().is_ok_and(i64::is_negative)
        {
            check
                .invalid(
                    Code::ANNOTATION_INVALID,
                    revision,
                    format_args!("the annotation {ROLLBACK} must be 0 or more"),
                )
                .reported_as("spec.rollback.version");
        }
    }

    fn warn(deployment: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let annotations = deployment.metadata().annotations();
        let template = deployment.spec().template();
        match old {
            Some(old)
                if deployment.spec().same_as(old.spec())
                    && annotations.same_as(old.metadata().annotations()) => {}
            Some(old) => pod::template::warn(template, Some(old.spec().template()), check),
            None => {
                common::warn_of_name(deployment.metadata(), check);
                pod::template::warn(template, None, check);
            }
        }
    }
}

fn rollback(deployment: At<Deployment>) -> Option<At<Str>> {
    deployment.metadata().annotations().find(ROLLBACK).filter(|revision| !revision.get().is_empty())
}

fn strategy(strategy: At<DeploymentStrategy>, check: &mut Check) {
    let rolling = strategy.rolling_update();
    let (unavailable, surge) = (rolling.max_unavailable(), rolling.max_surge());
    check.one_of(strategy.type_(), &["RollingUpdate", "Recreate"]).reported_at(strategy);
    if strategy.type_() == "Recreate" {
        check
            .unset_because(
                rolling,
                "cannot be set with the type Recreate; remove it, or set it to null",
            )
            .coded(Code::WORKLOAD_INVALID_ROLLOUT);
    } else if strategy.type_() == "RollingUpdate" {
        pod_count::up_to_all(unavailable, check);
        pod_count::validate(surge, check);
        if pod_count::is_zero(unavailable) && pod_count::is_zero(surge) {
            check.invalid(Code::WORKLOAD_INVALID_ROLLOUT, unavailable, pod_count::NO_ROOM_TO_ROLL);
        }
    }
}

fn progress_deadline(spec: At<DeploymentSpec>, check: &mut Check) {
    let (deadline, wait) = (spec.progress_deadline_seconds(), spec.min_ready_seconds().get());
    if check.non_negative(deadline).passed() && deadline.get() <= wait {
        let message =
            format_args!("must be above minReadySeconds, {wait}, but is {}", deadline.get());
        check.invalid(Code::WORKLOAD_INVALID_ROLLOUT, deadline, message);
    }
}
