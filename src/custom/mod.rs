//! Custom resources and their definitions.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
