//! How much input is read. `docs/limits.md` compares these with a server's own.

use std::fmt;

pub(crate) const LARGEST_OBJECT: usize = 16 << 20;
#[cfg(feature = "yaml")]
pub(crate) const LARGEST_LIST: usize = 64 << 20;
/// The stages recurse, and a wasm module has little stack.
pub(super) const DEEPEST_NESTING: usize = 125;
/// A node takes far more memory than the two bytes of `0,`.
pub(super) const MOST_VALUES: u32 = 2_000_000;
#[cfg(feature = "yaml")]
pub(super) const LARGEST_EXPANSION: usize = 4 << 20;

/// The limit that an input is past.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    ObjectSize,
    #[cfg(feature = "yaml")]
    ListSize,
    Nesting,
    Values,
    #[cfg(feature = "yaml")]
    Expansion,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (excess, limit, unit) = match self {
            Self::ObjectSize => ("the object is larger than", LARGEST_OBJECT >> 20, "MiB"),
            #[cfg(feature = "yaml")]
            Self::ListSize => ("the List is larger than", LARGEST_LIST >> 20, "MiB"),
            Self::Nesting => ("the nesting is deeper than", DEEPEST_NESTING, "levels"),
            Self::Values => ("the document holds more than", MOST_VALUES as usize, "values"),
            #[cfg(feature = "yaml")]
            Self::Expansion => ("the aliases expand to more than", LARGEST_EXPANSION >> 20, "MiB"),
        };
        write!(out, "{excess} the limit of {limit} {unit}")
    }
}
