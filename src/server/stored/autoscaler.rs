//! A HorizontalPodAutoscaler in `v1` and `v2beta1`, which keep what they lack in annotations.

use api::autoscaling_v2::{HPAScalingRules, HorizontalPodAutoscaler, MetricSpec, MetricTarget};
use api::{autoscaling_v1 as v1, autoscaling_v2beta1 as v2beta1};
use serde_json::json;

use super::encode::{Empty, Encoder};
use crate::model::cluster::Release;
use crate::model::document::{Document, Raw};
use crate::model::formats::quantity;
use crate::model::view::Struct;
use crate::server::rules::prelude::*;

const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";
/// An annotation is compared as text, so its keys must come in the server's order.
const KEY_ORDER: &str = "type object pods resource containerResource external target kind name \
    apiVersion metricName metricSelector targetValue targetAverageUtilization targetAverageValue \
    selector averageValue container matchLabels matchExpressions key operator values";

/// Each selector of a metric, in its newer and its older place.
fn selectors(metric: At<'_, MetricSpec>) -> [(Cursor<'_>, Cursor<'_>); 3] {
    let older = metric.cast::<v2beta1::MetricSpec>();
    [
        (*metric.external().metric().selector(), *older.external().metric_selector()),
        (*metric.object().metric().selector(), *older.object().selector()),
        (*metric.pods().metric().selector(), *older.pods().selector()),
    ]
}

pub(super) fn move_selectors(autoscaler: At<HorizontalPodAutoscaler>) {
    let selectors = autoscaler.spec().metrics().iter().flat_map(selectors);
    for (newer, older) in selectors.filter(|(_, older)| older.is_present()) {
        newer.copy_from(older);
    }
}

pub(super) fn to_older(autoscaler: At<HorizontalPodAutoscaler>, is_v1: bool, release: Release) {
    let (spec, annotations) = (autoscaler.spec(), autoscaler.metadata().annotations());
    spec.metrics().iter().for_each(older_metric);
    if let Some(behavior) = spec.behavior().if_set() {
        let [up, down] =
            [behavior.scale_up(), behavior.scale_down()].map(|it| scaling_rules(it, release));
        annotations.entry(BEHAVIOR).set(&format!(r#"{{"ScaleUp":{up},"ScaleDown":{down}}}"#));
    }
    if !is_v1 {
        return;
    }
    let (cpu, others): (Vec<_>, Vec<_>) = spec.metrics().iter().partition(|metric| {
        metric.type_() == "Resource"
            && metric.resource().name() == "cpu"
            && metric.resource().target().average_utilization().is_set()
    });
    if let Some(first) = cpu.first() {
        let older = spec.cast::<v1::HorizontalPodAutoscalerSpec>();
        older
            .target_cpu_utilization_percentage()
            .assign(first.resource().target().average_utilization());
    }
    if !others.is_empty() {
        let texts: Vec<_> = others.into_iter().map(metric_text).collect();
        annotations.entry(METRICS).set(&format!("[{}]", texts.join(",")));
    }
}

fn older_metric(metric: At<MetricSpec>) {
    let older = metric.cast::<v2beta1::MetricSpec>();
    selectors(metric).into_iter().for_each(|(newer, older)| older.copy_from(newer));
    if let Some(object) = metric.object().if_set() {
        older.object().metric_name().assign(object.metric().name());
        older.object().target_value().assign(object.target().value());
        older.object().average_value().assign(object.target().average_value());
        older.object().target().assign(object.described_object().cast());
    }
    if let Some(external) = metric.external().if_set() {
        older.external().metric_name().assign(external.metric().name());
        older.external().target_value().assign(external.target().value());
        older.external().target_average_value().assign(external.target().average_value());
    }
    if let Some(pods) = metric.pods().if_set() {
        older.pods().metric_name().assign(pods.metric().name());
        older.pods().target_average_value().assign(pods.target().average_value());
    }
    older_resource(older.resource(), metric.resource().target());
    older_resource(older.container_resource().cast(), metric.container_resource().target());
}

fn older_resource(resource: At<v2beta1::ResourceMetricSource>, aim: At<MetricTarget>) {
    resource.target_average_utilization().assign(aim.average_utilization());
    resource.target_average_value().assign(aim.average_value());
}

/// The annotation holds a metric as the last release with `v2beta1` wrote one.
fn metric_text(metric: At<MetricSpec>) -> String {
    let releases = v2beta1::MetricSpec::CONTAINER_RESOURCE.get().releases;
    let release = releases.iter().next_back().unwrap_or(Release::OLDEST);
    let (encoder, out) = (Encoder { release, empty: Empty::Kept }, Document::new());
    encoder.structure(Some(*metric), <v2beta1::MetricSpec as Struct>::TYPE, out.root());
    ordered(out.root())
}

fn ordered(value: Cursor) -> String {
    let mut children: Vec<_> = value.children().collect();
    match value.raw() {
        Raw::List => format!("[{}]", Vec::from_iter(children.into_iter().map(ordered)).join(",")),
        Raw::Map => {
            if value.entry_key() != "matchLabels" {
                children
                    .sort_by_key(|it| KEY_ORDER.split(' ').position(|key| key == it.entry_key()));
            }
            let members = children
                .into_iter()
                .map(|it| format!("{}:{}", go_text(it.entry_key()), ordered(it)));
            format!("{{{}}}", Vec::from_iter(members).join(","))
        }
        Raw::Text(text) => go_text(text),
        _ => json!(value).to_string(),
    }
}

/// Go escapes what HTML or JavaScript would trip over.
fn go_text(text: &str) -> String {
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json!(text).to_string(), |text, it| {
        text.replace(it, &format!("\\u{:04x}", u32::from(it)))
    })
}

/// The server writes its internal type here, under the names of Go's fields.
fn scaling_rules(rules: At<HPAScalingRules>, release: Release) -> String {
    if !rules.is_set() {
        return "null".into();
    }
    let policies = rules.policies().iter().map(|policy| {
        let (kind, value) = (go_text(policy.type_().get()), policy.value().get());
        let period = policy.period_seconds().get();
        format!(r#"{{"Type":{kind},"Value":{value},"PeriodSeconds":{period}}}"#)
    });
    let tolerance = rules.tolerance().if_set().map(|it| quantity::canonical(it.text()));
    let tolerance = match HPAScalingRules::TOLERANCE.get().releases.contains(release) {
        true => format!(r#","Tolerance":{}"#, json!(tolerance)),
        false => String::new(),
    };
    format!(
        r#"{{"StabilizationWindowSeconds":{},"SelectPolicy":{},"Policies":[{}]{tolerance}}}"#,
        json!(rules.stabilization_window_seconds().opt()),
        json!(rules.select_policy().opt()),
        Vec::from_iter(policies).join(","),
    )
}
