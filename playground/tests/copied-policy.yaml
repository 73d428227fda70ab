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
  mutating: false
  failurePolicy: Ignore
  backgroundAudit: true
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
