//! Workload, which lists the groups in which its Pods are scheduled.

use api::scheduling_v1alpha1 as v1alpha1;
use api::scheduling_v1alpha2::{
    PodGroupTemplate, TypedLocalObjectReference, Workload, WorkloadSpec,
};

use super::pod_group::{self, V1ALPHA2};
use crate::server::rules::prelude::*;

const MOST_GROUPS: usize = 8;

impl Kind for Workload {
    const SERVED_WITH: &'static [Gate] = &[Gate::GenericWorkload];
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::rule(
            Gate::TopologyAwareWorkloadScheduling,
            PodGroupTemplate::SCHEDULING_CONSTRAINTS,
        ),
        Gated::rule(Gate::DRAWorkloadResourceClaims, PodGroupTemplate::RESOURCE_CLAIMS),
        Gated::rule(Gate::WorkloadAwarePreemption, PodGroupTemplate::DISRUPTION_MODE),
        Gated::rule(Gate::WorkloadAwarePreemption, PodGroupTemplate::PRIORITY_CLASS_NAME),
        Gated::rule(Gate::WorkloadAwarePreemption, PodGroupTemplate::PRIORITY),
    ]];

    fn prepare(workload: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let mut stored = old.into_iter().flat_map(|old| old.spec().pod_group_templates());
        for template in workload.spec().pod_group_templates() {
            pod_group::drop_disabled(template.cast(), stored.next().map(At::cast), check);
        }
    }

    fn validate(workload: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old_spec) = (workload.spec(), old.map(|old| old.spec()));
        meta::named_once(workload.metadata(), old.is_none(), check);
        match (workload.api_version().get(), old_spec) {
            ("scheduling.k8s.io/v1alpha1", _) => {
                first_alpha(spec.cast(), old_spec.map(At::cast), check)
            }
            (_, Some(old)) => update(spec, old, check),
            (V1ALPHA2, None) => create(spec, check),
            // Later versions lay out their groups differently.
            (_, None) => controller(spec.controller_ref(), check),
        }
    }
}

fn create(spec: At<WorkloadSpec>, check: &mut Check) {
    controller(spec.controller_ref(), check);
    let templates = spec.pod_group_templates();
    if !group_count(templates, check) {
        return;
    }
    let mut seen = Seen::default();
    for template in templates {
        check.required_name(template.name(), names::dns_label);
        check.unique(template.name(), &mut seen).reported_at(template);
        pod_group::settings(template.cast(), check);
    }
}

fn update(spec: At<WorkloadSpec>, old: At<WorkloadSpec>, check: &mut Check) {
    check.immutable(spec.controller_ref(), old.controller_ref());
    if check.immutable(spec.pod_group_templates(), old.pod_group_templates()).failed() {
        group_count(spec.pod_group_templates(), check);
    }
}

fn controller(controller: At<TypedLocalObjectReference>, check: &mut Check) {
    if controller.is_set() {
        check.optional_name(controller.api_group(), names::dns_subdomain);
        check.required_name(controller.kind(), names::path_segment);
        check.required_name(controller.name(), names::path_segment);
    }
}

fn group_count(groups: At<List<PodGroupTemplate>>, check: &mut Check) -> bool {
    check.required_because(groups, "needs at least one group").passed()
        && check.max_items(groups, MOST_GROUPS).passed()
}

fn first_alpha(
    spec: At<v1alpha1::WorkloadSpec>,
    old: Option<At<v1alpha1::WorkloadSpec>>,
    check: &mut Check,
) {
    controller(spec.controller_ref().cast(), check);
    if group_count(spec.pod_groups().cast(), check) {
        let mut seen = Seen::default();
        for group in spec.pod_groups() {
            check.name(group.name(), names::dns_label);
            check.unique(group.name(), &mut seen);
            let policy = group.policy();
            let (basic, gang) = (policy.basic(), policy.gang());
            let reason = if basic.is_set() { Reason::Invalid } else { Reason::Required };
            let found = pod_group::exactly_one(*policy, *basic, *gang, check).with_reason(reason);
            if found.passed() && gang.is_set() {
                check.at_least(gang.min_count(), 1);
            }
        }
    }
    if let Some(old) = old {
        if old.controller_ref().is_set() {
            check
                .immutable(spec.controller_ref(), old.controller_ref())
                .reported_as("controllerRef");
        }
        check.immutable(spec.pod_groups(), old.pod_groups()).reported_as("podGroups");
    }
}
