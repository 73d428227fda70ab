//! Where kubectl's YAML 1.1 parser and our YAML 1.2 parser differ on what parses at all.

use granit_parser::{ErrorKind, Options, Parser, ScalarStyle};

/// Stands for a lone `-` between brackets, which only kubectl reads.
pub(super) const DASH: &str = "x";
/// Each repair scans the text again.
const MOST_RESCANNED: usize = 16 << 20;

pub(super) fn options() -> Options {
    granit_parser::options! { bom_inside_document_as_content: true }
}

/// The text with what only kubectl reads rewritten, every offset as it was. None if there is none.
pub(super) fn repaired(source: &str) -> Option<String> {
    let mut text = source.to_string();
    for _ in 0..MOST_RESCANNED / source.len().max(1) {
        let Some((start, replacement)) = first_repair(&text) else { break };
        text.replace_range(start..start + replacement.len(), &replacement);
    }
    (text != source).then_some(text)
}

fn first_repair(text: &str) -> Option<(usize, String)> {
    let error = Parser::new_from_str_with_options(text, options()).find_map(Result::err)?;
    let start = error.marker().byte_offset()?;
    let line = text.get(start..)?.lines().next()?;
    match error.kind() {
        ErrorKind::CommentNotSeparated if line.starts_with('#') => {
            Some((start, " ".repeat(line.len())))
        }
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if line.starts_with('-') => {
            Some((start, DASH.into()))
        }
        _ => None,
    }
}

/// Why kubectl cannot read a scalar that is `written` so.
#[inline]
pub(super) fn refusal(written: &str, style: ScalarStyle, in_flow: bool) -> Option<&'static str> {
    if in_flow && style.is_plain() && (written.starts_with(':') || written.contains('?')) {
        Some(
            "between brackets, kubectl needs quotes around a value that has a \"?\" or starts with \":\"",
        )
    } else if style.is_double_quoted()
        && written.contains('\\')
        && written.replace("\\\\", "").contains("\\/")
    {
        Some("in YAML, kubectl does not know the escape \"\\/\"; write \"/\"")
    } else {
        None
    }
}
