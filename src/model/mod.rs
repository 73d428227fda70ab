//! What every layer speaks of: documents, the schema table and its views, formats, releases and gates.

pub(crate) mod cluster;
pub(crate) mod collect;
pub(crate) mod document;
pub(crate) mod error;
pub(crate) mod formats;
pub(crate) mod generated;
mod key;
mod object;
pub(crate) mod schema;
pub(crate) mod view;
pub(crate) mod wording;
pub(crate) mod work;

pub use error::Error;
pub(crate) use key::Key;
pub use object::Object;

/// Where an object goes that needs a namespace and names none.
pub(crate) const DEFAULT_NAMESPACE: &str = "default";
