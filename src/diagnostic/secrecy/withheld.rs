//! Texts that must not be shown, and their removal from what is about to be.

use std::collections::BTreeSet;
use std::ops::Bound;

#[cfg(feature = "yaml")]
use crate::diagnostic::Finding;
use crate::model::collect::set_of;
use crate::model::work;

pub(crate) const HIDDEN: &str = "<hidden>";
/// A text is known by this many of its first characters, so that a shortened quote matches too.
const HEAD: usize = 24;
/// A shorter text matches only as a whole word.
const DISTINCTIVE: usize = 5;
/// A word of this length is withheld by itself too, since a rule may quote a part of a value.
const TELLING_WORD: usize = 8;
/// The `work` of one search among the texts.
const LOOKING_UP: usize = 500;

#[derive(Default)]
pub(crate) struct Withheld(BTreeSet<String>);

fn is_mark(character: char) -> bool {
    !character.is_alphanumeric()
}

fn head(text: &str) -> String {
    text.chars().take(HEAD).map(|character| character.to_ascii_lowercase()).collect()
}

impl Withheld {
    pub fn add(&mut self, text: &str) {
        let (start, _) = text.split_at(text.floor_char_boundary(4 * HEAD));
        let escaped = format!("{start:?}");
        let wholes = [text, &escaped].map(|form| form.trim_matches(is_mark));
        let words = text.split(is_mark).filter(|word| word.len() >= TELLING_WORD);
        for part in wholes.into_iter().chain(words).filter(|part| !part.is_empty()) {
            self.0.insert(head(part));
        }
    }

    #[cfg(feature = "cli")]
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cfg(feature = "yaml")]
    pub fn conceal(&self, finding: &mut Finding) {
        if !self.is_empty() {
            (finding.field, finding.message) =
                (self.name(&finding.field), self.sentence(&finding.message));
        }
    }

    /// A name or a path, cut where something withheld starts.
    pub fn name(&self, name: &str) -> String {
        let mut starts = word_starts(name).take_while(|_| !self.is_empty());
        let Some(start) = starts.find(|&start| self.starts(name, start)) else {
            return name.into();
        };
        let (shown, _) = name.split_at(start);
        let is_in_brackets = shown.rfind('[') > shown.rfind(']');
        [without_opening_marks(shown), HIDDEN, if is_in_brackets { "]" } else { "" }].concat()
    }

    /// A message without what is withheld, each time up to the end of the quote, key or word.
    pub fn sentence(&self, message: &str) -> String {
        let (mut shown, mut done, mut scanned) = (String::new(), 0, 0);
        let (mut closer, mut removed) = (None, "");
        for start in word_starts(message).take_while(|_| !self.is_empty()) {
            let (Some(passed), Some(rest)) = (message.get(scanned..start), message.get(start..))
            else {
                continue;
            };
            (closer, scanned) = (closer_after(passed, closer), start);
            let is_prose = closer.is_none() && passed.ends_with(' ') && is_small_word(rest);
            if start < done || is_prose || !self.starts(message, start) {
                continue;
            }
            let between = without_opening_marks(message.get(done..start).unwrap_or_default());
            shown += &without_named_characters(between, removed);
            shown += HIDDEN;
            (removed, _) = rest.split_at(end_of(rest, closer));
            done = start + removed.len();
        }
        shown + &without_named_characters(message.get(done..).unwrap_or_default(), removed)
    }

    fn starts(&self, text: &str, start: usize) -> bool {
        let (before, rest) = text.split_at(start);
        let is_index = before.ends_with('[')
            && matches!(rest.as_bytes(), [b'0'..=b'9', b']', ..] | [b'0'..=b'9', _, b']', ..]);
        let mut part = String::with_capacity(HEAD);
        let mut characters = rest.chars().take(HEAD).peekable();
        while let Some(character) = characters.next().filter(|_| !is_index) {
            part.push(character.to_ascii_lowercase());
            if !work::afford(1, LOOKING_UP) {
                return true;
            }
            let from = (Bound::Included(part.as_str()), Bound::Unbounded);
            let Some(next) = self.0.range::<str, _>(from).next() else { break };
            let ends_word = characters.peek().copied().is_none_or(is_mark);
            if *next == part && (part.len() >= DISTINCTIVE || ends_word) {
                return true;
            } else if !next.starts_with(&part) {
                break;
            }
        }
        false
    }
}

fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let mut is_in_word = false;
    text.char_indices().filter_map(move |(at, character)| {
        let was_in_word = std::mem::replace(&mut is_in_word, !is_mark(character));
        (is_in_word && !was_in_word).then_some(at)
    })
}

/// Hiding our own "a" or "is" would tell what the secret is.
fn is_small_word(rest: &str) -> bool {
    let word = rest.split(is_mark).next().unwrap_or_default();
    word.len() < DISTINCTIVE && word.bytes().all(|letter| letter.is_ascii_lowercase())
}

/// What closes the quote or the brackets that are open after `text`.
fn closer_after(text: &str, mut closer: Option<char>) -> Option<char> {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (closer, character) {
            (Some('"'), '\\') => _ = characters.next(),
            (None, '"') => closer = Some('"'),
            (None, '[') => closer = Some(']'),
            _ if closer == Some(character) => closer = None,
            _ => {}
        }
    }
    closer
}

fn end_of(rest: &str, closer: Option<char>) -> usize {
    let mut is_escaped = false;
    let is_end = |character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        character == closer.unwrap_or(' ') && !was_escaped
    };
    rest.find(is_end).unwrap_or(rest.len())
}

/// The marks before a value's first letter are part of it.
fn without_opening_marks(before: &str) -> &str {
    before.trim_end_matches(|mark: char| is_mark(mark) && !"\"[.:=/ ".contains(mark))
}

/// A flaw such as `has the character '!'` names a piece of the value. The allowed ones stay.
fn without_named_characters(rest: &str, removed: &str) -> String {
    let marks = removed.chars().filter(|&mark| is_mark(mark) && !"-_./ ".contains(mark));
    let marks = set_of(marks).into_iter();
    marks.fold(rest.into(), |rest, mark| rest.replace(&format!("{mark:?}"), HIDDEN))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn withholding(text: &str) -> Withheld {
        let mut withheld = Withheld::default();
        withheld.add(text);
        withheld
    }

    #[test]
    fn a_quote_is_hidden_from_the_secret_to_its_end() {
        let message = r#""pw:$e\"c ret!" has the character '!'; use '-' in data[pw:$e"c ret!].x"#;
        assert_eq!(
            withholding("$e\"c ret!").sentence(message),
            r#""pw:<hidden>" has the character '!'; use '-' in data[pw:<hidden>].x"#
                .replace("'!'", HIDDEN)
        );
    }

    #[test]
    fn our_own_words_and_indexes_stay() {
        assert_eq!(withholding("a").sentence(r#"drops "a", a key"#), r#"drops "<hidden>", a key"#);
        assert_eq!(withholding("0").name("env[0].0"), "env[0].<hidden>");
        assert_eq!(withholding("web.example.com").name("web"), "web");
    }
}
