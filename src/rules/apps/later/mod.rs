//! Advice on a workload that the server accepts, and whose Pods, claims or Jobs it then refuses.

pub(crate) mod build;

use api::apps_v1::StatefulSet;
use api::core_v1::PodTemplateSpec;

use super::stateful_set::CHECKS_WHOLE_TEMPLATES;
use crate::report::Finding;
use crate::rules::core::pod::parts;
use crate::rules::prelude::*;
use crate::rules::{self, gated};

/// For a workload whose template the server has validated.
pub(crate) fn advise(workload: Cursor, check: &mut Check) {
    if may_fail_as_a_pod(build::template_of(workload)) {
        advise_on_pod(workload, check);
    }
}

pub(super) fn advise_stateful_set(set: At<StatefulSet>, is_update: bool, check: &mut Check) {
    // A Pod and its claims are built from these names, and would only repeat their faults.
    if !foresee("Pod", check, &|check| identity(set, check)) {
        return;
    }
    // An update may keep a template that was never validated.
    if is_update || !check.release_in(CHECKS_WHOLE_TEMPLATES) {
        advise_on_pod(*set, check);
    } else {
        advise(*set, check);
    }
    for template in set.spec().volume_claim_templates() {
        let claim = build::claim(set, template);
        foresee("claim", check, &|check| create(*claim, "PersistentVolumeClaim", check));
    }
}

/// Turns the errors that `rules` find into advice, and returns whether there were none.
pub(crate) fn foresee(what: &str, check: &mut Check, rules: &dyn Fn(&mut Check)) -> bool {
    let mut later = Check::new(check.cluster);
    rules(&mut later);
    let passed = !later.has_errors();
    check.advice.extend(later.errors.into_iter().map(|error| Finding {
        message: format!("the server will refuse each {what} made from this: {}", error.message),
        reason: None,
        ..error
    }));
    passed
}

fn advise_on_pod(workload: Cursor, check: &mut Check) {
    if let Some(pod) = build::pod(workload) {
        foresee("Pod", check, &|check| create(*pod, "Pod", check));
    }
}

/// The stages of a create, for an object of the core group that is already decoded.
pub(crate) fn create(object: Cursor, kind: &str, check: &mut Check) {
    let Some(stages) = rules::find("", kind) else { return };
    stages.defaults(object, check);
    gated::drop_disabled(stages.gated(), object, None, check);
    stages.prepare(object, None, check);
    stages.validate(object, None, check);
}

fn identity(set: At<StatefulSet>, check: &mut Check) {
    const LONGEST_NAME: usize = 63 - 1 - build::HASH.len();
    let (name, length) = (set.metadata().name(), set.metadata().name().get().len());
    if length > LONGEST_NAME {
        let message = format_args!(
            "the name is {length} characters, and only {LONGEST_NAME} leave room for the revision's hash in the label controller-revision-hash"
        );
        check.invalid(name, message);
    } else {
        check.format(name, names::dns_label);
    }
    check.optional_format(set.spec().service_name(), names::dns_label);
    for template in set.spec().volume_claim_templates() {
        check.required_format(template.metadata().name(), names::dns_label);
    }
}

/// Whether the template has something for which a Pod has more rules or defaults than a template.
/// Few have, which spares the others a second validation.
fn may_fail_as_a_pod(template: At<PodTemplateSpec>) -> bool {
    let spec = template.spec();
    let mut containers = parts::own_containers(spec);
    template.metadata().finalizers().is_set()
        || spec.node_name().is_set()
        || spec.host_network().get()
        || spec.resources().is_set()
        || containers.any(|container| container.image() != container.image().get().trim())
        || spec
            .volumes()
            .iter()
            .any(|volume| volume.ephemeral().is_set() || volume.image().is_set())
        || parts::affinity_terms(spec)
            .any(|term| term.match_label_keys().is_set() || term.mismatch_label_keys().is_set())
        || spec
            .topology_spread_constraints()
            .iter()
            .any(|constraint| constraint.match_label_keys().is_set())
}
