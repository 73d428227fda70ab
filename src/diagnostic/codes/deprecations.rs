//! What still works, or is still accepted, but is on its way out.

codes! {
    /// This API version is deprecated.
    ///
    /// The message names the release that removes it and the version to use instead, where there is
    /// one. For a custom resource, its definition says so.
    ///
    /// ```yaml wrong --kubernetes-version 1.24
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
    /// ```yaml right --kubernetes-version 1.24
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
    DEPRECATED_API_VERSION = "deprecated/api-version";

    /// This field, or this value of it, is deprecated.
    ///
    /// The message says what replaces it, or that nothing reads it any longer.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   trafficDistribution: PreferClose
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   trafficDistribution: PreferSameZone
    ///   ports: [{port: 80}]
    /// ```
    DEPRECATED_FIELD = "deprecated/field";

    /// A field or another annotation has replaced this annotation.
    ///
    /// Some still work, such as `kubernetes.io/ingress.class`. Others silently do nothing, such as
    /// those for seccomp since 1.27.
    ///
    /// ```yaml wrong
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata:
    ///   name: web
    ///   annotations: {kubernetes.io/ingress.class: nginx}
    /// spec:
    ///   defaultBackend:
    ///     service: {name: web, port: {number: 80}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata:
    ///   name: web
    /// spec:
    ///   ingressClassName: nginx
    ///   defaultBackend:
    ///     service: {name: web, port: {number: 80}}
    /// ```
    DEPRECATED_ANNOTATION = "deprecated/annotation";

    /// A selector or topology key uses a deprecated label of Nodes.
    ///
    /// Nodes that lack the old label do not match, and the Pod may then stay pending.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   nodeSelector: {beta.kubernetes.io/os: linux}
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
    ///   nodeSelector: {kubernetes.io/os: linux}
    /// ```
    DEPRECATED_NODE_LABEL = "deprecated/node-label";

    /// Nodes have lost, or will lose, the built-in driver of this type of volume.
    ///
    /// The server still accepts the object, but such a Node cannot mount the volume. Use a CSI
    /// driver, or an init container in place of `gitRepo`.
    DEPRECATED_VOLUME_SOURCE = "deprecated/volume-source";

    /// A Service's `externalIPs` are deprecated.
    ///
    /// Some clusters do not route them. Use a Service of the type LoadBalancer.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   externalIPs: [192.0.2.10]
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: LoadBalancer
    ///   ports: [{port: 80}]
    /// ```
    DEPRECATED_EXTERNAL_IPS = "deprecated/external-ips";
}
