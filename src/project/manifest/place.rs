//! Spans into lines and columns.

use std::ops::Range;

use crate::model::document::Span;

/// A longer line is not shown.
const LONGEST_EXCERPT: usize = 1000;
/// No look-up scans more than this, however long the lines are and wherever an alias leads.
const STRIDE: usize = 2048;

/// Both count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a person must edit, cut to its first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub start: Position,
    pub end_column: usize,
}

/// A place in bytes from the start of its document.
pub(super) struct Marked {
    pub part: Span,
    /// None if it is too long to show.
    pub line: Option<Span>,
}

pub(crate) struct Locator<'t> {
    text: &'t str,
    /// The position at each multiple of `STRIDE`, as far as it was needed.
    milestones: Vec<Position>,
    last: (usize, Position),
}

impl<'t> Locator<'t> {
    pub fn new(text: &'t str, first_line: usize) -> Self {
        let start = Position { line: first_line, column: 1 };
        Self { text, milestones: vec![start], last: (0, start) }
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let stride = offset / STRIDE;
        while self.milestones.len() <= stride {
            let end = self.milestones.len() * STRIDE;
            let next = self.milestones.last().map(|&from| self.walk(from, end - STRIDE..end));
            self.milestones.extend(next);
        }
        let (start, from) = match self.milestones.get(stride) {
            Some(&at) if !(stride * STRIDE..=offset).contains(&self.last.0) => {
                (stride * STRIDE, at)
            }
            _ => self.last,
        };
        self.last = (offset, self.walk(from, start..offset));
        self.last.1
    }

    fn walk(&self, from: Position, over: Range<usize>) -> Position {
        let passed = self.text.as_bytes().get(over).unwrap_or_default();
        let lines = memchr::memchr_iter(b'\n', passed).count();
        let last_line = passed.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_continuation = |byte: &&u8| matches!(byte, 0x80..0xc0);
        let characters = last_line.len() - last_line.iter().filter(is_continuation).count();
        let column = characters + if lines == 0 { from.column } else { 1 };
        Position { line: from.line + lines, column }
    }

    /// The place of `span`, which counts from the start of `document`.
    pub(super) fn place(&mut self, document: &Range<usize>, span: Span) -> (Place, Marked) {
        let mut offset = document.start + span.start as usize;
        // An error at the very end belongs to the last line that has text.
        if self.text.get(offset..document.end).is_none_or(|rest| rest.trim_start().is_empty()) {
            let source = self.text.get(document.clone()).unwrap_or_default();
            offset = offset.min(document.start + source.trim_end().len());
        }
        let start = self.position(offset);
        let (before, after) = around(self.text, self.last.0);
        let length = span.end.saturating_sub(span.start) as usize;
        let (marked, _) = after.split_at(after.ceil_char_boundary(length));
        let at = self.last.0.saturating_sub(document.start);
        let line =
            Span { start: at.saturating_sub(before.len()) as u32, end: (at + after.len()) as u32 };
        let place = Place { start, end_column: start.column + marked.chars().count().max(1) };
        let part = Span { start: at as u32, end: (at + marked.len()) as u32 };
        let is_short = before.len() + after.len() < LONGEST_EXCERPT - 4;
        (place, Marked { part, line: is_short.then_some(line) })
    }
}

/// The line before and after `offset`, as far as an excerpt reaches.
pub(super) fn around(text: &str, offset: usize) -> (&str, &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let far = before.ceil_char_boundary(before.len().saturating_sub(LONGEST_EXCERPT));
    let (_, before) = before.split_at(far);
    let (after, _) = after.split_at(after.floor_char_boundary(LONGEST_EXCERPT));
    let before = before.rsplit_once('\n').map_or(before, |(_, line)| line);
    (before, after.lines().next().unwrap_or_default())
}
