//! HorizontalPodAutoscaler.

mod behavior;
mod metrics;
mod versions;

use api::autoscaling_v2::{
    CrossVersionObjectReference, HPAScalingRules, HorizontalPodAutoscaler,
    HorizontalPodAutoscalerSpec, MetricSpec,
};

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[Rules::of::<HorizontalPodAutoscaler>(&["autoscaling"])];

const CHECKS_API_VERSIONS: Releases = Releases::since(34);

impl Kind for HorizontalPodAutoscaler {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(Gate::HPAConfigurableTolerance, HPAScalingRules::TOLERANCE),
        Gated::field(Gate::HPAContainerMetrics, MetricSpec::CONTAINER_RESOURCE),
        Gated::rule(Gate::HPAScaleToZero, HorizontalPodAutoscalerSpec::MIN_REPLICAS),
    ]];

    fn defaults(autoscaler: At<Self>, check: &mut Check) {
        let spec = autoscaler.spec();
        spec.min_replicas().default_to(1);
        behavior::defaults(spec.behavior());
        versions::convert(autoscaler, check);
        if spec.metrics().is_empty() {
            metrics::push_cpu_utilization(spec.metrics()).set(80);
        }
    }

    fn validate(autoscaler: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old_spec) = (autoscaler.spec(), old.map(|old| old.spec()));
        meta::named_once(autoscaler.metadata(), old.is_none(), check);
        replicas(spec, old_spec, check);
        scale_target(spec.scale_target_ref(), old_spec.map(|old| old.scale_target_ref()), check);
        metrics::validate(spec, old_spec, check);
        behavior::validate(spec.behavior(), check);
    }
}

fn replicas(
    spec: At<HorizontalPodAutoscalerSpec>,
    old: Option<At<HorizontalPodAutoscalerSpec>>,
    check: &mut Check,
) {
    const MISSING_MAXIMUM_IS_REQUIRED: Releases = Releases::since(36);
    let (min, max) = (spec.min_replicas(), spec.max_replicas());
    if check.enabled(Gate::HPAScaleToZero) || old.is_some_and(|old| old.min_replicas() == 0) {
        check.non_negative(min);
    } else if min == 0 {
        check.invalid(
            Code::FIELD_NEEDS_GATE,
            min,
            "must be 1 or more; 0 needs the feature gate HPAScaleToZero",
        );
    } else {
        check.at_least(min, 1);
    }
    if max == 0 {
        let is_required = check.release_in(MISSING_MAXIMUM_IS_REQUIRED);
        let reason = if is_required { Reason::Required } else { Reason::Invalid };
        check.refuse(Code::FIELD_REQUIRED, max, reason, "must be set, to 1 or more");
    } else {
        check.at_least(max, 1);
    }
    if max.get() < min.get() {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            max,
            format_args!("is {}, below minReplicas, {}", max.get(), min.get()),
        );
    }
}

fn scale_target(
    target: At<CrossVersionObjectReference>,
    old: Option<At<CrossVersionObjectReference>>,
    check: &mut Check,
) {
    let (api_version, kind) = (target.api_version(), target.kind());
    let is_stored =
        old.is_some_and(|old| old.api_version() == api_version.get() && old.kind() == kind.get());
    reference(target, is_stored, check);
    let has_group = api_version.get().split_once('/').is_some_and(|(group, _)| !group.is_empty());
    if !has_group
        && !is_stored
        && kind != "ReplicationController"
        && check.release_in(CHECKS_API_VERSIONS)
    {
        check.invalid(
            Code::FIELD_REQUIRED,
            api_version,
            "must name the target's API group, as in \"apps/v1\"",
        );
    }
}

fn reference(object: At<CrossVersionObjectReference>, any_version: bool, check: &mut Check) {
    check.required_name(object.kind(), names::path_segment);
    check.required_name(object.name(), names::path_segment);
    if !any_version && check.release_in(CHECKS_API_VERSIONS) {
        check.format(object.api_version(), group_version);
    }
}

fn group_version(text: &str) -> Result<(), String> {
    match text.matches('/').count() {
        0 | 1 => Ok(()),
        _ => Err("has more than one '/'; write it like \"apps/v1\"".into()),
    }
}
