//! Job.

use api::batch_v1::{Job, JobSpec};
use api::core_v1::PodTemplateSpec;

use super::{failure_policy, generated, indexes, spec, update};
use crate::server::rules::apps::{common, selector};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// The server looks for each of these by itself in the old Job, so `prepare` drops them.
const GATED_FIELDS: &[Gated] = &[
    Gated::alone(Gate::IndexedJob, JobSpec::COMPLETION_MODE),
    Gated::alone(Gate::JobBackoffLimitPerIndex, JobSpec::BACKOFF_LIMIT_PER_INDEX),
    Gated::alone(Gate::JobBackoffLimitPerIndex, JobSpec::MAX_FAILED_INDEXES),
    Gated::alone(Gate::JobPodFailurePolicy, JobSpec::POD_FAILURE_POLICY),
    Gated::alone(Gate::JobPodReplacementPolicy, JobSpec::POD_REPLACEMENT_POLICY),
    Gated::alone(Gate::JobSuccessPolicy, JobSpec::SUCCESS_POLICY),
    Gated::alone(Gate::SuspendJob, JobSpec::SUSPEND),
    Gated::alone(Gate::TTLAfterFinished, JobSpec::TTL_SECONDS_AFTER_FINISHED),
];

/// Dropped only on create.
const MANAGED_BY: Gated = Gated::alone(Gate::JobManagedBy, JobSpec::MANAGED_BY);

const GATED_RULES: &[Gated] = &[
    Gated::rule(Gate::ElasticIndexedJob, JobSpec::COMPLETIONS),
    MANAGED_BY,
    Gated::rule(Gate::JobMutableNodeSchedulingDirectives, JobSpec::TEMPLATE),
    Gated::rule(Gate::MutablePodResourcesForSuspendedJobs, JobSpec::TEMPLATE),
    Gated::rule(Gate::MutableSchedulingDirectivesForSuspendedJobs, JobSpec::TEMPLATE),
];

impl Kind for Job {
    const GATED: &'static [&'static [Gated]] = &[pod::GATED, GATED_FIELDS, GATED_RULES];

    fn defaults(job: At<Self>, check: &mut Check) {
        const DEFAULTS_MANUAL_SELECTOR: Releases = Releases::since(29);
        let spec = job.spec();
        if !spec.parallelism().is_set() {
            spec.completions().default_to(1);
            spec.parallelism().set(1);
        }
        if check.release_in(DEFAULTS_MANUAL_SELECTOR) {
            spec.manual_selector().default_to(false);
        }
        let per_index = spec.backoff_limit_per_index().is_set();
        spec.backoff_limit().default_to(if per_index { i32::MAX.into() } else { 6 });
        if check.enabled(Gate::IndexedJob) {
            spec.completion_mode().default_to("NonIndexed");
        }
        if check.enabled(Gate::SuspendJob) {
            spec.suspend().default_to(false);
        }
        if check.enabled(Gate::JobPodReplacementPolicy) {
            let waits = spec.pod_failure_policy().is_set();
            spec.pod_replacement_policy().default_to(if waits {
                "Failed"
            } else {
                "TerminatingOrFailed"
            });
        }
        failure_policy::defaults(spec.pod_failure_policy());
        pod::template::defaults(spec.template(), check);
    }

    fn prepare(job: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (labels, template_labels) =
            (job.metadata().labels(), template(job).metadata().labels());
        // The default shares one map with the template, so it gains the generated labels too.
        let shares_labels = labels.is_empty() && template_labels.is_present();
        generated::prepare(job, old, check);
        if shares_labels {
            labels.assign(template_labels);
        }
        drop_disabled(job.spec(), old.map(|old| old.spec()), check);
        pod::template::prepare(template(job), old.map(template), check);
    }

    fn validate(job: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, name) = (job.spec(), job.metadata().name());
        meta::standard(job.metadata(), names::dns_subdomain, check);
        if let Some(old) = old {
            update::validate(spec, old, check);
        }
        let any_value = old.is_some_and(|old| selector::has_invalid_value(old.spec().selector()));
        check.required_because(
            spec.selector(),
            "must be set with manualSelector, and kept in an update",
        );
        let is_usable = selector::validate(spec.selector(), any_value, check);
        generated::validate(job, old, is_usable, check);
        if is_usable {
            selector::finds(spec.selector(), spec.template(), check);
        }
        spec::validate(spec, old.map(template), check);
        indexes::hostnames(name, name.get(), spec, check);
        generated::blame_name(job, check);
    }

    fn warn(job: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none() {
            common::warn_of_name(job.metadata(), check);
        }
        if !old.is_some_and(|old| job.spec().same_as(old.spec())) {
            spec::warn(job.spec(), old.map(template), check);
        }
    }
}

fn template(job: At<Job>) -> At<PodTemplateSpec> {
    job.spec().template()
}

/// The fields that a new Job with this spec would lose, and their gates.
pub(super) fn disabled_fields<'a>(spec: At<'a, JobSpec>, check: &Check) -> Vec<(Cursor<'a>, Gate)> {
    let off = GATED_FIELDS.iter().chain([&MANAGED_BY]).filter(|row| !check.enabled(row.gate));
    off.map(|row| (spec.field_of(row.field), row.gate))
        .filter(|(field, _)| field.is_set())
        .collect()
}

fn drop_disabled(spec: At<JobSpec>, old: Option<At<JobSpec>>, check: &mut Check) {
    common::drop_each_disabled(GATED_FIELDS, *spec, old.map(Cursor::from), check);
    if old.is_some() {
        return;
    }
    common::drop_each_disabled(&[MANAGED_BY], *spec, None, check);
    if check.release_in(failure_policy::KNOWS_FAIL_INDEX)
        && !check.enabled(Gate::JobBackoffLimitPerIndex)
    {
        let rules = spec.pod_failure_policy().rules();
        for rule in rules.iter().filter(|rule| rule.action() == "FailIndex") {
            check.drop_gated(rule, Gate::JobBackoffLimitPerIndex);
        }
        rules.retain(|rule| rule.is_present());
    }
}
