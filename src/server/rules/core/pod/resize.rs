//! A Pod's `resize` subresource, which changes its cpu and memory in place.

use api::core_v1::{Container, Pod, PodSpec, ResourceRequirements};

use super::footprint::Side;
use super::update::{self, RESIZABLE};
use super::{parts, quality_of_service};
use crate::server::rules::Subresource;
use crate::server::rules::prelude::*;

pub(super) const SUBRESOURCE: Subresource = Subresource {
    name: "resize",
    is_served: |check| {
        check.release_in(Releases::since(32)) && check.enabled(Gate::InPlacePodVerticalScaling)
    },
    prepare: |pod, old, check| prepare(At::of(pod), At::of(old), check),
    validate: |pod, old, check| validate(At::of(pod), At::of(old), check),
};

/// The alpha finds containers by name, leaves sidecars alone, and takes a new `resizePolicy`.
const ALPHA: Releases = Releases::before(33);
const MEMORY_LIMITS_ONLY_GROW: Releases = Releases::between(33, 33);
/// Before, anything could be added to requests or limits that were empty.
const GUARDS_EMPTY_LISTS: Releases = Releases::since(35);
const MAY_RESIZE_WHOLE_PODS: Releases = Releases::since(35);
const NAMES_INIT_CONTAINERS: Releases = Releases::since(36);

type Containers<'a> = At<'a, List<Container>>;

fn lists(spec: At<'_, PodSpec>) -> [Containers<'_>; 2] {
    [spec.containers(), spec.init_containers()]
}

/// All but the resources is put back. Other containers than the stored ones stay, to be refused.
fn prepare(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    let (spec, is_alpha) = (pod.spec(), check.release_in(ALPHA));
    let mut pairs = lists(spec).into_iter().zip(lists(old.spec()));
    if !is_alpha && pairs.any(|(new, old)| new.len() != old.len()) {
        return;
    }
    let asked = At::<PodSpec>::of(spec.detached_copy());
    update::undo_all(pod, old);
    if check.enabled(Gate::InPlacePodLevelResourcesVerticalScaling) {
        spec.resources().assign(asked.resources());
    }
    for (kept, asked) in lists(spec).into_iter().zip(lists(asked)).take(2 - usize::from(is_alpha)) {
        if !is_alpha && kept.iter().zip(asked).any(|(one, two)| one.name() != two.name().get()) {
            kept.assign(asked);
            continue;
        }
        let asked = asked.iter().map(|container| (container.name().get(), container)).collect_map();
        for container in kept {
            if let Some(asked) = asked.get(container.name().get()) {
                container.resources().assign(asked.resources());
                container.resize_policy().assign(asked.resize_policy());
            }
        }
    }
    let is_changed =
        |(new, old): (At<Container>, At<Container>)| !new.resources().same_as(old.resources());
    let mut pairs = spec.containers().iter().zip(old.spec().containers());
    if is_alpha && pairs.any(|pair| pair.0.resources().requests().is_set() && is_changed(pair)) {
        pod.status().resize().set("Proposed");
    }
}

fn validate(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    let (spec, stored) = (pod.spec(), old.spec());
    let has_own = |spec: At<PodSpec>| Side::BOTH.iter().any(|it| it.of(spec.resources()).is_set());
    let is_whole = has_own(spec) || has_own(stored);
    if is_whole && !check.release_in(MAY_RESIZE_WHOLE_PODS) {
        return never(spec, "a Pod with resources of its own", check);
    } else if old.metadata().annotations().find("kubernetes.io/config.mirror").is_some() {
        return never(spec, "a static Pod", check);
    } else if parts::is_windows(stored) {
        return never(spec, "a Windows Pod", check);
    }
    super::validate_alone(pod, Some(old), check);
    same_quality_of_service(pod, old, check);
    node_can_resize(spec, old, check);
    if is_whole && !check.enabled(Gate::InPlacePodLevelResourcesVerticalScaling) {
        return never(spec, "a Pod with resources of its own", check);
    } else if is_whole {
        whole_pod(spec, stored, check);
    }
    let pairs = lists(spec).into_iter().zip(lists(stored));
    let same = check.group(|check| pairs.for_each(|(new, old)| same_names(new, old, check)));
    if same.failed() {
        return;
    }
    for (new, old) in spec.containers().iter().zip(stored.containers()) {
        container(new, old, *spec, check);
    }
    for (new, old) in spec.init_containers().iter().zip(stored.init_containers()) {
        init_container(new, old, spec, check);
    }
}

fn never(spec: At<PodSpec>, what: &str, check: &mut Check) {
    let message = format_args!("{what} cannot be resized; delete it and create it again");
    check.forbidden(Code::RESIZE_UNSUPPORTED, spec, message).reported_as("[]");
}

fn same_quality_of_service(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    let class = |pod: At<Pod>| quality_of_service::of_pod(pod.spec(), check.cluster);
    let (before, now) = (old.status().qos_class().opt().unwrap_or_else(|| class(old)), class(pod));
    if now != before {
        let before = quoted(before);
        let message = format_args!(
            "these resources would change the Pod's quality of service from {before} to \"{now}\""
        );
        check.invalid(Code::RESIZE_FORBIDDEN_CHANGE, pod.spec(), message);
    }
}

