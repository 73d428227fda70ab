//! What goes wrong between a manifest and the request that is sent.

codes! {
    /// kubectl leaves out a key that has no value.
    ///
    /// Write `""` for an empty string.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   suffix:
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// data:
    ///   suffix: ""
    /// ```
    APPLY_NULL_DROPPED = "apply/null-dropped";

    /// `kubectl apply` cannot send this object, or server-side apply refuses it.
    ///
    /// The same object may pass with `kubectl create` or `kubectl replace`. Applying needs a name,
    /// and must tell the items of a list apart by their keys.
    ///
    /// ```yaml wrong --apply client
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   generateName: web-
    /// ```
    ///
    /// ```yaml right --apply client
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// ```
    APPLY_REFUSED = "apply/refused";

    /// `kubectl apply` mixes up items of a list that share their merge key.
    ///
    /// It tells ports apart by their number alone, and env vars by their name. A change to one such
    /// item can remove or alter the other. `kubectl replace` sends the list as it is written.
    APPLY_AMBIGUOUS_LIST = "apply/ambiguous-list";

    /// The object is too large for the annotation into which `kubectl apply` copies it.
    ///
    /// Annotations may take 256 KiB. Large CustomResourceDefinitions and dashboards meet this. Use
    /// `kubectl apply --server-side`, and check with `--apply server`.
    APPLY_TOO_LARGE = "apply/too-large";

    /// The update sets a value that the cluster chose, and the earlier form does not show which.
    ///
    /// A `clusterIP` or `volumeName` cannot change, so the update passes only if it is the stored
    /// one. An export from the cluster, as the earlier form, would tell.
    APPLY_VALUE_ASSUMED = "apply/value-assumed";

    /// The object was judged as a new one, since the server would refuse its earlier form.
    ///
    /// Such a form may never have been stored. An export from the cluster, as the earlier form,
    /// would tell.
    APPLY_JUDGED_AS_NEW = "apply/judged-as-new";
}
