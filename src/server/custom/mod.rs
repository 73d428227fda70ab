//! Custom resources and their definitions.

#[cfg(feature = "cli")]
pub(crate) mod catalog;
mod definition;
mod resource;
mod store;

pub(crate) use resource::Definition;
#[cfg(feature = "crds")]
pub(crate) use resource::recall::sharing_outcomes;
pub(crate) use store::Definitions;

use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] =
    &[Rules::of::<api::apiextensions_v1::CustomResourceDefinition>(&["apiextensions.k8s.io"])];

/// The small build runs no rules.
#[cfg(not(feature = "crds"))]
pub(crate) fn sharing_outcomes<T>(task: impl FnOnce() -> T) -> T {
    task()
}
