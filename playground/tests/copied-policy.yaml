apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: kubeverdict
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: medium
spec:
  # Where you pushed dist/kubeverdict.wasm.
  module: registry://registry.example.com/policies/kubeverdict:v0.1.0
  settings:
    enforcement: deny
    kubernetesVersion: "1.36"
    serviceClusterIPRanges:
    - "10.96.0.0/12"
    lookups: true
  mutating: false
  failurePolicy: Ignore
  # With these equal, the API server gives up on a slow lookup and admits, where policy-server would refuse.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  backgroundAudit: true
  contextAwareResources:
    - {apiVersion: v1, kind: LimitRange}
    - {apiVersion: v1, kind: Namespace}
    - {apiVersion: v1, kind: PersistentVolumeClaim}
    - {apiVersion: v1, kind: ResourceQuota}
    - {apiVersion: v1, kind: ServiceAccount}
    - {apiVersion: node.k8s.io/v1, kind: RuntimeClass}
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
    - {apiVersion: storage.k8s.io/v1, kind: StorageClass}
    # Only kubeverdict-crds.wasm reads these.
    - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding}
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, kubewarden]
  # The audit skips wildcards, and gives up on a policy that lists a resource which is not served.
  rules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources:
        - limitranges
        - persistentvolumeclaims
        - persistentvolumes
        - pods
        - podtemplates
        - replicationcontrollers
        - resourcequotas
        - services
      operations: [CREATE, UPDATE]
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [daemonsets, deployments, replicasets, statefulsets]
      operations: [CREATE, UPDATE]
    - apiGroups: [autoscaling]
      apiVersions: [v2]
      resources: [horizontalpodautoscalers]
      operations: [CREATE, UPDATE]
    - apiGroups: [batch]
      apiVersions: [v1]
      resources: [cronjobs, jobs]
      operations: [CREATE, UPDATE]
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingressclasses, ingresses, networkpolicies]
      operations: [CREATE, UPDATE]
    - apiGroups: [node.k8s.io]
      apiVersions: [v1]
      resources: [runtimeclasses]
      operations: [CREATE, UPDATE]
    - apiGroups: [policy]
      apiVersions: [v1]
      resources: [poddisruptionbudgets]
      operations: [CREATE, UPDATE]
    - apiGroups: [scheduling.k8s.io]
      apiVersions: [v1]
      resources: [priorityclasses]
      operations: [CREATE, UPDATE]
    - apiGroups: [storage.k8s.io]
      apiVersions: [v1]
      resources: [csidrivers, storageclasses]
      operations: [CREATE, UPDATE]
