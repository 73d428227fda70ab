//! Undoes what a server or a controller generated, merged or allocated in an object.

use std::collections::BTreeSet;

use api::batch_v1::JobSpec;
use api::core_v1::{
    Container, PersistentVolumeClaimSpec, Pod, PodAffinityTerm, PodSpec, PodTemplateSpec,
    SecurityContext, TypedObjectReference,
};
use api::discovery_v1::{Endpoint, EndpointSlice};
use api::meta_v1::{LabelSelector, LabelSelectorRequirement, ObjectMeta};

use super::allocated::remove_allocated;
use super::authors;
use super::undecoded::{get, reach, remove, text};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::generated::views as api;
use crate::model::schema::{Resource, group_of};

const GENERATED_JOB_LABELS: [&str; 4] = [
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
    "controller-uid",
    "job-name",
];

pub(super) fn remove_for_create(object: &Object) {
    match identity(object) {
        ("", "Service") => remove_allocated(object, None),
        ("batch", "Job") => remove_generated_selector(object.0.root()),
        _ => {}
    }
    remove_derived(object);
    remove_status(object);
}

/// The old object keeps its status and what was allocated, which the rules for updates read.
pub(super) fn remove_for_update(object: &Object, old: &Object) {
    if identity(object) == ("", "Service") {
        remove_allocated(object, Some(old));
    }
    remove_derived(object);
    remove_derived(old);
    remove_status(object);
}

fn identity(object: &Object) -> (&str, &str) {
    (group_of(object.api_version()), object.kind())
}

/// A custom resource's schema may require its status.
fn remove_status(object: &Object) {
    if Resource::find(object.api_version(), object.kind()).is_some() {
        remove(object.0.root(), Pod::STATUS);
    }
}

fn remove_derived(object: &Object) {
    let root = object.0.root();
    match (identity(object), get(root, Pod::SPEC)) {
        (("", "Pod"), Some(spec)) => {
            remove(spec, PodSpec::EPHEMERAL_CONTAINERS);
            remove_mirrored_profiles(object, spec);
            for field in [PodSpec::AFFINITY, PodSpec::TOPOLOGY_SPREAD_CONSTRAINTS] {
                get(spec, field).inspect(|terms| terms.visit_descendants(&mut remove_merged_keys));
            }
        }
        (("", "PersistentVolumeClaim"), Some(spec)) => remove_mirrored_source(spec),
        (("discovery.k8s.io", "EndpointSlice"), _) if is_made_by_controller(root) => {
            for endpoint in reach(root, &[EndpointSlice::ENDPOINTS]) {
                remove(endpoint, Endpoint::HINTS);
            }
        }
        _ => {}
    }
    for metadata in reach(root, &[Pod::METADATA]) {
        for field in [ObjectMeta::MANAGED_FIELDS, ObjectMeta::SELF_LINK] {
            remove(metadata, field);
        }
    }
}

fn is_made_by_controller(slice: Cursor) -> bool {
    let labels = reach(slice, &[Pod::METADATA, ObjectMeta::LABELS]).pop();
    let manager = labels.and_then(|labels| labels.child("endpointslice.kubernetes.io/managed-by"));
    manager.is_some_and(|name| name.text() == "endpointslice-controller.k8s.io")
}

fn remove_generated_selector(job: Cursor) {
    let Some(spec) = get(job, Pod::SPEC) else { return };
    if get(spec, JobSpec::MANUAL_SELECTOR).is_some_and(|manual| manual.raw() == Raw::Bool(true)) {
        return;
    }
    let selected = reach(spec, &[JobSpec::SELECTOR, LabelSelector::MATCH_LABELS]);
    let labels = reach(spec, &[JobSpec::TEMPLATE, PodTemplateSpec::METADATA, ObjectMeta::LABELS]);
    for labels in selected.into_iter().chain(labels) {
        labels.retain_children(&mut |label| !GENERATED_JOB_LABELS.contains(&label.entry_key()));
    }
}

/// On a Pod, the server turns each of a term's `matchLabelKeys` into a requirement of its selector.
fn remove_merged_keys(term: Cursor) {
    let keys = [
        (PodAffinityTerm::MATCH_LABEL_KEYS, "In"),
        (PodAffinityTerm::MISMATCH_LABEL_KEYS, "NotIn"),
    ];
    let mut merged = BTreeSet::new();
    for (field, operator) in keys {
        merged.extend(reach(term, &[field]).into_iter().map(|key| (key.text(), operator)));
    }
    let selector = get(term, PodAffinityTerm::LABEL_SELECTOR);
    if let Some(list) =
        selector.and_then(|selector| get(selector, LabelSelector::MATCH_EXPRESSIONS))
    {
        list.retain_children(&mut |requirement| {
            let key = text(requirement, LabelSelectorRequirement::KEY);
            !merged.contains(&(key, text(requirement, LabelSelectorRequirement::OPERATOR)))
        });
    }
}

/// The server copies a container's AppArmor annotation into the newer field.
fn remove_mirrored_profiles(pod: &Object, spec: Cursor) {
    const PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
    let annotations = if authors::has_managers(pod) {
        authors::sent(pod, &["f:metadata", "f:annotations"])
    } else {
        let map = reach(pod.0.root(), &[Pod::METADATA, ObjectMeta::ANNOTATIONS]);
        map.into_iter().flat_map(Cursor::children).collect()
    };
    let annotated: BTreeSet<&str> = annotations
        .iter()
        .filter_map(|entry| Some(entry.entry_key().split_once(PREFIX)?.1))
        .collect();
    for list in [PodSpec::CONTAINERS, PodSpec::INIT_CONTAINERS] {
        for container in reach(spec, &[list]) {
            if annotated.contains(text(container, Container::NAME))
                && let Some(context) = get(container, Container::SECURITY_CONTEXT)
            {
                remove(context, SecurityContext::APP_ARMOR_PROFILE);
            }
        }
    }
}

/// The server copies either of a claim's two sources into the other.
fn remove_mirrored_source(spec: Cursor) {
    use PersistentVolumeClaimSpec as Spec;
    let (Some(older), Some(newer)) =
        (get(spec, Spec::DATA_SOURCE), get(spec, Spec::DATA_SOURCE_REF))
    else {
        return;
    };
    let parts =
        [TypedObjectReference::API_GROUP, TypedObjectReference::KIND, TypedObjectReference::NAME];
    if parts.iter().all(|&part| text(older, part) == text(newer, part)) {
        let kind = text(older, TypedObjectReference::KIND);
        let fits_the_older = matches!(kind, "PersistentVolumeClaim" | "VolumeSnapshot");
        if fits_the_older { newer.clear() } else { older.clear() }
    }
}
