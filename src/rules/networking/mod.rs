//! Ingress, network policy, endpoints and address ranges.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
