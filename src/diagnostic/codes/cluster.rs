//! What a cluster must hold before it takes an object.

codes! {
    /// The object's namespace does not exist when the object is sent.
    ///
    /// It is reported only where absence is known: under `--complete`, or with a `--state` that holds
    /// Namespaces. `kubectl apply` sends objects in their order, so a Namespace must come first.
    ///
    /// ```yaml wrong --complete
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web, namespace: shop}
    /// ```
    ///
    /// ```yaml right --complete
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: shop}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web, namespace: shop}
    /// ```
    NAMESPACE_MISSING = "namespace/missing";

    /// The object's namespace is being deleted, so nothing new can be created in it.
    ///
    /// Wait until it is gone, and create it again. A namespace that stays in this state holds an
    /// object whose finalizer nothing removes.
    NAMESPACE_TERMINATING = "namespace/terminating";

    /// Nothing defines this kind, although all that the cluster holds is known.
    ///
    /// Add its CustomResourceDefinition to the input, or give it with `--crds`.
    ///
    /// ```yaml wrong --complete
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// ```
    ///
    /// ```yaml right --complete
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// ```
    KIND_UNDEFINED = "kind/undefined";
}
