//! CronJob.

use api::batch_v1::{CronJob, CronJobSpec, JobSpec};
use api::core_v1::PodTemplateSpec;

use super::{failure_policy, generated, indexes, job, spec};
use crate::model::formats::cron;
use crate::model::formats::time_zone::time_zone;
use crate::server::rules::apps::common;
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

const LONGEST_NAME: usize = 52;
const REFUSES_ZONE_IN_SCHEDULE: Releases = Releases::since(29);
const ZONE_IS_A_PATH: Releases = Releases::before(27);
const USE_TIME_ZONE: &str = "should not hold TZ or CRON_TZ; put the zone in spec.timeZone";

impl Kind for CronJob {
    const GATED: &'static [&'static [Gated]] =
        &[pod::GATED, &[Gated::field(Gate::CronJobTimeZone, CronJobSpec::TIME_ZONE)]];

    fn defaults(cron_job: At<Self>, check: &mut Check) {
        const DEFAULTS_FAILURE_POLICY: Releases = Releases::since(34);
        let spec = cron_job.spec();
        spec.concurrency_policy().default_to("Allow");
        spec.suspend().default_to(false);
        spec.successful_jobs_history_limit().default_to(3);
        spec.failed_jobs_history_limit().default_to(1);
        if check.release_in(DEFAULTS_FAILURE_POLICY) {
            failure_policy::defaults(job_spec(cron_job).pod_failure_policy());
        }
        pod::template::defaults(template(cron_job), check);
    }

    fn validate(cron_job: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, name) = (cron_job.spec(), cron_job.metadata().name());
        meta::named_once(cron_job.metadata(), old.is_none(), check);
        if old.is_none()
            && let Err(flaw) = names::max_length(name.get(), LONGEST_NAME)
        {
            check.invalid(
                Code::NAME_BREAKS_DERIVED,
                name,
                format_args!("{flaw}, since each Job's name adds 11 to it"),
            );
        }
        schedule(spec, old.map(|old| old.spec()), check);
        if !old.is_some_and(|old| spec.time_zone().same_as(old.spec().time_zone())) {
            let is_path = check.release_in(ZONE_IS_A_PATH);
            check
                .optional_format(spec.time_zone(), if is_path { zone_path } else { time_zone })
                .coded(Code::WORKLOAD_INVALID_SCHEDULE);
        }
        check.one_of(spec.concurrency_policy(), &["Allow", "Forbid", "Replace"]);
        check.non_negative(spec.starting_deadline_seconds());
        check.non_negative(spec.successful_jobs_history_limit());
        check.non_negative(spec.failed_jobs_history_limit());
        no_selector(job_spec(cron_job), check);
        spec::validate(job_spec(cron_job), old.map(template), check);
    }

    fn warn(cron_job: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_ZONE: Releases = Releases::since(23);
        let schedule = cron_job.spec().schedule();
        if old.is_none() {
            common::warn_of_name(cron_job.metadata(), check);
        }
        if !old.is_some_and(|old| cron_job.spec().same_as(old.spec())) {
            spec::warn(job_spec(cron_job), old.map(template), check);
        }
        if names_zone(schedule) && check.release_in(WARNS_OF_ZONE) {
            check.warn(Code::WORKLOAD_INVALID_SCHEDULE, schedule, USE_TIME_ZONE);
        }
    }
}

fn job_spec(cron_job: At<CronJob>) -> At<JobSpec> {
    cron_job.spec().job_template().spec()
}

fn template(cron_job: At<CronJob>) -> At<PodTemplateSpec> {
    job_spec(cron_job).template()
}

fn names_zone(schedule: At<Str>) -> bool {
    schedule.get().contains("TZ")
}

fn schedule(spec: At<CronJobSpec>, old: Option<At<CronJobSpec>>, check: &mut Check) {
    let schedule = spec.schedule();
    if check
        .required_format(schedule, cron::schedule)
        .coded(Code::WORKLOAD_INVALID_SCHEDULE)
        .failed()
        || !names_zone(schedule)
    {
        return;
    }
    let is_stored = old.is_some_and(|old| names_zone(old.schedule()));
    if spec.time_zone().is_set() || (!is_stored && check.release_in(REFUSES_ZONE_IN_SCHEDULE)) {
        check.invalid(Code::WORKLOAD_INVALID_SCHEDULE, schedule, USE_TIME_ZONE);
    }
}

fn no_selector(spec: At<JobSpec>, check: &mut Check) {
    const WHY: &str = "cannot be set, because the server generates each Job's selector";
    check
        .unset_because(spec.selector(), WHY)
        .coded(Code::SELECTOR_GENERATED)
        .with_reason(Reason::Invalid);
    if spec.manual_selector().get() {
        check.unsupported(spec.manual_selector(), WHY).coded(Code::SELECTOR_GENERATED);
    }
}

/// The rules that a Job of this name has, and its template does not.
pub(crate) fn validate_job(cron_job: At<CronJob>, job_name: &str, check: &mut Check) {
    let (name, metadata) = (cron_job.metadata().name(), cron_job.spec().job_template().metadata());
    meta::labels(metadata.labels(), check);
    meta::annotations(metadata.annotations(), check);
    generated::refuse_in_template(job_spec(cron_job), check);
    indexes::hostnames(name, job_name, job_spec(cron_job), check);
}

pub(crate) fn advise_of_gated_fields(cron_job: At<CronJob>, check: &mut Check) {
    for (field, gate) in job::disabled_fields(job_spec(cron_job), check) {
        let message = format_args!(
            "is dropped from each Job, because the feature gate {} is off",
            gate.name()
        );
        check.advise(Code::FIELD_GATED, field, message);
    }
}

/// The server opens the zone as a file, so `./` and a doubled `/` change nothing.
fn zone_path(text: &str) -> Result<(), String> {
    if text.starts_with('/') || text.ends_with(['/', '.']) {
        return time_zone(text);
    }
    let steps: Vec<&str> = text.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    time_zone(&steps.join("/"))
}
