//! What goes wrong between a manifest and the request that is sent.

codes! {
    /// kubectl leaves out a key that has no value.
    ///
    /// Write `""` for an empty string.
    APPLY_NULL_DROPPED = "apply/null-dropped";

    /// The object was judged as a new one, since the server would refuse its earlier form.
    ///
    /// Such a form may never have been stored. An export from the cluster, as the earlier form,
    /// would tell.
    APPLY_JUDGED_AS_NEW = "apply/judged-as-new";
}
