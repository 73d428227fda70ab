//! What there is to say about each object of a manifest.

use std::fmt;

use serde::Serialize;

use super::Mutation;
use super::manifest::{Excerpt, NonManifest};
use crate::diagnostic::{Finding, Related, Severity};
use crate::model::Object;

/// What there is to say about one object, or about a document that gave none.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The outcome.
    pub status: Status,
    /// None for a document that gave no object.
    pub identity: Option<Identity>,
    /// Where the object starts.
    pub line: usize,
    /// The template that Helm's `# Source:` comment names.
    pub template: Option<String>,
    /// The overlays, releases or applications that it was rendered in.
    pub units: Vec<String>,
    /// What only the cluster has, such as `${DOMAIN}`. No finding rests on it.
    pub unknown: Vec<String>,
    /// Whether it holds more findings of the object before it, which are placed in another file.
    pub is_continued: bool,
    /// Errors first.
    pub diagnostics: Vec<Diagnostic>,
    /// How many findings are left out.
    pub omitted: usize,
    /// How many more are ignored, as a comment or an annotation asks.
    pub ignored: usize,
    /// As in a [`Report`](crate::Report).
    pub approximate: bool,
    /// Whether it was judged as a change of an earlier form.
    pub is_update: bool,
    /// What becomes of it, if the project has earlier forms.
    pub change: Option<super::Change>,
    /// The webhook configurations that match it, if the project notes them. They are not run.
    pub webhooks: Vec<Related>,
    /// An accepted object as it was written, if the project keeps objects.
    pub sent: Option<Box<Object>>,
    /// The same, as the server would return it.
    pub stored: Option<Box<Object>>,
    /// What admission plugins did to it and to its earlier form, if the project keeps objects.
    pub mutations: Vec<Mutation>,
}

/// The outcome for one object or document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The server would take it.
    Accepted,
    /// The server or kubectl would refuse it.
    Refused,
    /// Nothing refuses it, but some rule or all of them could not be applied.
    Unchecked,
    /// It does not parse.
    Unreadable,
    /// It is not meant for a server as it is.
    Skipped(NonManifest),
    /// A document without an object.
    Empty,
}

/// How an object names itself, without anything secret. Each part may be empty.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Identity {
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its `kind`.
    pub kind: String,
    /// Its `metadata.namespace`.
    pub namespace: String,
    /// Its `metadata.name`, or else its `generateName`.
    pub name: String,
    /// Whether it is the latter.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only kubeconform shows it"))]
    pub(crate) is_generated: bool,
}

/// A finding, and the first line of what a person must edit.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// What the finding means for the object.
    pub severity: Severity,
    /// Its span counts from the start of the source.
    #[serde(flatten)]
    pub finding: Finding,
    /// From 1. It is 0 for what a rehearsal finds about an object that no manifest holds.
    #[serde(skip_serializing_if = "is_nowhere")]
    pub line: usize,
    /// From 1, in characters.
    #[serde(skip_serializing_if = "is_nowhere")]
    pub column: usize,
    /// Past the end.
    #[serde(skip_serializing_if = "is_nowhere")]
    pub end_column: usize,
    /// As much of the line as is safe to show.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a terminal shows it"))]
    pub(crate) excerpt: Option<Excerpt>,
}

fn is_nowhere(position: &usize) -> bool {
    *position == 0
}

/// One word, as in the JSON output.
impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Accepted => "accepted",
            Self::Refused => "refused",
            Self::Unchecked => "unchecked",
            Self::Unreadable => "unreadable",
            Self::Skipped(_) => "skipped",
            Self::Empty => "empty",
        })
    }
}

impl Verdict {
    /// For more findings of the same object.
    #[cfg(feature = "cli")]
    pub(crate) fn continued(&self) -> Self {
        let (identity, units) = (self.identity.clone(), self.units.clone());
        Self { identity, units, is_continued: true, ..Self::without_object(self.status, self.line) }
    }

    /// The template and the units that it comes from, each as a phrase.
    #[cfg(feature = "cli")]
    pub(crate) fn provenance(&self) -> impl Iterator<Item = String> {
        const MOST_NAMED: usize = 3;
        let others = self.units.len().checked_sub(MOST_NAMED).filter(|&count| count > 0);
        let named = self.units.iter().take(MOST_NAMED).cloned();
        let units = named.chain(others.map(|count| format!("{count} more")));
        let units = crate::model::wording::listed(units, "and");
        let units = (!self.units.is_empty()).then(|| format!("rendered in {units}"));
        self.template.iter().map(|path| format!("from {path}")).chain(units)
    }

    pub(crate) fn without_object(status: Status, line: usize) -> Self {
        let (identity, template, diagnostics, sent, stored) = Default::default();
        let (units, unknown, is_continued) = Default::default();
        let (omitted, approximate, is_update, webhooks) = Default::default();
        Self {
            status,
            identity,
            line,
            template,
            units,
            unknown,
            is_continued,
            diagnostics,
            omitted,
            ignored: 0,
            approximate,
            is_update,
            change: None,
            webhooks,
            sent,
            stored,
            mutations: Vec::new(),
        }
    }
}

#[cfg(feature = "cli")]
impl Diagnostic {
    pub(crate) fn nowhere(severity: Severity, finding: Finding) -> Self {
        Self { severity, finding, line: 0, column: 0, end_column: 0, excerpt: None }
    }
}
