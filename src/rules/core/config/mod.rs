//! What workloads read: ConfigMap, Secret and ServiceAccount.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
