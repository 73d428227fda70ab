//! HorizontalPodAutoscaler.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
