//! What could not be checked, and so is not known to be valid.

codes! {
    /// There are no rules for this kind.
    ///
    /// Give its CustomResourceDefinition among the checked files, with `--crds`, or in the
    /// settings, or its schema with `--schema-location`. `--deny-unchecked` fails on it.
    UNCHECKED_KIND = "unchecked/kind";

    /// A rule that the server has could not be applied.
    ///
    /// The message says why. Unless another rule refuses it, the object counts as unchecked.
    UNCHECKED_RULE = "unchecked/rule";

    /// One detail was not checked, although the object counts as checked.
    ///
    /// Examples are the signature of a request for a certificate, and the schema of a v1beta1
    /// CustomResourceDefinition. The server may still refuse the object for it.
    UNCHECKED_DETAIL = "unchecked/detail";

    /// The policy could not read some of the cluster's objects, so it cannot tell whether the Pods will come.
    ///
    /// It admits the request. The policy's `contextAwareResources` must list the kind, and
    /// policy-server needs the rights of `rbac.yaml`. policy-server's log has the cause.
    UNCHECKED_LOOKUP = "unchecked/lookup";

    /// The request needs more work than the policy spends on one.
    ///
    /// policy-server refuses a request that takes too long, so the policy stops first and admits
    /// it. The command line has no such limit.
    UNCHECKED_TOO_MUCH_WORK = "unchecked/too-much-work";
}
