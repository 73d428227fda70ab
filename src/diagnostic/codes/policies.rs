//! What a cluster's own admission policies say.

codes! {
    /// The object breaks a rule of a ValidatingAdmissionPolicy.
    ///
    /// It is an error if the policy's binding has the action `Deny`, and a warning if it has `Warn`.
    /// The message is the policy's own, without the values of Secrets and env vars. The finding
    /// stands at the last field that the rule read.
    ///
    /// ```yaml wrong
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: strict}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules:
    ///     - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    ///   validations: [{expression: "object.data.mode == 'strict'"}]
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicyBinding
    /// metadata: {name: strict}
    /// spec: {policyName: strict, validationActions: [Deny]}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: loose}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: strict}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules:
    ///     - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    ///   validations: [{expression: "object.data.mode == 'strict'"}]
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicyBinding
    /// metadata: {name: strict}
    /// spec: {policyName: strict, validationActions: [Deny]}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: strict}
    /// ```
    POLICY_VIOLATED = "policy/violated";

    /// An admission policy's expression or mutation ends in an error on this object.
    ///
    /// Mostly it reads a field that the object lacks. Under the default `failurePolicy: Fail` that
    /// counts as a broken rule. Set the field, or let the policy test for it with `has()` or `?.`.
    ///
    /// ```yaml wrong
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: strict}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules:
    ///     - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    ///   validations: [{expression: "object.data.mode == 'strict'"}]
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicyBinding
    /// metadata: {name: strict}
    /// spec: {policyName: strict, validationActions: [Deny]}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: strict}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules:
    ///     - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    ///   validations: [{expression: "object.data.mode == 'strict'"}]
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicyBinding
    /// metadata: {name: strict}
    /// spec: {policyName: strict, validationActions: [Deny]}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: strict}
    /// ```
    POLICY_FAILED = "policy/failed";

    /// A policy's binding finds no params, and has `parameterNotFoundAction: Deny`.
    ///
    /// The server then refuses all that the binding matches, even if its action is only `Warn`. It
    /// is reported only where absence is known: under `--complete`, or with a `--state` that covers
    /// the params' kind and namespace.
    POLICY_PARAMS_MISSING = "policy/params-missing";

    /// A policy or its binding asks for params that cannot exist.
    ///
    /// The cluster does not serve the `paramKind`, or `paramRef.namespace` does not fit the kind's
    /// scope. Under `failurePolicy: Fail` the server refuses all that the policy matches.
    POLICY_MISCONFIGURED = "policy/misconfigured";
}
