//! Users' text in a form that can steer neither a terminal nor a CI runner.

use std::borrow::Cow;

/// Controls, and the invisible characters that break or reorder a line.
fn steers(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// Runners look for `##[…]`, `##vso[…]` and the like anywhere in a line.
fn opens_command(before: &str) -> bool {
    before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).ends_with("##")
}

fn escaped<'t>(
    text: &'t str,
    is_harmful: impl Fn(&str, char) -> bool,
    escape: fn(char) -> String,
) -> Cow<'t, str> {
    let (mut shown, mut done) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        let (before, _) = text.split_at(at);
        if is_harmful(before, character) || character == '[' && opens_command(before) {
            shown.extend([before.split_at(done).1, &escape(character)]);
            done = at + character.len_utf8();
        }
    }
    if done == 0 { text.into() } else { (shown + text.split_at(done).1).into() }
}

/// One line. It may stand at the start of one, where `::` would open a workflow command.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    let indent = text.len() - text.trim_start().len();
    let command = text.trim_start().starts_with("::").then_some(indent);
    let escape = |character: char| match character {
        '\t' | '\n' | '\r' => character.escape_default().to_string(),
        _ => character.escape_unicode().to_string(),
    };
    escaped(text, |before, character| steers(character) || command == Some(before.len()), escape)
}

/// The same JSON, with escapes for what serde writes as it is.
#[cfg(feature = "cli")]
pub(super) fn inert_json(json: &str) -> Cow<'_, str> {
    let escape = |character| format!("\\u{:04x}", u32::from(character));
    escaped(json, |_, character| character != '\n' && steers(character), escape)
}
