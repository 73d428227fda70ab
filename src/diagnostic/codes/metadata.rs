//! Names, labels, annotations, finalizers and selectors.

codes! {
    /// A name has a form that the server does not take.
    ///
    /// It may be the object's own, that of a part such as a container or volume, or one that is
    /// referred to. Most names take lower-case letters, digits and `-`, and start and end with a
    /// letter or digit. A DNS label has up to 63 characters. A DNS subdomain has up to 253, and may
    /// have dots.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: My_Settings
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: my-settings
    /// ```
    NAME_INVALID = "name/invalid";

    /// The name is kept for the server's own objects.
    ///
    /// Examples are a PriorityClass that starts with `system-`, and the FlowSchemas `exempt` and
    /// `catch-all`.
    ///
    /// ```yaml wrong
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata:
    ///   name: system-high
    /// value: 1000
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata:
    ///   name: high
    /// value: 1000
    /// ```
    NAME_RESERVED = "name/reserved";

    /// Another name is made from this one, and that one would be invalid.
    ///
    /// A CronJob's name is part of its Jobs' names, and a StatefulSet's of a label of its Pods, so
    /// both may have 52 characters. An ephemeral volume's claim is named after the Pod and the
    /// volume.
    ///
    /// ```yaml wrong
    /// apiVersion: batch/v1
    /// kind: CronJob
    /// metadata:
    ///   name: nightly-export-of-all-customer-invoices-to-cold-storage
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
    /// metadata:
    ///   name: nightly-invoice-export
    /// spec:
    ///   schedule: "@daily"
    ///   jobTemplate:
    ///     spec:
    ///       template:
    ///         spec:
    ///           restartPolicy: Never
    ///           containers: [{name: work, image: busybox}]
    /// ```
    NAME_BREAKS_DERIVED = "name/breaks-derived";

    /// The name becomes a Pod's host name, but is not a DNS label.
    ///
    /// The server accepts it with a warning. A dot, or more than 63 characters, gives a host name
    /// that is cut off or that resolves in surprising ways.
    ///
    /// ```yaml wrong
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata:
    ///   name: web.v2
    /// spec:
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata:
    ///   name: web-v2
    /// spec:
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    NAME_NOT_A_HOSTNAME = "name/not-a-hostname";

    /// A label has a key or value that the server does not take.
    ///
    /// A value has up to 63 letters, digits, `-`, `_` and `.`, and starts and ends with a letter or
    /// digit. A key is the same, after an optional domain and `/`. Put other text in an annotation.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   labels: {version: 1.4.0+build7}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   labels: {version: 1.4.0_build7}
    /// ```
    LABEL_INVALID = "label/invalid";

    /// An annotation has an invalid key, or a value that the server reads and refuses.
    ///
    /// A key has the form of a label's key. Values are free, apart from the few annotations that
    /// have a meaning to the server.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   annotations: {example.com/team/owner: shop}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   annotations: {team.example.com/owner: shop}
    /// ```
    ANNOTATION_INVALID = "annotation/invalid";

    /// A finalizer's name lacks a domain.
    ///
    /// Most built-in kinds refuse it. On a custom resource the server only warns, since two
    /// controllers could choose the same name.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   finalizers: [cleanup]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    ///   finalizers: [example.com/cleanup]
    /// ```
    FINALIZER_NO_DOMAIN = "finalizer/no-domain";

    /// A selector has a term that the server does not take, or is empty where it may not be.
    ///
    /// `In` and `NotIn` need values, and `Exists` and `DoesNotExist` take none. Keys and values
    /// have the form of labels.
    ///
    /// ```yaml wrong
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector:
    ///     matchExpressions:
    ///     - {key: app, operator: Equals, values: [web]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector:
    ///     matchExpressions:
    ///     - {key: app, operator: In, values: [web]}
    /// ```
    SELECTOR_INVALID = "selector/invalid";

    /// A workload's selector does not match the labels of its Pod template.
    ///
    /// The controller would never find the Pods that it makes. The template may have more labels
    /// than the selector asks for. A stored selector cannot change, so mend the labels.
    ///
    /// ```yaml wrong
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: shop}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    SELECTOR_MISSES_TEMPLATE = "selector/misses-template";

    /// A scheduling rule has a selector that nothing can match.
    ///
    /// A missing `labelSelector` matches no Pod, while `{}` matches all. The server accepts it with
    /// a warning, and the rule does not do what it was meant to.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   topologySpreadConstraints:
    ///   - maxSkew: 1
    ///     topologyKey: topology.kubernetes.io/zone
    ///     whenUnsatisfiable: DoNotSchedule
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   topologySpreadConstraints:
    ///   - maxSkew: 1
    ///     topologyKey: topology.kubernetes.io/zone
    ///     whenUnsatisfiable: DoNotSchedule
    ///     labelSelector: {matchLabels: {app: web}}
    /// ```
    SELECTOR_MATCHES_NOTHING = "selector/matches-nothing";

    /// A Job sets the selector or labels that the server generates for it.
    ///
    /// This is common in an export of a Job. Remove the selector and the labels `controller-uid`
    /// and `job-name`, with and without their prefix. If the objects are meant to be exports, pass
    /// `--object-source Cluster`.
    ///
    /// ```yaml wrong
    /// apiVersion: batch/v1
    /// kind: Job
    /// metadata: {name: report}
    /// spec:
    ///   selector: {matchLabels: {app: report}}
    ///   template:
    ///     spec:
    ///       restartPolicy: Never
    ///       containers: [{name: work, image: busybox}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: batch/v1
    /// kind: Job
    /// metadata: {name: report}
    /// spec:
    ///   template:
    ///     spec:
    ///       restartPolicy: Never
    ///       containers: [{name: work, image: busybox}]
    /// ```
    SELECTOR_GENERATED = "selector/generated";
}
