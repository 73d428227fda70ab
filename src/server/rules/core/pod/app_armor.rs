//! AppArmor profiles, as fields and as annotations.

use std::collections::BTreeSet;

use api::core_v1::{AppArmorProfile, Container, PodSpec, PodTemplateSpec};

use super::{parts, profiles};
use crate::server::rules::prelude::*;

pub(super) const PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
const LONGEST_NAME: usize = 4095;
const DEPRECATED: &str =
    "is deprecated since 1.30; set the container's securityContext.appArmorProfile instead";

pub(super) fn profile(profile: At<AppArmorProfile>, check: &mut Check) {
    if !profile.is_set() || check.required_one_of(profile.type_(), &profiles::TYPES).failed() {
        return;
    }
    if profile.type_() != "Localhost" {
        return profiles::has_no_file(profile.cast(), check);
    }
    let name = profile.localhost_profile();
    if name.get().is_empty() {
        check.missing(name, "must name a profile, since the type is Localhost");
    } else if name.get().trim() != name.get() {
        check.invalid(
            Code::POD_SECURITY_CONTEXT,
            name,
            format_args!("{} starts or ends with white space", quoted(name.get())),
        );
    }
    check.max_length(name, LONGEST_NAME);
}

pub(super) fn annotations(pod: At<PodTemplateSpec>, check: &mut Check) {
    let mut containers: Option<BTreeSet<&str>> = None;
    for annotation in pod.metadata().annotations() {
        let Some(name) = annotation.entry_key().strip_prefix(PREFIX) else { continue };
        let known = containers.get_or_insert_with(|| {
            parts::containers(pod.spec()).map(|item| item.name().get()).collect()
        });
        if !known.contains(name) {
            check
                .invalid(
                    Code::ANNOTATION_INVALID,
                    annotation,
                    format_args!("the Pod has no container named {}", quoted(name)),
                )
                .at_key(annotation);
        }
        check
            .format(annotation, |value| match profiles::read_annotation(value) {
                None if !value.is_empty() => Err(profiles::unknown_annotation()),
                _ => Ok(()),
            })
            .coded(Code::ANNOTATION_INVALID);
    }
}

fn own_profile(container: At<'_, Container>) -> At<'_, AppArmorProfile> {
    container.security_context().app_armor_profile()
}

fn effective_profile<'a>(
    container: At<'a, Container>,
    spec: At<'a, PodSpec>,
) -> At<'a, AppArmorProfile> {
    own_profile(container).if_set().unwrap_or(spec.security_context().app_armor_profile())
}

fn has_fields(spec: At<PodSpec>, check: &Check) -> bool {
    check.enabled(Gate::AppArmorFields) && !parts::is_windows(spec)
}

pub(super) fn annotations_agree(pod: At<PodTemplateSpec>, check: &mut Check) {
    if has_fields(pod.spec(), check) {
        for (annotation, container) in parts::annotated_containers(pod, PREFIX) {
            let profile = effective_profile(container, pod.spec());
            profiles::agree(
                annotation,
                annotation.get(),
                profile.cast(),
                own_profile(container).cast(),
                check,
            );
        }
    }
}

/// Whether the annotation says just what the Pod's own profile does.
fn repeats_the_pod(annotation: At<Str>, spec: At<PodSpec>) -> bool {
    let profile = spec.security_context().app_armor_profile();
    profiles::read_annotation(annotation.get())
        == Some((profile.type_().get(), profile.localhost_profile().opt()))
}

/// On a new Pod the server turns annotations into fields, and at first also fields into annotations.
pub(super) fn synchronize(pod: At<PodTemplateSpec>, check: &mut Check) {
    const WRITES_ANNOTATIONS: Releases = Releases::before(34);
    let spec = pod.spec();
    if !has_fields(spec, check) {
        return;
    }
    let annotated = parts::annotated_containers(pod, PREFIX);
    if check.release_in(WRITES_ANNOTATIONS) {
        annotate(pod, annotated.iter().map(|(_, container)| container.name().get()).collect());
    }
    for (annotation, container) in annotated {
        let own = own_profile(container);
        if own.is_set() {
            continue;
        }
        let is_usable =
            |name: &str| !name.is_empty() && name.trim() == name && name.len() <= LONGEST_NAME;
        match profiles::read_annotation(annotation.get())
            .filter(|(_, name)| name.is_none_or(is_usable))
        {
            Some(_) if repeats_the_pod(annotation, spec) => continue,
            Some((kind, name)) => {
                own.type_().set(kind);
                name.into_iter().for_each(|name| own.localhost_profile().set(name));
            }
            None => {}
        }
        check.warn(Code::DEPRECATED_ANNOTATION, annotation, DEPRECATED);
    }
}

/// Writes an annotation for each container with a profile, but for those that are `done`.
fn annotate<'a>(pod: At<'a, PodTemplateSpec>, mut done: BTreeSet<&'a str>) {
    let mut written = 0;
    for container in parts::containers(pod.spec()) {
        let name = container.name().get();
        // Past the limit the Pod is refused, and more copies of a profile would change nothing.
        if written <= meta::ANNOTATIONS_LIMIT
            && done.insert(name)
            && let Some(value) = as_annotation(effective_profile(container, pod.spec()))
        {
            written += value.len();
            let entry = pod.metadata().annotations().new_entry(&format!("{PREFIX}{name}"));
            At::<Str>::of(entry).set(&value);
        }
    }
}

fn as_annotation(profile: At<AppArmorProfile>) -> Option<String> {
    match profile.type_().get() {
        "Unconfined" => Some("unconfined".into()),
        "RuntimeDefault" => Some("runtime/default".into()),
        "Localhost" => profile.localhost_profile().opt().map(|name| format!("localhost/{name}")),
        _ => None,
    }
}

/// In a valid template an annotation cannot contradict the Pod's profile, so any profile silences this.
pub(super) fn warn_in_template(template: At<PodTemplateSpec>, check: &mut Check) {
    if check.enabled(Gate::AppArmorFields) {
        for (annotation, container) in parts::annotated_containers(template, PREFIX) {
            if !effective_profile(container, template.spec()).is_set() {
                check.warn(Code::DEPRECATED_ANNOTATION, annotation, DEPRECATED);
            }
        }
    }
}
