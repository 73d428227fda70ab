//! Finds a pattern in a text by following all its paths at once, a character at a time.

use std::ops::Range;

use super::class::Class;
use super::tree::{Anchor, Form, Piece, Tree};
use super::unicode;

/// In steps, what it takes to look up a letter's other cases.
const FOLDING: usize = 20;

#[derive(Clone, Copy)]
enum Step<'t> {
    Letter(u32),
    Class(&'t Class),
    Anchor(Anchor),
    /// Goes both ways, and prefers the first.
    Fork(usize, usize),
    Jump(usize),
}

/// The step that a path has come to, and where in the text it began.
type Path = (usize, usize);

pub(crate) struct Searcher<'t> {
    /// A path that goes past the last has found a match.
    steps: Vec<Step<'t>>,
    folds: bool,
    /// For each step, the last round in which a path came to it.
    reached: Vec<usize>,
    round: usize,
}

/// The search stopped, because its steps were not paid for.
pub(crate) struct Unpaid;

impl<'t> Searcher<'t> {
    pub(super) fn new(tree: &'t Tree) -> Self {
        let mut steps = Vec::new();
        write(&tree.root, &mut steps);
        let reached = vec![0; steps.len() + 1];
        Self { steps, folds: tree.ignores_case_somewhere, reached, round: 0 }
    }

    /// The match that Go finds from byte `from` on. `pay` is told of the steps as they are taken.
    pub fn find(
        &mut self,
        text: &str,
        from: usize,
        pay: fn(usize) -> bool,
    ) -> Result<Option<Range<usize>>, Unpaid> {
        let Some((head, tail)) = text.split_at_checked(from) else { return Ok(None) };
        let is_anchored = matches!(self.steps.first(), Some(Step::Anchor(Anchor::TextStart)));
        let (mut letters, mut before, mut at) = (tail.chars(), head.chars().next_back(), from);
        let (mut paths, mut survivors, mut found) = (Vec::new(), Vec::new(), None);
        loop {
            let letter = letters.next();
            if found.is_none() && (at == 0 || !is_anchored) {
                survivors.push((0, at));
            }
            paths.extend(survivors.drain(..).rev());
            let (end, taken) = self.advance(&mut paths, &mut survivors, [before, letter]);
            found = end.map(|start| start..at).or(found);
            if !pay(taken) {
                return Err(Unpaid);
            }
            let Some(letter) = letter else { return Ok(found) };
            if survivors.is_empty() && (found.is_some() || is_anchored) {
                return Ok(found);
            }
            (before, at) = (Some(letter), at + letter.len_utf8());
        }
    }

    /// Takes each of `paths`, from the last, over one letter. Returns the start of a match that
    /// ends before the letter, and the number of steps.
    fn advance(
        &mut self,
        paths: &mut Vec<Path>,
        survivors: &mut Vec<Path>,
        around: [Option<char>; 2],
    ) -> (Option<usize>, usize) {
        let [_, letter] = around;
        let cases = letter.filter(|_| self.folds).map(unicode::cases).unwrap_or_default();
        let mut taken = if self.folds { FOLDING } else { 1 };
        self.round += 1;
        while let Some((index, start)) = paths.pop() {
            taken += 1;
            match self.reached.get_mut(index) {
                Some(round) if *round != self.round => *round = self.round,
                _ => continue,
            }
            let next = (index + 1, start);
            match self.steps.get(index) {
                Some(Step::Letter(code)) if letter.map(u32::from) == Some(*code) => {
                    survivors.push(next)
                }
                Some(Step::Class(class)) => {
                    taken += class.parts.len();
                    survivors.extend(letter.filter(|own| class.has(*own, &cases)).map(|_| next));
                }
                Some(Step::Anchor(anchor)) if holds(*anchor, around) => paths.push(next),
                Some(Step::Fork(first, second)) => {
                    paths.extend([(*second, start), (*first, start)])
                }
                Some(Step::Jump(target)) => paths.push((*target, start)),
                Some(_) => {}
                None => {
                    // The paths that are left could find only what Go likes less.
                    paths.clear();
                    return (Some(start), taken);
                }
            }
        }
        (None, taken)
    }
}

fn holds(anchor: Anchor, around: [Option<char>; 2]) -> bool {
    let [before, after] = around;
    let is_word = |side: Option<char>| side.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    match anchor {
        Anchor::TextStart => before.is_none(),
        Anchor::TextEnd => after.is_none(),
        Anchor::LineStart => matches!(before, None | Some('\n')),
        Anchor::LineEnd => matches!(after, None | Some('\n')),
        Anchor::WordEdge => is_word(before) != is_word(after),
        Anchor::NoWordEdge => is_word(before) == is_word(after),
    }
}

fn write<'t>(piece: &'t Piece, steps: &mut Vec<Step<'t>>) {
    match &piece.form {
        Form::Letter(code) => steps.push(Step::Letter(*code)),
        Form::Class(class) => steps.push(Step::Class(class)),
        Form::Anchor(anchor) => steps.push(Step::Anchor(*anchor)),
        Form::Sequence(pieces) => pieces.iter().for_each(|piece| write(piece, steps)),
        Form::Choice(choices) => write_choice(choices, steps),
        Form::Repeat { piece, least, most, is_greedy } => {
            write_repeat(piece, *least, *most, *is_greedy, steps)
        }
    }
}

fn write_choice<'t>(choices: &'t [Piece], steps: &mut Vec<Step<'t>>) {
    let Some((last, others)) = choices.split_last() else { return };
    let mut exits = Vec::new();
    for choice in others {
        let fork = reserve(steps);
        write(choice, steps);
        exits.push(reserve(steps));
        fill(fork, steps, |next| Step::Fork(fork + 1, next));
    }
    write(last, steps);
    exits.into_iter().for_each(|exit| fill(exit, steps, Step::Jump));
}

fn write_repeat<'t>(
    piece: &'t Piece,
    least: usize,
    most: Option<usize>,
    is_greedy: bool,
    steps: &mut Vec<Step<'t>>,
) {
    let fork = |more, done| if is_greedy { Step::Fork(more, done) } else { Step::Fork(done, more) };
    let (mut exits, mut last_copy) = (Vec::new(), 0);
    for copy in 0..most.unwrap_or(least.max(1)) {
        exits.extend((copy >= least).then(|| reserve(steps)));
        last_copy = steps.len();
        write(piece, steps);
    }
    if most.is_none() {
        steps.push(fork(last_copy, steps.len() + 1));
    }
    exits.into_iter().for_each(|exit| fill(exit, steps, |done| fork(exit + 1, done)));
}

/// Makes room for a step that leads to one that is not yet written.
fn reserve(steps: &mut Vec<Step>) -> usize {
    steps.push(Step::Jump(0));
    steps.len() - 1
}

/// `step` is given the place of the next step to be written.
fn fill<'t>(reserved: usize, steps: &mut [Step<'t>], step: impl FnOnce(usize) -> Step<'t>) {
    let step = step(steps.len());
    if let Some(place) = steps.get_mut(reserved) {
        *place = step;
    }
}
