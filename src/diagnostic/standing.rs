//! What ignores, denials and baselines need to know of a finding.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Standing {
    /// The server stops at an earlier error, so this is shown only once that is excused.
    pub is_behind: bool,
    /// It fails the run, whatever its severity.
    #[cfg(feature = "cli")]
    pub is_denied: bool,
    /// Tells it from other faults of its code at its field. Nothing secret goes into it.
    #[cfg(feature = "cli")]
    pub digest: u64,
}
