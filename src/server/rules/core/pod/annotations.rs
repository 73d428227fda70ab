//! Annotations that mean something on a Pod.

use api::core_v1::{PodSpec, PodTemplateSpec, Toleration};
use api::meta_v1::ObjectMeta;

use super::allowed::Allowed;
use super::parts::MIRROR;
use super::{app_armor, seccomp, tolerations};
use crate::model::document::{Raw, json};
use crate::server::rules::prelude::*;

const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";
const TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/tolerations";
/// Each key, and the field that replaces it.
const WITHOUT_EFFECT: [(&str, &str); 3] = [
    ("scheduler.alpha.kubernetes.io/critical-pod", "priorityClassName"),
    ("security.alpha.kubernetes.io/sysctls", "securityContext.sysctls"),
    ("security.alpha.kubernetes.io/unsafe-sysctls", "securityContext.sysctls"),
];

pub(super) fn validate(pod: At<PodTemplateSpec>, allowed: Allowed, check: &mut Check) {
    let annotations = pod.metadata().annotations();
    if let Some(mirror) = annotations.find(MIRROR).filter(|_| !pod.spec().node_name().is_set()) {
        check.invalid(
            Code::ANNOTATION_INVALID,
            mirror,
            "marks a mirror Pod, which needs a nodeName",
        );
    }
    if let Some(list) = annotations.find(TOLERATIONS).filter(|list| !list.get().is_empty()) {
        embedded_tolerations(list, annotations, allowed, check);
    }
    if let Some(cost) = annotations.find(DELETION_COST).filter(|_| !allowed.any_deletion_cost) {
        check.format(cost, deletion_cost).coded(Code::ANNOTATION_INVALID);
    }
    seccomp::annotations(annotations, check);
    app_armor::annotations(pod, check);
}

fn deletion_cost(text: &str) -> Result<(), String> {
    if text.parse::<i32>().is_ok() && (text == "0" || !text.starts_with(['+', '0'])) {
        return Ok(());
    }
    Err("must be a whole number of 32 bits, without '+' or leading zeros".into())
}

pub(super) fn has_invalid_deletion_cost(metadata: At<ObjectMeta>) -> bool {
    metadata
        .annotations()
        .find(DELETION_COST)
        .is_some_and(|cost| deletion_cost(cost.get()).is_err())
}

fn embedded_tolerations(
    annotation: At<Str>,
    annotations: At<Map<Str>>,
    allowed: Allowed,
    check: &mut Check,
) {
    let (Ok(given), Ok(scratch)) = (json::parse(annotation.get()), json::parse("null")) else {
        return not_tolerations(annotation, annotations, check);
    };
    let list = At::<PodSpec>::of(scratch.root()).tolerations();
    let is_list = matches!(given.root().raw(), Raw::List | Raw::Null);
    if !is_list || !given.root().children().all(|item| read_toleration(item, list.push())) {
        return not_tolerations(annotation, annotations, check);
    }
    // These findings have their places in the scratch document, so each is made again.
    let mut inner = Check::new(check.cluster);
    inner
        .group(|inner| tolerations::validate(list, allowed.comparing_tolerations, inner))
        .moved(list, format_args!("{}.{TOLERATIONS}", annotations.location()));
    for error in inner.errors {
        check
            .refuse(
                Code::ANNOTATION_INVALID,
                annotation,
                error.reason.unwrap_or(Reason::Invalid),
                error.message,
            )
            .reported_as(error.field);
    }
}

fn not_tolerations(annotation: At<Str>, annotations: At<Map<Str>>, check: &mut Check) {
    let message = format_args!(
        "{TOLERATIONS} must be a JSON list of tolerations; better use spec.tolerations"
    );
    check.invalid(Code::ANNOTATION_INVALID, annotation, message).reported_at(annotations);
}

/// As Go reads JSON: names match in any case, and unknown ones are passed over.
fn read_toleration(given: Cursor, toleration: At<Toleration>) -> bool {
    toleration.ensure_present();
    let seconds = *toleration.toleration_seconds();
    let fields = [
        *toleration.key(),
        *toleration.operator(),
        *toleration.value(),
        *toleration.effect(),
        seconds,
    ];
    let read = |entry: Cursor| {
        let field =
            fields.iter().find(|field| names::is_json_key(entry.entry_key(), field.entry_key()));
        let Some(field) = field.filter(|_| entry.is_present()) else { return true };
        field.set_raw(entry.raw());
        match field.is_field(Toleration::TOLERATION_SECONDS) {
            true => matches!(entry.raw(), Raw::Int(_)),
            false => matches!(entry.raw(), Raw::Text(_)),
        }
    };
    matches!(given.raw(), Raw::Map | Raw::Null) && given.children().all(read)
}

/// The annotations of a Pod that cannot be added, changed or removed.
pub(super) fn validate_update(new: At<Map<Str>>, old: At<Map<Str>>, check: &mut Check) {
    const WHY: &str = "cannot be added, changed or removed once the Pod exists";
    let is_fixed = |key: &&str| *key == MIRROR || key.starts_with(app_armor::PREFIX);
    let (given, stored) = (new.by_key(), old.by_key());
    for key in given.keys().chain(stored.keys()).copied().filter(is_fixed) {
        match (given.get(key), stored.get(key)) {
            (Some(now), Some(before)) if *now == before.get() => continue,
            (Some(now), _) => check.forbidden(Code::FIELD_IMMUTABLE, *now, WHY),
            (None, _) => check.forbidden(Code::FIELD_IMMUTABLE, new.new_entry(key), WHY),
        };
    }
}

pub(super) fn warn(metadata: At<ObjectMeta>, check: &mut Check) {
    for (key, field) in WITHOUT_EFFECT {
        if let Some(annotation) = metadata.annotations().find(key) {
            check.warn(
                Code::DEPRECATED_ANNOTATION,
                annotation,
                format_args!("no longer has any effect; set the Pod's {field} instead"),
            );
        }
    }
}
