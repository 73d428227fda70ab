//! Pods, and the Pod template that workloads share.

pub(crate) mod field_refs;
pub(crate) mod node_selector;
pub(crate) mod resource_names;
pub(crate) mod resources;
pub(crate) mod template;
pub(crate) mod tolerations;

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];

/// The gated fields of a PodSpec, with those of its volumes.
pub(crate) const GATED: &[Gated] = &[];
