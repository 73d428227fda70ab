//! How much input is read. `docs/limits.md` compares these with a server's own.

use std::fmt;

pub(crate) const LARGEST_OBJECT: usize = 16 << 20;
#[cfg(feature = "yaml")]
pub(crate) const LARGEST_LIST: usize = 64 << 20;
/// Each gets a verdict, which takes far more memory than the three bytes of `{},`.
#[cfg(feature = "yaml")]
pub(crate) const MOST_ITEMS: usize = 200_000;
/// The stages recurse, and a wasm module has little stack.
pub(super) const DEEPEST_NESTING: usize = 125;
/// A node takes far more memory than the two bytes of `0,`.
pub(super) const MOST_VALUES: u32 = 2_000_000;
/// Defaults, and the structs that rules look into, may grow a `{},` to kilobytes.
pub(crate) const MOST_LISTED_MAPS: usize = 200_000;
#[cfg(feature = "yaml")]
pub(super) const LARGEST_EXPANSION: usize = 4 << 20;
/// Each finding below a key repeats it.
pub(super) const LONGEST_KEY_IN_PATH: usize = 1024;
/// Each item of a List, and each finding, may repeat a kind, a name or a template's path.
#[cfg(feature = "yaml")]
pub(crate) const LONGEST_NAME_SHOWN: usize = 1024;
/// Of each severity, in one object.
pub(crate) const MOST_FINDINGS: usize = 100;
/// Past these in one text, an object shows only its first finding of each severity.
#[cfg(feature = "yaml")]
pub(crate) const MOST_DESCRIBED: usize = 10_000;

/// The limit that an input is past.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    ObjectSize,
    #[cfg(feature = "yaml")]
    ListSize,
    #[cfg(feature = "yaml")]
    Items,
    Nesting,
    Values,
    ListedMaps,
    #[cfg(feature = "yaml")]
    Expansion,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (excess, limit, unit) = match self {
            Self::ObjectSize => ("the object is larger than", LARGEST_OBJECT >> 20, "MiB"),
            #[cfg(feature = "yaml")]
            Self::ListSize => ("the List is larger than", LARGEST_LIST >> 20, "MiB"),
            #[cfg(feature = "yaml")]
            Self::Items => ("the List holds more than", MOST_ITEMS, "items"),
            Self::Nesting => ("the nesting is deeper than", DEEPEST_NESTING, "levels"),
            Self::Values => ("the document holds more than", MOST_VALUES as usize, "values"),
            Self::ListedMaps => ("the object's lists hold more than", MOST_LISTED_MAPS, "maps"),
            #[cfg(feature = "yaml")]
            Self::Expansion => ("the aliases expand to more than", LARGEST_EXPANSION >> 20, "MiB"),
        };
        write!(out, "{excess} the limit of {limit} {unit}")
    }
}
