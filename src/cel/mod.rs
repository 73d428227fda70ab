//! The structural schemas of custom resources, and CEL, whose types and costs come from them.

pub(crate) mod choices;
#[cfg(feature = "crds")]
pub(crate) mod language;
pub(crate) mod rule;
pub(crate) mod schema;
pub(crate) mod text;

/// Whether the old object has the same expression. If not, it may use only what the release
/// before this one knows, so that the server can be rolled back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    New,
    Stored,
}
