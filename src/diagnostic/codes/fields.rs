//! Faults that any field can have.

codes! {
    /// The kind has no such field in this release.
    ///
    /// It is misspelt, stands at the wrong depth, or belongs to another release. kubectl asks the
    /// server to refuse it. Under another `fieldValidation` the server drops it.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     imagePullPolice: Always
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
    ///     imagePullPolicy: Always
    /// ```
    FIELD_UNKNOWN = "field/unknown";

    /// A key stands twice in one map of a JSON request.
    ///
    /// Only the last value counts. `fieldValidation` decides whether the server refuses it, warns
    /// or says nothing. In a manifest kubectl removes the first one, which is `text/lost`.
    FIELD_REPEATED_KEY = "field/repeated-key";

    /// A field that must be set is missing or empty.
    ///
    /// Some fields are needed only beside others, such as the name of a port when a Service has
    /// several.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports:
    ///   - {port: 80}
    ///   - {name: https, port: 443}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports:
    ///   - {name: http, port: 80}
    ///   - {name: https, port: 443}
    /// ```
    FIELD_REQUIRED = "field/required";

    /// The value is of another type than its field.
    ///
    /// Mostly YAML has read a number or a boolean where a string is wanted, so quotes mend it.
    /// kubectl also reads `yes`, `no`, `on` and `off` as booleans. A missing or stray `- ` turns a
    /// list into a map, or the other way round.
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
    ///     - {name: PORT, value: 8080}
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
    ///     - {name: PORT, value: "8080"}
    /// ```
    FIELD_WRONG_TYPE = "field/wrong-type";

    /// The text does not have the form that its field asks for.
    ///
    /// That may be a quantity, a time, base64, a path, a URL or a key of a ConfigMap. The message
    /// says what breaks the form.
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
    ///       limits: {memory: 512MB}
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
    FIELD_MALFORMED = "field/malformed";

    /// The number is too small or too large.
    ///
    /// The bound may be another field, as `minReplicas` is for `maxReplicas`.
    ///
    /// ```yaml wrong
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   replicas: -1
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
    ///   replicas: 1
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///     spec:
    ///       containers: [{name: web, image: nginx}]
    /// ```
    FIELD_OUT_OF_RANGE = "field/out-of-range";

    /// The value is not among the field's choices.
    ///
    /// Case matters. A newer release may have more choices.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: Nodeport
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80}]
    /// ```
    FIELD_UNSUPPORTED_VALUE = "field/unsupported-value";

    /// Two items of a list have a name or value that must be unique.
    ///
    /// Init containers, containers and ephemeral containers share one set of names.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   - name: web
    ///     image: exporter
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
    ///   - name: metrics
    ///     image: exporter
    /// ```
    FIELD_DUPLICATE = "field/duplicate";

    /// A text, list, map or object is past its limit on size.
    ///
    /// The data of a ConfigMap or Secret may take 1 MiB, an object's annotations 256 KiB, and a
    /// request 3 MiB.
    FIELD_TOO_LARGE = "field/too-large";

    /// The field cannot be set here, or not together with another.
    ///
    /// Often two fields are alternatives, of which exactly one is wanted. After an upgrade, the
    /// other one may be a default that the server stored.
    ///
    /// ```yaml wrong
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec:
    ///   minAvailable: 2
    ///   maxUnavailable: 1
    ///   selector:
    ///     matchLabels: {app: web}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec:
    ///   maxUnavailable: 1
    ///   selector:
    ///     matchLabels: {app: web}
    /// ```
    FIELD_CONFLICT = "field/conflict";

    /// The update changes what cannot change once the object exists.
    ///
    /// Restore the value, or delete the object and create it again. `kubectl delete
    /// --cascade=orphan` leaves the Pods of a workload running meanwhile.
    ///
    /// ```yaml file earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// immutable: true
    /// data: {mode: safe}
    /// ```
    ///
    /// ```yaml wrong --old earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    /// immutable: true
    /// data: {mode: fast}
    /// ```
    ///
    /// ```yaml right --old earlier.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings-v2
    /// immutable: true
    /// data: {mode: fast}
    /// ```
    FIELD_IMMUTABLE = "field/immutable";

    /// The server silently drops or resets this field, because its feature gate is off.
    ///
    /// `kubeverdict gates` lists the gates of a release, and `--feature-gates` turns one on.
    ///
    /// ```yaml wrong --kubernetes-version 1.32
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   hostUsers: false
    /// ```
    ///
    /// ```yaml right --kubernetes-version 1.33
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   hostUsers: false
    /// ```
    FIELD_GATED = "field/gated";

    /// The server refuses this value without a feature gate, or before a later release.
    ///
    /// `kubeverdict gates` lists the gates of a release. If your cluster has the gate on, say so
    /// with `--feature-gates`.
    ///
    /// ```yaml wrong --kubernetes-version 1.33
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   trafficDistribution: PreferSameNode
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right --kubernetes-version 1.34
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   trafficDistribution: PreferSameNode
    ///   ports: [{port: 80}]
    /// ```
    FIELD_NEEDS_GATE = "field/needs-gate";

    /// The field has no effect here.
    ///
    /// The server drops it, replaces it, or stores it for nothing to read. If it was meant to work,
    /// another field is missing.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   sessionAffinity: None
    ///   sessionAffinityConfig:
    ///     clientIP: {timeoutSeconds: 600}
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   sessionAffinity: ClientIP
    ///   sessionAffinityConfig:
    ///     clientIP: {timeoutSeconds: 600}
    ///   ports: [{port: 80}]
    /// ```
    FIELD_IGNORED = "field/ignored";

    /// An item of a list is empty, or repeats another, and so adds nothing.
    ///
    /// The server accepts it with a warning. Server-side apply may refuse the repeat.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   imagePullSecrets:
    ///   - name: registry
    ///   - name: registry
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
    ///   imagePullSecrets:
    ///   - name: registry
    /// ```
    FIELD_REDUNDANT = "field/redundant";

    /// The server accepts this negative number, but does not take it at its word.
    ///
    /// A negative grace period counts as one second. A StatefulSet with a negative
    /// `revisionHistoryLimit` keeps every revision.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///   terminationGracePeriodSeconds: -1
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
    ///   terminationGracePeriodSeconds: 0
    /// ```
    FIELD_NEGATIVE = "field/negative";

    /// The value breaks a rule that has no code of its own.
    ///
    /// The message gives the rule. Most are about the order of a list, or about a name that another
    /// part of the object must declare.
    FIELD_INVALID = "field/invalid";
}
