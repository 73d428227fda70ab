//! What a gate allows, or stays allowed because the stored object already does it.

use api::apps_v1::DaemonSetSpec;
use api::batch_v1::JobSpec;
use api::core_v1::{Container, PodSpec, PodTemplateSpec};

use super::restarts::RESIZES_SIDECARS;
use super::{
    affinity, annotations, env, network, node_selector, parts, resources, security, spread,
    tolerations,
};
use crate::server::rules::apps::selector;
use crate::server::rules::prelude::*;

/// One stored use allows every use in the new object, as on the server.
#[derive(Clone, Copy)]
pub(super) struct Allowed {
    pub any_deletion_cost: bool,
    pub any_node_affinity_value: bool,
    pub any_pod_affinity_value: bool,
    pub any_spread_selector: bool,
    pub comparing_tolerations: bool,
    pub devices_with_own_users: bool,
    pub host_ips_field: bool,
    pub host_network_with_own_users: bool,
    pub host_sysctls: bool,
    pub init_resize_policy: bool,
    pub init_restart_on_resize: bool,
    pub long_dns_searches: bool,
    /// A key of `matchLabelKeys` may be in the selector once, where the server has merged it.
    pub merged_spread_keys: bool,
    pub mount_option_relabelling: bool,
    pub partial_huge_pages: bool,
    pub relaxed_dns_searches: bool,
    pub relaxed_env_names: bool,
    pub restart_of_all_containers: bool,
    pub zero_sleep: bool,
}

const CHECKS_NODE_AFFINITY_VALUES: Releases = Releases::since(33);
const CHECKS_SPREAD_SELECTOR: Releases = Releases::since(27);
const CHECKS_DEVICES_WITH_OWN_USERS: Releases = Releases::since(34);
const CHECKS_HOST_SYSCTLS: Releases = Releases::since(29);
const CHECKS_INIT_RESTART_ON_RESIZE: Releases = Releases::since(36);
const KEEPS_STORED_SIDECAR_RESIZE: Releases = Releases::since(32);

