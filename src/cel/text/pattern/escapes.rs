//! The small parts of a pattern: escapes, counts, and the members of a `[…]`.

use super::class::Part;
use super::syntax::Flaw;
use super::unicode::{self, Naming};
use crate::cel::text::control_character;

const UNCLOSED_CLASS: &str = "a \"[\" is not closed";

pub(super) enum Escape {
    Letter(u32),
    Class(Part),
}

/// What is left to read of a pattern.
pub(super) struct Source<'a> {
    rest: &'a str,
    /// How many bytes follow the pattern's last `:]`. It saves a search at every `[:`.
    after_last_name: usize,
    pub naming: Naming,
}

impl<'a> Source<'a> {
    pub fn new(rest: &'a str) -> Self {
        let after_last_name = rest.rsplit_once(":]").map_or(usize::MAX, |(_, tail)| tail.len());
        Self { rest, after_last_name, naming: Naming::default() }
    }

    pub fn next(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }

    pub fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    pub fn take_while(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let (taken, end) = (self.rest, self.rest.find(|letter| !belongs(letter)));
        self.take(end.unwrap_or(taken.len())).unwrap_or(taken)
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length)?;
        Some(taken)
    }

    /// Takes the bounds of `2}`, `2,}` or `2,5}`, if that is what follows.
    pub fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let end = self.rest.find(|letter: char| !letter.is_ascii_digit() && letter != ',')?;
        let (inside, tail) = self.rest.split_at(end);
        let count = |digits: &str| {
            let is_number = digits.starts_with(|first| ('1'..='9').contains(&first));
            (digits == "0" || is_number && !digits.contains(','))
                .then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let bounds = (count(least)?, if most.is_empty() { None } else { Some(count(most)?) });
        self.rest = tail.strip_prefix('}')?;
        Some(bounds)
    }

    /// What follows a backslash, inside a class or outside.
    pub fn escaped(&mut self) -> Result<Escape, Flaw> {
        let letter = self.next().ok_or("it ends in a backslash")?;
        let class = |bounds| Ok(Escape::Class(Part::ascii(bounds, letter.is_ascii_uppercase())));
        let code = match letter {
            'd' | 'D' => return class(b"09"),
            'w' | 'W' => return class(b"09AZ__az"),
            's' | 'S' => return class(b"\t\n\x0c\r  "),
            'p' | 'P' => {
                let part = self.unicode_class(letter == 'P').map(Escape::Class);
                return part
                    .ok_or("its \\p names no Unicode category or script, such as L or Greek");
            }
            'x' => self.argument(2).and_then(|digits| code_point(digits, 16)),
            '0'..='7' => {
                let more = self.rest.bytes().take(2).take_while(|b| matches!(b, b'0'..=b'7'));
                let digits = self.take(more.count()).unwrap_or_default();
                let is_octal = letter == '0' || !digits.is_empty();
                code_point(&format!("{letter}{digits}"), 8).filter(|_| is_octal)
            }
            'b' => None,
            _ if letter.is_ascii() && !letter.is_ascii_alphanumeric() => Some(letter.into()),
            _ => control_character(letter).map(u32::from),
        };
        code.map(Escape::Letter).ok_or("it has a back-reference, or another escape that Go lacks")
    }

    fn unicode_class(&mut self, is_negated: bool) -> Option<Part> {
        let name = self.argument(1)?;
        let bare = name.strip_prefix('^');
        let (ranges, naming) = unicode::class(bare.unwrap_or(name))?;
        self.naming = self.naming.max(naming);
        Some(Part { ranges, is_negated: is_negated != bare.is_some() })
    }

    /// Anything in braces, or else that many bytes.
    fn argument(&mut self, bare_length: usize) -> Option<&'a str> {
        if self.skip("{") { self.take_until("}") } else { self.take(bare_length) }
    }

    /// Those of a class, up to its `]`.
    pub fn members(&mut self) -> Result<Vec<Part>, Flaw> {
        let (mut parts, mut ranges) = (Vec::new(), Vec::new());
        loop {
            match self
                .named_class()?
                .map_or_else(|| self.member(), |part| Ok(Escape::Class(part)))?
            {
                Escape::Class(part) => parts.push(part),
                Escape::Letter(first) => ranges.push((first, self.end_of_range(first)?)),
            }
            if self.skip("]") {
                parts.extend((!ranges.is_empty()).then(|| Part::of(ranges)));
                return Ok(parts);
            }
        }
    }

    fn named_class(&mut self) -> Result<Option<Part>, Flaw> {
        let has_end =
            self.rest.len().saturating_sub("[:".len()) > self.after_last_name.saturating_add(1);
        if !has_end || !self.skip("[:") {
            return Ok(None);
        }
        let is_negated = self.skip("^");
        let part = self.take_until(":]").and_then(|name| Part::named(name, is_negated));
        part.map(Some).ok_or("its \"[:…:]\" names no class, such as alpha or digit")
    }

    fn member(&mut self) -> Result<Escape, Flaw> {
        match self.next().ok_or(UNCLOSED_CLASS)? {
            '\\' => self.escaped(),
            letter => Ok(Escape::Letter(letter.into())),
        }
    }

    fn end_of_range(&mut self, first: u32) -> Result<u32, Flaw> {
        if self.rest.starts_with("-]") || !self.skip("-") {
            return Ok(first);
        }
        match self.member()? {
            Escape::Letter(last) if first <= last => Ok(last),
            _ => Err("a range in \"[…]\" runs backwards, or ends in a class"),
        }
    }
}

fn code_point(digits: &str, radix: u32) -> Option<u32> {
    let code = u32::from_str_radix(digits, radix).ok()?;
    (code <= char::MAX.into() && !digits.starts_with('+')).then_some(code)
}
