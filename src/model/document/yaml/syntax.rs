//! What to say of text that does not parse.

use granit_parser::{ErrorKind, ScanError};

use super::Remark;
use crate::model::document::Span;
use crate::model::document::limits::Limit;

fn at(offset: usize) -> Span {
    Span { start: offset as u32, end: offset as u32 + 1 }
}

/// kubectl refuses these anywhere, even in a comment.
pub(super) fn refuse_control_characters(source: &str) -> Result<(), Remark> {
    // Without an early exit, this compiles to vector instructions.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    if source.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return Ok(());
    }
    let is_refused = |&(_, character): &(usize, char)| match character {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        other => other.is_control(),
    };
    let Some((offset, character)) = source.char_indices().find(is_refused) else { return Ok(()) };
    let hint = match character {
        '\u{1b}' => "; was the file saved from a program's coloured output?",
        '\0' => "; is the file binary, or UTF-16 without a byte order mark?",
        _ => "; remove it",
    };
    let code = u32::from(character);
    Err(Remark::new(at(offset), format!("YAML does not allow the character U+{code:04X}{hint}")))
}

pub(super) fn explain(error: &ScanError) -> Remark {
    let span = at(error.marker().byte_offset().unwrap_or_default());
    let cause = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return Remark::new(span, Limit::Nesting),
        ErrorKind::UnknownAnchor => {
            "no anchor of this name comes before it in the same document; quote a value that starts with \"*\""
        }
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "a key cannot stand here; check the indentation, or quote a value that holds \": \""
        }
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            "this does not line up with the keys or items before it; check the indentation"
        }
        ErrorKind::SimpleKeyExpected => "a key must be followed by \": \"",
        ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar
        | ErrorKind::TabAtBlockScalarStart
        | ErrorKind::TabNotAllowed => "a tab cannot indent; use spaces",
        ErrorKind::UnknownQuotedScalarEscape => {
            "unknown escape between double quotes; double the backslash, or use single quotes"
        }
        // The parser's own text names the character, which may be the first of a secret.
        ErrorKind::UnexpectedCharacter { .. } => {
            "a value cannot start with this character; put the value in quotes"
        }
        other => return Remark::new(span, format!("invalid YAML: {other}")),
    };
    Remark::new(span, format!("invalid YAML: {cause}"))
}

pub(super) fn explain_json(error: &serde_json::Error, source: &str) -> Remark {
    let lines = source.split_inclusive('\n');
    let before: usize = lines.take(error.line().saturating_sub(1)).map(str::len).sum();
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let prefix = if error.is_data() { "" } else { "invalid JSON: " };
    Remark::new(at(before + error.column().saturating_sub(1)), format!("{prefix}{cause}"))
}
