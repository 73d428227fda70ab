//! Dynamic resource allocation.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
