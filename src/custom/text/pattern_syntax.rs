//! Reads Go's regular expressions, and respells them for the `regex` crate, whose dialect differs:
//! there `\d` is not just ASCII, `[a&&b]` is an intersection, and a lone `{` is a mistake.

use std::str::Chars;

use super::control_character;

const MOST_REPEATS: usize = 1000;
const ASCII_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
const UNCLOSED_CLASS: &str = "a \"[\" is not closed";

pub(crate) struct Translated {
    pub source: String,
    /// About how many characters and classes it has, with counted repeats written out.
    pub size: usize,
}

/// Says what is wrong if Go would not take the pattern.
pub(crate) fn translate(pattern: &str) -> Result<Translated, &'static str> {
    let mut reader = Reader {
        rest: pattern.chars(),
        out: String::new(),
        group: Extent::default(),
        last: None,
        enclosing: Vec::new(),
    };
    while let Some(letter) = reader.rest.next() {
        reader.step(letter)?;
    }
    if !reader.enclosing.is_empty() {
        return Err("a \"(\" is not closed");
    }
    reader.begin(None);
    Ok(Translated { source: reader.out, size: reader.group.size })
}

#[derive(Clone, Copy, Default)]
struct Extent {
    size: usize,
    /// The largest product of nested counts.
    repeats: usize,
}

const SINGLE: Option<Extent> = Some(Extent { size: 1, repeats: 1 });

struct Reader<'a> {
    rest: Chars<'a>,
    out: String,
    /// The open group, without `last`.
    group: Extent,
    /// What a repeat would apply to.
    last: Option<Extent>,
    enclosing: Vec<Extent>,
}

enum Escape {
    Letter(char),
    Class(String),
}

