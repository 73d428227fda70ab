//! Kinds of text that schemas and CEL both speak of, read as Go reads them.

mod email;
pub(super) mod formats;
pub(super) mod pattern;
pub(super) mod times;
pub(super) mod url;

/// What `\n` and its kin stand for.
pub(super) fn control_character(letter: char) -> Option<char> {
    "abtnvfr".find(letter).map(|index| char::from(7 + index as u8))
}

/// Whether it has only letters, marks, numbers, punctuation, symbols and plain spaces.
pub(super) fn is_printable(text: &str) -> bool {
    // Rust escapes all others, and a mark only at the start of a string.
    let is_kept = |letter| format!(" {letter}").escape_debug().count() == 2;
    text.chars().all(|letter| matches!(letter, ' '..='~') || is_kept(letter))
}
