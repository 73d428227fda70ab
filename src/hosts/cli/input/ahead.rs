//! Reads small files once, on every core. The search for definitions would read each again, on one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Input;
use crate::project::manifest::split::Piece;

/// Files past this are read when their turn comes, so that memory does not grow with a repository.
const MOST_BYTES: usize = 16 << 20;

/// A file that cannot be read is left for its turn, which reports it.
pub(in crate::hosts::cli) fn read_ahead(inputs: &mut [Input]) {
    if inputs.len() <= 1 {
        return;
    }
    let used = AtomicUsize::new(0);
    let is_wanted = |input: &&mut Input| {
        input.held.is_none() && input.non_manifest.is_none() && used.load(Relaxed) < MOST_BYTES
    };
    inputs.par_iter_mut().filter(is_wanted).for_each(|input| {
        input.cached = whole(input).inspect(|piece| _ = used.fetch_add(piece.text.len(), Relaxed));
    });
}

/// None for a file of several pieces.
fn whole(input: &Input) -> Option<Piece> {
    let mut pieces = input.pieces();
    Some(pieces.next()?.ok().filter(|_| pieces.is_finished())?.into_owned())
}
