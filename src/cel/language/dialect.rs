//! Which libraries an expression may use.

use crate::cel::Age;
use crate::diagnostic::Check;
use crate::model::cluster::{Gate, Release, Releases};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Base,
    CheckErrors,
    Formats,
    Lists,
    MixedComparisons,
    Networks,
    OptionalLists,
    OptionalsAndQuantities,
    Selectors,
    Semver,
    SemverNormalizing,
    SetsAndFormatting,
    TwoVariables,
    // The rest belong to one kind of expression.
    Bindings,
    ListAttributes,
    Patches,
}

/// When a new expression may first use each. That is mostly one release after the library came, so
/// that a server can be rolled back.
const INTRODUCED: [(Library, Releases); 13] = [
    (Library::Base, Releases::since(18)),
    (Library::CheckErrors, Releases::since(28)),
    (Library::MixedComparisons, Releases::since(29)),
    (Library::OptionalsAndQuantities, Releases::since(29)),
    (Library::SetsAndFormatting, Releases::since(30)),
    (Library::Networks, Releases::since(31)),
    (Library::Formats, Releases::since(32)),
    (Library::Selectors, Releases::since(32)),
    (Library::OptionalLists, Releases::since(33)),
    (Library::TwoVariables, Releases::since(33)),
    (Library::Semver, Releases::since(34)),
    (Library::SemverNormalizing, Releases::since(34)),
    (Library::Lists, Releases::since(35)),
];

/// Before, `self.namespace` had to be written `self.__namespace__`.
const KEYWORDS_NAME_FIELDS: Releases = Releases::since(32);

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    libraries: u16,
    pub release: Release,
    pub keywords_name_fields: bool,
    /// Whether a device has `allowMultipleAllocations`.
    pub shares_devices: bool,
}

impl Dialect {
    /// For an expression that a server has already accepted.
    pub fn stored() -> Self {
        let none = Self {
            libraries: 0,
            release: Release::NEWEST,
            keywords_name_fields: true,
            shares_devices: true,
        };
        INTRODUCED.iter().fold(none, |dialect, (library, _)| dialect.with(*library, true))
    }

    pub fn of(age: Age, check: &Check) -> Self {
        let (release, shares_devices) =
            (check.cluster.release, check.enabled(Gate::DRAConsumableCapacity));
        if age == Age::Stored {
            return Self { release, shares_devices, ..Self::stored() };
        }
        let none = Self {
            libraries: 0,
            keywords_name_fields: check.release_in(KEYWORDS_NAME_FIELDS),
            release,
            shares_devices,
        };
        INTRODUCED.iter().fold(none, |dialect, (library, releases)| {
            let is_on =
                *library != Library::Selectors || check.enabled(Gate::AuthorizeWithSelectors);
            dialect.with(*library, is_on && check.release_in(*releases))
        })
    }

    /// Adds the library, if `wanted`.
    pub fn with(self, library: Library, wanted: bool) -> Self {
        Self { libraries: self.libraries | u16::from(wanted) << library as u16, ..self }
    }

    pub fn has(self, library: Library) -> bool {
        self.libraries >> library as u16 & 1 == 1
    }

    /// Why an expression may not use `name`, which is in a library that its dialect lacks.
    pub(super) fn explain_absence(name: &str, library: Library) -> String {
        let known = INTRODUCED.iter().find(|(other, _)| *other == library);
        match known.and_then(|(_, releases)| releases.iter().next()) {
            Some(first) if library == Library::MixedComparisons => {
                format!("compares numbers of two types with {name}, which needs {first} or later")
            }
            Some(first) => {
                format!("uses {name}, which a new expression may use only from {first} on")
            }
            None => format!("uses {name}, which this kind of expression does not have"),
        }
    }
}
