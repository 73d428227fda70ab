//! Seccomp profiles, as fields and as annotations.

use api::core_v1::PodTemplateSpec;

use super::parts;
use super::profiles::{self, Profile};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::paths;

const POD_KEY: &str = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";

pub(super) fn profile(profile: Profile, check: &mut Check) {
    if !profile.is_set() {
        return;
    }
    check.required_one_of(profile.type_(), &profiles::TYPES);
    if profile.type_() == "Localhost" {
        check.required_format(profile.localhost_profile(), paths::descending);
    } else {
        profiles::has_no_file(profile, check);
    }
}

fn modern_spelling(value: &str) -> &str {
    if value == "docker/default" { "runtime/default" } else { value }
}

pub(super) fn annotations(annotations: At<Map<Str>>, check: &mut Check) {
    let format = |value: &str| match profiles::read_annotation(modern_spelling(value)) {
        Some((_, file)) => file.map_or(Ok(()), paths::descending),
        None => Err(profiles::unknown_annotation()),
    };
    for annotation in annotations {
        let key = annotation.entry_key();
        if key == POD_KEY || key.starts_with(CONTAINER_PREFIX) {
            check
                .format(annotation, format)
                .coded(Code::ANNOTATION_INVALID)
                .reported_under(annotations, key);
        }
    }
}

/// Each annotation that is about the Pod or one of its containers, and the field that replaces it.
fn pairs<'a>(pod: At<'a, PodTemplateSpec>) -> Vec<(At<'a, Str>, Profile<'a>)> {
    let annotations = pod.metadata().annotations();
    let of_pod = annotations
        .find(POD_KEY)
        .map(|found| (found, pod.spec().security_context().seccomp_profile()));
    let of_containers = parts::annotated_containers(pod, CONTAINER_PREFIX).into_iter();
    of_pod
        .into_iter()
        .chain(
            of_containers
                .map(|(found, container)| (found, container.security_context().seccomp_profile())),
        )
        .collect()
}

/// Older servers give a new Pod the fields that its annotations stand for.
pub(super) fn fill_from_annotations(pod: At<PodTemplateSpec>, check: &Check) {
    const FILLS_THE_FIELDS: Releases = Releases::between(19, 26);
    if !check.release_in(FILLS_THE_FIELDS) {
        return;
    }
    for (annotation, profile) in pairs(pod).into_iter().filter(|(_, profile)| !profile.is_set()) {
        let read = profiles::read_annotation(modern_spelling(annotation.get()));
        if let Some((kind, file)) = read.filter(|(_, file)| *file != Some("")) {
            profile.type_().set(kind);
            file.into_iter().for_each(|file| profile.localhost_profile().set(file));
        }
    }
}

pub(super) fn annotations_agree(pod: At<PodTemplateSpec>, check: &mut Check) {
    for (annotation, profile) in pairs(pod) {
        profiles::agree(annotation, modern_spelling(annotation.get()), profile, profile, check);
    }
}

pub(super) fn warn(pod: At<PodTemplateSpec>, check: &mut Check) {
    for (annotation, profile) in pairs(pod).into_iter().filter(|(_, profile)| !profile.is_set()) {
        check.warn(
            Code::DEPRECATED_ANNOTATION,
            annotation,
            format_args!("has no effect since 1.27; set {} instead", profile.location()),
        );
    }
}
