//! Text that kubectl cannot read, or reads differently than it was meant.

codes! {
    /// kubectl cannot read this document, or it is past a limit on size.
    ///
    /// The other documents of the file are still checked. kubectl stops at this one.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   greeting: Note: hello
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   greeting: "Note: hello"
    /// ```
    TEXT_UNREADABLE = "text/unreadable";

    /// kubectl reads past a part of this document without a word.
    ///
    /// The commonest case is a key written twice, often for want of a `---` between two objects.
    /// Only the last one counts.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: one}
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: two}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: one}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: two}
    /// ```
    TEXT_LOST = "text/lost";
}
