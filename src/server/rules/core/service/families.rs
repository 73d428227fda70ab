//! Derives `ipFamilyPolicy` and `ipFamilies`, and holds them against the cluster's ranges.

use super::ip_family::IpFamily;
use super::{ALLOCATES_FIRST, Spec, ip_fields};
use crate::server::rules::prelude::*;

pub(super) const SINGLE_STACK: &str = "SingleStack";
pub(super) const PREFER_DUAL_STACK: &str = "PreferDualStack";
pub(super) const REQUIRE_DUAL_STACK: &str = "RequireDualStack";

/// 1.19 and 1.20 guess at the families already while defaulting.
pub(super) fn early_defaults(spec: Spec, check: &Check) {
    const FAMILY_FROM_ADDRESS: Releases = Releases::before(20);
    const POLICY_FROM_COUNT: Releases = Releases::between(20, 20);
    if !check.enabled(Gate::IPv6DualStack) || spec.is_external_name() {
        return;
    }
    if check.release_in(FAMILY_FROM_ADDRESS) && spec.cluster_ip().is_set() && !spec.is_headless() {
        spec.ip_family()
            .default_to(IpFamily::of(spec.cluster_ip().get()).unwrap_or(IpFamily::IPv4).name());
    }
    if check.release_in(POLICY_FROM_COUNT) {
        if spec.cluster_ips().len() == 2 || spec.ip_families().len() == 2 {
            spec.ip_family_policy().default_to(REQUIRE_DUAL_STACK);
        }
        if spec.ip_family_policy() == REQUIRE_DUAL_STACK {
            add_other_family(spec);
        }
    }
}

/// The server fills these in when it reads a Service that was stored without them.
pub(super) fn of_stored(old: Spec, check: &Check) {
    if old.is_external_name() || old.ip_families().is_set() || !check.enabled(Gate::IPv6DualStack) {
        return;
    }
    for family in old.cluster_ips().values().filter_map(IpFamily::of) {
        old.ip_families().push().set(family.name());
    }
    let is_dual = old.ip_families().len() == 2 || is_headless_without_selector(old);
    old.ip_family_policy().default_to(if is_dual { REQUIRE_DUAL_STACK } else { SINGLE_STACK });
}

/// Before 1.23, a change to SingleStack simply cuts off the second family.
pub(super) fn downgrade_before_validation(spec: Spec, old: Spec, check: &Check) {
    let was_dual = old.ip_family_policy().is_set() && old.ip_family_policy() != SINGLE_STACK;
    if was_dual
        && spec.ip_family_policy() == SINGLE_STACK
        && check.enabled(Gate::IPv6DualStack)
        && !check.release_in(ALLOCATES_FIRST)
    {
        keep_first(spec.cluster_ips());
        keep_first(spec.ip_families());
    }
}

pub(super) fn keep_first(list: At<List<Str>>) {
    list.retain(|item| item.list_index() == Some(0));
}

/// A PreferDualStack Service stays as it is, even if the cluster has become dual-stack.
pub(super) fn stays_as_stored(spec: Spec, old: Spec) -> bool {
    let prefers_dual = |spec: Spec| spec.ip_family_policy() == PREFER_DUAL_STACK;
    prefers_dual(spec)
        && prefers_dual(old)
        && spec.type_().same_as(old.type_())
        && spec.cluster_ips().same_as(old.cluster_ips())
        && spec.ip_families().same_as(old.ip_families())
}

pub(super) fn derive(spec: Spec, old: Option<Spec>, check: &mut Check) {
    if check.release_in(ALLOCATES_FIRST) {
        default_policy(spec, old);
        if check.group(|check| ip_fields::validate(spec, old, check)).failed() {
            return;
        }
        if let Some(old) = old {
            downgrade(spec, old, check);
        }
    }
    single_stack_has_one_family(spec, check);
    if check.release_in(ALLOCATES_FIRST) || !check.has_errors() {
        families_from_addresses(spec, check);
    }
    if check.has_errors() {
        return;
    }
    if spec.ip_families().len() == 2 {
        spec.ip_family_policy().default_to(REQUIRE_DUAL_STACK);
    }
    default_policy(spec, None);
    // Such a Service has neither an address nor endpoints of the cluster's making.
    if is_headless_without_selector(spec)
        || check.group(|check| cluster_has_families(spec, check)).passed()
    {
        complete_families(spec, check);
    }
}

