//! The Pod template that workloads share.

use api::core_v1::PodTemplateSpec;

use crate::rules::prelude::*;

pub(crate) fn defaults(template: At<PodTemplateSpec>, _check: &mut Check) {
    template.spec().restart_policy().default_to("Always");
}

pub(crate) fn validate(
    template: At<PodTemplateSpec>,
    _old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    let metadata = template.metadata();
    check
        .group(|check| {
            meta::labels(metadata.labels(), check);
            meta::annotations(metadata.annotations(), check);
        })
        .moved(metadata, template.location());
}

pub(crate) fn warn(
    template: At<PodTemplateSpec>,
    _old: Option<At<PodTemplateSpec>>,
    check: &mut Check,
) {
    for label in template.spec().node_selector() {
        super::node_selector::warn_of_label(*label, label.entry_key(), check);
    }
}
