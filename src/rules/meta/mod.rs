//! What all kinds share: object metadata, labels and selectors.

mod labels;
mod object;
pub(crate) mod system;

pub(crate) use labels::{annotations, labels, selector, selects};
pub(crate) use object::{finalizers_have_domains, validate};
