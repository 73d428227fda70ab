//! The Pod template that workloads share, and the PodTemplate kind.

use api::core_v1::{PodTemplate, PodTemplateSpec};

use super::{app_armor, defaults, gates, seccomp, spec, warnings};
use crate::server::rules::prelude::*;

pub(crate) fn defaults(template: At<PodTemplateSpec>, check: &mut Check) {
    defaults::common(template.metadata(), template.spec(), check);
}

/// Drops the gated fields that no `Gated` row can. `validate` does this first, so a kind needs it
/// only to look at the template before that.
pub(crate) fn prepare(
    template: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    gates::drop_irregular(template, old, check);
}

pub(crate) fn validate(
    template: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    prepare(template, old, check);
    metadata_formats(template, check);
    spec::validate(template, old, None, check);
    seccomp::annotations_agree(template, check);
    app_armor::annotations_agree(template, check);
    check.unset_because(
        template.spec().ephemeral_containers(),
        "a template cannot have ephemeral containers; add one to a running Pod with kubectl debug",
    );
}

/// The part of `validate` that is about labels and annotations.
pub(crate) fn validate_metadata(
    template: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    metadata_formats(template, check);
    let allowed = super::allowed::Allowed::new(template.spec(), old, check);
    check
        .group(|check| super::annotations::validate(template, allowed, check))
        .moved(template.metadata(), template.location());
}

fn metadata_formats(template: At<PodTemplateSpec>, check: &mut Check) {
    let metadata = template.metadata();
    check
        .group(|check| {
            meta::labels(metadata.labels(), check);
            meta::annotations(metadata.annotations(), check);
        })
        .moved(metadata, template.location());
}

/// The same on an update as on a create. Each kind decides when the server warns at all.
pub(crate) fn warn(
    template: At<PodTemplateSpec>,
    _old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    warnings::warn(template, check);
    app_armor::warn_in_template(template, check);
}

impl Kind for PodTemplate {
    const GATED: &'static [&'static [Gated]] = &[super::GATED];

    fn defaults(object: At<Self>, check: &mut Check) {
        defaults(object.template(), check);
    }

    fn validate(object: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::named_once(object.metadata(), old.is_none(), check);
        validate(object.template(), old.map(|old| old.template()), check);
    }

    fn warn(object: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none_or(|old| !object.template().same_as(old.template())) {
            warn(object.template(), None, check);
        }
    }
}

/// A template by itself, as a custom resource may hold one.
impl Kind for PodTemplateSpec {
    const GATED: &'static [&'static [Gated]] = &[super::GATED];
    const IS_STORED: bool = false;

    fn defaults(template: At<Self>, check: &mut Check) {
        defaults(template, check);
    }

    fn validate(template: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        validate(template, old, check);
    }
}
