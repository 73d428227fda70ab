//! The answer: the server's verdict, and everything found on the way to it.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::document::Span;
use crate::document::limits::MOST_FINDINGS;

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

    pub(crate) fn findings_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        let lists = [&mut self.errors, &mut self.warnings, &mut self.dropped, &mut self.advice];
        lists.into_iter().flatten()
    }
}

/// One thing to say about one field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The path as the server gives it, which is not always a path in the object.
    pub field: String,
    /// The server's reason. Errors have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The feature gate that is off, for a field dropped because of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<&'static str>,
    /// What is wrong, and the way out.
    pub message: String,
    /// The targets of which this holds, if the settings name targets. The message names them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    #[serde(skip)]
    pub(crate) span: Span,
    /// Whether it tells of something that was not checked.
    #[serde(skip)]
    pub(crate) leaves_unchecked: bool,
}

impl Finding {
    pub(crate) fn new(field: String, message: String, span: Span) -> Self {
        Self {
            field,
            reason: None,
            gate: None,
            message,
            targets: Vec::new(),
            span,
            leaves_unchecked: false,
        }
    }

    /// False for one of so many that it is only counted.
    pub(crate) fn is_worded(&self) -> bool {
        !self.message.is_empty()
    }

    /// The bytes of the source text that a person must edit, where they are known.
    pub fn span(&self) -> Option<Range<usize>> {
        (!self.span.is_empty()).then_some(self.span.start as usize..self.span.end as usize)
    }
}

/// `FIELD: Invalid value: message`, without the parts that the finding lacks.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // "<nil>" is the server's path for the whole object.
        if !matches!(self.field.as_str(), "" | "<nil>") {
            write!(out, "{}: ", self.field)?;
        }
        if let Some(reason) = self.reason {
            write!(out, "{reason}: ")?;
        }
        out.write_str(&self.message)
    }
}

/// The server's reason for an error: that of the cause, or of the whole reply where it has no causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub enum Reason {
    /// The value breaks a rule.
    #[serde(rename = "FieldValueInvalid")]
    Invalid,
    /// The field must be set.
    #[serde(rename = "FieldValueRequired")]
    Required,
    /// The field must not be set, or changed, here.
    #[serde(rename = "FieldValueForbidden")]
    Forbidden,
    /// The value must be unique.
    #[serde(rename = "FieldValueDuplicate")]
    Duplicate,
    /// The value refers to something that is not there.
    #[serde(rename = "FieldValueNotFound")]
    NotFound,
    /// The value is not one of the allowed ones.
    #[serde(rename = "FieldValueNotSupported")]
    NotSupported,
    /// The value is too long.
    #[serde(rename = "FieldValueTooLong")]
    TooLong,
    /// The list or map has too many items.
    #[serde(rename = "FieldValueTooMany")]
    TooMany,
    /// The value is of the wrong type for a custom resource's schema.
    #[serde(rename = "FieldValueTypeInvalid")]
    TypeInvalid,
    /// The server fails on this value (code 500).
    InternalError,
    /// The server cannot decode the object (code 400).
    BadRequest,
    /// The server does not serve this kind in this version (code 404).
    #[serde(rename = "NotFound")]
    NotServed,
}

/// The label that stands between a field and its message, such as "Invalid value".
impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Invalid | Self::TypeInvalid | Self::BadRequest => "Invalid value",
            Self::Required => "Required value",
            Self::Forbidden => "Forbidden",
            Self::Duplicate => "Duplicate value",
            Self::NotFound => "Not found",
            Self::NotSupported => "Unsupported value",
            Self::TooLong => "Too long",
            Self::TooMany => "Too many",
            Self::InternalError => "Internal error",
            Self::NotServed => "Not served",
        })
    }
}
