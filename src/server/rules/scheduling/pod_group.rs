//! PodGroup, and the settings that it shares with a Workload's templates.

use api::scheduling_v1alpha2::{
    PodGroup, PodGroupResourceClaim, PodGroupSpec, PodGroupTemplateReference,
};

use super::priority_class::HIGHEST_PRIORITY;
use crate::diagnostic::Found;
use crate::server::rules::apps::common;
use crate::server::rules::prelude::*;

pub(super) const V1ALPHA2: &str = "scheduling.k8s.io/v1alpha2";
const MOST_CLAIMS: usize = 4;

/// The server looks for each field by itself in the old object, so `drop_disabled` drops them.
const GATED: &[Gated] = &[
    Gated::alone(Gate::TopologyAwareWorkloadScheduling, PodGroupSpec::SCHEDULING_CONSTRAINTS),
    Gated::alone(Gate::DRAWorkloadResourceClaims, PodGroupSpec::RESOURCE_CLAIMS),
    Gated::alone(Gate::WorkloadAwarePreemption, PodGroupSpec::DISRUPTION_MODE),
    Gated::alone(Gate::WorkloadAwarePreemption, PodGroupSpec::PRIORITY_CLASS_NAME),
    Gated::alone(Gate::WorkloadAwarePreemption, PodGroupSpec::PRIORITY),
];

impl Kind for PodGroup {
    const SERVED_WITH: &'static [Gate] = &[Gate::GenericWorkload];
    const GATED: &'static [&'static [Gated]] = &[GATED];

    fn defaults(group: At<Self>, _check: &mut Check) {
        if group.api_version() == V1ALPHA2 {
            group.spec().disruption_mode().default_to("Pod");
        }
    }

    fn prepare(group: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        drop_disabled(group.spec(), old.map(|old| old.spec()), check);
    }

    fn validate(group: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = group.spec();
        meta::named_once(group.metadata(), old.is_none(), check);
        if let Some(old) = old {
            update(spec, old.spec(), check);
        } else if group.api_version() == V1ALPHA2 {
            template_reference(spec.pod_group_template_ref(), check);
            settings(spec, check);
        }
    }
}

pub(super) fn drop_disabled(
    spec: At<PodGroupSpec>,
    old: Option<At<PodGroupSpec>>,
    check: &mut Check,
) {
    common::drop_each_disabled(GATED, *spec, old.map(Cursor::from), check);
}

fn template_reference(reference: At<PodGroupTemplateReference>, check: &mut Check) {
    if let Some(workload) = reference.workload().if_set() {
        check.required_name(workload.workload_name(), names::dns_subdomain);
        check.required_name(workload.pod_group_template_name(), names::dns_label);
    } else if reference.is_set() {
        check.invalid(Code::FIELD_REQUIRED, reference, "must set workload");
    }
}

pub(super) fn settings(spec: At<PodGroupSpec>, check: &mut Check) {
    let policy = spec.scheduling_policy();
    exactly_one(*policy, *policy.basic(), *policy.gang(), check);
    let size = policy.gang().min_count();
    if policy.gang().is_set() && check.required_because(size, "must be 1 or more").passed() {
        check.at_least(size, 1);
    }
    let topology = spec.scheduling_constraints().topology();
    if check.max_items(topology, 1).passed() {
        for constraint in topology {
            check.required_format(constraint.key(), names::qualified_name);
        }
    }
    claims(spec.resource_claims(), check);
    check.optional_one_of(spec.disruption_mode(), &["Pod", "PodGroup"]);
    check.optional_name(spec.priority_class_name(), names::dns_subdomain);
    check.in_range(spec.priority(), i32::MIN.into()..=HIGHEST_PRIORITY);
}

fn claims(claims: At<List<PodGroupResourceClaim>>, check: &mut Check) {
    if check.max_items(claims, MOST_CLAIMS).failed() {
        return;
    }
    let mut seen = Seen::default();
    for claim in claims {
        let (existing, template) =
            (claim.resource_claim_name(), claim.resource_claim_template_name());
        check.required_name(claim.name(), names::dns_label);
        check.unique(claim.name(), &mut seen).reported_at(claim);
        exactly_one(*claim, *existing, *template, check);
        check.optional_name(existing, names::dns_subdomain);
        check.optional_name(template, names::dns_subdomain);
    }
}

pub(super) fn exactly_one<'c>(
    holder: Cursor,
    one: Cursor,
    other: Cursor,
    check: &'c mut Check,
) -> Found<'c> {
    check.group(|check| {
        if one.is_set() == other.is_set() {
            let (one, other) = (one.entry_key(), other.entry_key());
            check.invalid(
                Code::FIELD_CONFLICT,
                holder,
                format_args!("must set exactly one of {one} and {other}"),
            );
        }
    })
}

fn update(spec: At<PodGroupSpec>, old: At<PodGroupSpec>, check: &mut Check) {
    check.immutable(spec.pod_group_template_ref(), old.pod_group_template_ref());
    check.immutable(spec.scheduling_policy(), old.scheduling_policy());
    if check.immutable(spec.resource_claims(), old.resource_claims()).failed() {
        check.max_items(spec.resource_claims(), MOST_CLAIMS);
    }
    for row in GATED.iter().filter(|row| row.field != PodGroupSpec::RESOURCE_CLAIMS) {
        let [new, old] = [*spec, *old].map(|spec| At::<()>::of(spec.field_of(row.field)));
        if check.enabled(row.gate) {
            check.immutable(new, old);
        } else if new.is_set() {
            check.immutable(new, old).with_reason(Reason::Forbidden);
        }
    }
}
