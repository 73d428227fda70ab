//! The parts of metadata that the server itself fills in, resets or guards.

use std::collections::BTreeSet;

use api::meta_v1::ObjectMeta;

use crate::model::cluster::Release;
use crate::server::rules::prelude::*;

/// Stands for the five random characters that the server appends to a `generateName`.
pub(crate) const GENERATED_SUFFIX: &str = "xxxxx";
/// Stands for the UUID by which the server names a LimitRange that has no name.
pub(crate) const UNNAMED: &str = "unnamed";
const LONGEST_PREFIX: usize = 63 - GENERATED_SUFFIX.len();

/// What happens to metadata before a kind's own rules see it.
pub(crate) fn prepare(
    metadata: At<ObjectMeta>,
    old: Option<At<ObjectMeta>>,
    namespaced: bool,
    check: &mut Check,
) {
    // The field manager rewrites this, and starts afresh if it cannot read it.
    metadata.managed_fields().clear();
    if !namespaced {
        metadata.namespace().clear();
    }
    remove_repeated_owners(metadata, check);
    warn_of_cluster_name(metadata.cluster_name(), check);
    match old {
        None => prepare_create(metadata),
        Some(old) => carry_over(metadata, old, namespaced),
    }
}

fn warn_of_cluster_name(name: At<Str>, check: &mut Check) {
    const WARNS: Releases = Releases::between(24, 24);
    if name.is_set() && check.release_in(WARNS) {
        check.warn(
            Code::DEPRECATED_FIELD,
            name,
            "is never stored, and is an unknown field from 1.25; remove it",
        );
    }
}

fn prepare_create(metadata: At<ObjectMeta>) {
    metadata.deletion_timestamp().clear();
    metadata.deletion_grace_period_seconds().clear();
    if let Some(prefix) = metadata.generate_name().opt() {
        let (kept, _) = prefix.split_at(prefix.floor_char_boundary(LONGEST_PREFIX));
        metadata.name().default_to(&format!("{kept}{GENERATED_SUFFIX}"));
    }
}

pub(crate) fn start_generation(metadata: At<ObjectMeta>, kind: &str, check: &Check) {
    if metadata.generation().is_set() && counts_generations(kind, check.cluster.release) {
        metadata.generation().set(1);
    }
}

/// The server counts the generations of these kinds from 1, whatever a new object says.
pub(crate) fn counts_generations(kind: &str, release: Release) -> bool {
    const COUNTS_PODS: Releases = Releases::since(33);
    const COUNTED: &str = "CronJob DaemonSet Deployment DeviceClass DeviceTaintRule EndpointSlice \
        FlowSchema Ingress IngressClass Job MutatingAdmissionPolicy MutatingAdmissionPolicyBinding \
        MutatingWebhookConfiguration NetworkPolicy PodDisruptionBudget PodTemplate PriorityClass \
        PriorityLevelConfiguration ReplicaSet ReplicationController ResourceSlice StatefulSet \
        ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration";
    match kind {
        "Pod" => COUNTS_PODS.contains(release),
        _ => COUNTED.split(' ').any(|counted| counted == kind),
    }
}

fn carry_over(metadata: At<ObjectMeta>, old: At<ObjectMeta>, namespaced: bool) {
    metadata.generation().assign(old.generation());
    metadata.creation_timestamp().assign(old.creation_timestamp());
    if old.deletion_timestamp().is_set() {
        metadata.deletion_timestamp().assign(old.deletion_timestamp());
    }
    if !metadata.deletion_grace_period_seconds().is_set() {
        metadata.deletion_grace_period_seconds().assign(old.deletion_grace_period_seconds());
    }
    if !namespaced {
        old.namespace().clear();
    }
    // A manifest may leave these out, as the old object or as the new one.
    for (one, other) in [(metadata.uid(), old.uid()), (metadata.namespace(), old.namespace())] {
        if one.is_set() { other.default_to(one.get()) } else { one.assign(other) }
    }
}

fn remove_repeated_owners(metadata: At<ObjectMeta>, check: &mut Check) {
    const REMOVES_REPEATED_OWNERS: Releases = Releases::since(20);
    let owners = metadata.owner_references();
    let count = owners.len();
    if count < 2 || !check.release_in(REMOVES_REPEATED_OWNERS) {
        return;
    }
    let mut seen = BTreeSet::new();
    owners.retain(|owner| {
        let identity =
            [owner.api_version(), owner.kind(), owner.name(), owner.uid()].map(At::<Str>::get);
        seen.insert((identity, owner.controller().opt(), owner.block_owner_deletion().opt()))
    });
    if owners.len() < count {
        check.warn(
            Code::FIELD_REDUNDANT,
            owners,
            "lists the same owner more than once; the server keeps the first",
        );
    }
}

pub(crate) fn validate_update(metadata: At<ObjectMeta>, old: At<ObjectMeta>, check: &mut Check) {
    check.immutable(metadata.name(), old.name());
    check.immutable(metadata.namespace(), old.namespace());
    check.immutable(metadata.uid(), old.uid());
    check.immutable(metadata.deletion_timestamp(), old.deletion_timestamp());
    check.immutable(metadata.deletion_grace_period_seconds(), old.deletion_grace_period_seconds());
    if old.deletion_timestamp().is_set() {
        let stored: BTreeSet<&str> = old.finalizers().values().collect();
        for added in
            metadata.finalizers().iter().filter(|finalizer| !stored.contains(finalizer.get()))
        {
            let message = format_args!(
                "{} cannot be added to an object that is being deleted",
                quoted(added.get())
            );
            check
                .forbidden(Code::FIELD_IMMUTABLE, added, message)
                .reported_at(metadata.finalizers());
        }
    }
}