fn is_headless_without_selector(spec: Spec) -> bool {
    spec.cluster_ip() == "None" && spec.selector().is_empty()
}

fn default_policy(spec: Spec, old: Option<Spec>) {
    let fresh = if is_headless_without_selector(spec) { REQUIRE_DUAL_STACK } else { SINGLE_STACK };
    spec.ip_family_policy()
        .default_to(old.and_then(|old| old.ip_family_policy().opt()).unwrap_or(fresh));
}

fn downgrade(spec: Spec, old: Spec, check: &mut Check) {
    for (new, old) in
        [(spec.cluster_ips(), old.cluster_ips()), (spec.ip_families(), old.ip_families())]
    {
        if spec.ip_family_policy() == SINGLE_STACK {
            if new.same_as(old) {
                keep_first(new);
            }
        } else if !new.is_empty() && new.len() < old.len() {
            ip_fields::must_become_single_stack(spec, new, check);
        }
    }
}

fn single_stack_has_one_family(spec: Spec, check: &mut Check) {
    let policy = spec.ip_family_policy();
    for list in [spec.cluster_ips(), spec.ip_families()] {
        if policy == SINGLE_STACK && list.len() == 2 {
            let name = list.entry_key();
            check.invalid(Code::SERVICE_IP_FAMILY, policy, format_args!("must be {PREFER_DUAL_STACK} or {REQUIRE_DUAL_STACK}, since {name} has two entries"));
        }
    }
}

fn families_from_addresses(spec: Spec, check: &mut Check) {
    for (index, address) in spec.cluster_ips().iter().enumerate() {
        let Some(family) =
            IpFamily::of(address.get()).filter(|_| index >= spec.ip_families().len())
        else {
            continue;
        };
        match lacking(family.name(), check) {
            None => spec.ip_families().push().set(family.name()),
            Some(problem) => {
                check.invalid(
                    Code::SERVICE_IP_FAMILY,
                    address,
                    format_args!(
                        "{} is an {} address, but {problem}",
                        quoted(address.get()),
                        family.name()
                    ),
                );
                if !check.release_in(ALLOCATES_FIRST) {
                    return;
                }
            }
        }
    }
}

/// How to say that the cluster has no range of this family, if that is known.
fn lacking(family: &str, check: &Check) -> Option<String> {
    let families = IpFamily::of_cluster(check.cluster);
    let is_lacking = !families.is_empty() && families.iter().all(|known| known.name() != family);
    is_lacking.then(|| {
        format!(
            "the cluster's only service range is {}",
            listed(&check.cluster.service_ranges, "and")
        )
    })
}

fn cluster_has_families(spec: Spec, check: &mut Check) {
    let policy = spec.ip_family_policy();
    if let Some(problem) = lacking("IPv4", check)
        .or_else(|| lacking("IPv6", check))
        .filter(|_| policy == REQUIRE_DUAL_STACK)
    {
        check.invalid(
            Code::SERVICE_IP_FAMILY,
            policy,
            format_args!(
                "needs a dual-stack cluster, but {problem}; {PREFER_DUAL_STACK} works on both"
            ),
        );
    }
    for family in spec.ip_families() {
        if let Some(problem) = lacking(family.get(), check) {
            check.invalid(
                Code::SERVICE_IP_FAMILY,
                family,
                format_args!("{} is not available: {problem}", family.get()),
            );
        }
    }
}

fn complete_families(spec: Spec, check: &Check) {
    let available = IpFamily::of_cluster(check.cluster);
    if let Some(default) = available.first().filter(|_| spec.ip_families().is_empty()) {
        spec.ip_families().push().set(default.name());
    }
    let policy = spec.ip_family_policy();
    let gets_both =
        available.len() == 2 || policy == REQUIRE_DUAL_STACK || is_headless_without_selector(spec);
    if policy != SINGLE_STACK && gets_both {
        add_other_family(spec);
    }
}

fn add_other_family(spec: Spec) {
    let families = spec.ip_families();
    if families.len() == 1 {
        let other = if families.contains("IPv4") { "IPv6" } else { "IPv4" };
        families.push().set(other);
    }
}
