//! Faults in `apiVersion` and `kind`.

codes! {
    /// The object does not say its `apiVersion` or its `kind`.
    ///
    /// Both keys are case-sensitive. A file that is no manifest can be left out with `--exclude`.
    ///
    /// ```yaml wrong
    /// apiversion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: web}
    /// ```
    KIND_MISSING = "kind/missing";

    /// The server does not serve this kind in this API version.
    ///
    /// The version was removed, is yet to come, or is off by default; the message says which.
    /// `--runtime-config` turns on what your cluster has turned on. For a custom resource, its
    /// definition decides.
    ///
    /// ```yaml wrong
    /// apiVersion: batch/v1beta1
    /// kind: CronJob
    /// metadata: {name: report}
    /// spec:
    ///   schedule: "@daily"
    ///   jobTemplate:
    ///     spec:
    ///       template:
    ///         spec:
    ///           restartPolicy: Never
    ///           containers: [{name: work, image: busybox}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: batch/v1
    /// kind: CronJob
    /// metadata: {name: report}
    /// spec:
    ///   schedule: "@daily"
    ///   jobTemplate:
    ///     spec:
    ///       template:
    ///         spec:
    ///           restartPolicy: Never
    ///           containers: [{name: work, image: busybox}]
    /// ```
    KIND_NOT_SERVED = "kind/not-served";

    /// The group or kind is unknown, and very near to one that is known.
    ///
    /// It is only advice, since your cluster may have a definition of just this name.
    ///
    /// ```yaml wrong
    /// apiVersion: networking.k8.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    /// ```
    KIND_MISSPELT = "kind/misspelt";

    /// The object configures a program, and no cluster serves its kind.
    ///
    /// A Kustomization and the configuration of kind or kubeadm look like manifests. Check what the
    /// program makes of it, or pass `--skip-non-manifests`.
    KIND_NOT_FOR_CLUSTERS = "kind/not-for-clusters";
}
