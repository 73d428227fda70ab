//! Advice on a workload that the server accepts, and whose Pods, claims or Jobs it then refuses.

pub(crate) mod build;
pub(crate) mod demand;
pub(crate) mod marks;
pub(crate) mod shortfall;

use api::apps_v1::StatefulSet;
use api::batch_v1::CronJob;
use api::core_v1::PodTemplateSpec;

use super::Server;
use super::admission::{Attempt, namespace_lifecycle};
use super::built_in::BuiltIn;
use super::rules::apps::stateful_set::CHECKS_WHOLE_TEMPLATES;
use super::rules::batch::cron_job;
use super::rules::core::pod::parts;
use super::rules::prelude::*;
use super::stages::{self, Write};
use crate::diagnostic::Finding;

/// For an object that the server has accepted.
pub(super) fn follow(server: Server, kind: &BuiltIn, write: Write, check: &mut Check) {
    let is_validated = match kind.stages.kind() {
        "StatefulSet" if !follow_identity(At::of(write.object), check) => return,
        // An update may keep a template that was never validated.
        "StatefulSet" => write.old.is_none() && check.release_in(CHECKS_WHOLE_TEMPLATES),
        "CronJob" => {
            follow_cron_job(At::of(write.object), check);
            true
        }
        "DaemonSet" | "Deployment" | "Job" | "ReplicaSet" | "ReplicationController" => true,
        _ => return,
    };
    let may_fail = !is_validated
        || may_fail_as_a_pod(build::template_of(write.object))
        || Attempt::new(server, kind, write).is_some_and(|attempt| attempt.may_refuse_pods());
    if may_fail && let Some(pod) = build::pod(write.object) {
        marks::mark_pod(pod, write.object, check);
        let is_created = foresee("Pod", check, &|check| create(server, pod, check));
        let volumes = pod.spec().volumes().iter().filter(|volume| volume.ephemeral().is_set());
        for volume in volumes.filter(|_| is_created && server.objects.is_some()) {
            let claim = build::ephemeral_claim(pod, volume);
            foresee("claim", check, &|check| create(server, claim, check));
        }
    }
    let set = At::<StatefulSet>::of(write.object);
    for template in set.spec().volume_claim_templates() {
        let claim = build::claim(set, template);
        marks::mark_claim(claim, set);
        foresee("claim", check, &|check| create(server, claim, check));
    }
}

fn follow_cron_job(owner: At<CronJob>, check: &mut Check) {
    let name = build::job_name(owner.metadata().name().get());
    foresee("Job", check, &|check| cron_job::validate_job(owner, &name, check));
    cron_job::advise_of_gated_fields(owner, check);
}

/// A Pod and its claims are built from these names, and would only repeat their faults.
fn follow_identity(set: At<StatefulSet>, check: &mut Check) -> bool {
    foresee("Pod", check, &|check| identity(set, check))
}

/// Turns the errors that `rules` find into advice, and returns whether there were none.
fn foresee(what: &str, check: &mut Check, rules: &dyn Fn(&mut Check)) -> bool {
    let mut inner = Check::new(check.cluster);
    rules(&mut inner);
    let passed = !inner.has_errors();
    check.complete &= inner.complete || !passed;
    inner.advice.retain(|advice| passed || !advice.code.is_unchecked());
    for advice in inner.advice.iter_mut().filter(|advice| advice.code.is_unchecked()) {
        advice.message = format!("for each {what} made from this, {}", advice.message);
    }
    check.advice.extend(inner.errors.into_iter().map(|error| Finding {
        message: format!("the server will refuse each {what} made from this: {}", error.message),
        reason: None,
        ..error
    }));
    // The rules have had their say on the template, and the owner is in the same namespace.
    let is_news = |it: &Finding| it.plugin.is_some_and(|name| name != namespace_lifecycle::NAME);
    check.advice.extend(inner.advice.into_iter().filter(is_news));
    passed
}

/// Sends the server an object that `build` has made.
pub(crate) fn create<K: Kind>(server: Server, object: At<K>, check: &mut Check) {
    stages::run(server, &BuiltIn::made::<K>(false), Write::create(*object), check);
}

fn identity(set: At<StatefulSet>, check: &mut Check) {
    const LONGEST_NAME: usize = 63 - 1 - build::HASH.len();
    let (name, length) = (set.metadata().name(), set.metadata().name().get().len());
    if length > LONGEST_NAME {
        let message = format_args!(
            "the name is {length} characters, and only {LONGEST_NAME} leave room for the revision's hash in the label controller-revision-hash"
        );
        check.invalid(Code::NAME_BREAKS_DERIVED, name, message);
    } else {
        check.format(name, names::dns_label).coded(Code::NAME_BREAKS_DERIVED);
    }
    check
        .optional_format(set.spec().service_name(), names::dns_label)
        .coded(Code::NAME_BREAKS_DERIVED);
    for template in set.spec().volume_claim_templates() {
        check
            .required_format(template.metadata().name(), names::dns_label)
            .coded(Code::NAME_BREAKS_DERIVED);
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
