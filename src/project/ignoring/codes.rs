//! How a user names findings: by a code, or by a family of codes.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::Code;

/// A code or a family that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Codes(&'static str);

impl Codes {
    /// The narrower first.
    pub fn covering(code: Code) -> [Self; 2] {
        [Self(code.as_str()), Self(code.family())]
    }
}

impl FromStr for Codes {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let name = written.trim_matches(['[', ']', '"', '\'', '`', ' ']);
        let name = name.trim_end_matches("/*").trim_end_matches('/');
        let mut names = Code::named(name)?.into_iter().flat_map(Self::covering);
        names.find(|known| known.0 == name).ok_or_else(String::new)
    }
}

impl fmt::Display for Codes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
