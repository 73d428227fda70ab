//! Why no verdict could be given. That differs from a refusal, which is a [`Report`](crate::Report).

use std::fmt;

/// The input could not be used. The message never repeats an object's contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The settings are wrong.
    Settings(String),
    /// The request or its object cannot be read.
    Input(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Settings(problem) => write!(out, "invalid settings: {problem}"),
            Self::Input(problem) => out.write_str(problem),
        }
    }
}

impl std::error::Error for Error {}

/// serde's text for a value of the wrong type quotes the value, so only syntax errors keep theirs.
pub(crate) fn malformed(what: &str, error: &serde_json::Error) -> Error {
    Error::Input(if error.is_data() {
        format!(
            "{what} has a value of the wrong type, or a key twice, at line {} column {}",
            error.line(),
            error.column()
        )
    } else {
        format!("{what} is not JSON: {error}")
    })
}
