//! Where kubectl's YAML 1.1 parser and our YAML 1.2 parser differ on what parses at all.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Options, Parser, ScalarStyle};

/// Stands for a lone `-` between brackets, which only kubectl reads.
const DASH: &str = "x";
/// Stands for the escape `\'`, which only kubectl reads.
const APOSTROPHE: &str = "\\0";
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
        ErrorKind::UnknownQuotedScalarEscape => {
            let (offset, _) =
                escapes(text.get(start..)?).find(|(_, rest)| rest.starts_with('\''))?;
            Some((start + offset, APOSTROPHE.into()))
        }
        _ => None,
    }
}

/// The offset of each escape in double-quoted text, and all that follows its backslash.
fn escapes(written: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = written;
    std::iter::from_fn(move || {
        let (_, escape) = rest.split_once('\\')?;
        rest = escape.strip_prefix('\\').unwrap_or(escape);
        Some((written.len() - escape.len() - 1, escape))
    })
}

/// The value of a scalar that is `written` so, and that the parser read as `text` after repairs.
#[inline]
pub(super) fn restored<'t>(text: &'t str, written: &'t str, style: ScalarStyle) -> Cow<'t, str> {
    match text {
        DASH if written == "-" => written.into(),
        _ if style.is_double_quoted() && written.contains("\\'") => text.replace('\0', "'").into(),
        _ => text.into(),
    }
}

/// Why kubectl cannot read an alias that is `written` so.
pub(super) fn alias_refusal(written: &str) -> Option<&'static str> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"*-_".contains(&byte);
    (!written.bytes().all(is_allowed))
        .then_some("kubectl allows only letters, digits, \"-\" and \"_\" in an anchor's name")
}

/// Why kubectl cannot read a block of `text`. `before` is the source up to it.
pub(super) fn block_refusal(text: &str, before: &str) -> Option<&'static str> {
    let states_its_indentation = || {
        let header = before.trim_end().rsplit(['|', '>']).next().unwrap_or_default();
        header.trim_start_matches(['+', '-']).starts_with(|next: char| next.is_ascii_digit())
    };
    (text.trim_start_matches('\n').starts_with('\t') && !states_its_indentation()).then_some(
        "kubectl reads a block that starts with a tab only with its indent, as in \"|2\"",
    )
}

/// Why kubectl cannot read a scalar that is `written` so.
#[inline]
pub(super) fn refusal(written: &str, style: ScalarStyle, in_flow: bool) -> Option<&'static str> {
    if in_flow && style.is_plain() && (written.starts_with(':') || written.contains('?')) {
        Some(
            "between brackets, kubectl needs quotes around a value that has a \"?\" or starts with \":\"",
        )
    } else if style.is_double_quoted() {
        escapes(written).find_map(|(_, escape)| match escape.as_bytes() {
            [b'/', ..] => Some("in YAML, kubectl does not know the escape \"\\/\"; write \"/\""),
            [b'u', b'd' | b'D', b'8'..=b'f', ..] => {
                Some("in YAML, kubectl does not know surrogate pairs; write the character itself")
            }
            _ => None,
        })
    } else {
        None
    }
}
