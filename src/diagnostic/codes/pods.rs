//! Pods, their containers, and the workloads that make them.

codes! {
    /// A port's number or name is not valid.
    ///
    /// A number is from 1 to 65535. The name of a container's port has up to 15 lower-case letters,
    /// digits and `-`, with at least one letter. A number in quotes counts as a name.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     ports:
    ///     - {name: prometheus-metrics, containerPort: 9090}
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
    ///     ports:
    ///     - {name: metrics, containerPort: 9090}
    /// ```
    PORT_INVALID = "port/invalid";

    /// Two ports claim the same name or number.
    ///
    /// Numbers clash only under the same protocol. With `hostNetwork`, each container's port is a
    /// port of the host too.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports:
    ///   - {name: dns, port: 53, protocol: UDP}
    ///   - {name: dns-tcp, port: 53, protocol: UDP}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports:
    ///   - {name: dns, port: 53, protocol: UDP}
    ///   - {name: dns-tcp, port: 53, protocol: TCP}
    /// ```
    PORT_CONFLICT = "port/conflict";

    /// A Pod declares the same port, or the same name of a port, twice.
    ///
    /// The server accepts it with a warning. Only one container can listen on a port, and a Service
    /// finds only the first port of a name.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     ports: [{containerPort: 8080}]
    ///   - name: metrics
    ///     image: exporter
    ///     ports: [{containerPort: 8080}]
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
    ///     ports: [{containerPort: 8080}]
    ///   - name: metrics
    ///     image: exporter
    ///     ports: [{containerPort: 9090}]
    /// ```
    PORT_AMBIGUOUS = "port/ambiguous";

    /// A resource has a name or an amount that the server does not take.
    ///
    /// A resource that Kubernetes does not define needs a domain. It comes in whole numbers and
    /// cannot be overcommitted, so its request must equal its limit. In a LimitRange, `min`,
    /// `defaultRequest`, `default` and `max` must be in that order.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     resources:
    ///       limits: {gpu: 1}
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
    ///     resources:
    ///       limits: {example.com/gpu: 1}
    /// ```
    RESOURCES_INVALID = "resources/invalid";

    /// A request is above its limit.
    ///
    /// Mind the units: `500m` is half of one, and `1G` is less than `1Gi`. A container's limit
    /// cannot be above its Pod's either.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     resources:
    ///       requests: {cpu: 500}
    ///       limits: {cpu: 1}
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
    ///     resources:
    ///       requests: {cpu: 500m}
    ///       limits: {cpu: 1}
    /// ```
    RESOURCES_ABOVE_LIMIT = "resources/above-limit";

    /// An amount of memory or storage is not a whole number of bytes.
    ///
    /// The suffix `m` means thousandths, so `512m` is about half a byte. A fraction such as `1.1Gi`
    /// is harmless, but is stored in thousandths.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     resources:
    ///       limits: {memory: 512m}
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
    ///     resources:
    ///       limits: {memory: 512Mi}
    /// ```
    RESOURCES_FRACTIONAL_BYTES = "resources/fractional-bytes";

    /// An environment variable has an invalid name, or not exactly one source.
    ///
    /// Give either `value` or `valueFrom`, and in `valueFrom` one reference.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     env:
    ///     - name: NODE
    ///       value: unknown
    ///       valueFrom:
    ///         fieldRef: {fieldPath: spec.nodeName}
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
    ///     env:
    ///     - name: NODE
    ///       valueFrom:
    ///         fieldRef: {fieldPath: spec.nodeName}
    /// ```
    ENV_INVALID = "env/invalid";

    /// A container defines an environment variable twice.
    ///
    /// The last one counts. The server accepts it with a warning, but `kubectl apply` can lose both
    /// when one is removed, and server-side apply refuses the list.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     env:
    ///     - {name: LEVEL, value: info}
    ///     - {name: LEVEL, value: debug}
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
    ///     env:
    ///     - {name: LEVEL, value: debug}
    /// ```
    ENV_SHADOWED = "env/shadowed";

    /// A probe or lifecycle hook is not valid.
    ///
    /// Each has exactly one action. A liveness or startup probe has a `successThreshold` of 1, and
    /// a hook cannot sleep past the Pod's grace period.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     livenessProbe:
    ///       httpGet: {port: 80}
    ///       successThreshold: 2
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
    ///     livenessProbe:
    ///       httpGet: {port: 80}
    ///       successThreshold: 1
    /// ```
    POD_INVALID_PROBE = "pod/invalid-probe";

    /// The restart policy does not suit the workload or the container.
    ///
    /// A Job needs `Never` or `OnFailure`, and the default is `Always`. Deployments, StatefulSets,
    /// DaemonSets and ReplicaSets take only `Always`.
    ///
    /// ```yaml wrong
    /// apiVersion: batch/v1
    /// kind: Job
    /// metadata: {name: report}
    /// spec:
    ///   template:
    ///     spec:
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
    POD_RESTART_POLICY = "pod/restart-policy";

    /// The security settings of a Pod contradict each other, or the cluster.
    ///
    /// These are the server's own rules, which hold in every namespace whatever its Pod Security
    /// level.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     securityContext:
    ///       privileged: true
    ///       allowPrivilegeEscalation: false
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
    ///     securityContext:
    ///       allowPrivilegeEscalation: false
    /// ```
    POD_SECURITY_CONTEXT = "pod/security-context";

    /// The strategy for updates contradicts itself, or could never replace a Pod.
    ///
    /// `rollingUpdate` goes only with the type RollingUpdate, and `maxSurge` and `maxUnavailable`
    /// cannot both be 0. A stored Deployment has a default `rollingUpdate`, which server-side apply
    /// keeps when the type changes.
    ///
    /// ```yaml wrong
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   strategy:
    ///     rollingUpdate: {maxSurge: 0, maxUnavailable: 0}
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
    /// metadata: {name: web}
    /// spec:
    ///   strategy:
    ///     rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    WORKLOAD_INVALID_ROLLOUT = "workload/invalid-rollout";

    /// A CronJob's schedule or time zone is not valid.
    ///
    /// A schedule has five fields, from the minute to the day of the week, or is a word such as
    /// `@daily`. The zone belongs in `timeZone`, not in a `TZ=` prefix.
    ///
    /// ```yaml wrong
    /// apiVersion: batch/v1
    /// kind: CronJob
    /// metadata: {name: report}
    /// spec:
    ///   schedule: "0 0 3 * * *"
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
    ///   schedule: "0 3 * * *"
    ///   jobTemplate:
    ///     spec:
    ///       template:
    ///         spec:
    ///           restartPolicy: Never
    ///           containers: [{name: work, image: busybox}]
    /// ```
    WORKLOAD_INVALID_SCHEDULE = "workload/invalid-schedule";

    /// An indexed Job is so large that its status may not fit in an object.
    ///
    /// The status lists the finished and the failed indexes. Lower `parallelism`, or split the Job.
    WORKLOAD_TOO_MANY_INDEXES = "workload/too-many-indexes";
}
