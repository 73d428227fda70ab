//! A regular expression of a definition, compiled when it is first used.

use std::sync::Arc;

pub(crate) use super::pattern_syntax::translate;

/// Bytes of text times the size of a pattern: a few seconds of matching at worst.
const MOST_WORK: usize = 400_000_000;

pub(crate) struct Pattern {
    pub source: String,
    #[cfg(feature = "crds")]
    compiled: std::sync::OnceLock<Option<(regex::Regex, usize)>>,
}

impl Pattern {
    pub fn shared(source: &str) -> Arc<Self> {
        Arc::new(Self {
            source: source.into(),
            #[cfg(feature = "crds")]
            compiled: std::sync::OnceLock::new(),
        })
    }

    /// The expression, and the work of matching it against `text`. None if it does not compile,
    /// or if that is too much work.
    #[cfg(feature = "crds")]
    pub fn ready_for(&self, text: &str) -> Option<(&regex::Regex, usize)> {
        let (regex, size) = self
            .compiled
            .get_or_init(|| {
                let translated = translate(&self.source).ok()?;
                let mut builder = regex::RegexBuilder::new(&translated.source);
                Some((builder.size_limit(32 << 20).build().ok()?, translated.size))
            })
            .as_ref()?;
        let work = text.len().saturating_mul(*size);
        (work <= MOST_WORK).then_some((regex, work))
    }

    /// None where we cannot tell.
    #[cfg(feature = "crds")]
    pub fn matches(&self, text: &str) -> Option<bool> {
        self.ready_for(text).map(|(regex, _)| regex.is_match(text))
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
