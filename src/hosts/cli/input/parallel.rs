//! Examines inputs on every core, and hands the verdicts over in their order.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

use super::blocks::{Block, Blocks};
use super::{Input, decode};
use crate::manifest::{self, Status, Verdict};
use crate::{Object, Report};

const FILES_IN_BATCH: usize = 32;
/// These are examined while one is printed. Each of their files may stay open until its turn.
const BATCHES_AHEAD: usize = 5;
const FILES_WORTH_A_BAR: usize = 400;
const BLOCKS_AT_ONCE: usize = 16;

type Judge<'a> = dyn Fn(&Input, Object) -> Report + Sync + 'a;
type Verdicts = io::Result<Vec<Verdict>>;
/// The verdicts on a file's first block, and the blocks that are left.
type Begun<'i> = (Verdicts, Option<Blocks<'i>>);
type Sink<'a> = dyn FnMut(&Input, Verdicts) -> io::Result<ControlFlow<()>> + 'a;

/// Calls `sink` at least once for each input, until it breaks off.
pub(in crate::hosts::cli) fn examine_all<'i>(
    inputs: &'i [Input],
    judge: &Judge,
    sink: &mut Sink,
) -> io::Result<()> {
    let begin_all = |batch: &'i [Input]| {
        map_in_order(batch.iter().collect(), |input| (input, begin(input, judge)))
    };
    if inputs.len() <= FILES_IN_BATCH {
        return finish(begin_all(inputs), judge, sink).map(drop);
    }
    let is_slow = inputs.len() > FILES_WORTH_A_BAR && io::stderr().is_terminal();
    let progress = is_slow
        .then(|| ProgressBar::new(inputs.len() as u64).with_finish(ProgressFinish::AndClear));
    rayon::in_place_scope_fifo(|scope| {
        let mut waiting = inputs.chunks(FILES_IN_BATCH).map(|batch| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| _ = sender.send(begin_all(batch)));
            receiver
        });
        let mut running: VecDeque<_> = waiting.by_ref().take(BATCHES_AHEAD).collect();
        while let Some(next) = running.pop_front() {
            let begun = next.recv().map_err(io::Error::other)?;
            running.extend(waiting.next());
            let count = begun.len() as u64;
            let flow = match &progress {
                Some(bar) => bar.suspend(|| finish(begun, judge, sink)).inspect(|_| bar.inc(count)),
                None => finish(begun, judge, sink),
            };
            if flow?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Most files have only one block.
fn begin<'i>(input: &'i Input, judge: &Judge) -> Begun<'i> {
    if let Some(why) = input.foreign {
        return (Ok(vec![Verdict::without_object(Status::Skipped(why), 1)]), None);
    }
    let mut blocks = input.blocks();
    let first = blocks.next().map_or(Ok(Vec::new()), |block| examine(input, block, judge));
    (first, Some(blocks).filter(|blocks| !blocks.is_finished))
}

fn finish<'i>(
    begun: Vec<(&'i Input, Begun<'i>)>,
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
