//! Go's regular expressions.
//!
//! The `regex` crate has another dialect, and works on bytes: it takes megabytes and a tenth of a
//! second to compile `\pL{1,253}`, and its work cannot be counted. This works on characters.

mod class;
mod escapes;
#[cfg(feature = "crds")]
mod search;
mod syntax;
mod tree;
mod unicode;

use std::sync::{Arc, OnceLock};

#[cfg(feature = "crds")]
pub(crate) use search::Searcher;
use syntax::Flaw;
use tree::Tree;
use unicode::Naming;

use crate::diagnostic::{Check, Code};
use crate::model::cluster::Release;
#[cfg(feature = "crds")]
use crate::model::cluster::Releases;
use crate::model::document::Cursor;
use crate::model::work;

/// The `work` of reading one byte of a pattern, and of one step of a search.
const READING: usize = 400;
#[cfg(feature = "crds")]
const STEPPING: usize = 18;

/// Read when it is first used.
#[derive(Default)]
pub(crate) struct Pattern {
    pub source: String,
    /// None if Go would refuse it.
    tree: OnceLock<Option<Tree>>,
}

impl Pattern {
    pub fn shared(source: &str) -> Arc<Self> {
        Arc::new(Self { source: source.into(), ..Self::default() })
    }

    fn tree(&self) -> Option<&Tree> {
        self.tree.get_or_init(|| read(&self.source).ok()).as_ref()
    }

    /// How many characters and classes it has, with counted repeats written out.
    pub fn size(&self) -> usize {
        self.tree().map_or(0, |tree| tree.root.size)
    }

    /// The most steps that matching `text` takes.
    pub fn work(&self, text: &str) -> usize {
        (text.len() + 1).saturating_mul(self.size())
    }

    /// None if it is not valid. Takes time in proportion to `size`.
    #[cfg(feature = "crds")]
    pub fn searcher(&self) -> Option<Searcher<'_>> {
        self.tree().map(Searcher::new)
    }

    /// None where we cannot tell.
    #[cfg(feature = "crds")]
    pub fn matches(&self, text: &str) -> Option<bool> {
        let pay = |steps| work::afford(steps, STEPPING);
        let mut searcher = pay(4 * self.size()).then(|| self.searcher())??;
        searcher.find(text, 0, pay).ok().map(|found| found.is_some())
    }

    #[cfg(not(feature = "crds"))]
    pub fn matches(&self, _text: &str) -> Option<bool> {
        None
    }
}

fn read(source: &str) -> Result<Tree, Flaw> {
    if work::afford(source.len(), READING) { syntax::read(source) } else { Err("it is too long") }
}

/// Says what is wrong if that release would not take the pattern.
#[cfg_attr(not(feature = "crds"), expect(unused_variables, reason = "that build knows no names"))]
fn naming(source: &str, release: Release) -> Result<Naming, Flaw> {
    match read(source)?.naming {
        #[cfg(feature = "crds")]
        Naming::Loose if Releases::before(34).contains(release) => {
            Err("before 1.34 its \\p needs a category's short name, or a script's exact one")
        }
        naming => Ok(naming),
    }
}

#[cfg(feature = "crds")]
pub(crate) fn flaw(source: &str, release: Release) -> Option<Flaw> {
    naming(source, release).err()
}

/// For the `pattern` of a schema.
pub(crate) fn validate(source: Cursor, check: &mut Check) {
    match naming(source.text(), check.cluster.release) {
        #[cfg(not(feature = "crds"))]
        Ok(Naming::Unknown) => check.leave_unchecked(
            source,
            "was left unchecked: only kubeverdict-crds.wasm knows Unicode's scripts",
        ),
        Ok(_) => {}
        Err(flaw) => {
            let message = format_args!("is not a regular expression that the server takes: {flaw}");
            check.invalid(Code::FIELD_MALFORMED, source, message);
        }
    }
}

#[cfg(all(test, feature = "crds"))]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        for (pattern, text, matches) in [
            (r"^\d+$", "١٢", false),
            (r"^\w+$", "café", false),
            (r"^[\w-.]+$", "a-b.c", true),
            (r"^[a&&b]$", "&", true),
            (r"^[+--]$", ",", true),
            (r"^[][]+$", "[]", true),
            (r"^[^\W\d]$", "a", true),
            (r"^{a}x{,2}$", "{a}x{,2}", true),
            (r"^\Qa.b\E$", "a-b", false),
            (r"^\<\/\>$", "</>", true),
            (r"(?i)^[[:alpha:]]\x41\101$", "baa", true),
            (r"^\p{Greek}\P{^L}\pN$", "αa1", true),
            (r"^b(?s)?$", "", true),
            (r"(?ii)^k$", "\u{212a}", true),
            (r"^\pL{1,1000}$", "naïve", true),
        ] {
            assert_eq!(Pattern::shared(pattern).matches(text), Some(matches), "{pattern}");
        }
    }

    #[test]
    fn the_deepest_pattern_fits_the_stack() {
        let nested = |depth| format!("{}a{}", "(?:".repeat(depth), ")*".repeat(depth));
        assert_eq!(Pattern::shared(&nested(999)).matches("aa"), Some(true));
        assert!(syntax::read(&nested(100_000)).is_err());
    }

    #[test]
    fn what_go_lacks_is_refused() {
        for pattern in [
            "(?=a)",
            "(?<!a)",
            r"(a)\1",
            "a**",
            "*",
            "a{1001}",
            "(a",
            "a)",
            "[a",
            "[z-a]",
            r"\Z",
            "(a{100}){100}",
            r"\p{Alnum}",
            "[[:letter:]]",
            "(?P<a.b>x)",
            "(?i-)a",
            r"\p{Grek}",
        ] {
            assert!(syntax::read(pattern).is_err(), "{pattern}");
        }
    }
}
