//! Splits a long text into pieces that parse alone, so that memory does not grow with its length.
//!
//! kubectl writes a whole cluster as one List, which is far past the limits for one document. Such a
//! List can become many short ones, by its indentation or its brackets and quotes alone. The parser
//! finds whatever is wrong.

pub(crate) use super::stream::LATER_SEPARATOR;
use super::stream::SEPARATOR;
use crate::model::document::limits::LARGEST_LIST;

/// Room for the largest List in UTF-16, for text that is not decoded yet.
pub(crate) const LONGEST_WITHOUT_SEPARATOR: usize = 2 * LARGEST_LIST;
const PIECE_SIZE: usize = 64 << 10;
/// What makes a piece a List, if the keys before the items do not. kubectl writes `kind` last.
const IDENTITY: [(&str, &str); 2] = [("apiVersion", "v1"), ("kind", "List")];

#[derive(Clone)]
pub(crate) struct Piece {
    pub text: String,
    /// Such that the items keep their line numbers.
    pub first_line: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Lists {
    #[default]
    Whole,
    /// An alias must then stay within its item.
    Split,
}

#[derive(Default)]
pub(crate) struct Splitter {
    lists: Lists,
    /// Read, and from `start` on in no piece yet.
    text: String,
    start: usize,
    scanned: usize,
    /// The line breaks before `start`.
    lines: usize,
    /// Where the current document begins, unless that is before `start`.
    document: usize,
    /// What opens the List whose items are being read.
    head: Option<String>,
    /// What stands before the text of the next piece, once a List has been cut.
    reopening: String,
    syntax: Syntax,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Default)]
enum Syntax {
    #[default]
    Unknown,
    Yaml {
        item_indent: Option<usize>,
    },
    Json {
        depth: usize,
        is_in_string: bool,
    },
}

pub(crate) fn endless() -> String {
    let limit = LONGEST_WITHOUT_SEPARATOR >> 20;
    format!("goes on past the limit of {limit} MiB without a \"{SEPARATOR}\" line")
}

impl Splitter {
    pub fn new(lists: Lists) -> Self {
        Self { lists, ..Self::default() }
    }

    /// Takes more text, and returns the pieces that are complete.
    pub fn feed(&mut self, more: &str, is_last: bool) -> Result<Vec<Piece>, String> {
        self.text.push_str(more);
        match self.lists {
            Lists::Whole if is_last => {}
            Lists::Whole => self.scan_for_separator(),
            Lists::Split => self.scan_for_items(),
        }
        if is_last {
            self.cut(self.text.len(), "");
        }
        let done = std::mem::take(&mut self.start);
        self.text.drain(..done);
        (self.scanned, self.document) =
            (self.scanned.saturating_sub(done), self.document.saturating_sub(done));
        if self.text.len() > LONGEST_WITHOUT_SEPARATOR {
            return Err(endless());
        } else if self.text.len() > LARGEST_LIST && self.lists == Lists::Split {
            let (line, limit) = (self.lines + 1, LARGEST_LIST >> 20);
            return Err(format!(
                "line {line}: goes on past the limit of {limit} MiB without a new object"
            ));
        }
        Ok(std::mem::take(&mut self.pieces))
    }

    /// Cuts before the last one.
    fn scan_for_separator(&mut self) {
        let from = self.scanned.saturating_sub(SEPARATOR.len());
        let fresh = self.text.as_bytes().get(from..).unwrap_or_default();
        if let Some(line_break) = memchr::memmem::rfind(fresh, LATER_SEPARATOR.as_bytes()) {
            self.cut(from + line_break + 1, "");
        }
        self.scanned = self.text.len();
    }

    fn scan_for_items(&mut self) {
        if let Syntax::Unknown = self.syntax {
            let inside = self.text.trim_start().strip_prefix('{');
            self.syntax = match inside.is_some_and(|rest| rest.trim_start().starts_with('"')) {
                true => Syntax::Json { depth: 0, is_in_string: false },
                false => Syntax::Yaml { item_indent: None },
            };
        }
        while self.scan_json().or_else(|| self.scan_line()).is_some() {}
    }

