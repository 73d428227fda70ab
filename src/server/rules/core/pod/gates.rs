//! The gated fields of a PodSpec.

use std::collections::BTreeSet;

use api::core_v1::{
    Container, ContainerPort, ContainerRestartRule, EnvVar, EnvVarSource, EphemeralContainer,
    HostAlias, Lifecycle, LifecycleHandler, ObjectFieldSelector, PodAffinityTerm, PodDNSConfig,
    PodSecurityContext, PodSpec, PodTemplateSpec, Probe, ResourceRequirements, SecurityContext,
    SleepAction, Toleration, TopologySpreadConstraint, Volume, VolumeMount,
};
use api::meta_v1::ObjectMeta;

use super::restarts::{HAS_RESTART_RULES, RESIZES_SIDECARS};
use super::{app_armor, parts};
use crate::server::rules::prelude::*;

/// In 1.29 the server drops `sleep` alone, and then refuses the empty handler.
const DROPS_EMPTIED_HOOKS: Releases = Releases::since(30);

#[rustfmt::skip]
pub(super) const ROWS: &[Gated] = &[
    Gated::field(Gate::AppArmor, PodSecurityContext::APP_ARMOR_PROFILE),
    Gated::field(Gate::AppArmor, SecurityContext::APP_ARMOR_PROFILE),
    Gated::field(Gate::AppArmorFields, PodSecurityContext::APP_ARMOR_PROFILE),
    Gated::field(Gate::AppArmorFields, SecurityContext::APP_ARMOR_PROFILE),
    Gated::field(Gate::ConfigurableFSGroupPolicy, PodSecurityContext::FS_GROUP_CHANGE_POLICY),
    Gated::field(Gate::ContainerRestartRules, Container::RESTART_POLICY).only_if(makes_no_sidecar).only_in(HAS_RESTART_RULES),
    Gated::field(Gate::ContainerRestartRules, Container::RESTART_POLICY_RULES),
    Gated::field(Gate::ContainerRestartRules, EphemeralContainer::RESTART_POLICY).only_in(HAS_RESTART_RULES),
    Gated::field(Gate::ContainerRestartRules, EphemeralContainer::RESTART_POLICY_RULES),
    Gated::field(Gate::DynamicResourceAllocation, PodSpec::RESOURCE_CLAIMS),
    Gated::field(Gate::DynamicResourceAllocation, ResourceRequirements::CLAIMS).only_if(is_of_a_container).in_use_if(|_| false),
    Gated::field(Gate::DynamicResourceAllocation, ResourceRequirements::CLAIMS).only_if(is_of_a_volume).in_use_if(|_| false),
    Gated::field(Gate::EnvFiles, EnvVarSource::FILE_KEY_REF),
    Gated::field(Gate::EphemeralContainers, PodSpec::EPHEMERAL_CONTAINERS),
    Gated::field(Gate::GRPCContainerProbe, Probe::GRPC),
    Gated::field(Gate::GenericWorkload, PodSpec::SCHEDULING_GROUP),
    Gated::field(Gate::GenericWorkload, PodSpec::WORKLOAD_REF),
    Gated::field(Gate::HostnameOverride, PodSpec::HOSTNAME_OVERRIDE),
    Gated::field(Gate::IdentifyPodOS, PodSpec::OS),
    Gated::field(Gate::InPlacePodVerticalScaling, Container::RESIZE_POLICY).in_use_if(|policy| !is_of_an_init_container(policy)),
    Gated::field(Gate::InPlacePodVerticalScaling, Container::RESIZE_POLICY).only_in(RESIZES_SIDECARS),
    Gated::field(Gate::InPlacePodVerticalScaling, EphemeralContainer::RESIZE_POLICY).in_use_if(|_| false),
    Gated::field(Gate::MatchLabelKeysInPodAffinity, PodAffinityTerm::MATCH_LABEL_KEYS),
    Gated::field(Gate::MatchLabelKeysInPodAffinity, PodAffinityTerm::MISMATCH_LABEL_KEYS),
    Gated::field(Gate::MatchLabelKeysInPodTopologySpread, TopologySpreadConstraint::MATCH_LABEL_KEYS),
    Gated::field(Gate::MinDomainsInPodTopologySpread, TopologySpreadConstraint::MIN_DOMAINS),
    Gated::field(Gate::NonPreemptingPriority, PodSpec::PREEMPTION_POLICY),
    Gated::field(Gate::PodAffinityNamespaceSelector, PodAffinityTerm::NAMESPACE_SELECTOR),
    Gated::field(Gate::PodLevelResources, PodSpec::RESOURCES).in_use_if(has_amounts),
    Gated::field(Gate::PodLifecycleSleepAction, LifecycleHandler::SLEEP).only_in(Releases::before(30)),
    Gated::field(Gate::PodOverhead, PodSpec::OVERHEAD),
    Gated::field(Gate::PodSchedulingReadiness, PodSpec::SCHEDULING_GATES),
    Gated::field(Gate::ProbeTerminationGracePeriod, Probe::TERMINATION_GRACE_PERIOD_SECONDS),
    Gated::field(Gate::RecursiveReadOnlyMounts, VolumeMount::RECURSIVE_READ_ONLY),
    Gated::field(Gate::SELinuxChangePolicy, PodSecurityContext::SE_LINUX_CHANGE_POLICY),
    Gated::field(Gate::SetHostnameAsFQDN, PodSpec::SET_HOSTNAME_AS_FQDN),
    Gated::field(Gate::SidecarContainers, Container::RESTART_POLICY).only_if(is_of_an_init_container).in_use_if(|policy| !makes_no_sidecar(policy)),
    Gated::field(Gate::SupplementalGroupsPolicy, PodSecurityContext::SUPPLEMENTAL_GROUPS_POLICY),
    Gated::field(Gate::UserNamespacesStatelessPodsSupport, PodSpec::HOST_USERS).only_in(Releases::before(28)),
    Gated::field(Gate::UserNamespacesSupport, PodSpec::HOST_USERS).only_in(Releases::since(28)),
    Gated::rule(Gate::UserNamespacesPodSecurityStandards, PodSpec::HOST_USERS),
    // Dropped by `drop_irregular`.
    Gated::rule(Gate::AppArmor, ObjectMeta::ANNOTATIONS),
    Gated::rule(Gate::ContainerStopSignals, Lifecycle::STOP_SIGNAL),
    Gated::rule(Gate::ImageVolume, Volume::IMAGE),
    Gated::rule(Gate::NodeInclusionPolicyInPodTopologySpread, TopologySpreadConstraint::NODE_AFFINITY_POLICY),
    Gated::rule(Gate::NodeInclusionPolicyInPodTopologySpread, TopologySpreadConstraint::NODE_TAINTS_POLICY),
    Gated::rule(Gate::PodLifecycleSleepAction, LifecycleHandler::SLEEP).only_in(DROPS_EMPTIED_HOOKS),
    Gated::rule(Gate::ProcMountType, SecurityContext::PROC_MOUNT),
    // These change a default or a rule.
    Gated::rule(Gate::DefaultHostNetworkHostPortsInPodTemplates, ContainerPort::HOST_PORT),
    Gated::rule(Gate::ExpandedDNSConfig, PodDNSConfig::SEARCHES),
    Gated::rule(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge, TopologySpreadConstraint::MATCH_LABEL_KEYS),
    Gated::rule(Gate::PodDeletionCost, ObjectMeta::ANNOTATIONS),
    Gated::rule(Gate::PodHostIPs, ObjectFieldSelector::FIELD_PATH),
    Gated::rule(Gate::PodLifecycleSleepActionAllowZero, SleepAction::SECONDS),
    Gated::rule(Gate::RelaxedDNSSearchValidation, PodDNSConfig::SEARCHES),
    Gated::rule(Gate::RelaxedEnvironmentVariableValidation, EnvVar::NAME),
    Gated::rule(Gate::RestartAllContainersOnContainerExits, ContainerRestartRule::ACTION),
    Gated::rule(Gate::SELinuxMount, PodSecurityContext::SE_LINUX_CHANGE_POLICY),
    Gated::rule(Gate::StrictIPCIDRValidation, HostAlias::IP),
    Gated::rule(Gate::StrictIPCIDRValidation, PodDNSConfig::NAMESERVERS),
    Gated::rule(Gate::TaintTolerationComparisonOperators, Toleration::OPERATOR),
    Gated::rule(Gate::UserNamespacesHostNetworkSupport, PodSpec::HOST_NETWORK),
    // These change what a resize may do, or what a plugin adds to a Pod.
    Gated::rule(Gate::BoundServiceAccountTokenVolume, PodSpec::AUTOMOUNT_SERVICE_ACCOUNT_TOKEN),
    Gated::rule(Gate::InPlacePodLevelResourcesVerticalScaling, PodSpec::RESOURCES),
    Gated::rule(Gate::InPlacePodVerticalScalingInitContainers, PodSpec::INIT_CONTAINERS),
    Gated::rule(Gate::PodTopologyLabelsAdmission, PodSpec::NODE_NAME),
];

