//! Checks inputs on every core, and hands the verdicts over in their order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

use super::{Input, Pieces};
use crate::project::manifest::split::Piece;
use crate::project::{Project, Status, Verdict};

const FILES_IN_BATCH: usize = 32;
/// These are examined while one is printed. Each of their files may stay open until its turn.
const BATCHES_AHEAD: usize = 5;
const FILES_WORTH_A_BAR: usize = 400;
/// While this many verdicts and findings wait to be printed, files wait for their turn.
const MOST_WAITING: usize = 50_000;

type Verdicts = io::Result<Vec<Verdict>>;
/// The verdicts on a file's first piece, if it was examined ahead, and the pieces that are left.
type Begun<'i> = (Option<Verdicts>, Option<Pieces<'i>>);
type Sink<'a> = dyn FnMut(&Input, Verdicts) -> io::Result<ControlFlow<()>> + 'a;

/// Calls `sink` at least once for each input, until it breaks off.
pub(in crate::hosts::cli) fn check_all<'i>(
    project: &Project,
    inputs: &'i [Input],
    sink: &mut Sink,
) -> io::Result<()> {
    let backlog = &AtomicUsize::new(0);
    let begin_all = |batch: &'i [Input]| {
        map_in_order(batch.iter().collect(), |input| (input, begin(input, project, backlog)))
    };
    let mut finish = |begun| finish(begun, project, backlog, sink);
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

/// Most files have only one piece.
fn begin<'i>(input: &'i Input, project: &Project, backlog: &AtomicUsize) -> Begun<'i> {
    let mut pieces = input.pieces();
    let first = match input.non_manifest {
        Some(why) => Ok(vec![Verdict::without_object(Status::Skipped(why), 1)]),
        None if backlog.load(Relaxed) > MOST_WAITING => return (None, Some(pieces)),
        None => pieces.next().map_or(Ok(Vec::new()), |piece| check(input, piece, project)),
    };
    backlog.fetch_add(weight(&first), Relaxed);
    (
        Some(first),
        Some(pieces).filter(|pieces| input.non_manifest.is_none() && !pieces.is_finished()),
    )
}

fn weight(verdicts: &Verdicts) -> usize {
    verdicts.iter().flatten().map(|verdict| 1 + verdict.diagnostics.len()).sum()
}

fn finish<'i>(
    begun: Vec<(&'i Input, Begun<'i>)>,
    project: &Project,
    backlog: &AtomicUsize,
    sink: &mut Sink,
) -> io::Result<ControlFlow<()>> {
    for (input, (first, mut rest)) in begun {
        backlog.fetch_sub(first.as_ref().map_or(0, weight), Relaxed);
        let later = std::iter::from_fn(|| {
            let batch = rest.as_mut()?.next_batch()?;
            Some(map_in_order(batch, |piece| check(input, piece, project)))
        });
        for verdicts in first.into_iter().chain(later.flatten()) {
            if sink(input, verdicts)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn check(input: &Input, piece: io::Result<Cow<Piece>>, project: &Project) -> Verdicts {
    Ok(project.check(input.source(&*piece?)))
}

/// One item is not worth starting threads for.
pub(super) fn map_in_order<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    match items.len() {
        ..=1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().map(work).collect(),
    }
}
