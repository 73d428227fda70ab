//! The name of a kind of fault. `codes/` declares them.

use std::fmt;

use serde::Serialize;

use crate::model::wording::{did_you_mean, quoted};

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
        super::codes::CODES.iter().copied().flatten().copied()
    }

    /// Such as `selector/misses-template`.
    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// In Markdown. The first paragraph is one sentence. Examples may follow, each under a label.
    pub fn explanation(self) -> String {
        let comments = super::codes::COMMENTS.iter().copied().flatten();
        let comment = Self::all().zip(comments).find(|(code, _)| *code == self);
        let lines = comment.into_iter().flat_map(|(_, comment)| comment.lines());
        lines.map(|line| labelled(line.strip_prefix(' ').unwrap_or(line))).collect()
    }

    pub(crate) fn family(self) -> &'static str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// Those that a user means by `name`, which is a code or a family.
    pub(crate) fn named(name: &str) -> Result<Vec<Self>, String> {
        let meant = Vec::from_iter(Self::all().filter(|it| it.0 == name || it.family() == name));
        if meant.is_empty() {
            let hint = did_you_mean(name, Self::all().flat_map(|it| [it.0, it.family()]));
            return Err(format!("{} is no code, and no family of codes{hint}", quoted(name)));
        }
        Ok(meant)
    }

    /// Whether it tells of something that was not checked.
    pub(crate) fn is_unchecked(self) -> bool {
        self.family() == "unchecked"
    }
}

/// Moves what the fence of an example says into a label above it.
fn labelled(line: &str) -> String {
    let Some(example) = line.strip_prefix("```yaml ") else { return format!("{line}\n") };
    let (role, detail) = example.split_once(' ').unwrap_or((example, ""));
    let verdict = if role == "wrong" { "Wrong" } else { "Right" };
    let label = match (role, detail) {
        ("file", name) => format!("Given `{name}`"),
        (_, "") => verdict.into(),
        (_, flags) => format!("{verdict}, with `{flags}`"),
    };
    format!("{label}:\n\n```yaml\n")
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.0)
    }
}
