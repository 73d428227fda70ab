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
contextAwareResources: []
hostCapabilities: []
annotations:
  io.artifacthub.displayName: kubeverdict
  io.artifacthub.keywords: validation, upgrade, compatibility, feature gates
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
    Admits only what other Kubernetes releases would accept too: the older clusters of a fleet, or
    the release that comes next. The background audit lists what is already stored and would not pass.

    ```yaml
    enforcement: warn   # or deny
    targets:
      edge: {kubernetesVersion: "1.30"}
      next: {kubernetesVersion: "1.36"}
    ```

    What a server or a controller filled in is never a fault, and only new faults block an update.
    Start from the project's `policy.yaml`, which only warns and leaves the system namespaces alone.
