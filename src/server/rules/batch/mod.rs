//! Job and CronJob.

pub(crate) mod cron_job;
mod failure_policy;
mod generated;
mod indexes;
mod job;
mod spec;
mod update;

pub(crate) use generated::NEW_UID;

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] =
    &[Rules::of::<api::batch_v1::Job>(&["batch"]), Rules::of::<api::batch_v1::CronJob>(&["batch"])];
