//! What an autoscaler measures, and the values that it aims at.

use api::autoscaling_v2::{
    HorizontalPodAutoscalerSpec, MetricIdentifier, MetricSpec, MetricTarget,
};

use super::{group_version, reference};
use crate::model::formats::quantity::Amount;
use crate::server::rules::core::pod::resource_names;
use crate::server::rules::prelude::*;

/// In the order in which the server looks for a source.
const TYPES: [&str; 5] = ["Object", "External", "Pods", "Resource", "ContainerResource"];

/// Adds a metric for the use of CPU, and returns its percentage for the caller to set.
pub(super) fn push_cpu_utilization(metrics: At<List<MetricSpec>>) -> At<Int> {
    let metric = metrics.push();
    metric.type_().set("Resource");
    metric.resource().name().set("cpu");
    metric.resource().target().type_().set("Utilization");
    metric.resource().target().average_utilization()
}

pub(super) fn validate(
    spec: At<HorizontalPodAutoscalerSpec>,
    old: Option<At<HorizontalPodAutoscalerSpec>>,
    check: &mut Check,
) {
    let any_version = old.into_iter().flat_map(|old| old.metrics()).any(|metric| {
        let api_version = metric.object().described_object().api_version();
        metric.type_() == "Object" && group_version(api_version.get()).is_err()
    });
    for metric in spec.metrics() {
        one_source(metric, check);
        first_source(metric, any_version, check);
    }
    let needs_no_pod =
        |metric: At<MetricSpec>| matches!(metric.type_().get(), "Object" | "External");
    if spec.min_replicas() == 0 && !spec.metrics().iter().any(needs_no_pod) {
        check.forbidden(Code::FIELD_CONFLICT,
            spec.metrics(),
            "needs an Object or External metric, because with minReplicas 0 there may be no Pod to measure",
        );
    }
}

fn one_source(metric: At<MetricSpec>, check: &mut Check) {
    let chosen = metric.type_();
    check.required(chosen);
    check.one_of(chosen, &TYPES);
    let sources = [
        *metric.object(),
        *metric.external(),
        *metric.pods(),
        *metric.resource(),
        *metric.container_resource(),
    ];
    let has_several = sources.iter().filter(|source| source.is_set()).count() > 1;
    for (name, source) in TYPES.into_iter().zip(sources) {
        if chosen == name {
            check.required_because(source, format_args!("must be set, because type is {name}"));
        } else if has_several {
            check.unset_because(source, "a metric has only the one source that its type names");
        }
    }
}

fn first_source(metric: At<MetricSpec>, any_version: bool, check: &mut Check) {
    if let Some(object) = metric.object().if_set() {
        let aim = object.target();
        reference(object.described_object(), any_version, check);
        named_metric(object.metric(), aim, check);
        either(*aim.average_value(), *aim.value(), check);
    } else if let Some(external) = metric.external().if_set() {
        let aim = external.target();
        named_metric(external.metric(), aim, check);
        exactly_one(*aim.average_value(), *aim.value(), check);
    } else if let Some(pods) = metric.pods().if_set() {
        named_metric(pods.metric(), pods.target(), check);
        check.required_because(pods.target().average_value(), "must be set for a Pods metric");
    } else if let Some(resource) = metric.resource().if_set() {
        check.required_because(resource.name(), "must name a resource, such as cpu or memory");
        resource_target(resource.target(), check);
    } else if let Some(resource) = metric.container_resource().if_set() {
        check.required_format(resource.name(), resource_names::for_container);
        check.required_name(resource.container(), names::dns_label);
        resource_target(resource.target(), check);
    }
}

fn named_metric(metric: At<MetricIdentifier>, aim: At<MetricTarget>, check: &mut Check) {
    check.required_name(metric.name(), names::path_segment);
    target(aim, check);
}

fn resource_target(aim: At<MetricTarget>, check: &mut Check) {
    target(aim, check);
    exactly_one(*aim.average_utilization(), *aim.average_value(), check);
}

fn target(aim: At<MetricTarget>, check: &mut Check) {
    check.required(aim.type_());
    check
        .one_of(aim.type_(), &["Utilization", "Value", "AverageValue"])
        .with_reason(Reason::Invalid);
    for value in [aim.value(), aim.average_value()] {
        if value.is_set() && value.get() <= Amount::ZERO {
            check.invalid(
                Code::FIELD_OUT_OF_RANGE,
                value,
                format_args!("must be above 0, not {}", quoted(value.text())),
            );
        }
    }
    if aim.average_utilization().is_set() {
        check.at_least(aim.average_utilization(), 1);
    }
}

fn either(one: Cursor, other: Cursor, check: &mut Check) {
    if !other.is_set() {
        check.required_because(one, format_args!("must be set, or else {}", other.entry_key()));
    }
}

fn exactly_one(one: Cursor, other: Cursor, check: &mut Check) {
    either(one, other, check);
    if one.is_set() {
        check
            .unset_because(other, format_args!("cannot be set with {}; keep one", one.entry_key()));
    }
}
