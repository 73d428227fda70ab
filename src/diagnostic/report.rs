//! The answer: the server's verdict, and everything found on the way to it.

use serde::Serialize;

use super::Finding;
#[cfg(feature = "yaml")]
use super::Severity;
use crate::model::document::limits::MOST_FINDINGS;

/// What the API server would say to a request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether the server would accept the request. Says little unless `checked`.
    pub allowed: bool,
    /// False where there are no rules for the kind or subresource.
    pub checked: bool,
    /// Why the server would refuse, root causes first.
    pub errors: Vec<Finding>,
    /// One for each warning that the server would send.
    pub warnings: Vec<Finding>,
    /// Fields that the server would discard without a word.
    pub dropped: Vec<Finding>,
    /// What only kubeverdict notices.
    pub advice: Vec<Finding>,
    /// How many findings are left out, because one of the lists has reached its limit of 100.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted: usize,
    /// Whether no server of this release has confirmed the rules of this kind. The release's own
    /// schema and gates are then used with the nearest verified rules.
    #[serde(skip_serializing_if = "is_default")]
    pub approximate: bool,
    /// Neither built in nor defined, as opposed to a kind of which some rule was left out.
    #[serde(skip)]
    pub(crate) is_unknown_kind: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Report {
    pub(crate) fn accepted() -> Self {
        let (errors, warnings, dropped, advice) = Default::default();
        let (omitted, approximate, is_unknown_kind) = Default::default();
        Self {
            allowed: true,
            checked: true,
            errors,
            warnings,
            dropped,
            advice,
            omitted,
            approximate,
            is_unknown_kind,
        }
    }

    /// The last step, since whatever compares reports needs them whole.
    pub(crate) fn shortened(mut self) -> Self {
        for list in [&mut self.errors, &mut self.warnings, &mut self.dropped, &mut self.advice] {
            self.omitted += list.len().saturating_sub(MOST_FINDINGS);
            list.truncate(MOST_FINDINGS);
        }
        self
    }

    /// Errors first, and advice last.
    #[cfg(feature = "yaml")]
    pub(crate) fn into_findings(self) -> [(Severity, Vec<Finding>); 4] {
        [
            (Severity::Error, self.errors),
            (Severity::Warning, self.warnings),
            (Severity::Dropped, self.dropped),
            (Severity::Advice, self.advice),
        ]
    }

    pub(crate) fn findings_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        let lists = [&mut self.errors, &mut self.warnings, &mut self.dropped, &mut self.advice];
        lists.into_iter().flatten()
    }
}
