//! What a kubelet refuses in a Pod that the server accepts.

codes! {
    /// An image's reference does not parse.
    ///
    /// The server takes any text, and the container then waits with `InvalidImageName`. A template often
    /// causes it, with an empty tag or a number such as `7.351904e+06`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: "web:"}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: "web:1"}]
    /// ```
    KUBELET_INVALID_IMAGE = "kubelet/invalid-image";

    /// A container has the user 0 under `runAsNonRoot`.
    ///
    /// Either value may come from the Pod's `securityContext`, which holds for init containers too.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   securityContext: {runAsNonRoot: true}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {runAsUser: 0}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   securityContext: {runAsNonRoot: true}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     securityContext: {runAsUser: 1000}
    /// ```
    KUBELET_RUNS_AS_ROOT = "kubelet/runs-as-root";

    /// A probe or hook names a port that its own container does not declare.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{name: http, containerPort: 80}]
    ///     readinessProbe: {httpGet: {port: htp}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{name: http, containerPort: 80}]
    ///     readinessProbe: {httpGet: {port: http}}
    /// ```
    KUBELET_UNKNOWN_PORT = "kubelet/unknown-port";

    /// A `$(NAME)` is not replaced, since nothing defines it before it is used.
    ///
    /// A variable sees only those above it and those of `envFrom`, and never the image's. Write `$$(NAME)`
    /// where the text is meant to stay.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     env: [{name: URL, value: "http://$(HOST)"}, {name: HOST, value: db}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     env: [{name: HOST, value: db}, {name: URL, value: "http://$(HOST)"}]
    /// ```
    KUBELET_UNEXPANDED_VARIABLE = "kubelet/unexpanded-variable";

    /// The Pod asks for something that no kubelet does.
    ///
    /// Such are a sysctl of the whole node, a `tcpSocket` hook, the resources of a container that is not
    /// there, a full hostname past 64 characters, and a node of another operating system.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   securityContext: {sysctls: [{name: vm.max_map_count, value: "1"}]}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]}
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ```
    KUBELET_REFUSED = "kubelet/refused";
}
