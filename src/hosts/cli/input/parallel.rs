//! Examines inputs on every core, and hands the verdicts over in their order.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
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
const BYTES_AT_ONCE: usize = 1 << 20;
/// While this many verdicts and findings wait to be printed, files wait for their turn.
const MOST_WAITING: usize = 50_000;

type Judge<'a> = dyn Fn(&Input, Object) -> Report + Sync + 'a;
type Verdicts = io::Result<Vec<Verdict>>;
/// The verdicts on a file's first block, if it was examined ahead, and the blocks that are left.
type Begun<'i> = (Option<Verdicts>, Option<Blocks<'i>>);
type Sink<'a> = dyn FnMut(&Input, Verdicts) -> io::Result<ControlFlow<()>> + 'a;

/// Calls `sink` at least once for each input, until it breaks off.
pub(in crate::hosts::cli) fn examine_all<'i>(
    inputs: &'i [Input],
    judge: &Judge,
    sink: &mut Sink,
) -> io::Result<()> {
    let backlog = &AtomicUsize::new(0);
    let begin_all = |batch: &'i [Input]| {
        map_in_order(batch.iter().collect(), |input| (input, begin(input, judge, backlog)))
    };
    let mut finish = |begun| finish(begun, judge, backlog, sink);
    if inputs.len() <= FILES_IN_BATCH {
        return finish(begin_all(inputs)).map(drop);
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
                Some(bar) => bar.suspend(|| finish(begun)).inspect(|_| bar.inc(count)),
                None => finish(begun),
            };
            if flow?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Most files have only one block.
fn begin<'i>(input: &'i Input, judge: &Judge, backlog: &AtomicUsize) -> Begun<'i> {
    let mut blocks = input.blocks();
    let first = match input.foreign {
        Some(why) => Ok(vec![Verdict::without_object(Status::Skipped(why), 1)]),
        None if backlog.load(Relaxed) > MOST_WAITING => return (None, Some(blocks)),
        None => blocks.next().map_or(Ok(Vec::new()), |block| examine(input, block, judge)),
    };
    backlog.fetch_add(weight(&first), Relaxed);
    (Some(first), Some(blocks).filter(|blocks| input.foreign.is_none() && !blocks.is_finished))
}

fn weight(verdicts: &Verdicts) -> usize {
    verdicts.iter().flatten().map(|verdict| 1 + verdict.diagnostics.len()).sum()
}

fn finish<'i>(
    begun: Vec<(&'i Input, Begun<'i>)>,
    judge: &Judge,
    backlog: &AtomicUsize,
    sink: &mut Sink,
) -> io::Result<ControlFlow<()>> {
    for (input, (first, mut rest)) in begun {
        backlog.fetch_sub(first.as_ref().map_or(0, weight), Relaxed);
        let later = std::iter::from_fn(|| {
            let (mut blocks, mut size) = (Vec::new(), 0);
            while size < BYTES_AT_ONCE
                && let Some(block) = rest.as_mut()?.next()
            {
                size += block.as_ref().map_or(0, |block| block.bytes.len());
                blocks.push(block);
            }
            (!blocks.is_empty()).then(|| map_in_order(blocks, |block| examine(input, block, judge)))
        });
        for verdicts in first.into_iter().chain(later.flatten()) {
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
