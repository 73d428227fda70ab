//! The kinds of v1alpha2, which 1.31 replaced.

use api::resource_v1alpha2::{
    NamedResourcesAttribute, NamedResourcesRequest, PodSchedulingContext, ResourceClaimParameters,
    ResourceClaimSpec, ResourceClass, ResourceClassParameters, ResourceClassParametersReference,
    ResourceSlice,
};

use super::{exactly_one, identifiers, limits, those_set};
use crate::server::rules::core::pod::node_selector;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi;

pub(super) fn claim_defaults(spec: At<ResourceClaimSpec>) {
    spec.allocation_mode().default_to("WaitForFirstConsumer");
}

pub(super) fn claim(spec: At<ResourceClaimSpec>, check: &mut Check) {
    check.name(spec.resource_class_name(), names::dns_subdomain);
    reference(spec.parameters_ref().cast(), check);
    check.one_of(spec.allocation_mode(), &["WaitForFirstConsumer", "Immediate"]);
}

fn reference(reference: At<ResourceClassParametersReference>, check: &mut Check) {
    if reference.is_set() {
        check.required(reference.kind());
        check.required(reference.name());
        check.optional_name(reference.namespace(), names::dns_label);
    }
}

impl Kind for ResourceClass {
    fn validate(class: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        meta::standard(class.metadata(), names::dns_subdomain, check);
        csi::driver_name(class.driver_name(), check);
        reference(class.parameters_ref(), check);
        if let Some(nodes) = class.suitable_nodes().if_set() {
            node_selector::validate(nodes, true, check);
        }
    }
}

impl Kind for PodSchedulingContext {
    fn validate(context: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const CHECKS_REPEATED_NAMES: Releases = Releases::since(31);
        meta::standard(context.metadata(), names::dns_subdomain, check);
        let mut seen = Seen::default();
        for node in limits::items(context.spec().potential_nodes(), 128, check) {
            if check.unique(node, &mut seen).passed() || check.release_in(CHECKS_REPEATED_NAMES) {
                check.name(node, names::dns_subdomain);
            }
        }
    }
}

impl Kind for ResourceClaimParameters {
    fn validate(parameters: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        meta::standard(parameters.metadata(), names::dns_subdomain, check);
        reference(parameters.generated_from().cast(), check);
        let mut drivers = Seen::default();
        for driver in parameters.driver_requests() {
            distinct_driver(driver.driver_name(), &mut drivers, check);
            check.required(driver.requests());
            for request in driver.requests() {
                selector(*request, request.named_resources(), check);
            }
        }
    }
}

impl Kind for ResourceClassParameters {
    fn validate(parameters: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        meta::standard(parameters.metadata(), names::dns_subdomain, check);
        reference(parameters.generated_from(), check);
        let (mut filtered, mut configured) = (Seen::default(), Seen::default());
        for filter in parameters.filters() {
            distinct_driver(filter.driver_name(), &mut filtered, check);
            selector(*filter, filter.named_resources().cast(), check);
        }
        for vendor in parameters.vendor_parameters() {
            distinct_driver(vendor.driver_name(), &mut configured, check);
        }
    }
}

fn distinct_driver<'a>(name: At<'a, Str>, seen: &mut Seen<'a>, check: &mut Check) {
    csi::driver_name(name, check);
    check.unique(name, seen);
}

fn selector(holder: Cursor, model: At<NamedResourcesRequest>, check: &mut Check) {
    if check.required_because(model, "needs namedResources").reported_at(holder).passed()
        && check.required(model.selector()).passed()
    {
        check.advise(
            Code::UNCHECKED_DETAIL,
            model.selector(),
            "was left unchecked: only 1.30 knows this form of CEL selector",
        );
    }
}

pub(super) fn slice(slice: At<ResourceSlice>, old: Option<At<ResourceSlice>>, check: &mut Check) {
    check.optional_name(slice.node_name(), names::dns_subdomain);
    csi::driver_name(slice.driver_name(), check);
    check.required_because(slice.named_resources(), "needs namedResources").reported_as("<nil>");
    let mut instances = Seen::default();
    for instance in slice.named_resources().instances() {
        check.name(instance.name(), names::dns_subdomain);
        check.unique(instance.name(), &mut instances);
        let mut attributes = Seen::default();
        for item in instance.attributes() {
            check.unique(item.name(), &mut attributes);
            attribute(item, check);
        }
    }
    if let Some(old) = old {
        check.immutable(slice.node_name(), old.node_name());
        check.immutable(slice.driver_name(), old.driver_name());
    }
}

fn attribute(attribute: At<NamedResourcesAttribute>, check: &mut Check) {
    check.name(attribute.name(), names::dns_subdomain);
    check.optional_format(attribute.version(), identifiers::semantic_version);
    let values: Vec<_> = attribute
        .children()
        .filter(|value| !value.is_field(NamedResourcesAttribute::NAME))
        .collect();
    let choices = "quantity, bool, int, intSlice, string, stringSlice or version";
    exactly_one(*attribute, &those_set(&values), choices, check);
}
