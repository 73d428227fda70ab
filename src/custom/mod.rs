//! Custom resources, their definitions, and the CEL expressions of built-in kinds.

pub(crate) mod expression;
mod store;

pub(crate) use store::Definitions;

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
