//! ValidatingAdmissionPolicy and MutatingAdmissionPolicy.

use api::admissionregistration_v1::{
    MutatingAdmissionPolicy, ParamKind, ValidatingAdmissionPolicy, ValidatingAdmissionPolicySpec,
};

use super::expressions::Expressions;
use super::{FAILURE_POLICIES, REINVOCATION_POLICIES, STATIC_NAMES, matching};
use crate::server::rules::prelude::*;

impl Kind for ValidatingAdmissionPolicy {
    const GATED: &'static [&'static [Gated]] = &[STATIC_NAMES];

    fn defaults(policy: At<Self>, _check: &mut Check) {
        policy.spec().failure_policy().default_to("Fail");
        matching::default_resources(policy.spec().match_constraints());
    }

    fn validate(policy: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const HAS_AUDIT_ANNOTATIONS: Releases = Releases::since(27);
        let spec = policy.spec();
        let mut expressions = any_policy(policy, old, check);
        if spec.variables().is_set() {
            expressions.define(spec.variables(), check);
        }
        if spec.validations().is_empty() && spec.audit_annotations().is_empty() {
            for list in [*spec.validations(), *spec.audit_annotations()] {
                if list.is_field(ValidatingAdmissionPolicySpec::VALIDATIONS)
                    || check.release_in(HAS_AUDIT_ANNOTATIONS)
                {
                    check.missing(list, "a policy needs validations or auditAnnotations");
                }
            }
        }
        expressions.validations(spec.validations(), check);
        let name = policy.metadata().name().get();
        expressions.audit_annotations(spec.audit_annotations(), name, check);
    }
}

impl Kind for MutatingAdmissionPolicy {
    const GATED: &'static [&'static [Gated]] = &[STATIC_NAMES];

    fn defaults(policy: At<Self>, check: &mut Check) {
        ValidatingAdmissionPolicy::defaults(policy.cast(), check);
    }

    fn validate(policy: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = policy.spec();
        let mut expressions = any_policy(policy.cast(), old.map(At::cast), check);
        expressions.define(spec.variables(), check);
        matching::only_mutable_operations(spec.match_constraints(), check);
        check.required_because(spec.mutations(), "a policy needs at least one mutation");
        for mutation in spec.mutations() {
            expressions.mutation(mutation, check);
        }
        check.required_one_of(spec.reinvocation_policy(), REINVOCATION_POLICIES);
    }
}

/// Checks what both kinds have, and returns what their other expressions are compiled with.
fn any_policy<'a>(
    policy: At<ValidatingAdmissionPolicy>,
    old: Option<At<'a, ValidatingAdmissionPolicy>>,
    check: &mut Check,
) -> Expressions<'a> {
    let spec = policy.spec();
    let (constraints, params) = (spec.match_constraints(), spec.param_kind());
    super::metadata(policy.metadata(), old.is_none(), check);
    check.one_of(spec.failure_policy(), FAILURE_POLICIES);
    if params.is_set() {
        param_kind(params, check);
    }
    if check.required_because(constraints, "must say which requests the policy is for").passed() {
        check.required_because(constraints.resource_rules(), "needs at least one rule");
        matching::match_resources(constraints, check);
    }
    let conditions_are_stored = old.map(|old| old.spec()).is_some_and(|old| {
        params.same_as(old.param_kind()) && spec.match_conditions().same_as(old.match_conditions())
    });
    let expressions = Expressions::new(old.map(Cursor::from), params.is_set());
    if !conditions_are_stored {
        expressions.match_conditions(spec.match_conditions(), check);
    }
    expressions
}

fn param_kind(params: At<ParamKind>, check: &mut Check) {
    check.required_format(params.api_version(), api_version);
    check.required_format(params.kind(), |kind| names::dns_1035_label(&names::lowercase(kind)));
}

fn api_version(text: &str) -> Result<(), String> {
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    if !group.is_empty() {
        names::dns_subdomain(group).map_err(|flaw| format!("has a group that {flaw}"))?;
    }
    names::dns_1035_label(version).map_err(|flaw| format!("has a version that {flaw}"))
}
