//! Cuts text into documents where kubectl does: at `---` lines, and between JSON objects.

use std::ops::Range;

use super::{Content, Entry, Remark, lists, pasted};
use crate::model::document::limits::{LARGEST_LIST, LARGEST_OBJECT, Limit};
use crate::model::document::{Span, yaml};

/// kubectl ends a document at any line that starts so.
pub(super) const SEPARATOR: &str = "---";
/// The same, with the line break before it.
pub(crate) const LATER_SEPARATOR: &str = "\n---";

/// Calls `each` with every entry of `text`, in order.
pub(crate) fn read(text: &str, each: &mut dyn FnMut(Entry)) {
    let mut start = 0;
    for separator in separators(text).chain(std::iter::once(text.len()..text.len())) {
        let mut rest = start..separator.start;
        if start == 0 {
            rest.start = read_json(slice(text, &rest), each);
        }
        read_yaml(text, rest, each);
        let after = slice(text, &separator).strip_prefix(SEPARATOR).unwrap_or_default().trim();
        start = separator.end;
        if !after.is_empty() && !after.starts_with('#') {
            let message = "kubectl allows only a comment after \"---\"; start a new line";
            each(broken(separator, Remark::new(Span { start: 0, end: 3 }, message)));
        }
    }
}

/// The text between the separators, each part with the number of lines before it.
pub(crate) fn documents(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut start, mut lines) = (0, 0);
    separators(text).chain(std::iter::once(text.len()..text.len())).map(move |separator| {
        let (before, document) = (lines, slice(text, &(start..separator.start)));
        lines += 1 + memchr::memchr_iter(b'\n', document.as_bytes()).count();
        start = separator.end;
        (before, document)
    })
}

/// The lines that start with `---`, each with its line break.
fn separators(text: &str) -> impl Iterator<Item = Range<usize>> {
    let later = memchr::memmem::find_iter(text.as_bytes(), LATER_SEPARATOR)
        .map(|line_break| line_break + 1);
    text.starts_with(SEPARATOR).then_some(0).into_iter().chain(later).map(|start| {
        let line = slice(text, &(start..text.len())).split_inclusive('\n').next();
        start..start + line.map_or(0, str::len)
    })
}

fn slice<'t>(text: &'t str, range: &Range<usize>) -> &'t str {
    text.get(range.clone()).unwrap_or_default()
}

/// Reads the JSON objects that a file starts with, and says where YAML takes over.
fn read_json(text: &str, each: &mut dyn FnMut(Entry)) -> usize {
    let mut start = 0;
    for count in 0.. {
        let rest = slice(text, &(start..text.len()));
        if !rest.trim_start().starts_with('{') {
            break;
        }
        // Past the limit, the parser must see no end.
        let (allowed, _) = rest.split_at(rest.floor_char_boundary(LARGEST_LIST));
        match yaml::parse_json(allowed) {
            Ok((parsed, end)) => {
                match past_size_limit(slice(rest, &(0..end))) {
                    Some(flaw) => each(broken(start..start + end, flaw)),
                    None => lists::flatten(parsed, start..start + end, each),
                }
                start += end;
            }
            Err(flaw) => {
                // Up to the second object, kubectl tries YAML too.
                let too_large = past_size_limit(rest).filter(|_| allowed.len() < rest.len());
                let is_meant_as_json = rest.trim_start_matches(is_opening).starts_with('"');
                if too_large.is_none()
                    && count < 2
                    && (!is_meant_as_json || yaml::parse(rest).is_ok())
                {
                    break;
                }
                each(broken(start..text.len(), too_large.unwrap_or(flaw)));
                return text.len();
            }
        }
    }
    start
}

fn is_opening(character: char) -> bool {
    character == '{' || character.is_whitespace()
}

fn read_yaml(text: &str, document: Range<usize>, each: &mut dyn FnMut(Entry)) {
    let source = slice(text, &document);
    if source.trim_ascii().is_empty() {
        return;
    }
    let each = &mut |mut entry: Entry| {
        if let (Content::Broken(flaw), false) = (&mut entry.content, entry.is_item) {
            pasted::explain(flaw, source);
        }
        each(entry);
    };
    match past_size_limit(source).map_or_else(|| yaml::parse(source), Err) {
        Ok(parsed) => lists::flatten(parsed, document, each),
        Err(_) if source.starts_with('%') => {
            let message = "kubectl cannot read a directive such as %YAML; remove the line";
            each(broken(document, Remark::new(Span { start: 0, end: 1 }, message)));
        }
        Err(flaw) => each(broken(document, flaw)),
    }
}

fn past_size_limit(source: &str) -> Option<Remark> {
    let limit = match source.len() {
        ..=LARGEST_OBJECT => return None,
        _ if !source.contains("items") => Limit::ObjectSize,
        size if size > LARGEST_LIST => Limit::ListSize,
        _ => return None,
    };
    Some(Remark::new(Span { start: 0, end: 1 }, limit))
}

fn broken(document: Range<usize>, flaw: Remark) -> Entry {
    Entry { document, content: Content::Broken(flaw), is_item: false, losses: Vec::new() }
}
