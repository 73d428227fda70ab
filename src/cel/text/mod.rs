//! Kinds of text that schemas and CEL both speak of, read as Go reads them.

mod email;
pub(crate) mod formats;
pub(crate) mod pattern;
pub(crate) mod times;
pub(crate) mod url;

/// What `\n` and its kin stand for.
pub(crate) fn control_character(letter: char) -> Option<char> {
    "abtnvfr".find(letter).map(|index| char::from(7 + index as u8))
}

/// Whether it has only letters, marks, numbers, punctuation, symbols and plain spaces.
pub(crate) fn is_printable(text: &str) -> bool {
    // Rust escapes all others, and a mark only at the start of a string.
    let is_kept = |letter| format!(" {letter}").escape_debug().count() == 2;
    text.chars().all(|letter| matches!(letter, ' '..='~') || is_kept(letter))
}
