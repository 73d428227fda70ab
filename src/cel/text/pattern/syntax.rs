//! Reads Go's regular expressions, and refuses what Go refuses.

use std::mem::{replace, take};

use super::class::{Class, Part};
use super::escapes::{Escape, Source};
use super::tree::{Anchor, Form, Piece, Tree};

const MOST_REPEATS: usize = 1000;
const HIGHEST: usize = 1000;
/// Go allows 128 MiB for a program, at 40 bytes a step.
const LARGEST: usize = (128 << 20) / 40;
const UNKNOWN_GROUP: &str = "Go has no look-ahead, look-behind or other such \"(?\" group";
const ANCHORS: [(&str, Anchor); 4] = [
    ("A", Anchor::TextStart),
    ("z", Anchor::TextEnd),
    ("b", Anchor::WordEdge),
    ("B", Anchor::NoWordEdge),
];

/// Says what is wrong with a pattern.
pub(super) type Flaw = &'static str;

pub(super) fn read(pattern: &str) -> Result<Tree, Flaw> {
    let mut reader = Reader {
        source: Source::new(pattern),
        group: Group::default(),
        enclosing: Vec::new(),
        follows_repeat: false,
        ignores_case_somewhere: false,
    };
    while let Some(letter) = reader.source.next() {
        reader.step(letter)?;
    }
    if !reader.enclosing.is_empty() {
        return Err("a \"(\" is not closed");
    }
    let Reader { source, group, ignores_case_somewhere, .. } = reader;
    Ok(Tree { root: limited(group.close())?, ignores_case_somewhere, naming: source.naming })
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    has_lines: bool,
    dot_takes_newline: bool,
    is_lazy: bool,
}

#[derive(Default)]
struct Group {
    choices: Vec<Piece>,
    /// Those of the choice that is being read.
    pieces: Vec<Piece>,
    flags: Flags,
    captures: bool,
}

impl Group {
    fn end_choice(&mut self) {
        self.choices.push(Piece::joining(take(&mut self.pieces), Form::Sequence));
    }

    fn close(mut self) -> Piece {
        self.end_choice();
        let piece = Piece::joining(self.choices, Form::Choice);
        Piece { height: piece.height + usize::from(self.captures), ..piece }
    }
}

fn limited(piece: Piece) -> Result<Piece, Flaw> {
    match piece {
        _ if piece.repeats > MOST_REPEATS => Err("it repeats something more than 1000 times"),
        _ if piece.height > HIGHEST => Err("it nests more than 1000 levels deep"),
        _ if piece.size > LARGEST => Err("it is too large once its repeats are written out"),
        _ => Ok(piece),
    }
}

struct Reader<'a> {
    source: Source<'a>,
    group: Group,
    enclosing: Vec<Group>,
    follows_repeat: bool,
    ignores_case_somewhere: bool,
}

impl Reader<'_> {
    fn step(&mut self, letter: char) -> Result<(), Flaw> {
        let (flags, follows_repeat) = (self.group.flags, take(&mut self.follows_repeat));
        let counts = match letter {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => self.source.counts(),
            _ => None,
        };
        match (letter, counts) {
            (_, Some(_)) if follows_repeat => return Err("a repeat follows another"),
            (_, Some((least, most))) => self.repeat(least, most)?,
            ('(', _) => self.open_group()?,
            (')', _) => {
                let outer = self.enclosing.pop().ok_or("a \")\" closes nothing")?;
                let piece = limited(replace(&mut self.group, outer).close())?;
                self.group.pieces.push(piece);
            }
            ('|', _) => self.group.end_choice(),
            ('^', _) if flags.has_lines => self.push(Form::Anchor(Anchor::LineStart)),
            ('$', _) if flags.has_lines => self.push(Form::Anchor(Anchor::LineEnd)),
            ('^', _) => self.push(Form::Anchor(Anchor::TextStart)),
            ('$', _) => self.push(Form::Anchor(Anchor::TextEnd)),
            ('.', _) => {
                let excluded: &[u8] = if flags.dot_takes_newline { b"" } else { b"\n\n" };
                self.class(vec![Part::ascii(excluded, true)], false);
            }
            ('[', _) => {
                let is_negated = self.source.skip("^");
                let parts = self.source.members()?;
                self.class(parts, is_negated);
            }
            ('\\', _) => self.escape()?,
            _ => self.letter(letter.into()),
        }
        Ok(())
    }

    fn push(&mut self, form: Form) {
        self.group.pieces.push(Piece::new(form));
    }

    fn letter(&mut self, code: u32) {
        match self.group.flags.ignores_case {
            true => self.class(vec![Part::of(vec![(code, code)])], false),
            false => self.push(Form::Letter(code)),
        }
    }

    fn class(&mut self, parts: Vec<Part>, is_negated: bool) {
        let ignores_case = self.group.flags.ignores_case;
        self.ignores_case_somewhere |= ignores_case;
        self.push(Form::Class(Class { parts, is_negated, ignores_case }));
    }

    fn repeat(&mut self, least: usize, most: Option<usize>) -> Result<(), Flaw> {
        if most.is_some_and(|most| most < least) {
            return Err("a repeat counts backwards");
        }
        let piece =
            self.group.pieces.pop().ok_or("a repeat follows nothing that it could repeat")?;
        let is_greedy = self.source.skip("?") == self.group.flags.is_lazy;
        let form = Form::Repeat { piece: Box::new(piece), least, most, is_greedy };
        self.group.pieces.push(limited(Piece::new(form))?);
        self.follows_repeat = true;
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), Flaw> {
        let mut inner = Group { flags: self.group.flags, captures: true, ..Group::default() };
        if self.source.skip("?P<") || self.source.skip("?<") {
            let is_name = |name: &&str| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            self.source.take_until(">").filter(is_name).ok_or(UNKNOWN_GROUP)?;
        } else if self.source.skip("?") {
            (inner.flags, inner.captures) = (self.flags()?, false);
            if self.source.skip(")") {
                self.group.flags = inner.flags;
                return Ok(());
            } else if !self.source.skip(":") {
                return Err(UNKNOWN_GROUP);
            }
        }
        self.enclosing.push(replace(&mut self.group, inner));
        Ok(())
    }

    /// The flags in force, changed by such as `im-s`.
    fn flags(&mut self) -> Result<Flags, Flaw> {
        let given = self.source.take_while(|letter| "imsU-".contains(letter));
        let (on, off) = given.split_once('-').unwrap_or((given, ""));
        if given.ends_with('-') || off.contains('-') {
            return Err("a \"(?\" may have one \"-\", with the flags to turn off after it");
        }
        let (old, set) =
            (self.group.flags, |name, was| (was || on.contains(name)) && !off.contains(name));
        Ok(Flags {
            ignores_case: set('i', old.ignores_case),
            has_lines: set('m', old.has_lines),
            dot_takes_newline: set('s', old.dot_takes_newline),
            is_lazy: set('U', old.is_lazy),
        })
    }

    fn escape(&mut self) -> Result<(), Flaw> {
        if self.source.skip("Q") {
            let quoted = self.source.take_until("\\E");
            let quoted = quoted.unwrap_or_else(|| self.source.take_while(|_| true));
            quoted.chars().for_each(|letter| self.letter(letter.into()));
        } else if let Some((_, anchor)) = ANCHORS.iter().find(|(name, _)| self.source.skip(name)) {
            self.push(Form::Anchor(*anchor));
        } else {
            match self.source.escaped()? {
                Escape::Letter(code) => self.letter(code),
                Escape::Class(part) => self.class(vec![part], false),
            }
        }
        Ok(())
    }
}
