//! The catalog: what is true of which releases, as committed text.
//!
//! A line is one fact in a few words, then the minor releases in which it holds:
//! `core/v1.ServiceSpec ipFamily string 18-19`. So adding a release needs only its own documents.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

pub const OLDEST_MINOR: u32 = 18;

/// A set of releases: bit 0 is 1.18.
pub type Releases = u32;
pub type Fact<const WORDS: usize> = [String; WORDS];

pub fn release(minor: u32) -> Result<Releases> {
    minor
        .checked_sub(OLDEST_MINOR)
        .and_then(|bit| 1u32.checked_shl(bit))
        .with_context(|| format!("1.{minor} does not fit a release mask"))
}

pub fn minors(releases: Releases) -> impl DoubleEndedIterator<Item = u32> {
    (0..Releases::BITS).filter(move |bit| releases >> bit & 1 == 1).map(|bit| bit + OLDEST_MINOR)
}

pub struct Table<const WORDS: usize> {
    path: PathBuf,
    pub facts: BTreeMap<Fact<WORDS>, Releases>,
}

/// type, field, shape
pub fn fields() -> Result<Table<3>> {
    Table::read("fields")
}

/// type, field, `pointer` or `plain`
pub fn pointers() -> Result<Table<3>> {
    Table::read("pointers")
}

/// type, field, `written` or `omitted`: the zeros that JSON does not treat as `omitempty` does
pub fn zeros() -> Result<Table<3>> {
    Table::read("zeros")
}

/// type, the minor release from which the server calls it deprecated
pub fn deprecations() -> Result<Table<2>> {
    Table::read("deprecations")
}

/// type, field, how `kubectl apply` merges it
pub fn merges() -> Result<Table<3>> {
    Table::read("merges")
}

/// API version, kind, type
pub fn kinds() -> Result<Table<3>> {
    Table::read("kinds")
}

/// API version, kind, plural, `namespaced` or `cluster`, `default` or `optional`
pub fn served() -> Result<Table<5>> {
    Table::read("served")
}

/// name, stage, `on` or `off`, `locked` or `free`
pub fn gates() -> Result<Table<4>> {
    Table::read("gates")
}

impl<const WORDS: usize> Table<WORDS> {
    fn read(name: &str) -> Result<Self> {
        let path = crate::project_root().join(format!("xtask/catalog/{name}.txt"));
        let facts = fs::read_to_string(&path)?
            .lines()
            .map(|line| parse_line(line).with_context(|| format!("{name}.txt: bad line {line:?}")))
            .collect::<Result<_>>()?;
        Ok(Self { path, facts })
    }

    /// Makes `facts` all that the table says about `release`, and saves it.
    pub fn replace(mut self, release: Releases, facts: Vec<Fact<WORDS>>) -> Result<()> {
        self.facts.values_mut().for_each(|releases| *releases &= !release);
        for fact in facts {
            *self.facts.entry(fact).or_default() |= release;
        }
        let lines = self.facts.iter().filter(|(_, releases)| **releases != 0);
        let lines =
            lines.map(|(fact, releases)| format!("{} {}\n", fact.join(" "), ranges(*releases)));
        Ok(fs::write(&self.path, lines.collect::<String>())?)
    }

    /// The releases that the table knows anything about.
    pub fn releases(&self) -> Releases {
        self.facts.values().fold(0, |all, releases| all | releases)
    }
}

fn parse_line<const WORDS: usize>(line: &str) -> Option<(Fact<WORDS>, Releases)> {
    let (words, ranges) = line.rsplit_once(' ')?;
    let mut releases = 0;
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for minor in first.parse().ok()?..=last.parse().ok()? {
            releases |= release(minor).ok()?;
        }
    }
    Some((words.split(' ').map(String::from).collect::<Vec<_>>().try_into().ok()?, releases))
}

fn ranges(releases: Releases) -> String {
    let minors: Vec<u32> = minors(releases).collect();
    let runs = minors.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_survive_the_text_form() {
        let ([fact], releases) = parse_line("word 18-20,22,36-37").unwrap();
        assert_eq!(fact, "word");
        assert_eq!(minors(releases).collect::<Vec<_>>(), [18, 19, 20, 22, 36, 37]);
        assert_eq!(ranges(releases), "18-20,22,36-37");
    }
}
