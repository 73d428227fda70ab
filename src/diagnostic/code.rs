//! The name of a kind of fault. `codes/` declares them.

use std::fmt;

use serde::Serialize;

/// A kind of fault, written `family/name`. It stays the same across kinds, releases and rewordings.
///
/// ```
/// let code = kubeverdict::Code::all().find(|code| code.as_str() == "field/unknown").unwrap();
/// assert!(code.explanation().contains("fieldValidation"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Code(pub(super) &'static str);

impl Code {
    /// Every code, in no particular order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        super::codes::explained().map(|&(code, _)| code)
    }

    /// Such as `selector/misses-template`.
    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// In Markdown. The first paragraph is one sentence.
    pub fn explanation(self) -> String {
        let comment = super::codes::explained().find(|(code, _)| *code == self);
        let lines = comment.into_iter().flat_map(|(_, comment)| comment.lines());
        lines.flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    pub(crate) fn family(self) -> &'static str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// Whether it tells of something that was not checked.
    pub(crate) fn is_unchecked(self) -> bool {
        self.family() == "unchecked"
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.0)
    }
}