impl<'a> Reader<'a> {
    fn step(&mut self, letter: char) -> Result<(), &'static str> {
        match letter {
            '(' => return self.open_group(),
            ')' => {
                self.begin(None);
                let outer = self.enclosing.pop().ok_or("a \")\" closes nothing")?;
                self.last = Some(std::mem::replace(&mut self.group, outer));
                self.out.push(')');
            }
            '*' | '+' | '?' => return self.repeat(&letter.to_string(), 1),
            '{' => match self.counts() {
                Some((least, most)) if most < least => return Err("a repeat counts backwards"),
                Some((_, most)) => {
                    let counts = self.take_until("}").unwrap_or_default();
                    return self.repeat(&format!("{{{counts}}}"), most);
                }
                None => self.literal('{'),
            },
            '|' => {
                self.begin(None);
                self.out.push('|');
            }
            '^' | '$' | '.' => self.single(&letter.to_string()),
            '[' => return self.class(),
            '\\' => return self.escape(),
            _ => self.literal(letter),
        }
        Ok(())
    }

    fn begin(&mut self, next: Option<Extent>) {
        let done = std::mem::replace(&mut self.last, next).unwrap_or_default();
        self.group.size = self.group.size.saturating_add(done.size);
        self.group.repeats = self.group.repeats.max(done.repeats);
    }

    fn single(&mut self, spelling: &str) {
        self.begin(SINGLE);
        self.out += spelling;
    }

    fn literal(&mut self, letter: char) {
        self.single(&spell(letter));
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.as_str().strip_prefix(prefix).map(|rest| self.rest = rest.chars()).is_some()
    }

    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.as_str().split_once(end)?;
        self.rest = rest.chars();
        Some(taken)
    }

    /// The bounds of `2}`, `2,}` or `2,5}`, if that is what follows.
    fn counts(&self) -> Option<(usize, usize)> {
        let text = self.rest.as_str();
        let (inside, tail) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ',')?);
        let count = |digits: &str| {
            digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
        };
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        let bounds = (count(least)?, count(if most.is_empty() { least } else { most })?);
        tail.starts_with('}').then_some(bounds)
    }

    fn repeat(&mut self, spelling: &str, times: usize) -> Result<(), &'static str> {
        let last = self.last.ok_or("a repeat follows nothing that it could repeat")?;
        let repeats = last.repeats.max(1).saturating_mul(times);
        if repeats > MOST_REPEATS {
            return Err("it repeats something more than 1000 times");
        }
        self.last = Some(Extent { size: last.size.saturating_mul(times), repeats });
        self.begin(None);
        self.out += spelling;
        if self.skip("?") {
            self.out.push('?');
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), &'static str> {
        const UNKNOWN: &str = "Go has no look-ahead, look-behind or other such \"(?\" group";
        self.begin(None);
        let mut flags = "";
        if self.skip("?P<") || self.skip("?<") {
            let is_name = |name: &&str| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            self.take_until(">").filter(is_name).ok_or(UNKNOWN)?;
        } else if self.skip("?") {
            let text = self.rest.as_str();
            let end = text.find(|letter| !"imsU-".contains(letter)).ok_or(UNKNOWN)?;
            let (given, tail) = text.split_at(end);
            (flags, self.rest) = (given, tail.chars());
            if self.skip(")") {
                self.out += &if flags.is_empty() { String::new() } else { format!("(?{flags})") };
                return Ok(());
            }
            if !self.skip(":") {
                return Err(UNKNOWN);
            }
        }
        self.enclosing.push(std::mem::take(&mut self.group));
        self.out += &format!("(?{flags}:");
        Ok(())
    }

    fn escape(&mut self) -> Result<(), &'static str> {
        if self.skip("Q") {
            let quoted = self.take_until("\\E");
            let quoted =
                quoted.unwrap_or_else(|| std::mem::replace(&mut self.rest, "".chars()).as_str());
            quoted.chars().for_each(|letter| self.literal(letter));
        } else if let Some(anchor) = ["A", "z", "b", "B"].into_iter().find(|name| self.skip(name)) {
            self.single(&format!("(?-u:\\{anchor})"));
        } else {
            match self.escaped()? {
                Escape::Letter(letter) => self.literal(letter),
                Escape::Class(class) => self.single(&class),
            }
        }
        Ok(())
    }

    /// What follows a backslash, inside a class or outside.
    fn escaped(&mut self) -> Result<Escape, &'static str> {
        const UNKNOWN: &str = "it has a back-reference, or another escape that Go lacks";
        let letter = self.rest.next().ok_or("it ends in a backslash")?;
        let class = |members: &str| {
            let not = if letter.is_ascii_uppercase() { "^" } else { "" };
            Some(Escape::Class(format!("[{not}{members}]")))
        };
        match letter {
            'd' | 'D' => class("0-9"),
            'w' | 'W' => class("0-9A-Za-z_"),
            's' | 'S' => class(r"\t\n\f\r "),
            'p' | 'P' => {
                let name = self.argument(1).ok_or(UNKNOWN)?;
                let (letter, name) = name.strip_prefix('^').map_or(('p', name), |rest| ('P', rest));
                if !is_unicode_class(name) {
                    return Err("its \\p names no Unicode category or script, such as L or Greek");
                }
                class(&format!("\\{letter}{{{name}}}"))
            }
            'x' => self.argument(2).and_then(|digits| code_point(digits, 16)),
            '0'..='7' => {
                let text = self.rest.as_str();
                let more = text.bytes().take(2).take_while(|b| matches!(b, b'0'..=b'7')).count();
                let (digits, tail) = text.split_at(more);
                self.rest = tail.chars();
                code_point(&format!("{letter}{digits}"), 8).filter(|_| letter == '0' || more > 0)
            }
            'b' => None,
            _ if letter.is_ascii() && !letter.is_ascii_alphanumeric() => {
                Some(Escape::Letter(letter))
            }
            _ => control_character(letter).map(Escape::Letter),
        }
        .ok_or(UNKNOWN)
    }

    /// Anything in braces, or else that many bytes.
    fn argument(&mut self, bare_length: usize) -> Option<&'a str> {
        if self.skip("{") {
            return self.take_until("}");
        }
        let (taken, rest) = self.rest.as_str().split_at_checked(bare_length)?;
        self.rest = rest.chars();
        Some(taken)
    }

    fn class(&mut self) -> Result<(), &'static str> {
        let mut class = String::from(if self.skip("^") { "[^" } else { "[" });
        loop {
            match self.member()? {
                Escape::Class(members) => class += &members,
                Escape::Letter(first) => class += &self.range_from(first)?,
            }
            if self.skip("]") {
                self.single(&(class + "]"));
                return Ok(());
            }
        }
    }

    fn member(&mut self) -> Result<Escape, &'static str> {
        const LONGEST_NAME: usize = ":^xdigit:]".len();
        let letter = self.rest.next().ok_or(UNCLOSED_CLASS)?;
        let text = self.rest.as_str();
        let near = text.split_at(text.floor_char_boundary(LONGEST_NAME)).0;
        match letter {
            '\\' => self.escaped(),
            '[' if near.strip_prefix(':').is_some_and(|name| name.contains(":]")) => {
                let name = self.take_until("]").unwrap_or_default();
                let bare = name.trim_matches([':', '^']);
                let is_known = ASCII_CLASSES.split(' ').any(|known| known == bare);
                let class = is_known.then(|| Escape::Class(format!("[{name}]")));
                class.ok_or("its \"[:…:]\" names no class, such as alpha or digit")
            }
            _ => Ok(Escape::Letter(letter)),
        }
    }

    fn range_from(&mut self, first: char) -> Result<String, &'static str> {
        if self.rest.as_str().starts_with("-]") || !self.skip("-") {
            return Ok(spell(first));
        }
        match self.member()? {
            Escape::Letter(last) if first <= last => {
                Ok(format!("{}-{}", spell(first), spell(last)))
            }
            _ => Err("a range in \"[…]\" runs backwards, or ends in a class"),
        }
    }
}

/// The crate knows all of Go's but the surrogates. With no room, it only parses.
#[cfg(feature = "crds")]
fn is_unicode_class(name: &str) -> bool {
    let built = regex::RegexBuilder::new(&format!("\\p{{{name}}}")).size_limit(0).build();
    name == "Cs" || !matches!(built, Err(regex::Error::Syntax(_)))
}

#[cfg(not(feature = "crds"))]
fn is_unicode_class(_name: &str) -> bool {
    true
}

fn code_point(digits: &str, radix: u32) -> Option<Escape> {
    let code = u32::from_str_radix(digits, radix).ok().filter(|code| *code <= 0x10_FFFF)?;
    // No text has a surrogate, so any character that it is unlikely to have will do.
    Some(Escape::Letter(char::from_u32(code).unwrap_or('\u{D7FF}')))
}

fn spell(letter: char) -> String {
    if letter.is_alphanumeric() { letter.into() } else { format!("\\x{{{:x}}}", u32::from(letter)) }
}
