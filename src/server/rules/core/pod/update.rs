//! The few changes that an existing Pod allows.

use std::collections::BTreeSet;

use api::core_v1::{
    Container, NodeSelectorRequirement, NodeSelectorTerm, Pod, PodSpec, Toleration,
};

use super::{affinity, annotations, quality_of_service};
use crate::model::collect::set_of;
use crate::server::rules::prelude::*;

/// Later releases resize through a subresource.
const RESIZES_BY_UPDATE: Releases = Releases::between(27, 31);
const GUARDS_QUALITY_WITHOUT_THE_GATE: Releases = Releases::since(29);
const GATED_PODS_CAN_NARROW: Releases = Releases::since(27);
pub(super) const RESIZABLE: [&str; 2] = ["cpu", "memory"];

pub(super) fn validate(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    annotations::validate_update(pod.metadata().annotations(), old.metadata().annotations(), check);
    let (mut spec, stored) = (pod.spec(), old.spec());
    if !same_count(spec.containers(), stored.containers(), check)
        || !same_count(spec.init_containers(), stored.init_containers(), check)
        || !deadline_is_no_later(
            spec.active_deadline_seconds(),
            stored.active_deadline_seconds(),
            check,
        )
    {
        return;
    }
    tolerations_are_kept(spec.tolerations(), stored.tolerations(), check);
    no_new_scheduling_gates(spec, stored, check);
    if spec.same_as(stored) {
        return;
    }
    if check.release_in(RESIZES_BY_UPDATE) {
        let resizes = check.enabled(Gate::InPlacePodVerticalScaling);
        if resizes || check.release_in(GUARDS_QUALITY_WITHOUT_THE_GATE) {
            same_quality_of_service(pod, old, check);
        }
        if resizes {
            spec = At::of(spec.detached_copy());
            spec.containers()
                .iter()
                .zip(stored.containers())
                .for_each(|(new, old)| undo_resize(new, old));
        }
    }
    if let Some(changed) = forbidden_change(spec, stored, check) {
        let resizes = check.enabled(Gate::InPlacePodVerticalScaling)
            && !check.release_in(RESIZES_BY_UPDATE)
            && is_resizable(changed);
        let way_out = if resizes { "use kubectl's --subresource=resize" } else { "restore it" };
        let message = format_args!(
            "{} cannot be changed in an existing Pod, where only images, activeDeadlineSeconds and new tolerations can; {way_out}, or delete the Pod and create it again",
            changed.location()
        );
        check.forbidden(Code::FIELD_IMMUTABLE, changed, message).reported_at(spec);
    }
}

/// For a subresource, which then takes over its own part of the request.
pub(super) fn undo_all(pod: At<Pod>, old: At<Pod>) {
    pod.spec().assign(old.spec());
    pod.status().assign(old.status());
    let (metadata, stored) = (pod.metadata(), old.metadata());
    metadata.labels().assign(stored.labels());
    metadata.annotations().assign(stored.annotations());
    metadata.finalizers().assign(stored.finalizers());
    metadata.owner_references().assign(stored.owner_references());
}

/// Whether this is a container's request or limit of cpu or memory.
fn is_resizable(entry: Cursor) -> bool {
    let resources = entry.parent().and_then(Cursor::parent);
    RESIZABLE.contains(&entry.entry_key())
        && resources.is_some_and(|resources| resources.is_field(Container::RESOURCES))
}

fn same_count(new: At<List<Container>>, old: At<List<Container>>, check: &mut Check) -> bool {
    let (now, before) = (new.len(), old.len());
    if now != before {
        check.forbidden(Code::FIELD_IMMUTABLE, new, format_args!("an existing Pod cannot gain or lose containers; it had {before} here, and now has {now}"));
    }
    now == before
}

/// False where the server looks no further.
fn deadline_is_no_later(new: At<Int>, old: At<Int>, check: &mut Check) -> bool {
    match (new.opt(), old.opt()) {
        (Some(now), _) if !(0..=i32::MAX.into()).contains(&now) => false,
        (Some(now), Some(before)) if now > before => {
            check.invalid(
                Code::FIELD_IMMUTABLE,
                new,
                format_args!("can only be lowered from {before}, not raised to {now}"),
            );
            false
        }
        (None, Some(before)) => {
            check.invalid(
                Code::FIELD_IMMUTABLE,
                new,
                format_args!("cannot be removed; keep it at {before} or lower it"),
            );
            true
        }
        _ => true,
    }
}

fn tolerations_are_kept(new: At<List<Toleration>>, old: At<List<Toleration>>, check: &mut Check) {
    fn identity(item: At<'_, Toleration>) -> [&str; 4] {
        [item.key(), item.operator(), item.value(), item.effect()].map(At::<Str>::get)
    }
    let kept = set_of(new.iter().map(identity));
    if let Some(lost) = old.iter().find(|&item| !kept.contains(&identity(item))) {
        check.forbidden(Code::FIELD_IMMUTABLE, new, format_args!("the stored toleration for the key {} was changed or removed; only its tolerationSeconds can change", quoted(lost.key().get())));
    }
}

