//! What may change in a Job.

use api::batch_v1::{Job, JobSpec};
use api::core_v1::{Container, PodTemplateSpec};

use super::indexes::is_indexed;
use crate::server::rules::prelude::*;

pub(super) fn validate(spec: At<JobSpec>, old: At<Job>, check: &mut Check) {
    let stored = old.spec();
    completions(spec, stored, check);
    check.immutable(spec.selector(), stored.selector());
    template(spec.template(), old, check);
    check.immutable(spec.completion_mode(), stored.completion_mode());
    check.immutable(spec.pod_failure_policy(), stored.pod_failure_policy());
    check.immutable(spec.backoff_limit_per_index(), stored.backoff_limit_per_index());
    check.immutable(spec.managed_by(), stored.managed_by());
    check.immutable(spec.success_policy(), stored.success_policy());
}

fn completions(spec: At<JobSpec>, old: At<JobSpec>, check: &mut Check) {
    let (completions, parallelism) = (spec.completions(), spec.parallelism().get());
    if !is_indexed(spec) || !check.enabled(Gate::ElasticIndexedJob) {
        check.immutable(completions, old.completions());
    } else if completions.is_set()
        && completions != parallelism
        && !completions.same_as(old.completions())
    {
        let message = format_args!("can change only to the value of parallelism, {parallelism}");
        check.invalid(Code::FIELD_IMMUTABLE, completions, message);
    }
}

fn template(template: At<PodTemplateSpec>, old: At<Job>, check: &mut Check) {
    let (is_suspended, is_paused) = (old.spec().suspend().get(), is_paused(old, check));
    let may_move = if check.enabled(Gate::MutableSchedulingDirectivesForSuspendedJobs) {
        is_paused
    } else {
        is_suspended
            && old.status().start_time().opt().is_none()
            && check.enabled(Gate::JobMutableNodeSchedulingDirectives)
    };
    let may_resize = is_paused && check.enabled(Gate::MutablePodResourcesForSuspendedJobs);
    let mut allowed = old.spec().template();
    if is_suspended {
        allowed = At::of(allowed.detached_copy());
    }
    if may_move {
        take_placement(allowed, template, check);
    }
    if may_resize {
        take_resources(allowed.spec().containers(), template.spec().containers());
        take_resources(allowed.spec().init_containers(), template.spec().init_containers());
        check.immutable(template.spec(), allowed.spec());
    } else {
        check.immutable(template, allowed);
    }
}

/// Whether the Job is suspended and none of its Pods runs.
fn is_paused(job: At<Job>, check: &Check) -> bool {
    const NEVER_STARTED_COUNTS: Releases = Releases::since(36);
    let status = job.status();
    let mut conditions = status.conditions().iter();
    let is_confirmed =
        conditions.any(|state| state.type_() == "Suspended" && state.status() == "True");
    let never_started =
        status.start_time().opt().is_none() && check.release_in(NEVER_STARTED_COUNTS);
    job.spec().suspend().get() && status.active() == 0 && (is_confirmed || never_started)
}

/// Copies the fields that decide where and when the Pods run.
fn take_placement(allowed: At<PodTemplateSpec>, new: At<PodTemplateSpec>, check: &Check) {
    const GATES_CAN_CHANGE: Releases = Releases::since(27);
    let (spec, affinity) = (allowed.spec(), allowed.spec().affinity());
    allowed.metadata().labels().assign(new.metadata().labels());
    allowed.metadata().annotations().assign(new.metadata().annotations());
    spec.node_selector().assign(new.spec().node_selector());
    spec.tolerations().assign(new.spec().tolerations());
    if check.release_in(GATES_CAN_CHANGE) {
        spec.scheduling_gates().assign(new.spec().scheduling_gates());
    }
    affinity.node_affinity().assign(new.spec().affinity().node_affinity());
    if new.spec().affinity().is_set() {
        affinity.ensure_present();
    } else if !affinity.children().any(Cursor::is_set) {
        affinity.clear();
    }
}

fn take_resources(allowed: At<List<Container>>, new: At<List<Container>>) {
    for (container, counterpart) in allowed.iter().zip(new) {
        container.resources().assign(counterpart.resources());
    }
}
