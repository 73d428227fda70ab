//! Where an Ingress sends traffic.

use api::core_v1::TypedLocalObjectReference;
use api::networking_v1::IngressBackend;
use api::networking_v1beta1 as v1beta1;

use crate::model::formats::Format;
use crate::server::rules::prelude::*;

/// The rules of an Ingress, and the paths in its errors, were reworked when v1 was added.
pub(super) const BEFORE_V1: Releases = Releases::before(19);

/// A backend's Service. Each version keeps it in other fields, and the server reports those.
pub(super) struct Service<'a> {
    pub name: At<'a, Str>,
    port_name: Option<At<'a, Str>>,
    port_number: Option<At<'a, Int>>,
}

pub(super) fn service_of(backend: At<'_, IngressBackend>) -> Option<Service<'_>> {
    if let Some(service) = backend.service().if_set() {
        let (name, port) = (service.name(), service.port());
        let (port_name, port_number) = (port.name().if_set(), port.number().if_set());
        return Some(Service { name, port_name, port_number });
    }
    let backend = backend.cast::<v1beta1::IngressBackend>();
    let (name, port) = (backend.service_name(), backend.service_port());
    let (port_name, port_number) = match port.get() {
        IntOrStr::Int(0) if !name.is_set() => return None,
        IntOrStr::Int(_) => (None, port.cast().if_set()),
        IntOrStr::Str(_) => (port.cast().if_set(), None),
    };
    Some(Service { name, port_name, port_number })
}

pub(super) fn validate(backend: At<IngressBackend>, service_name: Format, check: &mut Check) {
    if check.release_in(BEFORE_V1) {
        return before_v1(backend, check);
    }
    match (service_of(backend), backend.resource().if_set()) {
        (Some(_), Some(_)) => {
            check.invalid(
                Code::INGRESS_INVALID_RULE,
                backend,
                "has both a service and a resource; keep one",
            );
        }
        (None, None) => drop(check.invalid(
            Code::INGRESS_INVALID_RULE,
            backend,
            "needs a service or a resource",
        )),
        (None, Some(resource)) => reference(resource, check),
        (Some(service), None) => {
            check.required_format(service.name, service_name).coded(Code::NAME_INVALID);
            match (service.port_name, service.port_number) {
                (Some(_), Some(_)) => check.invalid(
                    Code::INGRESS_INVALID_RULE,
                    backend,
                    "gives the port both by name and by number; keep one",
                ),
                (Some(name), None) => {
                    check.format(name, names::port_name).coded(Code::PORT_INVALID)
                }
                (None, Some(number)) => check.port_number(number),
                (None, None) => {
                    check.missing(backend, "needs the name or number of the Service's port")
                }
            };
        }
    }
}

fn before_v1(backend: At<IngressBackend>, check: &mut Check) {
    let service = backend.cast::<v1beta1::IngressBackend>();
    let (name, port) = (service.service_name(), service.service_port());
    if !backend.resource().is_set() {
        if check.required(name).passed() {
            check.name(name, names::dns_1035_label);
            check.port_number_or_name(port);
        }
    } else if name.is_set() || port.is_set() {
        check.invalid(
            Code::INGRESS_INVALID_RULE,
            backend,
            "has both a service and a resource; keep one",
        );
    } else {
        check.forbidden(
            Code::INGRESS_INVALID_RULE,
            backend.resource(),
            "needs 1.19 or later; name a Service instead",
        );
    }
}

pub(super) fn reference(reference: At<TypedLocalObjectReference>, check: &mut Check) {
    check.optional_name(reference.api_group(), names::dns_subdomain);
    check.required_name(reference.kind(), names::path_segment);
    check.required_name(reference.name(), names::path_segment);
}
