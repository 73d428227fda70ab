//! Spans into lines and columns, and the source line that may be shown with them.

use std::ops::Range;

use crate::document::Span;

/// A longer line is not shown.
const LONGEST_EXCERPT: usize = 1000;

/// Both count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a person must edit, cut to its first line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub start: Position,
    pub end_column: usize,
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub line: String,
    pub marked: Range<usize>,
}

/// Walks from each offset to the next, so that nearby ones cost little even in a very long line.
pub(crate) struct Locator<'t> {
    text: &'t str,
    offset: usize,
    at: Position,
}

impl<'t> Locator<'t> {
    pub fn new(text: &'t str, first_line: usize) -> Self {
        Self { text, offset: 0, at: Position { line: first_line, column: 1 } }
    }

    fn between(&self, start: usize, end: usize) -> &'t str {
        self.text.get(start..end).unwrap_or_default()
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let passed = self.between(self.offset.min(offset), self.offset.max(offset));
        let lines = memchr::memchr_iter(b'\n', passed.as_bytes()).count();
        let step = |from: usize, by| if offset < self.offset { from - by } else { from + by };
        let column = match lines {
            0 => step(self.at.column, passed.chars().count()),
            _ => 1 + last_line(self.between(0, offset)).chars().count(),
        };
        (self.at, self.offset) = (Position { line: step(self.at.line, lines), column }, offset);
        self.at
    }

    /// The place of `span`, which counts from the start of `document`.
    pub fn place(&mut self, document: &Range<usize>, span: Span) -> Place {
        // An error at the very end belongs to the last line that has text.
        let last = document.start + self.between(document.start, document.end).trim_end().len();
        let start = self.position((document.start + span.start as usize).min(last));
        let (before, after) = around(self.text, self.offset);
        let length = span.end.saturating_sub(span.start) as usize;
        let (marked, _) = after.split_at(after.ceil_char_boundary(length));
        let excerpt = (before.len() + after.len() < LONGEST_EXCERPT - 4).then(|| Excerpt {
            line: format!("{before}{after}"),
            marked: before.len()..before.len() + marked.len(),
        });
        Place { start, end_column: start.column + marked.chars().count().max(1), excerpt }
    }
}

/// The line before and after `offset`, as far as an excerpt reaches.
pub(super) fn around(text: &str, offset: usize) -> (&str, &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let far = before.ceil_char_boundary(before.len().saturating_sub(LONGEST_EXCERPT));
    let (_, before) = before.split_at(far);
    let (after, _) = after.split_at(after.floor_char_boundary(LONGEST_EXCERPT));
    (last_line(before), after.lines().next().unwrap_or_default())
}

fn last_line(text: &str) -> &str {
    text.rsplit_once('\n').map_or(text, |(_, line)| line)
}
