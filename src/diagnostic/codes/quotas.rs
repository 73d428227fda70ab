//! A namespace's LimitRanges and ResourceQuotas, and a Pod's resize.

codes! {
    /// A container, Pod or claim asks for less than a LimitRange of its namespace demands.
    ///
    /// A minimum for Pods also refuses a Pod that requests none of the resource.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: LimitRange
    /// metadata: {name: bounds}
    /// spec: {limits: [{type: Container, min: {cpu: 100m}}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1", resources: {requests: {cpu: 50m}}}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: LimitRange
    /// metadata: {name: bounds}
    /// spec: {limits: [{type: Container, min: {cpu: 100m}}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1", resources: {requests: {cpu: 100m}}}]}
    /// ```
    LIMITS_BELOW_MINIMUM = "limit-range/below-minimum";

    /// A container, Pod or claim asks for more than a LimitRange of its namespace allows.
    ///
    /// A maximum for Pods also refuses a Pod that has no limit for the resource.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: LimitRange
    /// metadata: {name: bounds}
    /// spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1", resources: {limits: {memory: 2Gi}}}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: LimitRange
    /// metadata: {name: bounds}
    /// spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1", resources: {limits: {memory: 1Gi}}}]}
    /// ```
    LIMITS_ABOVE_MAXIMUM = "limit-range/above-maximum";

    /// A limit is further above its request than a LimitRange's `maxLimitRequestRatio` allows.
    ///
    /// Under such a ratio, both must be set and above 0.
    LIMITS_RATIO_EXCEEDED = "limit-range/ratio-exceeded";

    /// LimitRanges disagree on a Pod's defaults, and only with some of them is it accepted.
    ///
    /// The server takes them in any order, so the same request may pass once and fail the next time.
    /// Write the requests and limits, or keep the defaults in one LimitRange.
    LIMITS_RIVAL_DEFAULTS = "limit-range/rival-defaults";

    /// An object, or the Pods and claims of a workload, would take more than a ResourceQuota has left.
    ///
    /// Objects that meet the same quota are added up in the order of the input. A workload is
    /// accepted all the same, and then lacks Pods.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: share}
    /// spec: {hard: {pods: "2"}}
    /// ---
    /// apiVersion: batch/v1
    /// kind: Job
    /// metadata: {name: import}
    /// spec:
    ///   parallelism: 3
    ///   template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1"}]}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: share}
    /// spec: {hard: {pods: "2"}}
    /// ---
    /// apiVersion: batch/v1
    /// kind: Job
    /// metadata: {name: import}
    /// spec:
    ///   parallelism: 2
    ///   template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1"}]}}
    /// ```
    QUOTA_EXCEEDED = "quota/exceeded";

    /// A ResourceQuota limits cpu or memory, and a container names no amount of it.
    ///
    /// This holds for init containers too. Write the request or limit, give the Pod resources of its
    /// own, or give the namespace a LimitRange with defaults. If the cluster has such a LimitRange,
    /// add it to the input or to `--state`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: share}
    /// spec: {hard: {limits.memory: 4Gi}}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1"}]}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: share}
    /// spec: {hard: {limits.memory: 4Gi}}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: web, image: "web:1", resources: {limits: {memory: 1Gi}}}]}
    /// ```
    QUOTA_NEEDS_AMOUNTS = "quota/needs-amounts";

    /// A rollout must start a new Pod before it stops an old one, and a ResourceQuota has no room for it.
    ///
    /// That is so where `maxUnavailable` comes to 0, as a Deployment's default of 25% does for up to
    /// three replicas. Set it to 1, or leave room in the quota for one more Pod. This is reported
    /// for a change of the template, and for a workload that spells its `rollingUpdate` out.
    QUOTA_STALLS_ROLLOUT = "quota/stalls-rollout";

    /// A ResourceQuota's status has a limit and no usage for a resource that concerns the object.
    ///
    /// The server refuses such objects until the quota controller has counted them.
    QUOTA_NOT_READY = "quota/not-ready";

    /// A ResourceQuota's `scopeSelector` has a value that is no valid label value.
    ///
    /// The server stores such a quota, and then fails on every Pod or claim of the namespace.
    QUOTA_INVALID_SCOPE = "quota/invalid-scope";

    /// This Pod cannot be resized in place, whatever is asked for.
    ///
    /// Static Pods and Windows Pods cannot, nor Pods on a node that does not report their resources.
    RESIZE_UNSUPPORTED = "resize/unsupported";

    /// A Pod's `resize` subresource does not allow this change.
    ///
    /// It changes amounts of cpu and memory. It removes none, and keeps the quality of service.
    RESIZE_FORBIDDEN_CHANGE = "resize/forbidden-change";
}
