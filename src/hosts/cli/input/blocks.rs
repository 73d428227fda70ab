//! Reads an input in blocks of whole documents, so that memory does not grow with its length.

use std::borrow::Cow;
use std::io::{self, Read};

use super::Input;
use crate::document::limits::LARGEST_LIST;
use crate::hosts::cli::about;

const BLOCK_SIZE: usize = 64 << 10;
/// Room for the largest List in UTF-16.
pub(super) const LARGEST_BLOCK: usize = 2 * LARGEST_LIST;
pub(super) const SEPARATOR: &[u8] = b"\n---";

pub(in crate::hosts::cli) struct Block<'i> {
    pub bytes: Cow<'i, [u8]>,
    pub first_line: usize,
}

pub(in crate::hosts::cli) struct Blocks<'i> {
    input: &'i Input,
    reader: Option<Box<dyn Read + Send + 'i>>,
    /// Read, but part of the next block.
    pending: Vec<u8>,
    line: usize,
    pub is_finished: bool,
}

impl Input {
    /// At least one, even of an empty file.
    pub fn blocks(&self) -> Blocks<'_> {
        Blocks { input: self, reader: None, pending: Vec::new(), line: 1, is_finished: false }
    }
}

impl<'i> Iterator for Blocks<'i> {
    type Item = io::Result<Block<'i>>;

    fn next(&mut self) -> Option<Self::Item> {
        // It stays finished unless a block ends before the input does.
        if std::mem::replace(&mut self.is_finished, true) {
            return None;
        }
        Some(self.read().map_err(|error| about(&self.input.path, error)))
    }
}

impl<'i> Blocks<'i> {
    fn read(&mut self) -> io::Result<Block<'i>> {
        if let Some(bytes) = &self.input.cached {
            return Ok(Block { bytes: bytes.into(), first_line: 1 });
        }
        let mut reader: Box<dyn Read + Send> = match (self.reader.take(), &self.input.held) {
            (Some(reader), _) => reader,
            (None, Some(bytes)) => Box::new(bytes.as_slice()),
            (None, None) => Box::new(self.input.open()?),
        };
        let (mut bytes, first_line) = (std::mem::take(&mut self.pending), self.line);
        bytes.reserve(8 << 10);
        while bytes.len() <= LARGEST_BLOCK {
            let searched = bytes.len().saturating_sub(SEPARATOR.len() - 1);
            if reader.by_ref().take(BLOCK_SIZE as u64).read_to_end(&mut bytes)? < BLOCK_SIZE {
                return Ok(Block { bytes: bytes.into(), first_line });
            }
            let mut fresh = bytes.get(searched..).unwrap_or_default().windows(SEPARATOR.len());
            if let Some(line_break) = fresh.rposition(|window| window == SEPARATOR) {
                self.pending = bytes.split_off(searched + line_break + 1);
                self.line += memchr::memchr_iter(b'\n', &bytes).count();
                (self.reader, self.is_finished) = (Some(reader), false);
                return Ok(Block { bytes: bytes.into(), first_line });
            }
        }
        Err(endless())
    }
}

pub(super) fn endless() -> io::Error {
    let limit = LARGEST_BLOCK >> 20;
    io::Error::other(format!("goes on past the limit of {limit} MiB without a \"---\" line"))
}
