# Kubewarden Artifacthub Package config
#
# Use this config to submit the policy to https://artifacthub.io.
#
# This config can be saved to its default location with:
#   kwctl scaffold artifacthub > artifacthub-pkg.yml 
version: 0.1.0
name: kubeverdict
displayName: kubeverdict
createdAt: 2026-12-25T19:28:13.173275222Z
description: The Kubernetes API server's verdict, without the API server
license: Apache-2.0
containersImages:
- name: policy
  image: registry.example.com/policies/kubeverdict:v0.1.0
keywords:
- validation
- quota
- pod security
- upgrade
- compatibility
- feature gates
install: |
  The policy can be obtained using [kwctl](https://docs.kubewarden.io/howtos/install-kwctl):
  ```console
  kwctl pull registry.example.com/policies/kubeverdict:v0.1.0
  ```
  Then, generate the policy manifest and tune it to your liking. For example:
  ```console
  kwctl scaffold manifest --allow-context-aware --settings-json '{"lookups": true, "enforcement": "warn"}' -t ClusterAdmissionPolicy registry://registry.example.com/policies/kubeverdict:v0.1.0
  ```
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller
annotations:
  kubewarden/contextAwareResources: |
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicyBinding
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
    - apiVersion: node.k8s.io/v1
      kind: RuntimeClass
    - apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
    - apiVersion: storage.k8s.io/v1
      kind: StorageClass
    - apiVersion: v1
      kind: LimitRange
    - apiVersion: v1
      kind: Namespace
    - apiVersion: v1
      kind: PersistentVolumeClaim
    - apiVersion: v1
      kind: ResourceQuota
    - apiVersion: v1
      kind: ServiceAccount
  kubewarden/mutation: 'false'
  kubewarden/questions-ui: |
    questions:
      - variable: lookups
        label: Say when Pods will be refused
        description: Reads the namespace's quotas, limits and Pod Security level. policy-server needs the rights of rbac.yaml.
        group: Settings
        type: boolean
        default: true
      - variable: enforcement
        label: Enforcement
        description: Whether an object that a target would refuse is admitted with a warning, or refused.
        group: Settings
        type: enum
        options: [warn, deny]
        default: warn
      - variable: kubernetesVersion
        label: Kubernetes release
        description: The release whose verdict is wanted, unless targets name their own.
        group: Settings
        type: string
        default: "1.36"
      - variable: featureGates
        label: Feature gates
        description: As kube-apiserver's flag takes them, such as ImageVolume=true,SidecarContainers=true.
        group: Settings
        type: string
        default: ""
      - variable: droppedFields
        label: Dropped fields
        description: What to do about a field that the target would silently discard.
        group: Settings
        type: enum
        options: [warn, reject]
        default: warn
      - variable: serviceNodePortRange
        label: Node port range
        group: Settings
        type: string
        default: 30000-32767
      - variable: serviceClusterIPRanges
        label: Service ranges
        description: One CIDR, or one for each IP family. Without any, addresses are not checked against a range.
        group: Settings
        type: array[
        default: []
      - variable: allowPrivileged
        label: Privileged containers are allowed
        group: Settings
        type: boolean
        default: true
      - variable: targets
        label: Targets
        description: Several clusters, each of which must accept an object. They share the settings above.
        group: Targets
        type: sequence[
        default: []
        sequence_questions:
          - variable: name
            label: Name
            description: Messages give this name.
            type: string
            required: true
            default: next
          - variable: kubernetesVersion
            label: Kubernetes release
            type: string
            required: true
            default: "1.36"
  kubewarden/resources: Pod, Deployment, StatefulSet, DaemonSet, Job, CronJob, Service, Ingress, PersistentVolumeClaim
  kubewarden/rules: |
    - apiGroups:
      - ''
      apiVersions:
      - v1
      resources:
      - limitranges
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - podtemplates
      - replicationcontrollers
      - resourcequotas
      - services
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - apps
      apiVersions:
      - v1
      resources:
      - daemonsets
      - deployments
      - replicasets
      - statefulsets
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - autoscaling
      apiVersions:
      - v2
      resources:
      - horizontalpodautoscalers
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - batch
      apiVersions:
      - v1
      resources:
      - cronjobs
      - jobs
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - networking.k8s.io
      apiVersions:
      - v1
      resources:
      - ingressclasses
      - ingresses
      - networkpolicies
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - node.k8s.io
      apiVersions:
      - v1
      resources:
      - runtimeclasses
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - policy
      apiVersions:
      - v1
      resources:
      - poddisruptionbudgets
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - scheduling.k8s.io
      apiVersions:
      - v1
      resources:
      - priorityclasses
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - storage.k8s.io
      apiVersions:
      - v1
      resources:
      - csidrivers
      - storageclasses
      operations:
      - CREATE
      - UPDATE
