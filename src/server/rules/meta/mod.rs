//! What all kinds share: object metadata, labels and selectors.

mod labels;
mod object;
pub(crate) mod system;

pub(crate) use labels::{
    ANNOTATIONS_LIMIT, annotations, labels, selector, selects, values_fit_operator,
};
pub(crate) use object::{finalizers_have_domains, named_once, standard, validate};
