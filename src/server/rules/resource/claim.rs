//! ResourceClaim and ResourceClaimTemplate.

use std::collections::BTreeSet;

use api::resource_v1::{
    DeviceClaim, DeviceConstraint, DeviceRequest, DeviceSubRequest, ExactDeviceRequest,
    ResourceClaim, ResourceClaimSpec, ResourceClaimTemplate,
};
use api::resource_v1alpha3::ResourceClaimSpec as AlphaSpec;
use api::resource_v1beta1::DeviceRequest as EarlyRequest;

use super::requests::{self, Reading};
use super::{CLASSIC, classic, identifiers, is_early, limits, selection};
use crate::cel::Age;
use crate::model::wording::did_you_mean;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::{csi, template_metadata};

type Spec<'a> = At<'a, ResourceClaimSpec>;

const MOST_ITEMS: usize = 32;
const DROPS_TOLERATIONS: Releases = Releases::since(35);

const GATED: &[Gated] = &[
    Gated::field(Gate::DRAPrioritizedList, DeviceRequest::FIRST_AVAILABLE),
    Gated::field(Gate::DRAAdminAccess, ExactDeviceRequest::ADMIN_ACCESS),
    Gated::field(Gate::DRAAdminAccess, EarlyRequest::ADMIN_ACCESS).only_in(Releases::since(32)),
    Gated::field(Gate::DRADeviceTaints, ExactDeviceRequest::TOLERATIONS).only_in(DROPS_TOLERATIONS),
    Gated::field(Gate::DRADeviceTaints, EarlyRequest::TOLERATIONS).only_in(DROPS_TOLERATIONS),
    Gated::field(Gate::DRADeviceTaints, DeviceSubRequest::TOLERATIONS).only_in(DROPS_TOLERATIONS),
    Gated::field(Gate::DRAConsumableCapacity, ExactDeviceRequest::CAPACITY),
    Gated::field(Gate::DRAConsumableCapacity, EarlyRequest::CAPACITY),
    Gated::field(Gate::DRAConsumableCapacity, DeviceSubRequest::CAPACITY),
    Gated::field(Gate::DRAConsumableCapacity, DeviceConstraint::DISTINCT_ATTRIBUTE)
        .only_in(Releases::since(35)),
    Gated::kept(Gate::DRAConsumableCapacity, DeviceConstraint::DISTINCT_ATTRIBUTE)
        .only_in(Releases::before(35)),
];

impl Kind for ResourceClaim {
    const GATED: &'static [&'static [Gated]] = &[
        GATED,
        &[
            Gated::field(Gate::DRAControlPlaneController, AlphaSpec::CONTROLLER),
            Gated::rule(
                Gate::DeclarativeValidationTakeover,
                api::resource_v1::DeviceToleration::EFFECT,
            )
            .only_in(super::CAN_TAKE_OVER),
            Gated::rule(Gate::DeclarativeValidation, api::resource_v1::DeviceToleration::EFFECT)
                .only_in(super::CAN_TAKE_OVER),
        ],
    ];

    fn defaults(claim: At<Self>, check: &mut Check) {
        defaults(claim.spec(), is_early(claim.api_version()), check);
    }

    fn prepare(claim: At<Self>, old: Option<At<Self>>, _check: &mut Check) {
        if let Some(old) = old {
            convert(old.spec(), old.api_version(), claim.api_version());
        }
    }

    fn validate(claim: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const UPDATES_ONLY_COMPARE: Releases = Releases::since(35);
        meta::standard(claim.metadata(), names::dns_subdomain, check);
        let early = is_early(claim.api_version());
        if let Some(old) = old {
            check.immutable(claim.spec(), old.spec());
        }
        if old.is_none() || !check.release_in(UPDATES_ONLY_COMPARE) {
            let age = if old.is_some() { Age::Stored } else { Age::New };
            let generated = super::generated_rules_take_over(check);
            validate(claim.spec(), Reading { early, age, generated }, check);
        }
    }
}