fn node_can_resize(spec: At<PodSpec>, old: At<Pod>, check: &mut Check) {
    let mut statuses = old.status().container_statuses().iter();
    let running = statuses.find(|status| status.state().running().is_set());
    if running.is_some_and(|status| !status.resources().is_set()) {
        let message = "the Pod's node does not report its resources, and so cannot resize it";
        check.forbidden(Code::RESIZE_UNSUPPORTED, spec, message);
    }
    if old.status().node_allocatable_resource_claim_statuses().is_set() {
        let message = "a Pod whose claims take resources of its node cannot be resized";
        check.forbidden(Code::RESIZE_UNSUPPORTED, spec, message);
    }
}

fn same_names(new: Containers, old: Containers, check: &mut Check) {
    if new.len() != old.len() {
        let message = format_args!("a resize must list all {} stored containers", old.len());
        check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, new, message);
        return;
    }
    for (new, old) in new.iter().zip(old).filter(|(new, old)| new.name() != old.name().get()) {
        let stored = quoted(old.name().get());
        let message = format_args!("must be {stored}, since a resize keeps names and their order");
        check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, new.name(), message);
    }
}

fn whole_pod(spec: At<PodSpec>, old: At<PodSpec>, check: &mut Check) {
    let (new, old) = (spec.resources(), old.resources());
    if !new.is_set() {
        check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, new, "cannot be removed by a resize");
        return;
    }
    nothing_is_removed(new, old, check);
    if let Some(changed) = other_resource(new, old, check) {
        only_cpu_and_memory(changed, *spec, check);
    }
}

fn init_container(new: At<Container>, old: At<Container>, spec: At<PodSpec>, check: &mut Check) {
    let is_sidecar = parts::is_sidecar(new);
    let restarts = new.resize_policy().iter().any(|it| it.restart_policy() == "RestartContainer");
    let problem = match check.enabled(Gate::InPlacePodVerticalScalingInitContainers) {
        _ if check.release_in(ALPHA) => return,
        false if !is_sidecar => Some(("unless it is a sidecar", *spec)),
        _ => {
            let path = if check.release_in(NAMES_INIT_CONTAINERS) { *new } else { *spec };
            container(new, old, path, check);
            (restarts && !is_sidecar).then_some(("under the policy RestartContainer", *new))
        }
    };
    if let Some(((when, path), changed)) = problem.zip(new.first_difference(*old, &[])) {
        let message = format_args!("an init container cannot be resized {when}");
        check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, changed, message).reported_at(path);
    }
}

fn container(new: At<Container>, old: At<Container>, path: Cursor, check: &mut Check) {
    let (resources, stored) = (new.resources(), old.resources());
    nothing_is_removed(resources, stored, check);
    if check.release_in(MEMORY_LIMITS_ONLY_GROW) {
        memory_limit_grows(new, stored, check);
    }
    let policy = new.resize_policy().first_difference(*old.resize_policy(), &[]);
    // The server compares the stored claims with none.
    let claims = stored.claims().is_set().then(|| *resources.claims());
    let changed = other_resource(resources, stored, check).or(claims);
    if let Some(changed) = changed.or(policy.filter(|_| !check.release_in(ALPHA))) {
        only_cpu_and_memory(changed, path, check);
    }
}

fn only_cpu_and_memory(changed: Cursor, path: Cursor, check: &mut Check) {
    let message = format_args!("a resize can change cpu and memory, not {}", changed.location());
    check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, changed, message).reported_at(path);
}

fn nothing_is_removed(
    new: At<ResourceRequirements>,
    old: At<ResourceRequirements>,
    check: &mut Check,
) {
    for side in Side::BOTH {
        let kept = side.of(new).by_key();
        if let Some(lost) = side.of(old).iter().find(|it| !kept.contains_key(it.entry_key())) {
            let (word, name) = (side.word(), quoted(lost.entry_key()));
            let message = format_args!("a resize cannot remove the {word} for {name}");
            check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, side.of(new), message);
        }
    }
}

fn memory_limit_grows(container: At<Container>, old: At<ResourceRequirements>, check: &mut Check) {
    let policy = container.resize_policy().iter().find(|it| it.resource_name() == "memory");
    if policy.is_none_or(|it| matches!(it.restart_policy().get(), "" | "NotRequired"))
        && let Some(limit) = container.resources().limits().find("memory")
        && old.limits().find("memory").is_none_or(|stored| limit.get() < stored.get())
    {
        let message =
            "can be added or lowered only if memory has the resizePolicy RestartContainer";
        check.forbidden(Code::RESIZE_FORBIDDEN_CHANGE, limit, message);
    }
}

/// The first change to another resource than cpu and memory.
fn other_resource<'a>(
    new: At<'a, ResourceRequirements>,
    old: At<ResourceRequirements>,
    check: &Check,
) -> Option<Cursor<'a>> {
    let is_guarded = |side: &Side| side.of(old).is_set() || check.release_in(GUARDS_EMPTY_LISTS);
    Side::BOTH.into_iter().filter(is_guarded).find_map(|side| {
        let (now, before) = (side.of(new).by_key(), side.of(old).by_key());
        let mut names = now.keys().chain(before.keys()).filter(|name| !RESIZABLE.contains(name));
        let amount = |entry: &At<Quantity>| entry.get();
        let name = names.find(|&&it| now.get(it).map(amount) != before.get(it).map(amount))?;
        Some(*side.of(new).entry(name))
    })
}
