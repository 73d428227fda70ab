//! Examines inputs on every core, and hands the verdicts over in their order.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

use super::blocks::{Block, Blocks};
use super::{Input, decode};
use crate::manifest::{self, Status, Verdict};
use crate::{Object, Report};

/// Each of these, and of the next as many, may stay open until its turn comes.
const FILES_AT_ONCE: usize = 96;
const BLOCKS_AT_ONCE: usize = 16;

type Judge<'a> = dyn Fn(&Input, Object) -> Report + Sync + 'a;
type Verdicts = io::Result<Vec<Verdict>>;
type Sink<'a> = dyn FnMut(&Input, Verdicts) -> io::Result<ControlFlow<()>> + 'a;

/// Calls `sink` at least once for each input, until it breaks off.
pub(in crate::hosts::cli) fn examine_all<'i>(
    inputs: &'i [Input],
    judge: &Judge,
    sink: &mut Sink,
) -> io::Result<()> {
    let is_slow = inputs.len() > 4 * FILES_AT_ONCE && io::stderr().is_terminal();
    let progress = is_slow
        .then(|| ProgressBar::new(inputs.len() as u64).with_finish(ProgressFinish::AndClear));
    let begin_all =
        |batch: &'i [Input]| map_in_order(batch.iter().collect(), |it| begin(it, judge));
    let mut batches = inputs.chunks(FILES_AT_ONCE).peekable();
    let mut ahead = None;
    while let Some(batch) = batches.next() {
        let begun = ahead.take().unwrap_or_else(|| begin_all(batch));
        let finish = || finish(batch.iter().zip(begun), judge, sink);
        let hand_over = || match &progress {
            Some(bar) => bar.suspend(finish).inspect(|_| bar.inc(batch.len() as u64)),
            None => finish(),
        };
        // The next batch is examined while this one is printed.
        let flow = match batches.peek() {
            Some(next) => rayon::in_place_scope(|scope| {
                scope.spawn(|_| ahead = Some(begin_all(next)));
                hand_over()
            }),
            None => hand_over(),
        };
        if flow?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Most files have only one block.
fn begin<'i>(input: &'i Input, judge: &Judge) -> (Verdicts, Option<Blocks<'i>>) {
    if let Some(why) = input.foreign {
        return (Ok(vec![Verdict::without_object(Status::Skipped(why), 1)]), None);
    }
    let mut blocks = input.blocks();
    let first = blocks.next().map_or(Ok(Vec::new()), |block| examine(input, block, judge));
    (first, Some(blocks).filter(|blocks| !blocks.is_finished))
}

fn finish<'i>(
    begun: impl Iterator<Item = (&'i Input, (Verdicts, Option<Blocks<'i>>))>,
    judge: &Judge,
    sink: &mut Sink,
) -> io::Result<ControlFlow<()>> {
    for (input, (first, mut rest)) in begun {
        let later = std::iter::from_fn(|| {
            let blocks: Vec<_> = rest.as_mut()?.take(BLOCKS_AT_ONCE).collect();
            (!blocks.is_empty()).then(|| map_in_order(blocks, |block| examine(input, block, judge)))
        });
        for verdicts in [first].into_iter().chain(later.flatten()) {
            if sink(input, verdicts)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn examine(input: &Input, block: io::Result<Block>, judge: &Judge) -> Verdicts {
    let Block { bytes, first_line } = block?;
    Ok(manifest::examine(&decode(&bytes), first_line, input.sift, &|object| judge(input, object)))
}

/// One item is not worth starting threads for.
fn map_in_order<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match items.len() {
        ..=1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().map(work).collect(),
    }
}
