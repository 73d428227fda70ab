//! A claim's requests for devices.

use api::resource_v1::{DeviceRequest, DeviceSubRequest, ExactDeviceRequest};
use api::resource_v1beta1::DeviceRequest as EarlyRequest;

use super::{VALIDATES_AS_V1, limits, selection, taints};
use crate::cel::Age;
use crate::model::view::FieldId;
use crate::server::rules::prelude::*;

/// The fields of `exactly`, and where an early version has them.
const MOVED: &[(FieldId, FieldId)] = &[
    (ExactDeviceRequest::ADMIN_ACCESS, EarlyRequest::ADMIN_ACCESS),
    (ExactDeviceRequest::ALLOCATION_MODE, EarlyRequest::ALLOCATION_MODE),
    (ExactDeviceRequest::CAPACITY, EarlyRequest::CAPACITY),
    (ExactDeviceRequest::COUNT, EarlyRequest::COUNT),
    (ExactDeviceRequest::DEVICE_CLASS_NAME, EarlyRequest::DEVICE_CLASS_NAME),
    (ExactDeviceRequest::SELECTORS, EarlyRequest::SELECTORS),
    (ExactDeviceRequest::TOLERATIONS, EarlyRequest::TOLERATIONS),
];

/// How to read a claim's requests.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub early: bool,
    pub age: Age,
    /// Generated rules have taken over. They report under the paths of the version that was sent.
    pub generated: bool,
}

/// What the request asks for by itself, if anything.
pub(super) fn exact(request: At<DeviceRequest>, early: bool) -> Option<At<ExactDeviceRequest>> {
    request.exactly().if_set().map(|exactly| if early { request.cast() } else { exactly })
}

/// An empty `exactly` marks an early request that asks for something by itself. The server decides
/// that before it drops gated fields.
fn mark_if_exact(request: At<DeviceRequest>) {
    let own = request.cast::<ExactDeviceRequest>();
    if MOVED.iter().any(|&(_, field)| request.field_of(field).is_set())
        || own.selectors().is_present()
        || own.tolerations().is_present()
    {
        request.exactly().ensure_present();
    }
}

/// Gives a stored request the form of the version in which it is being replaced.
pub(super) fn convert(request: At<DeviceRequest>, to_early: bool) {
    let (flat, exactly) = (*request, *request.exactly());
    for &(inner, outer) in MOVED {
        let (inner, outer) = (exactly.field_of(inner), flat.field_of(outer));
        let (from, to) = if to_early { (inner, outer) } else { (outer, inner) };
        if from.is_set() {
            to.copy_from(from);
        }
        from.clear();
    }
}

pub(super) fn defaults(request: At<DeviceRequest>, early: bool, check: &Check) {
    const NO_ADMIN_ACCESS_IS_UNSET: Releases = Releases::before(32);
    let own = if early { request.cast() } else { request.exactly() };
    if check.release_in(NO_ADMIN_ACCESS_IS_UNSET) && !own.admin_access().get() {
        own.admin_access().clear();
    }
    let is_meant = match early {
        true => own.device_class_name().is_set() || !check.release_in(VALIDATES_AS_V1),
        false => own.is_set(),
    };
    default_devices(own, is_meant);
    if early {
        mark_if_exact(request);
    }
    for alternative in request.first_available() {
        default_devices(alternative.cast(), true);
    }
}

fn default_devices(request: At<ExactDeviceRequest>, with_count: bool) {
    for toleration in request.tolerations() {
        toleration.operator().default_to("Equal");
    }
    if with_count {
        request.allocation_mode().default_to("ExactCount");
        if request.allocation_mode() == "ExactCount" {
            request.count().default_to(1);
        }
    }
}

pub(super) fn validate(request: At<DeviceRequest>, reading: Reading, check: &mut Check) {
    const BOTH_HIDES_THE_REST: Releases = Releases::since(35);
    check.name(request.name(), names::dns_label);
    let (exact, alternatives) = (exact(request, reading.early), request.first_available());
    let own = if reading.early { "deviceClassName" } else { "exactly" };
    let has_both = exact.is_some() && !alternatives.is_empty();
    if has_both {
        let message = format_args!("cannot have firstAvailable together with {own} and its fields");
        check.invalid(Code::FIELD_CONFLICT, request, message);
    } else if exact.is_none() && alternatives.is_empty() {
        check.missing(request, format_args!("needs either {own} or firstAvailable"));
    }
    let in_full = !(has_both && check.release_in(BOTH_HIDES_THE_REST));
    if !in_full && !reading.generated {
        return;
    }
    first_available(alternatives, reading, in_full, check);
    let Some(exact) = exact else { return };
    let moves = reading.early && check.release_in(VALIDATES_AS_V1);
    let found = check.group(|check| {
        if in_full {
            check.required_name(exact.device_class_name(), names::dns_subdomain);
            contents(exact, reading.age, check);
        }
        if !reading.generated {
            choices(exact, reading, check);
        }
    });
    if moves {
        found.moved(request, request.exactly().location());
    }
    if reading.generated {
        choices(exact, reading, check);
    }
}

fn first_available(
    alternatives: At<List<DeviceSubRequest>>,
    reading: Reading,
    in_full: bool,
    check: &mut Check,
) {
    let mut names = Seen::default();
    for alternative in limits::items(alternatives, 8, check) {
        limits::unique_item(alternative.name(), &mut names, check);
        check.required_name(alternative.device_class_name(), names::dns_subdomain);
        choices(alternative.cast(), reading, check);
        if in_full {
            check.name(alternative.name(), names::dns_label);
            contents(alternative.cast(), reading.age, check);
        }
    }
}

/// The rules that have a generated twin.
fn choices(request: At<ExactDeviceRequest>, reading: Reading, check: &mut Check) {
    if request.allocation_mode().is_set() || !reading.generated {
        check.one_of(request.allocation_mode(), &["ExactCount", "All"]);
    }
    for toleration in request.tolerations() {
        check.optional_format(toleration.key(), names::qualified_name);
        check.one_of(toleration.operator(), &["Equal", "Exists"]);
        if toleration.effect().is_set() || reading.generated {
            check.one_of(toleration.effect(), taints::effects(check));
        }
    }
}

fn contents(request: At<ExactDeviceRequest>, age: Age, check: &mut Check) {
    selection::selectors(request.selectors(), age, check);
    if request.allocation_mode() == "ExactCount" {
        check.at_least(request.count(), 1);
    } else if request.allocation_mode() == "All" && request.count().is_set() {
        check.invalid(
            Code::FIELD_CONFLICT,
            request.count(),
            "cannot be set when allocationMode is \"All\"",
        );
    }
    for toleration in request.tolerations() {
        if toleration.operator() == "Equal" {
            check.format(toleration.value(), names::label_value);
        } else if toleration.operator() == "Exists" && toleration.value().is_set() {
            check.invalid(
                Code::FIELD_CONFLICT,
                toleration.value(),
                "the operator Exists takes no value",
            );
        }
    }
}
