//! Where the comments of a document start.

use granit_parser::{Event, Parser};

use super::dialect;

/// The offset of each `#` that opens one. Past a syntax error, any that may.
pub(crate) fn comments(source: &str) -> Vec<usize> {
    let repaired = dialect::repaired(source);
    let text = repaired.as_deref().unwrap_or(source);
    let events = Parser::new_from_str_with_options(text, dialect::options()).map_while(Result::ok);
    let mut scalars = events
        .filter(|(event, _)| matches!(event, Event::Scalar { .. }))
        .filter_map(|(_, span)| span.byte_range())
        .peekable();
    let (mut found, mut line_end) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'#', text.as_bytes()) {
        while scalars.next_if(|scalar| scalar.end <= at).is_some() {}
        let (before, rest) = text.split_at(at);
        let is_apart = before.is_empty() || before.ends_with([' ', '\t', '\n', '\u{feff}']);
        if at >= line_end && is_apart && scalars.peek().is_none_or(|scalar| at < scalar.start) {
            found.push(at);
            line_end = at + rest.find('\n').unwrap_or(rest.len());
        }
    }
    found
}
