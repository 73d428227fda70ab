//! Brings `v1` and `v2beta1` into the shape of `v2`. They keep what they lack in annotations.

use api::autoscaling_v2::{
    HorizontalPodAutoscaler, HorizontalPodAutoscalerBehavior, MetricSpec, MetricTarget,
};
use api::{autoscaling_v1 as v1, autoscaling_v2beta1 as v2beta1};

use super::metrics::push_cpu_utilization;
use crate::model::document::{Raw, json};
use crate::model::formats::quantity::Amount;
use crate::model::schema::{Holder, Item};
use crate::model::view::Struct;
use crate::server::rules::prelude::*;

const PREFIX: &str = "autoscaling.alpha.kubernetes.io/";

pub(super) fn convert(autoscaler: At<HorizontalPodAutoscaler>, check: &mut Check) {
    let spec = autoscaler.spec();
    let is_v1 = autoscaler.api_version() == "autoscaling/v1";
    let is_older = is_v1 || autoscaler.api_version() == "autoscaling/v2beta1";
    for annotation in autoscaler.metadata().annotations() {
        match annotation.entry_key().strip_prefix(PREFIX) {
            Some("metrics") if is_v1 => {
                let metric = Item::Struct(<v2beta1::MetricSpec as Struct>::TYPE);
                unpack(annotation, *spec.metrics(), Holder::List, metric, check);
            }
            Some("behavior") if is_older => {
                let behavior = Item::Struct(HorizontalPodAutoscalerBehavior::TYPE);
                unpack(annotation, *spec.behavior(), Holder::Pointer, behavior, check);
            }
            Some("metrics" | "behavior" | "scale-up-tolerance" | "scale-down-tolerance") => {
                check.discard(
                    Code::FIELD_IGNORED,
                    annotation,
                    "is dropped; use the fields of autoscaling/v2 instead",
                );
            }
            Some("conditions" | "current-metrics") => annotation.clear(),
            _ => {}
        }
    }
    if is_older {
        spec.metrics().iter().for_each(|metric| convert_metric(metric, check));
    }
    let older = spec.cast::<v1::HorizontalPodAutoscalerSpec>();
    if let Some(percentage) = older.target_cpu_utilization_percentage().if_set() {
        push_cpu_utilization(spec.metrics()).assign(percentage);
    }
}

/// Moves the JSON in an annotation to `field`. The server ignores JSON that does not fit.
fn unpack(annotation: At<Str>, field: Cursor, holder: Holder, item: Item, check: &mut Check) {
    // Findings below the field then point at the annotation.
    field.copy_from(*annotation);
    field.clear();
    let document = json::parse(annotation.get()).ok();
    if document.and_then(|document| read(field, document.root(), holder, item)).is_none() {
        field.clear();
        let name = field.entry_key();
        check.discard(
            Code::FIELD_IGNORED,
            annotation,
            format_args!("is dropped, because it is not {name} in JSON"),
        );
    }
    annotation.clear();
}

/// Reads as Go's own decoder does: in any case, and past unknown keys. None for a wrong type.
fn read(into: Cursor, json: Cursor, holder: Holder, item: Item) -> Option<()> {
    match (holder, item, json.raw()) {
        (_, _, Raw::Null) => {}
        (Holder::List, _, Raw::List) => {
            for value in json.children() {
                let added = into.new_item();
                added.ensure_present();
                read(added, value, Holder::Plain, item)?;
            }
        }
        (Holder::Map, _, Raw::Map) => {
            for entry in json.children() {
                read(into.new_entry(entry.entry_key()), entry, Holder::Plain, item)?;
            }
        }
        (Holder::List | Holder::Map, ..) => return None,
        (_, Item::Struct(owner), Raw::Map) => {
            into.ensure_present();
            for entry in json.children() {
                let key = entry.entry_key();
                let known = owner.fields().find(|id| names::is_json_key(key, id.get().name.text()));
                if let Some(id) = known {
                    read(into.field_of(id), entry, id.get().holder, id.get().item)?;
                }
            }
        }
        (_, Item::Str, raw @ Raw::Text(_)) => into.set_raw(raw),
        (_, Item::Int32, raw @ Raw::Int(number)) if i32::try_from(number).is_ok() => {
            into.set_raw(raw);
        }
        (_, Item::Quantity, raw @ Raw::Text(text)) if Amount::parse(text).is_some() => {
            into.set_raw(raw);
        }
        (_, Item::Quantity, Raw::Int(number)) => into.set_raw(Raw::Text(&number.to_string())),
        (_, Item::Quantity, Raw::Float(number)) => into.set_raw(Raw::Text(&number.to_string())),
        _ => return None,
    }
    Some(())
}

fn convert_metric(metric: At<MetricSpec>, check: &Check) {
    const KEEPS_ZERO_BESIDE_AVERAGE: Releases = Releases::before(36);
    let older = metric.cast::<v2beta1::MetricSpec>();
    if let Some(object) = older.object().if_set() {
        let (new, aim) = (metric.object(), metric.object().target());
        new.described_object().assign(object.target().cast());
        aim.clear();
        new.metric().name().assign(object.metric_name());
        aim.average_value().assign(object.average_value());
        let has_average = aim.average_value().is_set();
        if !has_average
            || object.target_value().is_set()
            || check.release_in(KEEPS_ZERO_BESIDE_AVERAGE)
        {
            assign_or_zero(aim.value(), object.target_value());
        }
        aim.type_().set(if has_average { "AverageValue" } else { "Value" });
    }
    if let Some(external) = older.external().if_set() {
        let aim = metric.external().target();
        metric.external().metric().name().assign(external.metric_name());
        aim.value().assign(external.target_value());
        aim.average_value().assign(external.target_average_value());
        aim.type_().set(if aim.value().is_set() { "Value" } else { "AverageValue" });
    }
    if let Some(pods) = older.pods().if_set() {
        let aim = metric.pods().target();
        metric.pods().metric().name().assign(pods.metric_name());
        assign_or_zero(aim.average_value(), pods.target_average_value());
        aim.type_().set("AverageValue");
    }
    convert_resource(older.resource(), metric.resource().target());
    convert_resource(older.container_resource().cast(), metric.container_resource().target());
}

fn convert_resource(resource: At<v2beta1::ResourceMetricSource>, aim: At<MetricTarget>) {
    if resource.is_set() {
        aim.average_utilization().assign(resource.target_average_utilization());
        aim.average_value().assign(resource.target_average_value());
        let is_share = aim.average_utilization().is_set();
        aim.type_().set(if is_share { "Utilization" } else { "AverageValue" });
    }
}

/// The older field is not optional, so a missing one is 0.
fn assign_or_zero(new: At<Quantity>, older: At<Quantity>) {
    new.assign(older);
    new.cast::<Str>().default_to("0");
}
