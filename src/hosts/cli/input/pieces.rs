//! Reads an input piece by piece, as UTF-8 or as UTF-16 with a byte order mark.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::vec;

use super::Input;
use crate::hosts::cli::about;
use crate::project::manifest::split::{Lists, Piece, Splitter};

const READ_SIZE: usize = 64 << 10;

type Stream<'i> = Box<dyn Read + Send + 'i>;

/// At least one, even of an empty file.
pub(in crate::hosts::cli) struct Pieces<'i> {
    path: &'i Path,
    state: State<'i>,
    decoder: encoding_rs::Decoder,
    splitter: Splitter,
    ready: vec::IntoIter<Piece>,
}

enum State<'i> {
    Closed(&'i Input),
    Open(Stream<'i>),
    Finished,
}

impl Input {
    pub fn pieces(&self) -> Pieces<'_> {
        self.split(Lists::Whole)
    }

    pub(super) fn split(&self, lists: Lists) -> Pieces<'_> {
        Pieces::starting(&self.path, State::Closed(self), lists)
    }
}

impl<'i> Pieces<'i> {
    pub fn of_snapshot(path: &'i Path, stream: Stream<'i>) -> Self {
        Self::starting(path, State::Open(stream), Lists::Split)
    }

    fn starting(path: &'i Path, state: State<'i>, lists: Lists) -> Self {
        let (decoder, splitter) = (encoding_rs::UTF_8.new_decoder(), Splitter::new(lists));
        Self { path, state, decoder, splitter, ready: vec::IntoIter::default() }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Finished) && self.ready.len() == 0
    }

    /// As many as are worth sharing among the cores. None at the end.
    pub fn next_batch(&mut self) -> Option<Vec<<Self as Iterator>::Item>> {
        const BYTES_AT_ONCE: usize = 1 << 20;
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BYTES_AT_ONCE
            && let Some(piece) = self.next()
        {
            size += piece.as_ref().map_or(0, |piece| piece.text.len());
            batch.push(piece);
        }
        (!batch.is_empty()).then_some(batch)
    }

    fn read(&mut self) -> io::Result<Option<Cow<'i, Piece>>> {
        while self.ready.len() == 0 {
            // It stays finished after an error.
            let mut stream: Stream = match std::mem::replace(&mut self.state, State::Finished) {
                State::Finished => break,
                State::Open(stream) => stream,
                State::Closed(Input { cached: Some(all), .. }) => {
                    return Ok(Some(Cow::Borrowed(all)));
                }
                State::Closed(Input { held: Some(bytes), .. }) => Box::new(bytes.as_slice()),
                State::Closed(input) => Box::new(input.open()?),
            };
            let mut bytes = Vec::with_capacity(8 << 10);
            let is_last =
                stream.by_ref().take(READ_SIZE as u64).read_to_end(&mut bytes)? < READ_SIZE;
            let room = self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
            let mut text = String::with_capacity(room);
            _ = self.decoder.decode_to_string(&bytes, &mut text, is_last);
            self.ready = self.splitter.feed(&text, is_last).map_err(io::Error::other)?.into_iter();
            if !is_last {
                self.state = State::Open(stream);
            }
        }
        Ok(self.ready.next().map(Cow::Owned))
    }
}

impl<'i> Iterator for Pieces<'i> {
    type Item = io::Result<Cow<'i, Piece>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map_err(|error| about(self.path, error)).transpose()
    }
}
