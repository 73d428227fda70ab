# Why a server accepts a Deployment and refuses its Pods. Each cause has a namespace of its name.
# `wrong` and `right` are merged into the spec below. `refusal` is in the ReplicaSet's condition.
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: web}]
causes:
  - name: quota
    code: quota/exceeded
    refusal: exceeded quota
    objects:
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: "3"}}}
    wrong: {replicas: 4}
    right: {}
  - name: quota-amounts
    code: quota/needs-amounts
    refusal: must specify requests.memory
    objects:
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: memory}, spec: {hard: {requests.memory: 1Gi}}}
    wrong: {}
    right: &small
      template: {spec: {containers: [{name: web, image: web, resources: {requests: {memory: 64Mi}}}]}}
  - name: limit-range
    code: limit-range/above-maximum
    refusal: maximum memory usage per Container
    objects:
      - &limits
        apiVersion: v1
        kind: LimitRange
        metadata: {name: limits}
        spec: {limits: [{type: Container, max: {memory: 1Gi}, default: {memory: 256Mi}}]}
    wrong:
      template: {spec: {containers: [{name: web, image: web, resources: {limits: {memory: 2Gi}}}]}}
    right: *small
  - name: limit-range-default
    code: resources/above-limit
    refusal: must be less than or equal to memory limit
    objects: [*limits]
    wrong:
      template: {spec: {containers: [{name: web, image: web, resources: {requests: {memory: 512Mi}}}]}}
    right: *small
  - name: pod-security
    code: pod-security/host-namespaces
    refusal: violates PodSecurity
    labels: {pod-security.kubernetes.io/enforce: baseline}
    objects: []
    wrong: {template: {spec: {hostPID: true}}}
    right: {}
  - name: service-account
    code: service-account/missing
    refusal: error looking up service account
    objects:
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
    wrong: {template: {spec: {serviceAccountName: shop}}}
    right: {template: {spec: {serviceAccountName: web}}}
  - name: priority-class
    code: priority/class-missing
    refusal: no PriorityClass with name
    objects:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
    wrong: {template: {spec: {priorityClassName: urgent}}}
    right: {template: {spec: {priorityClassName: high}}}
  - name: runtime-class
    code: runtime-class/missing
    refusal: RuntimeClass "kata" not found
    objects:
      - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}
    wrong: {template: {spec: {runtimeClassName: kata}}}
    right: {template: {spec: {runtimeClassName: gvisor}}}