impl Kind for ResourceClaimTemplate {
    const GATED: &'static [&'static [Gated]] = &[GATED];

    fn defaults(template: At<Self>, check: &mut Check) {
        defaults(template.spec().spec(), is_early(template.api_version()), check);
    }

    fn prepare(template: At<Self>, old: Option<At<Self>>, _check: &mut Check) {
        if let Some(old) = old {
            convert(old.spec().spec(), old.api_version(), template.api_version());
        }
    }

    fn validate(template: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(template.metadata(), names::dns_subdomain, check);
        let early = is_early(template.api_version());
        if let Some(old) = old {
            check.immutable(template.spec(), old.spec());
        }
        template_metadata(template.spec().metadata(), check);
        validate(template.spec().spec(), Reading { early, age: Age::New, generated: false }, check);
    }
}

fn defaults(spec: Spec, early: bool, check: &Check) {
    if check.release_in(CLASSIC) {
        return classic::claim_defaults(spec.cast());
    }
    for request in spec.devices().requests() {
        requests::defaults(request, early, check);
    }
}

fn convert(old: Spec, from: At<Str>, to: At<Str>) {
    if is_early(from) != is_early(to) {
        old.devices()
            .requests()
            .iter()
            .for_each(|request| requests::convert(request, is_early(to)));
    }
}

fn validate(spec: Spec, reading: Reading, check: &mut Check) {
    if check.release_in(CLASSIC) {
        return classic::claim(spec.cast(), check);
    }
    let (devices, mut names) = (spec.devices(), Seen::default());
    for request in limits::items(devices.requests(), MOST_ITEMS, check) {
        requests::validate(request, reading, check);
        limits::unique_item(request.name(), &mut names, check);
    }
    let known = request_names(devices);
    for item in limits::items(devices.constraints(), MOST_ITEMS, check) {
        references(item.requests(), &known, check);
        constraint(item, check);
        if reading.generated {
            identifiers::lowercase_domain(item.match_attribute(), check);
        }
    }
    for config in limits::items(devices.config(), MOST_ITEMS, check) {
        references(config.requests(), &known, check);
        selection::configuration(config.opaque(), reading.age, check);
    }
    if let Some(controller) = spec.cast::<AlphaSpec>().controller().if_set() {
        csi::driver_name(controller, check);
    }
}

/// Each request's name, alone and with each of its alternatives.
type RequestNames<'a> = BTreeSet<(&'a str, Option<&'a str>)>;

fn request_names(devices: At<DeviceClaim>) -> RequestNames {
    let mut known = BTreeSet::new();
    for request in devices.requests() {
        let alternatives = request.first_available().iter().map(|one| Some(one.name().get()));
        known.extend(
            alternatives.chain([None]).map(|alternative| (request.name().get(), alternative)),
        );
    }
    known
}

fn references(references: At<List<Str>>, known: &RequestNames, check: &mut Check) {
    let mut seen = Seen::default();
    for reference in limits::items(references, MOST_ITEMS, check) {
        let text = reference.get();
        let key = text.split_once('/').map_or((text, None), |(name, rest)| (name, Some(rest)));
        if !known.contains(&key) {
            let names = known.iter().filter(|(_, alternative)| alternative.is_none());
            let hint = did_you_mean(text, names.map(|(name, _)| *name).take(MOST_ITEMS));
            let flaw =
                "must name a request of this claim, as \"request\" or \"request/alternative\"";
            check.invalid(
                Code::FIELD_INVALID,
                reference,
                format_args!("{} {flaw}{hint}", quoted(text)),
            );
        } else if let Some(part) = text.split('/').find(|part| names::dns_label(part).is_err()) {
            check.text_format(*reference, part, names::dns_label);
        }
        check.unique(reference, &mut seen);
    }
}

fn constraint(constraint: At<DeviceConstraint>, check: &mut Check) {
    let attributes = [constraint.match_attribute(), constraint.distinct_attribute()];
    if let Some(attribute) = attributes.into_iter().find_map(At::if_set) {
        identifiers::attribute_with_domain(attribute, check);
    } else if check.enabled(Gate::DRAConsumableCapacity) {
        check.missing(constraint, "needs a matchAttribute or a distinctAttribute");
    } else {
        check.required(constraint.match_attribute());
    }
}
