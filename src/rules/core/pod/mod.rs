//! Pods, and the Pod template that workloads share.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
