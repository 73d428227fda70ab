//! API priority and fairness.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
