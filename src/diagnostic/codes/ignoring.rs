//! Comments and annotations that ask to ignore a finding.

codes! {
    /// A comment or annotation asks to ignore something that is neither a code nor a family.
    ///
    /// `kubeverdict explain` lists the codes. Write them with commas between, and a reason after `--`.
    ///
    /// ```yaml wrong
    /// # kubeverdict: ignore name/invald
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: Settings}
    /// ```
    ///
    /// ```yaml right
    /// # kubeverdict: ignore name/invalid -- our deploy script renames it
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: Settings}
    /// ```
    IGNORE_UNKNOWN_CODE = "ignore/unknown-code";

    /// A comment or annotation asks to ignore a finding that is not there.
    ///
    /// Remove it, or it will hide the next such fault. A comment that is not indented covers its
    /// whole document. Any other covers the field on its line, or else on the next, with all below it.
    /// Where a finding shows only on some releases, name this code beside the other.
    ///
    /// ```yaml wrong
    /// # kubeverdict: ignore name/invalid
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    IGNORE_UNUSED = "ignore/unused";

    /// An object has more findings than are shown, so an ignore or a baseline is not known to cover them.
    ///
    /// Mend some of the findings, or ignore this code too.
    IGNORE_PAST_LIMIT = "ignore/past-limit";
}
