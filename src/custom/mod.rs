//! Custom resources, their definitions, and the CEL expressions of built-in kinds.

#[cfg(feature = "crds")]
mod cel;
mod choices;
mod definition;
pub(crate) mod expression;
mod resource;
mod rule;
mod schema;
mod store;
mod text;

#[cfg(feature = "crds")]
pub(crate) use resource::recall::sharing_outcomes;
pub(crate) use store::Definitions;

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] =
    &[Rules::of::<api::apiextensions_v1::CustomResourceDefinition>(&["apiextensions.k8s.io"])];

/// The small build runs no rules.
#[cfg(not(feature = "crds"))]
pub(crate) fn sharing_outcomes<T>(task: impl FnOnce() -> T) -> T {
    task()
}
