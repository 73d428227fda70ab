//! What a cluster must hold before it takes an object.

codes! {
    /// The object's namespace does not exist when the object is sent.
    ///
    /// It is reported only where absence is known: under `--complete`, or with a `--state` that holds
    /// Namespaces. `kubectl apply` sends objects in their order, so a Namespace must come first.
    NAMESPACE_MISSING = "namespace/missing";

    /// The object's namespace is being deleted, so nothing new can be created in it.
    NAMESPACE_TERMINATING = "namespace/terminating";

    /// Nothing defines this kind, although all that the cluster holds is known.
    ///
    /// Add its CustomResourceDefinition to the input, or give it with `--crds`.
    KIND_UNDEFINED = "kind/undefined";
}
