//! The cluster's own records: namespaces, nodes, quotas, leases and events.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
