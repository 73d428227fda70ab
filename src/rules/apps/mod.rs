//! Workloads that keep Pods running.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
