# Embedded in the module by `make policy`. A test holds policy.yaml and artifacthub-pkg.yml to it.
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
mutating: false
backgroundAudit: true
executionMode: kubewarden-wapc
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
hostCapabilities:
  - kubernetes/can_i
  - kubernetes/get_resource
  - kubernetes/list_resources_all
  - kubernetes/list_resources_by_namespace
annotations:
  io.artifacthub.displayName: kubeverdict
  io.artifacthub.keywords: validation, quota, pod security, upgrade, compatibility, feature gates
  io.artifacthub.resources: Pod, Deployment, StatefulSet, DaemonSet, Job, CronJob, Service, Ingress, PersistentVolumeClaim
  io.kubewarden.policy.title: kubeverdict
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: The Kubernetes API server's verdict, without the API server
  # A placeholder, which the release workflow replaces by the repository that it pushes to.
  io.kubewarden.policy.ociUrl: registry.example.com/policies/kubeverdict
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: medium
  io.kubewarden.policy.usage: |
    Says at `kubectl apply` that a workload's Pods will be refused: by a quota, a LimitRange or Pod Security,
    or for a missing ServiceAccount, PriorityClass or RuntimeClass. It also gives the verdict of other
    releases, such as the older clusters of a fleet. The background audit finds the same in what is stored.

    ```yaml
    lookups: true       # or {deny: [pod-security, quota/exceeded]}
    enforcement: warn   # or deny, for the targets
    targets:
      edge: {kubernetesVersion: "1.30"}
      next: {kubernetesVersion: "1.36"}
    ```

    What a server or a controller filled in is never a fault, and only new faults block an update.
    Start from the project's `policy.yaml` and `rbac.yaml`, which only warn and leave the system namespaces alone.