fn is_of_an_init_container(field: Cursor) -> bool {
    field
        .parent()
        .and_then(Cursor::parent)
        .is_some_and(|list| list.is_field(PodSpec::INIT_CONTAINERS))
}

fn makes_no_sidecar(policy: Cursor) -> bool {
    !(is_of_an_init_container(policy) && policy.text() == "Always")
}

fn has_amounts(resources: Cursor) -> bool {
    let resources = At::<ResourceRequirements>::of(resources);
    resources.limits().is_set() || resources.requests().is_set()
}

fn is_of_a_container(claims: Cursor) -> bool {
    claims.parent().is_some_and(|resources| {
        resources.is_field(Container::RESOURCES)
            || resources.is_field(EphemeralContainer::RESOURCES)
    })
}

fn is_of_a_volume(claims: Cursor) -> bool {
    let mut holders = std::iter::successors(claims.parent(), |holder| holder.parent());
    holders.any(|holder| holder.is_field(Volume::EPHEMERAL))
}

/// The drops that a row cannot describe: they take more than the field, or leave something behind.
pub(super) fn drop_irregular(
    new: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    type Finder = for<'a> fn(At<'a, PodTemplateSpec>) -> Vec<Cursor<'a>>;
    type Remover = fn(At<PodSpec>, Vec<Cursor>, Gate, &mut Check);
    const ALL: Releases = Releases::since(18);
    const DROPS: [(Gate, Releases, Finder, Remover); 7] = [
        (Gate::AppArmor, ALL, app_armor_annotations, drop_each),
        (Gate::NodeInclusionPolicyInPodTopologySpread, ALL, affinity_policies, drop_each),
        (Gate::NodeInclusionPolicyInPodTopologySpread, ALL, taints_policies, drop_each),
        (Gate::ProcMountType, ALL, unusual_proc_mounts, reset_proc_mounts),
        (Gate::PodLifecycleSleepAction, DROPS_EMPTIED_HOOKS, sleeps, drop_from_lifecycle),
        (Gate::ImageVolume, ALL, image_volumes, drop_volumes),
        (Gate::ContainerStopSignals, ALL, stop_signals, drop_from_lifecycle),
    ];
    for (gate, releases, find, remove) in DROPS {
        if check.release_in(releases)
            && !check.enabled(gate)
            && old.is_none_or(|old| find(old).is_empty())
        {
            remove(new.spec(), find(new), gate, check);
        }
    }
}

