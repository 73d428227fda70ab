//! What there is to say about each object of a manifest.

use serde::Serialize;

use super::{Excerpt, Foreign, Place};
use crate::Finding;

/// What there is to say about one object, or about a document that gave none.
pub(crate) struct Verdict {
    pub status: Status,
    pub identity: Option<Identity>,
    /// Where the object starts.
    pub line: usize,
    /// The template that Helm's `# Source:` comment names.
    pub template: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// How many findings are left out.
    pub omitted: usize,
    pub approximate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Accepted,
    Refused,
    Unchecked,
    Unreadable,
    Skipped(Foreign),
    /// A document without an object.
    Empty,
}

/// Each part is empty if the object does not give it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Identity {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub finding: Finding,
    pub place: Place,
    /// As much of the line as is safe to show.
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    /// One of the server's own.
    Warning,
    /// What kubectl or the server would discard without a word.
    Dropped,
    Advice,
    /// There are no rules for the object's kind.
    Unchecked,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Refused => "refused",
            Self::Unchecked => "unchecked",
            Self::Unreadable => "unreadable",
            Self::Skipped(_) => "skipped",
            Self::Empty => "empty",
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Dropped => "dropped",
            Self::Advice => "advice",
            Self::Unchecked => "unchecked",
        }
    }
}

impl Verdict {
    pub fn without_object(status: Status, line: usize) -> Self {
        let (identity, template, diagnostics) = (None, None, Vec::new());
        Self { status, identity, line, template, diagnostics, omitted: 0, approximate: false }
    }
}
