//! Pod Security's levels and versions, and what a cluster configures of them.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Privileged, Self::Baseline, Self::Restricted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name() == text)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Version {
    #[default]
    Latest,
    /// A minor release, which may be older or newer than any server.
    Pinned(i64),
}

impl Version {
    pub const FORM: &str = "must be \"latest\" or a release such as \"v1.34\"";

    pub fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("v1.") {
            Some(minor) if minor == "0" || !minor.starts_with(['0', '+', '-']) => {
                minor.parse().ok().map(Self::Pinned)
            }
            _ => (text == "latest").then_some(Self::Latest),
        }
    }
}

/// A level, as one release defines it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standard {
    pub level: Level,
    pub version: Version,
}

impl Standard {
    pub fn allows_all(self) -> bool {
        self.level == Level::Privileged
    }
}

/// Such as `the Pod Security level baseline:v1.30`.
impl fmt::Display for Standard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the Pod Security level {}", self.level.name())?;
        match self.version {
            Version::Latest => Ok(()),
            Version::Pinned(minor) => write!(out, ":v1.{minor}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modes<T> {
    pub enforce: T,
    pub audit: T,
    pub warn: T,
}

impl<T> Modes<T> {
    pub fn each(self) -> [T; 3] {
        [self.enforce, self.audit, self.warn]
    }
}

/// The server's PodSecurityConfiguration.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Configuration {
    /// For a Namespace without the label.
    pub defaults: Modes<Standard>,
    pub exempt_users: BTreeSet<String>,
    pub exempt_runtime_classes: BTreeSet<String>,
    pub exempt_namespaces: BTreeSet<String>,
}
