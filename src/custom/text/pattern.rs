//! A regular expression of a definition, compiled when it is first used.

use std::sync::{Arc, OnceLock};

pub(crate) use super::pattern_syntax::translate;

#[derive(Default)]
pub(crate) struct Pattern {
    pub source: String,
    /// How many characters and classes it has. None if Go would refuse it.
    size: OnceLock<Option<usize>>,
    #[cfg(feature = "crds")]
    compiled: OnceLock<Option<regex::Regex>>,
}

impl Pattern {
    pub fn shared(source: &str) -> Arc<Self> {
        Arc::new(Self { source: source.into(), ..Self::default() })
    }

    /// The most steps that matching `text` takes.
    pub fn work(&self, text: &str) -> usize {
        let size = self.size.get_or_init(|| Some(translate(&self.source).ok()?.size));
        text.len().saturating_mul(size.unwrap_or_default())
    }

    /// None if it does not compile.
    #[cfg(feature = "crds")]
    pub fn regex(&self) -> Option<&regex::Regex> {
        let compile = || {
            let source = translate(&self.source).ok()?.source;
            regex::RegexBuilder::new(&source).size_limit(32 << 20).build().ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// None where we cannot tell.
    #[cfg(feature = "crds")]
    pub fn matches(&self, text: &str) -> Option<bool> {
        self.regex().map(|regex| regex.is_match(text))
    }

    #[cfg(not(feature = "crds"))]
    pub fn matches(&self, _text: &str) -> Option<bool> {
        None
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
            (r"(?P<a.b>x)", "x", false),
        ] {
            let found = Pattern::shared(pattern).matches(text);
            assert_eq!(found.unwrap_or_default(), matches, "{pattern}");
        }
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
        ] {
            assert!(translate(pattern).is_err(), "{pattern}");
        }
    }
}
