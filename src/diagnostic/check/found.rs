//! The findings of one call, for a rule to look at or to amend.

use std::fmt::Display;

use crate::diagnostic::{Code, Finding, Reason, Related};
use crate::model::document::Cursor;

/// The server often reports a fault under another path than the field's own. The methods here
/// change that path and leave the place in the source alone. With no findings they cost nothing.
pub(crate) struct Found<'a>(&'a mut [Finding]);

impl<'a> Found<'a> {
    pub(super) fn since(start: usize, findings: &'a mut [Finding]) -> Self {
        Self(findings.get_mut(start..).unwrap_or_default())
    }

    pub fn passed(&self) -> bool {
        self.0.is_empty()
    }

    pub fn failed(&self) -> bool {
        !self.passed()
    }

    /// Reports them under the path of another field.
    #[inline]
    pub fn reported_at<'b>(self, other: impl Into<Cursor<'b>>) -> Self {
        self.reported_as(other.into().location())
    }

    /// Reports them under a path that no field has.
    #[inline]
    pub fn reported_as(self, path: impl Display) -> Self {
        self.amend(&mut |finding| finding.field = path.to_string())
    }

    /// Reports them under the path of `parent`, a dot, and `name`.
    #[inline]
    pub fn reported_under<'b>(self, parent: impl Into<Cursor<'b>>, name: &str) -> Self {
        self.reported_as(format_args!("{}.{name}", parent.into().location()))
    }

    /// In each path that starts with the path of `from`, replaces that start by `to`.
    #[inline]
    pub fn moved<'b>(self, from: impl Into<Cursor<'b>>, to: impl Display) -> Self {
        self.replace_start(from.into(), &to)
    }

    fn replace_start(self, from: Cursor, to: &dyn Display) -> Self {
        if self.passed() {
            return self;
        }
        let (from, to) = (from.location().to_string(), to.to_string());
        self.amend(&mut |finding| {
            let rest = finding
                .field
                .strip_prefix(&from)
                .filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
            if let Some(rest) = rest {
                finding.field = format!(
                    "{to}{}",
                    if to.is_empty() { rest.trim_start_matches('.') } else { rest }
                );
            }
        })
    }

    /// For a rule that can name the fault more closely than the common check that found it.
    pub fn coded(self, code: Code) -> Self {
        self.amend(&mut |finding| finding.code = code)
    }

    pub fn related(self, other: Related) -> Self {
        self.amend(&mut |finding| finding.related = Some(Box::new(other.clone())))
    }

    pub fn with_reason(self, reason: Reason) -> Self {
        self.amend(&mut |finding| finding.reason = Some(reason))
    }

    /// Points at the key of `entry` in the source, and not at its value.
    pub fn at_key<'b>(self, entry: impl Into<Cursor<'b>>) -> Self {
        let entry = entry.into();
        self.amend(&mut |finding| finding.span = entry.key_span())
    }

    pub(super) fn behind(self, gate: Option<&'static str>) -> Self {
        self.amend(&mut |finding| finding.gate = gate)
    }

    fn amend(self, change: &mut dyn FnMut(&mut Finding)) -> Self {
        self.0.iter_mut().filter(|finding| finding.is_worded()).for_each(change);
        self
    }
}
