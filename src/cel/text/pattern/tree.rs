//! A regular expression once it is read.

#![cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build matches nothing"))]

use super::class::Class;
use super::unicode::Naming;

pub(super) struct Tree {
    pub root: Piece,
    pub ignores_case_somewhere: bool,
    /// That of its least certain `\p{…}`.
    pub naming: Naming,
}

pub(super) struct Piece {
    pub form: Form,
    /// About how many characters and classes it has, with counted repeats written out.
    pub size: usize,
    /// The largest product of nested counts.
    pub repeats: usize,
    pub height: usize,
}

pub(super) enum Form {
    Letter(u32),
    Class(Class),
    Anchor(Anchor),
    Sequence(Vec<Piece>),
    Choice(Vec<Piece>),
    Repeat { piece: Box<Piece>, least: usize, most: Option<usize>, is_greedy: bool },
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordEdge,
    NoWordEdge,
}

impl Piece {
    pub fn new(form: Form) -> Self {
        let (size, repeats, height) = match &form {
            Form::Letter(_) | Form::Anchor(_) => (1, 1, 0),
            Form::Class(class) => (class.parts.len(), 1, 0),
            Form::Sequence(pieces) | Form::Choice(pieces) => {
                pieces.iter().fold((0, 1, 0), |(size, repeats, height), piece| {
                    let size = piece.size.saturating_add(size);
                    (size, piece.repeats.max(repeats), piece.height.max(height))
                })
            }
            Form::Repeat { piece, least, most, .. } => {
                let times = most.unwrap_or((*least).max(1));
                let size = piece.size.saturating_mul(times).saturating_add(1);
                (size, piece.repeats.saturating_mul(times).max(1), piece.height)
            }
        };
        Self { form, size: size.max(1), repeats, height: height + 1 }
    }

    /// The only piece, or else all of them in that `form`.
    pub fn joining(pieces: Vec<Self>, form: fn(Vec<Self>) -> Form) -> Self {
        match <[Self; 1]>::try_from(pieces) {
            Ok([only]) => only,
            Err(pieces) => Self::new(form(pieces)),
        }
    }
}
