//! Reads small files once, on every core. The search for definitions would read each again, on one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Input;

/// Files past this are read when their turn comes, so that memory does not grow with a repository.
const MOST_BYTES: usize = 16 << 20;

/// A file that cannot be read is left for its turn, which reports it.
pub(in crate::hosts::cli) fn read_ahead(inputs: &mut [Input]) {
    if inputs.len() <= 1 {
        return;
    }
    let used = AtomicUsize::new(0);
    let is_wanted = |input: &&mut Input| {
        input.held.is_none() && input.foreign.is_none() && used.load(Relaxed) < MOST_BYTES
    };
    inputs.par_iter_mut().filter(is_wanted).for_each(|input| {
        input.cached = whole(input).inspect(|bytes| _ = used.fetch_add(bytes.len(), Relaxed));
    });
}

/// None for a file of several blocks.
fn whole(input: &Input) -> Option<Vec<u8>> {
    let mut blocks = input.blocks();
    let mut bytes = blocks.next()?.ok().filter(|_| blocks.is_finished)?.bytes.into_owned();
    bytes.shrink_to_fit();
    Some(bytes)
}