fn those_set<'a>(nodes: impl Iterator<Item = Cursor<'a>>) -> Vec<Cursor<'a>> {
    nodes.filter(|node| node.is_set()).collect()
}

fn app_armor_annotations(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    pod.metadata()
        .annotations()
        .children()
        .filter(|entry| entry.entry_key().starts_with(app_armor::PREFIX))
        .collect()
}

fn affinity_policies(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    those_set(
        pod.spec().topology_spread_constraints().iter().map(|item| *item.node_affinity_policy()),
    )
}

fn taints_policies(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    those_set(
        pod.spec().topology_spread_constraints().iter().map(|item| *item.node_taints_policy()),
    )
}

fn unusual_proc_mounts(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    let mounts = parts::containers(pod.spec()).map(|item| *item.security_context().proc_mount());
    those_set(mounts.filter(|mount| mount.text() != "Default"))
}

fn sleeps(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    those_set(parts::containers(pod.spec()).flat_map(parts::hooks).map(|hook| *hook.sleep()))
}

fn stop_signals(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    those_set(parts::containers(pod.spec()).map(|item| *item.lifecycle().stop_signal()))
}

fn image_volumes(pod: At<'_, PodTemplateSpec>) -> Vec<Cursor<'_>> {
    pod.spec().volumes().iter().filter(|volume| volume.image().is_set()).map(Cursor::from).collect()
}

fn drop_each(_: At<PodSpec>, nodes: Vec<Cursor>, gate: Gate, check: &mut Check) {
    nodes.into_iter().for_each(|node| check.drop_gated(node, gate));
}

fn reset_proc_mounts(_: At<PodSpec>, nodes: Vec<Cursor>, gate: Gate, check: &mut Check) {
    for node in nodes {
        check.advise(
            Code::FIELD_GATED,
            node,
            format_args!(
                "is reset to \"Default\", because the feature gate {} is off",
                gate.name()
            ),
        );
        At::<Str>::of(node).set("Default");
    }
}

/// A handler or a lifecycle that has nothing left goes too, and is what the user is told of.
fn drop_from_lifecycle(spec: At<PodSpec>, nodes: Vec<Cursor>, gate: Gate, check: &mut Check) {
    let is_lost = |node: Cursor| match gate {
        Gate::ContainerStopSignals => node.is_field(Lifecycle::STOP_SIGNAL),
        _ => node.is_field(LifecycleHandler::SLEEP),
    };
    let is_emptied =
        |holder: Cursor| holder.children().next().is_some() && holder.children().all(is_lost);
    for container in parts::containers(spec) {
        let lifecycle = *container.lifecycle();
        let vanishes = |part: Cursor| is_lost(part) || is_emptied(part);
        let is_touched = gate == Gate::PodLifecycleSleepAction || lifecycle.children().any(is_lost);
        if is_touched && lifecycle.children().all(vanishes) {
            if lifecycle.children().next().is_some() {
                check.drop_gated(lifecycle, gate);
            }
            lifecycle.clear();
        }
        lifecycle
            .children()
            .filter(|&part| is_emptied(part))
            .for_each(|hook| check.drop_gated(hook, gate));
    }
    drop_each(spec, nodes, gate, check);
}

/// The volumes go whole, and their mounts with them.
fn drop_volumes(spec: At<PodSpec>, volumes: Vec<Cursor>, gate: Gate, check: &mut Check) {
    if volumes.is_empty() {
        return;
    }
    let lost: BTreeSet<&str> =
        volumes.iter().map(|&volume| At::<Volume>::of(volume).name().get()).collect();
    for container in parts::containers(spec) {
        drop_items(
            *container.volume_mounts(),
            &|mount| lost.contains(At::<VolumeMount>::of(mount).name().get()),
            gate,
            check,
        );
    }
    drop_items(*spec.volumes(), &|volume| At::<Volume>::of(volume).image().is_set(), gate, check);
}

fn drop_items(list: Cursor, is_lost: &dyn Fn(Cursor) -> bool, gate: Gate, check: &mut Check) {
    if list.children().all(is_lost) {
        return check.drop_gated(list, gate);
    }
    list.retain_children(&mut |item| {
        let keep = !is_lost(item);
        if !keep {
            check.drop_gated(item, gate);
        }
        keep
    });
}

/// Two tables as one, so that a kind with a template names one constant.
#[expect(clippy::indexing_slicing, reason = "runs at compile time")]
pub(super) const fn joined<const COUNT: usize>(
    first: &[Gated],
    second: &[Gated],
) -> [Gated; COUNT] {
    let (mut rows, mut index) = ([first[0]; COUNT], 0);
    while index < COUNT {
        rows[index] = if index < first.len() { first[index] } else { second[index - first.len()] };
        index += 1;
    }
    rows
}