fn no_new_scheduling_gates(spec: At<PodSpec>, old: At<PodSpec>, check: &mut Check) {
    let mut known: BTreeSet<&str> =
        old.scheduling_gates().iter().map(|gate| gate.name().get()).collect();
    let names: Vec<At<Str>> = spec.scheduling_gates().iter().map(|gate| gate.name()).collect();
    // Of a new name that is repeated, the server blames the last.
    for name in names.into_iter().rev().filter(|name| known.insert(name.get())) {
        check.forbidden(
            Code::FIELD_IMMUTABLE,
            name,
            format_args!(
                "{} is new; an existing Pod can only lose scheduling gates",
                quoted(name.get())
            ),
        );
    }
}

/// The first change that no rule above or below permits.
fn forbidden_change<'a>(
    spec: At<'a, PodSpec>,
    old: At<PodSpec>,
    check: &mut Check,
) -> Option<Cursor<'a>> {
    let mut free = vec![
        Container::IMAGE,
        PodSpec::ACTIVE_DEADLINE_SECONDS,
        PodSpec::TOLERATIONS,
        PodSpec::SCHEDULING_GATES,
    ];
    if old.termination_grace_period_seconds().get() < 0
        && spec.termination_grace_period_seconds() == 1
    {
        free.push(PodSpec::TERMINATION_GRACE_PERIOD_SECONDS);
    }
    let (affinity, stored) = (spec.affinity(), old.affinity());
    let mut towards_pods = None;
    if old.scheduling_gates().is_set()
        && check.enabled(Gate::PodSchedulingReadiness)
        && check.release_in(GATED_PODS_CAN_NARROW)
    {
        node_labels_are_kept(spec.node_selector(), old.node_selector(), check);
        free.push(PodSpec::NODE_SELECTOR);
        if !affinity.node_affinity().same_as(stored.node_affinity()) {
            node_terms_only_narrow(spec, old, check);
            free.push(PodSpec::AFFINITY);
            towards_pods = (affinity.pod_affinity().first_difference(*stored.pod_affinity(), &[]))
                .or_else(|| {
                    affinity.pod_anti_affinity().first_difference(*stored.pod_anti_affinity(), &[])
                });
        }
    }
    // The old name of the service account mirrors the new one, which is the one to blame.
    free.push(PodSpec::SERVICE_ACCOUNT);
    spec.first_difference(*old, &free).or(towards_pods)
}

fn node_labels_are_kept(new: At<Map<Str>>, old: At<Map<Str>>, check: &mut Check) {
    let kept = new.by_key();
    if let Some(lost) =
        old.iter().find(|label| kept.get(label.entry_key()).is_none_or(|now| *now != label.get()))
    {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            new,
            format_args!(
                "{} was changed or removed; a gated Pod can only gain entries here",
                quoted(lost.entry_key())
            ),
        );
    }
}

fn node_terms_only_narrow(spec: At<PodSpec>, old: At<PodSpec>, check: &mut Check) {
    let terms = affinity::required_nodes(spec).node_selector_terms();
    let stored = affinity::required_nodes(old).node_selector_terms();
    if stored.is_set() && terms.len() != stored.len() {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            terms,
            format_args!(
                "a gated Pod must keep its number of terms, {}; add to the terms instead",
                stored.len()
            ),
        );
        return;
    }
    for (term, _) in terms.iter().zip(stored).filter(|(new, old)| !narrows(*new, *old)) {
        check.invalid(
            Code::FIELD_IMMUTABLE,
            term,
            "a gated Pod can only add requirements, at the end of a term that has some",
        );
    }
}

fn narrows(new: At<NodeSelectorTerm>, old: At<NodeSelectorTerm>) -> bool {
    let extends = |new: At<List<NodeSelectorRequirement>>,
                   old: At<List<NodeSelectorRequirement>>| {
        new.len() >= old.len() && new.iter().zip(old).all(|(now, before)| now.same_as(before))
    };
    // An empty term matches no node, so any addition widens it.
    let is_empty = |term: At<NodeSelectorTerm>| {
        term.match_expressions().is_empty() && term.match_fields().is_empty()
    };
    is_empty(new) == is_empty(old)
        && extends(new.match_expressions(), old.match_expressions())
        && extends(new.match_fields(), old.match_fields())
}

fn same_quality_of_service(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    let before = old
        .status()
        .qos_class()
        .opt()
        .unwrap_or_else(|| quality_of_service::of_containers(old.spec()));
    let now = quality_of_service::of_containers(pod.spec());
    if now != before {
        let message = format_args!(
            "these resources would change the Pod's quality of service from {} to {}, which cannot change",
            quoted(before),
            quoted(now)
        );
        check
            .invalid(Code::FIELD_IMMUTABLE, pod.spec().containers(), message)
            .reported_at(pod.metadata());
    }
}

/// Puts back the stored cpu and memory, so that the comparison passes over them. Like the server,
/// it forgets the claims, and all of a list that was not stored.
fn undo_resize(container: At<Container>, old: At<Container>) {
    let (new, old) = (container.resources(), old.resources());
    new.claims().clear();
    for (list, stored) in [(new.limits(), old.limits()), (new.requests(), old.requests())] {
        list.retain(|entry| stored.is_set() && !RESIZABLE.contains(&entry.entry_key()));
        for entry in RESIZABLE.into_iter().filter_map(|resource| stored.find(resource)) {
            list.new_entry(entry.entry_key()).copy_from(*entry);
        }
    }
}