impl Allowed {
    pub fn new(spec: At<PodSpec>, old: Option<At<PodTemplateSpec>>, check: &Check) -> Self {
        let stored = |uses: fn(At<PodSpec>) -> bool| old.is_some_and(|old| uses(old.spec()));
        let stored_breaks = |rule: &dyn Fn(At<PodSpec>, &mut Check)| {
            let mut unheard = Check::new(check.cluster);
            old.is_some_and(|old| unheard.group(|unheard| rule(old.spec(), unheard)).failed())
        };
        let merges = check.enabled(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge);
        Self {
            any_deletion_cost: !check.enabled(Gate::PodDeletionCost)
                || old.is_some_and(|old| annotations::has_invalid_deletion_cost(old.metadata())),
            any_node_affinity_value: !check.release_in(CHECKS_NODE_AFFINITY_VALUES)
                || stored(|old| node_selector::has_invalid_value(affinity::required_nodes(old))),
            any_pod_affinity_value: stored_breaks(&|old, check| {
                parts::affinity_terms(old).for_each(|term| affinity::selectors(term, false, check));
            }) || old.is_some_and(owner_selects_any_value),
            any_spread_selector: !check.release_in(CHECKS_SPREAD_SELECTOR)
                || stored_breaks(&spread::selectors),
            comparing_tolerations: check.enabled(Gate::TaintTolerationComparisonOperators)
                || stored(|old| old.tolerations().iter().any(tolerations::compares)),
            devices_with_own_users: !check.release_in(CHECKS_DEVICES_WITH_OWN_USERS)
                || stored(|old| {
                    parts::has_own_users(old)
                        && parts::containers(old).any(|item| item.volume_devices().is_set())
                }),
            host_ips_field: check.enabled(Gate::PodHostIPs) || stored(env::uses_host_ips),
            host_network_with_own_users: check.enabled(Gate::UserNamespacesHostNetworkSupport)
                || stored(|old| parts::has_own_users(old) && old.host_network().get()),
            host_sysctls: !check.release_in(CHECKS_HOST_SYSCTLS)
                || stored_breaks(&security::host_sysctls),
            init_resize_policy: check.release_in(RESIZES_SIDECARS)
                && check.enabled(Gate::InPlacePodVerticalScaling)
                || check.release_in(KEEPS_STORED_SIDECAR_RESIZE) && stored(resizes_a_sidecar),
            init_restart_on_resize: !check.release_in(CHECKS_INIT_RESTART_ON_RESIZE)
                || stored(restarts_an_init_container),
            long_dns_searches: check.enabled(Gate::ExpandedDNSConfig)
                || stored(network::has_long_searches)
                    && old.is_some_and(|old| {
                        spec.dns_config().searches().same_as(old.spec().dns_config().searches())
                    }),
            merged_spread_keys: check.enabled(Gate::MatchLabelKeysInPodTopologySpread)
                && check.release_in(spread::CAN_MERGE_KEYS)
                && merges != stored_breaks(&|old, check| spread::label_keys(old, merges, check)),
            mount_option_relabelling: check.enabled(Gate::SELinuxMount)
                || stored(|old| old.security_context().se_linux_change_policy().is_set()),
            partial_huge_pages: stored(splits_a_huge_page),
            relaxed_dns_searches: check.enabled(Gate::RelaxedDNSSearchValidation)
                || stored(|old| {
                    old.dns_config()
                        .searches()
                        .values()
                        .any(|domain| domain == "." || domain.contains('_'))
                }),
            relaxed_env_names: check.enabled(Gate::RelaxedEnvironmentVariableValidation)
                || old.is_some_and(|old| env::keeps_a_relaxed_name(spec, old.spec())),
            restart_of_all_containers: check.enabled(Gate::RestartAllContainersOnContainerExits)
                || stored(restarts_all_containers),
            zero_sleep: check.enabled(Gate::PodLifecycleSleepActionAllowZero)
                || stored(sleeps_for_no_time),
        }
    }
}

/// A DaemonSet or a Job has one excuse for its own selector and for those of its template.
fn owner_selects_any_value(template: At<PodTemplateSpec>) -> bool {
    (template.is_field(DaemonSetSpec::TEMPLATE) || template.is_field(JobSpec::TEMPLATE))
        && template
            .parent()
            .is_some_and(|owner| selector::has_invalid_value(At::<JobSpec>::of(owner).selector()))
}

fn resizes_a_sidecar(spec: At<PodSpec>) -> bool {
    spec.init_containers()
        .iter()
        .any(|item| parts::is_sidecar(item) && item.resize_policy().is_set())
}

fn restarts_an_init_container(spec: At<PodSpec>) -> bool {
    let plain = spec.init_containers().iter().filter(|&item| !parts::is_sidecar(item));
    plain
        .flat_map(At::<Container>::resize_policy)
        .any(|policy| policy.restart_policy() == "RestartContainer")
}

fn splits_a_huge_page(spec: At<PodSpec>) -> bool {
    let lists = parts::containers(spec)
        .flat_map(|item| [item.resources().limits(), item.resources().requests()]);
    lists.chain([spec.overhead()]).flatten().any(resources::splits_a_page)
}

fn restarts_all_containers(spec: At<PodSpec>) -> bool {
    let mut rules = parts::own_containers(spec).flat_map(At::<Container>::restart_policy_rules);
    rules.any(|rule| rule.action() == "RestartAllContainers")
        || spec
            .init_containers()
            .iter()
            .any(|item| parts::is_sidecar(item) && item.restart_policy_rules().is_set())
}

fn sleeps_for_no_time(spec: At<PodSpec>) -> bool {
    parts::containers(spec)
        .flat_map(parts::hooks)
        .any(|hook| hook.sleep().is_set() && hook.sleep().seconds() == 0)
}
