//! The syntax of single values. A format says what is wrong with one value, and needs no regex.

pub(crate) mod bytes;
pub(crate) mod ip;
pub(crate) mod names;
pub(crate) mod quantity;
pub(crate) mod time;

/// The flaw continues a sentence that starts with the value: "has an uppercase letter; …".
pub(crate) type Format = fn(&str) -> Result<(), String>;
