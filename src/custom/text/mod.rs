//! Kinds of text that schemas and CEL both speak of, read as Go reads them.

pub(super) mod formats;
pub(super) mod pattern;
mod pattern_syntax;
pub(super) mod times;
pub(super) mod url;

/// What `\n` and its kin stand for.
pub(super) fn control_character(letter: char) -> Option<char> {
    "abtnvfr".find(letter).map(|index| char::from(7 + index as u8))
}
