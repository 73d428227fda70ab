//! ValidatingAdmissionPolicyBinding and MutatingAdmissionPolicyBinding.

use api::admissionregistration_v1::{
    MutatingAdmissionPolicyBinding, ParamRef, ValidatingAdmissionPolicyBinding,
};

use super::{STATIC_NAMES, matching};
use crate::server::rules::prelude::*;

impl Kind for ValidatingAdmissionPolicyBinding {
    const GATED: &'static [&'static [Gated]] = &[
        STATIC_NAMES,
        &[
            Gated::rule(Gate::ValidatingAdmissionPolicy, Self::SPEC),
            Gated::rule(Gate::StrictCostEnforcementForVAP, Self::SPEC),
        ],
    ];

    fn defaults(binding: At<Self>, check: &mut Check) {
        MutatingAdmissionPolicyBinding::defaults(binding.cast(), check);
    }

    fn validate(binding: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        any_binding(binding.cast(), old.is_none(), check);
        actions(binding.spec().validation_actions(), check);
    }
}

impl Kind for MutatingAdmissionPolicyBinding {
    const GATED: &'static [&'static [Gated]] =
        &[STATIC_NAMES, &[Gated::rule(Gate::MutatingAdmissionPolicy, Self::SPEC)]];

    fn defaults(binding: At<Self>, _check: &mut Check) {
        let params = binding.spec().param_ref();
        matching::default_resources(binding.spec().match_resources());
        if params.is_set() && binding.api_version().get().ends_with("/v1alpha1") {
            params.parameter_not_found_action().default_to("Deny");
        }
    }

    fn validate(binding: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        any_binding(binding, old.is_none(), check);
        matching::only_mutable_operations(binding.spec().match_resources(), check);
    }
}

fn any_binding(binding: At<MutatingAdmissionPolicyBinding>, is_create: bool, check: &mut Check) {
    const MISSPELLS_MATCH_RESOURCES: Releases = Releases::before(32);
    let (spec, misspells) = (binding.spec(), check.release_in(MISSPELLS_MATCH_RESOURCES));
    super::metadata(binding.metadata(), is_create, check);
    check.required_name(spec.policy_name(), names::dns_subdomain);
    if let Some(params) = spec.param_ref().if_set() {
        param_ref(params, check);
    }
    let found = check.group(|check| matching::match_resources(spec.match_resources(), check));
    if misspells {
        found.moved(spec.match_resources(), "spec.matchResouces");
    }
}

fn param_ref(params: At<ParamRef>, check: &mut Check) {
    const HAS_NOT_FOUND_ACTION: Releases = Releases::since(28);
    const NEEDS_A_TARGET: Releases = Releases::since(28);
    let (name, selector) = (params.name(), params.selector());
    if name.is_set() && selector.is_set() {
        for field in [*name, *selector] {
            check.forbidden(
                Code::FIELD_CONFLICT,
                field,
                "name and selector cannot both be set; keep one",
            );
        }
    } else if !name.is_set() && !selector.is_set() && check.release_in(NEEDS_A_TARGET) {
        check.missing(params, "needs a name or a selector");
    }
    check.name(name, names::path_segment);
    meta::selector(selector, false, check);
    let action = params.parameter_not_found_action();
    if check.release_in(HAS_NOT_FOUND_ACTION) {
        let found = check.required_one_of(action, &["Allow", "Deny"]);
        if action.get().is_empty() {
            found.with_reason(Reason::Required);
        }
    }
}

fn actions(actions: At<List<Str>>, check: &mut Check) {
    const HAS_ACTIONS: Releases = Releases::since(27);
    if check.release_in(HAS_ACTIONS) {
        check.required_because(actions, "needs at least one of \"Deny\", \"Warn\" and \"Audit\"");
    }
    let mut seen = Seen::default();
    for action in actions {
        check.one_of(action, &["Deny", "Warn", "Audit"]);
        check.unique(action, &mut seen);
    }
    if seen.contains(&"Deny") && seen.contains(&"Warn") {
        check.invalid(
            Code::FIELD_CONFLICT,
            actions,
            "has both Deny and Warn, which would say the same twice; keep one",
        );
    }
}
