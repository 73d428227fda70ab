//! Where Pods run and when they may be evicted: priorities, runtime classes and budgets.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
