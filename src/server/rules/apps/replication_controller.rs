//! ReplicationController.

use api::core_v1::{PodTemplateSpec, ReplicationController, ReplicationControllerSpec};
use api::meta_v1::ObjectMeta;

use super::{common, selector, template};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

impl Kind for ReplicationController {
    const GATED: &'static [&'static [Gated]] = &[pod::GATED, template::GATED];

    fn defaults(controller: At<Self>, check: &mut Check) {
        let spec = controller.spec();
        spec.replicas().default_to(1);
        if let Some(template) = spec.template().if_set() {
            for labels in [spec.selector(), controller.metadata().labels()] {
                if labels.is_empty() {
                    labels.assign(template.metadata().labels());
                }
            }
            pod::template::defaults(template, check);
        }
    }

    fn validate(controller: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = controller.spec();
        metadata(controller.metadata(), old.is_none(), check);
        check.non_negative(spec.replicas());
        check.non_negative(spec.min_ready_seconds());
        check.required_because(spec.selector(), "must be set, or the template must have labels");
        if check.required(spec.template()).passed() {
            finds_own_pods(spec, check);
            let old_template = old.and_then(|old| old.spec().template().if_set());
            template::validate(spec.template(), old_template, spec.replicas().get() > 1, check);
        }
        if let Some(old) = old {
            unconverted_fields(spec, old, check);
        }
    }

    fn warn(controller: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let template = controller.spec().template();
        match old {
            Some(old) if controller.spec().same_as(old.spec()) => {}
            Some(old) => warn_of_stored(template, old.spec().template(), check),
            None => {
                common::warn_of_name(controller.metadata(), check);
                warn_of_new(template, check);
            }
        }
    }
}

fn metadata(metadata: At<ObjectMeta>, is_new: bool, check: &mut Check) {
    const CHECKS_NAME_PREFIX: Releases = Releases::before(35);
    if check.release_in(CHECKS_NAME_PREFIX) {
        return meta::standard(metadata, names::dns_subdomain, check);
    }
    let without_prefix = At::<ObjectMeta>::of(metadata.detached_copy());
    without_prefix.generate_name().clear();
    meta::named_once(without_prefix, is_new, check);
}

fn finds_own_pods(spec: At<ReplicationControllerSpec>, check: &mut Check) {
    let labels = spec.template().metadata().labels();
    let known = labels.by_key();
    let is_missing =
        |term: &At<Str>| known.get(term.entry_key()).is_none_or(|label| *label != term.get());
    if let Some(term) = spec.selector().iter().find(is_missing) {
        selector::mismatch(*term, labels, check);
    }
}

/// Annotations that the conversion from a ReplicaSet once left.
fn unconverted_fields(
    spec: At<ReplicationControllerSpec>,
    old: At<ReplicationController>,
    check: &mut Check,
) {
    let mut guards_selector = false;
    for key in old.metadata().annotations().iter().map(|annotation| annotation.entry_key()) {
        match key.split_once('/').filter(|_| key.starts_with("non-convertible.kubernetes.io")) {
            Some((_, field)) if field.contains("selector") => guards_selector = true,
            Some((_, field)) => {
                let message =
                    format_args!("the stored annotation {} forbids any update", quoted(key));
                check.not_found(spec, message).reported_as(field);
            }
            None => {}
        }
    }
    if guards_selector {
        check.immutable(spec.selector(), old.spec().selector());
    }
}

fn warn_of_new(template: At<PodTemplateSpec>, check: &mut Check) {
    const PATH_LACKS_THE_SPEC: Releases = Releases::before(27);
    let start = check.warnings.len();
    pod::template::warn(template, None, check);
    if check.release_in(PATH_LACKS_THE_SPEC) {
        for warning in check.warnings.iter_mut().skip(start) {
            warning.field = warning.field.replacen("spec.", "", 1);
        }
    }
}

/// On an update the server mixes up the two templates, and warns of the stored one.
fn warn_of_stored(template: At<PodTemplateSpec>, old: At<PodTemplateSpec>, check: &mut Check) {
    let stored = At::of(template.detached_copy());
    stored.assign(old);
    pod::template::warn(stored, Some(template), check);
}
