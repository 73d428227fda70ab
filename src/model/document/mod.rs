//! An object as one flat tree whose nodes remember where they stand in the source.

mod compare;
mod cursor;
mod edit;
pub(crate) mod json;
pub(crate) mod limits;
mod place;
mod tree;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;

pub(crate) use cursor::{Children, Cursor, Raw};
pub(crate) use tree::{Document, Span};
