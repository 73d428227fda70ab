//! What a rehearsal finds, after the server has said yes.

codes! {
    /// The Service cannot get its address or node port.
    ///
    /// Another Service holds the value, or the range is used up.
    ALLOCATION_FAILED = "allocation/failed";

    /// A fixed address or node port lies in the band that the server hands out by itself.
    ///
    /// Another Service may get it first. The low end of each range is kept for fixed values.
    ALLOCATION_MAY_COLLIDE = "allocation/may-collide";

    /// A Pod fits on no Node.
    ///
    /// It is unschedulable if there is no room now, and unresolvable if no Node can ever take it.
    SCHEDULING_DOES_NOT_FIT = "scheduling/does-not-fit";

    /// The rollout would stall, since no new Pod fits beside the old ones.
    ///
    /// Allow `maxUnavailable` above 0, or make room for one more Pod.
    SCHEDULING_ROLLOUT_STALLS = "scheduling/rollout-stalls";

    /// The eviction API refuses to evict this Pod, so a drain hangs on it.
    ///
    /// A disruption budget allows no more disruptions now. The drain goes on once enough of the
    /// budget's other Pods are ready.
    EVICTION_REFUSED = "eviction/refused";

    /// A disruption budget can never allow an eviction, or a Pod is under two budgets.
    ///
    /// Every drain of a Node with such a Pod hangs.
    EVICTION_NEVER_ALLOWED = "eviction/never-allowed";

    /// Nothing replaces this Pod once it is evicted, or its replacement fits nowhere.
    ///
    /// A Pod without a controller is gone for good. For the others, make room on another Node first.
    EVICTION_NOT_REPLACED = "eviction/not-replaced";

    /// The Node gets no range of Pod addresses, or its own overlaps another.
    ///
    /// The controller hands each Node a block of the cluster's range. That range is used up, or none
    /// selects this Node.
    NODE_NO_POD_CIDR = "node/no-pod-cidr";

    /// The Node has no address at which the server would reach its kubelet.
    ///
    /// `kubectl logs` and `kubectl exec` then fail for its Pods.
    NODE_UNREACHABLE = "node/unreachable";

    /// The server refuses an EndpointSlice that is mirrored from these Endpoints.
    ///
    /// The controller then makes none of its later changes.
    MIRRORING_REFUSED = "mirroring/refused";

    /// An address of these Endpoints is not mirrored into any EndpointSlice.
    ///
    /// The message says why. Proxies read only slices, so the address gets no traffic.
    MIRRORING_LEFT_OUT = "mirroring/left-out";

    /// The object to delete or drain is not in the snapshot, or several have its name.
    ///
    /// Check the name and namespace, and that the export includes the object's kind.
    REHEARSAL_NOT_FOUND = "rehearsal/not-found";

    /// The rehearsal needs more work than its limit allows, so this step was not played.
    ///
    /// Nothing is known of the step. Rehearse fewer manifests at once, or against a smaller snapshot.
    REHEARSAL_TOO_MUCH_WORK = "rehearsal/too-much-work";

    /// The rehearsal leaves something out, or assumes what the snapshot does not say.
    ///
    /// The message says what. An export with more kinds often settles it.
    REHEARSAL_ASSUMED = "rehearsal/assumed";
}
