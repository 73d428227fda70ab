//! A claim's requests for devices.

use api::resource_v1::{DeviceRequest, DeviceSubRequest, ExactDeviceRequest};
use api::resource_v1beta1::DeviceRequest as EarlyRequest;

use super::{VALIDATES_AS_V1, limits, selection, taints};
use crate::custom::expression::Age;
use crate::rules::prelude::*;
use crate::view::FieldId;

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

/// What the request asks for by itself, if anything.
pub(super) fn exact(request: At<DeviceRequest>, early: bool) -> Option<At<ExactDeviceRequest>> {
    if !early {
        return request.exactly().if_set();
    }
    let own = request.cast::<ExactDeviceRequest>();
    let is_given = MOVED.iter().any(|&(_, field)| request.field_of(field).is_set())
        || own.selectors().is_present()
        || own.tolerations().is_present();
    is_given.then_some(own)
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
    if to_early {
        exactly.clear();
    }
}

pub(super) fn defaults(request: At<DeviceRequest>, early: bool, check: &Check) {
    let own = if early { request.cast() } else { request.exactly() };
    let is_meant = match early {
        true => own.device_class_name().is_set() || !check.release_in(VALIDATES_AS_V1),
        false => own.is_set(),
    };
    default_devices(own, is_meant);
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

pub(super) fn validate(request: At<DeviceRequest>, early: bool, age: Age, check: &mut Check) {
    const BOTH_HIDES_THE_REST: Releases = Releases::since(35);
    check.format(request.name(), names::dns_label);
    let (exact, alternatives) = (exact(request, early), request.first_available());
    let own = if early { "deviceClassName" } else { "exactly" };
    if exact.is_none() && alternatives.is_empty() {
        check.missing(request, format_args!("needs either {own} or firstAvailable"));
    } else if exact.is_some() && !alternatives.is_empty() {
        check.invalid(
            request,
            format_args!("cannot have firstAvailable together with {own} and its fields"),
        );
        if check.release_in(BOTH_HIDES_THE_REST) {
            return;
        }
    }
    first_available(alternatives, age, check);
    if let Some(exact) = exact {
        let moves = early && check.release_in(VALIDATES_AS_V1);
        let found = check.group(|check| devices(exact, age, check));
        if moves {
            found.moved(request, request.exactly().location());
        }
    }
}

fn first_available(alternatives: At<List<DeviceSubRequest>>, age: Age, check: &mut Check) {
    let mut names = Seen::default();
    for alternative in limits::items(alternatives, 8, check) {
        check.format(alternative.name(), names::dns_label);
        limits::unique_item(alternative.name(), &mut names, check);
        devices(alternative.cast(), age, check);
    }
}

fn devices(request: At<ExactDeviceRequest>, age: Age, check: &mut Check) {
    check.required_format(request.device_class_name(), names::dns_subdomain);
    selection::selectors(request.selectors(), age, check);
    match request.allocation_mode().get() {
        "All" => check
            .unset_because(request.count(), "cannot be set when allocationMode is \"All\"")
            .with_reason(Reason::Invalid),
        "ExactCount" => check.at_least(request.count(), 1),
        _ => check.one_of(request.allocation_mode(), &["ExactCount", "All"]),
    };
    for toleration in request.tolerations() {
        taints::toleration(toleration, check);
    }
}
