//! One thing to say about one field.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use serde::Serialize;

use super::Code;
use crate::model::document::{Cursor, Raw, Span};

/// One thing to say about one field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of fault.
    pub code: Code,
    /// The path as the server gives it, which is not always a path in the object.
    pub field: String,
    /// The server's reason. Errors have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The feature gate that is off, for a field dropped because of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<&'static str>,
    /// The admission plugin that found it, by the server's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<&'static str>,
    /// The other object that has a part in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Box<Related>>,
    /// What is wrong, and the way out.
    pub message: String,
    /// The targets of which this holds, if the settings name targets. The message names them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    #[serde(skip)]
    pub(crate) span: Span,
    #[serde(skip)]
    pub(crate) culprit: Culprit,
    #[cfg(feature = "yaml")]
    #[serde(skip)]
    pub(crate) standing: super::standing::Standing,
}

/// Another object, such as the LimitRange whose maximum is exceeded.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Its `kind`.
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The source in which it stands, if it stands in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where it starts there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// Such as `LimitRange shop/limits, at limits.yaml:1`.
impl fmt::Display for Related {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, namespace, name, file, line } = self;
        write!(out, "{kind} {namespace}{}{name}", if namespace.is_empty() { "" } else { "/" })?;
        file.iter().zip(line).try_for_each(|(file, line)| write!(out, ", at {file}:{line}"))
    }
}

/// A digest of the key and value at fault, by which a fault is known again in another object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Culprit(u64);

impl Culprit {
    pub(crate) fn of(node: Cursor) -> Self {
        /// Many findings may be about one long value.
        const LONGEST_READ: usize = 256;
        let mut digest = DefaultHasher::new();
        for text in [node.entry_key(), node.text()] {
            (text.len(), text.split_at(text.floor_char_boundary(LONGEST_READ)).0).hash(&mut digest);
        }
        match node.raw() {
            Raw::Bool(value) => value.hash(&mut digest),
            Raw::Int(value) => value.hash(&mut digest),
            Raw::Float(value) => value.to_bits().hash(&mut digest),
            _ => {}
        }
        Self(digest.finish())
    }
}

impl Finding {
    /// About the object as a whole.
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let (field, targets, span, culprit) = Default::default();
        let (message, (reason, gate, plugin, related)) = (message.into(), Default::default());
        Self {
            code,
            field,
            reason,
            gate,
            plugin,
            related,
            message,
            targets,
            span,
            culprit,
            #[cfg(feature = "yaml")]
            standing: super::standing::Standing::default(),
        }
    }

    pub(crate) fn at(code: Code, node: Cursor, message: impl Into<String>) -> Self {
        let (field, span) = (node.location().to_string(), node.span());
        Self { field, span, culprit: Culprit::of(node), ..Self::new(code, message) }
    }

    /// Equal for exact repeats, such as the server gives by running a rule twice.
    pub(crate) fn statement(&self) -> impl Ord + use<> {
        (self.code, self.field.clone(), self.reason, self.message.clone())
    }

    /// Equal for one fault in two forms of an object, even if its item has moved in a list.
    pub(crate) fn fault(&self) -> impl Ord + use<> {
        let parts = self.field.split('[');
        let path = parts.map(|part| part.trim_start_matches(|digit: char| digit.is_ascii_digit()));
        (self.code, String::from_iter(path), self.reason, self.culprit)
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

/// `FIELD: Invalid value: message`, without the parts that the finding lacks. `{:#}` adds `[CODE]`.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // "<nil>" is the server's path for the whole object.
        if !matches!(self.field.as_str(), "" | "<nil>") {
            write!(out, "{}: ", self.field)?;
        }
        if let Some(reason) = self.reason {
            write!(out, "{reason}: ")?;
        }
        out.write_str(&self.message)?;
        if out.alternate() { write!(out, " [{}]", self.code) } else { Ok(()) }
    }
}

/// What a finding means for its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The server would refuse the object, or kubectl cannot read it.
    Error,
    /// One of the server's own warnings.
    Warning,
    /// kubectl or the server would discard something without a word.
    Dropped,
    /// The server accepts the object, but it would fail later.
    Advice,
    /// There are no rules for the object's kind.
    Unchecked,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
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
