//! Job and CronJob.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
