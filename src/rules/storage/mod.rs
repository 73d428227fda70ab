//! Volumes, claims and the storage.k8s.io group.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