    /// Reads one whole line of YAML.
    fn scan_line(&mut self) -> Option<()> {
        let Syntax::Yaml { mut item_indent } = self.syntax else { return None };
        let (at, rest) = (self.scanned, self.text.get(self.scanned..)?);
        let line = rest.get(..=rest.find('\n')?)?;
        let content = line.trim_start_matches(' ');
        let (indent, end) = (line.len() - content.len(), at + line.len());
        let is_item =
            content.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_whitespace));
        let is_key = indent == 0 && !content.starts_with(['#', '\r', '\n']);
        if line.starts_with(SEPARATOR) {
            self.end_document(at);
            self.document = end;
        } else if is_item && self.head.is_some() {
            if item_indent.replace(item_indent.unwrap_or(indent)) == Some(indent) {
                self.cut_list(at);
            }
        } else if is_key && line.trim_end() == "items:" {
            let opening = self.text.get(self.document..end)?;
            (self.head, item_indent) = (Some(opening.into()), None);
        } else if is_key {
            self.head = None;
        }
        (self.scanned, self.syntax) = (end, Syntax::Yaml { item_indent });
        Some(())
    }

    /// Reads up to the next byte that gives JSON its shape.
    fn scan_json(&mut self) -> Option<()> {
        let Syntax::Json { mut depth, mut is_in_string } = self.syntax else { return None };
        let rest = self.text.as_bytes().get(self.scanned..)?;
        let matters = |byte: &u8| match is_in_string {
            true => matches!(byte, b'"' | b'\\'),
            false => matches!(byte, b'"' | b'{' | b'[' | b'}' | b']' | b',' | b'-'),
        };
        let at = self.scanned + rest.iter().position(matters)?;
        self.scanned = at + 1;
        match self.text.as_bytes().get(at)? {
            b'\\' => self.scanned += 1,
            b'"' => is_in_string = !is_in_string,
            b'[' if depth == 1 => {
                let opening = self.text.get(self.document..=at)?;
                let key = |it: &&str| {
                    it.trim_end_matches(['[', ':', ' ', '\r', '\n', '\t']).ends_with("\"items\"")
                };
                self.head = Some(opening).filter(key).map(String::from);
                depth += 1;
            }
            b'{' | b'[' => depth += 1,
            b'}' | b']' => {
                depth = depth.saturating_sub(1);
                self.head.take_if(|_| depth < 2);
                if depth == 0 {
                    self.end_document(at + 1);
                }
            }
            b',' if depth == 2 => self.cut_list(at),
            // After a separator comes YAML.
            b'-' if depth == 0 => {
                (self.scanned, self.syntax) = (at, Syntax::Yaml { item_indent: None });
                return Some(());
            }
            _ => {}
        }
        self.syntax = Syntax::Json { depth, is_in_string };
        Some(())
    }

    fn end_document(&mut self, end: usize) {
        if end - self.start >= PIECE_SIZE || !self.reopening.is_empty() {
            self.cut(end, "");
        }
        (self.head, self.document) = (None, end);
    }

    /// At the dash or the comma between two items.
    fn cut_list(&mut self, end: usize) {
        let Some(head) = self.head.clone().filter(|_| end - self.start >= PIECE_SIZE) else {
            return;
        };
        let has = |key| head.lines().any(|line| !line.starts_with('#') && line.contains(key));
        let lacking = IDENTITY.iter().filter(|(key, _)| !has(*key));
        if let Syntax::Json { .. } = self.syntax {
            let keys: String = lacking.map(|(key, value)| format!(",{key:?}:{value:?}")).collect();
            self.cut(end, &format!("]{keys}}}"));
            self.start += 1;
        } else {
            let keys: String = lacking.map(|(key, value)| format!("{key}: {value}\n")).collect();
            self.cut(end, &keys);
        }
        self.reopening = head;
    }

    fn cut(&mut self, end: usize, closing: &str) {
        let (own, reopening) = (
            self.text.get(self.start..end).unwrap_or_default(),
            std::mem::take(&mut self.reopening),
        );
        let breaks = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let first_line = (self.lines + 1).saturating_sub(breaks(&reopening));
        self.pieces.push(Piece { text: [&reopening, own, closing].concat(), first_line });
        (self.start, self.lines) = (end, self.lines + breaks(own));
    }
}
