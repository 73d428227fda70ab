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
