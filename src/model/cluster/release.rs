//! Kubernetes releases, and sets of them.

use std::fmt;

use crate::model::generated::table::NEWEST_MINOR;
use crate::model::wording::quoted;

const OLDEST_MINOR: u8 = 18;

/// A minor release that the schema table covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Release(u8);

impl Release {
    pub const OLDEST: Self = Self(OLDEST_MINOR);
    pub const NEWEST: Self = Self(NEWEST_MINOR);
    pub const NEWEST_VERIFIED: Self = Self(36);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (OLDEST_MINOR..=NEWEST_MINOR).map(Self)
    }

    pub fn minor(self) -> u8 {
        self.0
    }

    /// Reads `1.34`, `v1.34.2`, `1.34+` or `1.34.2-gke.100`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parts = text.trim().trim_start_matches(['v', 'V']).split(['.', '-', '+']);
        let mut number = || parts.next().and_then(|part| part.parse::<u32>().ok());
        let (Some(major), Some(minor)) = (number(), number()) else {
            return Err(format!(
                "{} is not a release; write it like \"{}\"",
                quoted(text),
                Self::NEWEST_VERIFIED
            ));
        };
        Self::all().find(|release| (major, minor) == (1, release.0.into())).ok_or_else(|| {
            let nearest = if (major, minor) < (1, OLDEST_MINOR.into()) { Self::OLDEST } else { Self::NEWEST };
            let (oldest, newest) = (Self::OLDEST, Self::NEWEST);
            format!("{major}.{minor} is not among the known releases, {oldest} to {newest}; the nearest is \"{nearest}\"")
        })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "1.{}", self.0)
    }
}

/// A set of releases. A rule that differs between releases names one as a constant beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Releases(u32);

impl Releases {
    pub const NONE: Self = Self(0);

    /// Bit 0 is the oldest release.
    pub const fn from_mask(mask: u32) -> Self {
        Self(mask)
    }

    /// 1.`minor` and later.
    pub const fn since(minor: u8) -> Self {
        Self(u32::MAX << (minor - OLDEST_MINOR))
    }

    /// Everything older than 1.`minor`.
    pub const fn before(minor: u8) -> Self {
        Self(!Self::since(minor).0)
    }

    /// 1.`first` to 1.`last`, both included.
    pub const fn between(first: u8, last: u8) -> Self {
        Self(Self::since(first).0 & Self::before(last + 1).0)
    }

    /// The releases of both sets together.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn contains(self, release: Release) -> bool {
        self.0 >> (release.0 - OLDEST_MINOR) & 1 == 1
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Release> + Clone {
        Release::all().filter(move |&release| self.contains(release))
    }

    pub fn last_up_to(self, release: Release) -> Option<Release> {
        let bit = (self.0 & Self::before(release.0 + 1).0).checked_ilog2()?;
        Some(Release(OLDEST_MINOR + bit as u8))
    }

    /// "was added in 1.30" or "was removed in 1.22", of something that `release` lacks.
    pub fn describe_absence(self, release: Release) -> String {
        match (self.iter().find(|&other| other > release), self.iter().next_back()) {
            (Some(later), _) => format!("was added in {later}"),
            (None, Some(last)) => format!("was removed in {}", Release(last.0 + 1)),
            (None, None) => "is in no release".into(),
        }
    }
}
