//! What points at nothing, and what collides.

codes! {
    /// A field names an object that does not exist.
    ///
    /// It is reported only where absence is known: under `--complete`, or with a `--state` that covers the
    /// kind. What an operator or a Job of the input may make is not missing.
    ///
    /// ```yaml wrong --complete
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     envFrom: [{secretRef: {name: database}}]
    /// ```
    ///
    /// ```yaml right --complete
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     envFrom: [{secretRef: {name: database, optional: true}}]
    /// ```
    REFERENCE_MISSING = "reference/missing";

    /// A Secret, ConfigMap or volume lacks the key or file that a Pod reads.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     env: [{name: URL, valueFrom: {configMapKeyRef: {name: settings, key: ulr}}}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     env: [{name: URL, valueFrom: {configMapKeyRef: {name: settings, key: url}}}]
    /// ```
    REFERENCE_KEY_MISSING = "reference/key-missing";

    /// A Service, a Gateway or the selected Pods lack the port that is named.
    ///
    /// A backend names the Service's `port`, not its `targetPort`. A `targetPort` that is a number need not
    /// be declared.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, labels: {app: web}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{name: http, containerPort: 8080}]
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {selector: {app: web}, ports: [{port: 80, targetPort: www}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, labels: {app: web}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     ports: [{name: http, containerPort: 8080}]
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}
    /// ```
    REFERENCE_PORT_MISSING = "reference/port-missing";

    /// A selector matches no Pod.
    ///
    /// Unless all Pods are known, it is reported only if a known workload is plainly what was meant.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, labels: {app: web}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {selector: {app: wbe}, ports: [{port: 80}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, labels: {app: web}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {selector: {app: web}, ports: [{port: 80}]}
    /// ```
    REFERENCE_NO_PODS = "reference/no-pods";

    /// The object that is named cannot serve as what it is named for.
    ///
    /// Such are a volume that does not fit its claim, a pull secret of another type, an autoscaler's target
    /// that has no replicas, and a Gateway that takes no routes from this namespace.
    ///
    /// ```yaml wrong
    /// apiVersion: autoscaling/v1
    /// kind: HorizontalPodAutoscaler
    /// metadata: {name: web}
    /// spec:
    ///   maxReplicas: 3
    ///   scaleTargetRef: {apiVersion: apps/v1, kind: DaemonSet, name: web}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: autoscaling/v1
    /// kind: HorizontalPodAutoscaler
    /// metadata: {name: web}
    /// spec:
    ///   maxReplicas: 3
    ///   scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    /// ```
    REFERENCE_UNSUITABLE = "reference/unsuitable";

    /// An autoscaler goes by the utilization of a resource that a container does not request.
    ///
    /// A LimitRange may give the request, so it is reported only where all of those are known: under
    /// `--complete`, or with a `--state` that covers them.
    REFERENCE_REQUEST_MISSING = "reference/request-missing";

    /// Helm or Argo CD waits for a Pod that needs what they create only afterwards.
    ///
    /// Helm runs a `pre-install` hook before it creates any ordinary object. What the hook needs must be a
    /// hook too, of a lower `helm.sh/hook-weight`. Argo CD's phases and waves work alike.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, annotations: {helm.sh/hook: pre-install}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     envFrom: [{configMapRef: {name: settings}}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web, annotations: {helm.sh/hook: post-install}}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: web:1
    ///     envFrom: [{configMapRef: {name: settings}}]
    /// ```
    REFERENCE_OUT_OF_ORDER = "reference/out-of-order";

    /// One file or rendered unit defines an object twice.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: b}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {url: a}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: more}
    /// data: {url: b}
    /// ```
    COLLISION_SAME_OBJECT = "collision/same-object";

    /// Two Services ask for one node port.
    ///
    /// The server refuses the later one, even if their protocols differ. Between two files of a folder it
    /// is advice, unless `--complete` says that both are applied.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: api}
    /// spec: {type: NodePort, ports: [{port: 81, nodePort: 30080}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: api}
    /// spec: {type: NodePort, ports: [{port: 81, nodePort: 30081}]}
    /// ```
    COLLISION_NODE_PORT = "collision/node-port";

    /// Two Services ask for one `clusterIP`.
    ///
    /// The server refuses the later one. Between two files of a folder it is advice, unless `--complete`
    /// says that both are applied.
    COLLISION_ADDRESS = "collision/address";
}
