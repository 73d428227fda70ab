//! A short cut for the plain block style in which nearly all manifests are written.
//!
//! It builds just what the parser and the builder would, in a fraction of their time. At anything
//! else, and at any flaw, it gives up and leaves the whole document to them.

use std::borrow::Cow;

use super::{Parsed, Remark, builder, keys, scalar};
use crate::model::document::tree::{Key, NodeId, Value};
use crate::model::document::{Document, Raw, Span};

/// Each is well within the limit that the parser or the builder has.
const LONGEST_SOURCE: usize = 1 << 20;
const LONGEST_KEY: usize = 512;
const DEEPEST: usize = 64;

pub(super) fn read(source: &str) -> Option<Parsed> {
    // Without an early exit, this compiles to vector instructions.
    let is_plain = source.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
    if !is_plain || source.len() > LONGEST_SOURCE {
        return None;
    }
    let (document, losses) = (Document::with_capacity(source.len()), Vec::new());
    let mut reader = Reader { source, at: 0, column: None, document, losses };
    reader.find_content();
    reader.column.filter(|&column| column == 0)?;
    reader.map(0, 0)?;
    reader.document.has_unique_keys = true;
    Some(Parsed { document: reader.document, losses: reader.losses })
}

struct Reader<'s> {
    source: &'s str,
    at: usize,
    /// Where the content of the line starts. None at the end.
    column: Option<usize>,
    document: Document,
    losses: Vec<Remark>,
}

/// A scalar on one line.
struct Word<'s> {
    text: Cow<'s, str>,
    span: Span,
    is_quoted: bool,
}

impl Word<'_> {
    fn meaning(&self) -> Raw<'_> {
        if self.is_quoted { Raw::Text(&self.text) } else { scalar::resolve(&self.text) }
    }
}

fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_blanks(&mut self) -> usize {
        let count = self.rest().iter().take_while(|&&byte| byte == b' ').count();
        self.at += count;
        count
    }

    fn skip_line(&mut self) {
        self.at =
            memchr::memchr(b'\n', self.rest()).map_or(self.source.len(), |at| self.at + at + 1);
    }

    /// From the start of a line, past empty lines and comments.
    fn find_content(&mut self) {
        self.column = loop {
            let column = self.skip_blanks();
            match self.rest() {
                [] => break None,
                [b'\n' | b'#', ..] => self.skip_line(),
                _ => break Some(column),
            }
        };
    }

    /// Goes on to the next content, unless this line has more.
    fn end_line(&mut self) -> Option<()> {
        self.skip_blanks();
        match self.rest() {
            [b'\n', ..] => self.at += 1,
            [b'#', ..] if self.source.as_bytes().get(self.at - 1) == Some(&b' ') => {
                self.skip_line()
            }
            [] => {}
            _ => return None,
        }
        self.find_content();
        Some(())
    }

    fn is_at(&self, mark: u8) -> bool {
        matches!(self.rest(), [first] | [first, b' ' | b'\n', ..] if *first == mark)
    }

    fn set(&self, id: NodeId, value: Value, span: Span) {
        self.document
            .edit(id, |node| (node.value, node.value_span, node.written) = (value, span, true));
    }

    fn set_word(&mut self, id: NodeId, word: &Word) -> Option<()> {
        let value = builder::value_of(word.meaning(), &mut self.document)?;
        self.set(id, value, word.span);
        Some(())
    }

    /// One without quotes ends at a colon, a comment or the end of the line.
    fn word(&mut self) -> Option<Word<'s>> {
        let (start, rest) = (self.at, self.rest());
        match rest {
            [quote @ (b'"' | b'\''), ..] => return self.quoted(*quote),
            [b'-', b' ' | b'\n', ..] | [b'-'] | [b'.', b'.', b'.', ..] | [b'-', b'-', b'-', ..] => {
                return None;
            }
            [
                b'a'..=b'z'
                | b'A'..=b'Z'
                | b'0'..=b'9'
                | b'-'
                | b'/'
                | b'.'
                | b'_'
                | b'$'
                | b'~'
                | b'('
                | b'^'
                | b'+',
                ..,
            ] => {}
            _ => return None,
        }
        let mut length = 0;
        loop {
            let ahead = rest.get(length..)?;
            length += ahead
                .iter()
                .position(|byte| matches!(byte, b':' | b'#' | b'\n'))
                .unwrap_or(ahead.len());
            match rest.get(length - 1..)? {
                [_]
                | [_, b'\n', ..]
                | [b' ', b'#', ..]
                | [_, b':']
                | [_, b':', b' ' | b'\n', ..] => break,
                _ => length += 1,
            }
        }
        self.at += length;
        let text = self.source.get(start..self.at)?.trim_ascii_end();
        Some(Word { text: text.into(), span: span(start, start + text.len()), is_quoted: false })
    }

    fn quoted(&mut self, quote: u8) -> Option<Word<'s>> {
        let (start, mut has_pairs) = (self.at, false);
        loop {
            self.at += 1;
            let escape = if quote == b'"' { b'\\' } else { quote };
            self.at += memchr::memchr3(quote, escape, b'\n', self.rest())?;
            match self.rest() {
                [b'\'', b'\'', ..] => (self.at, has_pairs) = (self.at + 1, true),
                [end, ..] if *end == quote => break,
                _ => return None,
            }
        }
        let inside = self.source.get(start + 1..self.at)?;
        self.at += 1;
        let text = if has_pairs { inside.replace("''", "'").into() } else { inside.into() };
        Some(Word { text, span: span(start, self.at), is_quoted: true })
    }

    fn map(&mut self, id: NodeId, depth: usize) -> Option<()> {
        let (column, mut first_key) = (self.column?, None);
        while self.column == Some(column) {
            let word = self.word()?;
            if !self.is_at(b':')
                || self.at - word.span.start as usize > LONGEST_KEY
                || depth > DEEPEST
            {
                return None;
            }
            let key = Key::Entry(self.document.keep(&scalar::key_text(word.meaning())?));
            let entry = self.document.append(id, key);
            self.document.edit(entry, |node| node.key_span = word.span);
            first_key.get_or_insert(word.span);
            let colon = self.at;
            self.at += 1;
            if self.end_line().is_none() {
                self.inline(entry, column)?;
            } else if self.column >= Some(column) && self.is_at(b'-') {
                self.list(entry, column, depth + 1)?;
            } else if self.column > Some(column) {
                self.map(entry, depth + 1)?;
            } else {
                self.set(entry, Value::Null, span(colon, colon));
            }
        }
        keys::settle(self.document.root().at(id), &[], &mut self.losses);
        self.set(id, Value::Map, first_key?);
        (self.column < Some(column)).then_some(())
    }

    fn list(&mut self, id: NodeId, key_column: usize, depth: usize) -> Option<()> {
        let (column, mut start) = (self.column?, self.at);
        for index in 0.. {
            self.at += 1;
            let item_column = column + 1 + self.skip_blanks();
            // The parser places a list that is not indented at its first item.
            if index == 0 && column == key_column {
                start = self.at;
            }
            let (item, at) = (self.document.append(id, Key::Index(index)), self.at);
            let is_map = self.word().is_some() && self.is_at(b':');
            self.at = at;
            if is_map {
                self.column = Some(item_column);
                self.map(item, depth + 1)?;
            } else {
                self.inline(item, column)?;
            }
            if self.column != Some(column) || !self.is_at(b'-') {
                break;
            }
        }
        self.set(id, Value::List, span(start, start + 1));
        (self.column <= Some(column)).then_some(())
    }

    /// A value that starts on the line of its key or dash, which stands in `column`.
    fn inline(&mut self, id: NodeId, column: usize) -> Option<()> {
        let opening = span(self.at, self.at + 1);
        match self.rest() {
            [b'|', b'\n', ..] => return self.literal(id, column, "\n"),
            [b'|', b'-', b'\n', ..] => return self.literal(id, column, ""),
            [b'{', b'}', ..] => {
                self.at += 2;
                self.set(id, Value::Map, opening);
            }
            [b'[', ..] => {
                self.brackets(id)?;
                self.set(id, Value::List, opening);
            }
            _ => {
                let word = self.word()?;
                self.set_word(id, &word)?;
            }
        }
        self.end_line()
    }

    /// Nothing, or quoted texts.
    fn brackets(&mut self, id: NodeId) -> Option<()> {
        for index in 0.. {
            self.at += 1;
            self.skip_blanks();
            if let [quote @ (b'"' | b'\''), ..] = self.rest() {
                let (item, word) =
                    (self.document.append(id, Key::Index(index)), self.quoted(*quote)?);
                self.set_word(item, &word)?;
                self.skip_blanks();
                if self.rest().starts_with(b",") {
                    continue;
                }
            }
            break;
        }
        self.rest().starts_with(b"]").then(|| self.at += 1)
    }

    fn literal(&mut self, id: NodeId, column: usize, ending: &str) -> Option<()> {
        self.skip_line();
        let (mut text, mut indent) = (String::new(), None);
        while !self.rest().is_empty() {
            let (start, blanks) = (self.at, self.skip_blanks());
            let is_empty = self.rest().starts_with(b"\n");
            let indent = *indent.get_or_insert((blanks > column && !is_empty).then_some(blanks));
            if blanks < indent? && !is_empty {
                self.at = start;
                break;
            }
            self.skip_line();
            text += self
                .source
                .get(start + blanks.min(indent?)..self.at)
                .filter(|line| line.ends_with('\n'))?;
        }
        text.truncate(indent.and(Some(text.trim_end_matches('\n').len()))?);
        let value = Value::Text(self.document.keep(&(text + ending)));
        self.set(id, value, Span::default());
        self.find_content();
        Some(())
    }
}

#[cfg(test)]
mod tests;
