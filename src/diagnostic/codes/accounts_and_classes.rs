//! The accounts and classes that objects name, and what those allow.

codes! {
    /// A name is not among the known objects, but one that is nearly the same is.
    ///
    /// The cluster may hold what the files lack, so this is advice. Names that differ as those of a
    /// series do, such as `worker-1` and `worker-2`, are not near.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: ledger}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: legder
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: ledger}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: ledger
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    REFERENCE_NEAR_MISS = "reference/near-miss";

    /// The Pod's ServiceAccount does not exist in its namespace.
    ///
    /// It is reported only where absence is known: under `--complete`, or with a `--state` that holds
    /// that namespace's accounts.
    ///
    /// ```yaml wrong --complete
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: ledger
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right --complete
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: ledger}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: ledger
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ACCOUNT_MISSING = "service-account/missing";

    /// The Pod uses a Secret that its ServiceAccount does not list.
    ///
    /// With the annotation `kubernetes.io/enforce-mountable-secrets`, an account's Pods may use only
    /// its `secrets` in volumes and variables, and only its `imagePullSecrets` for images.
    ACCOUNT_SECRET_UNLISTED = "service-account/secret-not-listed";

    /// A mirror Pod refers to a ServiceAccount, a token or a Secret.
    ///
    /// The annotation `kubernetes.io/config.mirror` marks the copy of a kubelet's static Pod, which
    /// cannot use them. In a manifest it is usually left over from an export.
    ACCOUNT_MIRROR_POD = "service-account/mirror-pod";

    /// The Pod's PriorityClass does not exist.
    ///
    /// Every cluster has `system-cluster-critical` and `system-node-critical`, and no other name can
    /// start with `system-`. Other names are reported only under `--complete`, or with a `--state`
    /// that holds PriorityClasses.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   priorityClassName: system-critical
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   priorityClassName: system-cluster-critical
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    PRIORITY_CLASS_MISSING = "priority/class-missing";

    /// The Pod's `priority` or `preemptionPolicy` is not that of its PriorityClass.
    ///
    /// The server fills in both from the class, so leave them out.
    ///
    /// ```yaml wrong
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: high}
    /// value: 1000
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   priorityClassName: high
    ///   priority: 2000
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: high}
    /// value: 1000
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   priorityClassName: high
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    PRIORITY_CONTRADICTED = "priority/contradicts-class";

    /// Two PriorityClasses have `globalDefault: true`.
    ///
    /// The server refuses whichever comes second.
    ///
    /// ```yaml wrong
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: usual}
    /// value: 1000
    /// globalDefault: true
    /// ---
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: batch}
    /// value: 1000
    /// globalDefault: true
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: usual}
    /// value: 1000
    /// globalDefault: true
    /// ---
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: batch}
    /// value: 1000
    /// ```
    PRIORITY_SECOND_DEFAULT = "priority/second-default";

    /// The Pod's RuntimeClass does not exist.
    ///
    /// It is reported only where absence is known: under `--complete`, or with a `--state` that holds
    /// RuntimeClasses. A Pod names the class, not the class's `handler`.
    ///
    /// ```yaml wrong --complete
    /// apiVersion: node.k8s.io/v1
    /// kind: RuntimeClass
    /// metadata: {name: sandbox}
    /// handler: runsc
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   runtimeClassName: runsc
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right --complete
    /// apiVersion: node.k8s.io/v1
    /// kind: RuntimeClass
    /// metadata: {name: sandbox}
    /// handler: runsc
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   runtimeClassName: sandbox
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    RUNTIME_CLASS_MISSING = "runtime-class/missing";

    /// The Pod's `overhead` is not that of its RuntimeClass.
    ///
    /// The server fills it in from the class, so leave it out.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   overhead: {cpu: 100m}
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    RUNTIME_OVERHEAD = "runtime-class/overhead";

    /// The Pod's `nodeSelector` wants another value for a label than its RuntimeClass does.
    ///
    /// ```yaml wrong
    /// apiVersion: node.k8s.io/v1
    /// kind: RuntimeClass
    /// metadata: {name: sandbox}
    /// handler: runsc
    /// scheduling: {nodeSelector: {pool: sandbox}}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   runtimeClassName: sandbox
    ///   nodeSelector: {pool: general}
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: node.k8s.io/v1
    /// kind: RuntimeClass
    /// metadata: {name: sandbox}
    /// handler: runsc
    /// scheduling: {nodeSelector: {pool: sandbox}}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   runtimeClassName: sandbox
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    RUNTIME_SELECTOR_CONFLICT = "runtime-class/selector-conflict";

    /// A claim asks for more storage than before, but its StorageClass does not allow expansion.
    ///
    /// Set `allowVolumeExpansion: true` on the class, if its driver can do it. A claim without a class
    /// cannot grow.
    CLAIM_CANNOT_GROW = "storage-class/no-expansion";

    /// A request for a client certificate names the organization `system:masters`.
    ///
    /// That group passes all authorization, and a certificate cannot be revoked. Name another group,
    /// and bind a role to it.
    CERTIFICATE_FOR_MASTERS = "certificate/system-masters";
}
