# Valid configuration and cluster objects, for mutate.py.
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen, finalizers: [example.com/keep]}
immutable: true
data: {app.yaml: "a: 1", other: ""}
binaryData: {logo.png: eA==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: empty}
immutable: true
---
apiVersion: v1
kind: Secret
metadata: {name: opaque}
immutable: true
data: {token: eA==, empty: ""}
stringData: {token: y, other: z}
---
apiVersion: v1
kind: Secret
metadata: {name: empty}
immutable: true
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: eA==}
---
apiVersion: v1
kind: Secret
metadata: {name: old-pull}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: pull}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: eA==}
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
stringData: {tls.crt: "", tls.key: ""}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: builder, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}
automountServiceAccountToken: false
secrets: [{name: token, namespace: other, kind: Secret}]
imagePullSecrets: [{name: pull}]
---
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {kubernetes.io/metadata.name: team, tier: gold}}
spec: {finalizers: [example.com/keep, kubernetes]}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1.example.com
  annotations:
    scheduler.alpha.kubernetes.io/taints: '[{"key": "a", "effect": "NoSchedule"}]'
    scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{"podSignature": {"podController": {"controller": true}}}]}'
spec:
  podCIDRs: ["fd00::/64", 10.244.0.0/24]
  externalID: i-1
  taints: [{key: example.com/gpu, value: a, effect: NoSchedule}, {key: example.com/gpu, effect: NoExecute}]
status:
  capacity: {cpu: 4, pods: 110, example.com/gpu: 2}
  addresses: [{type: InternalIP, address: 192.0.2.1}]
---
apiVersion: v1
kind: Node
metadata: {name: bare}
spec: {unschedulable: true}
---
apiVersion: v1
kind: Node
metadata: {name: single}
spec: {podCIDR: 10.244.1.0/24, providerID: "cloud://1"}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
  - type: Container
    min: {cpu: 100m, memory: 64Mi}
    max: {cpu: 2, memory: 1Gi, example.com/gpu: 2, hugepages-2Mi: 4Mi}
    default: {cpu: 1, example.com/gpu: 1}
    defaultRequest: {cpu: 500m, example.com/gpu: 1}
    maxLimitRequestRatio: {cpu: 4, memory: 2}
  - {type: Pod, min: {cpu: 1}, max: {cpu: 3, ephemeral-storage: 1Gi}, maxLimitRequestRatio: {cpu: 3}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
  - {type: example.com/Image, max: {storage: 1Gi}, default: {pods: 2}, defaultRequest: {pods: 1}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec:
  hard:
    {cpu: 2, limits.cpu: 2, requests.memory: 1Gi, limits.memory: 2Gi, requests.ephemeral-storage: 1,
     limits.ephemeral-storage: 1, services.nodeports: 2, count/jobs.batch: 5, requests.example.com/gpu: 1,
     requests.hugepages-2Mi: 2Mi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: 10, requests.cpu: 1}
  scopes: [NotTerminating, NotBestEffort]
  scopeSelector:
    matchExpressions:
    - {scopeName: PriorityClass, operator: In, values: [high]}
    - {scopeName: Terminating, operator: Exists}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: claims}
spec:
  hard: {requests.storage: 1Gi, persistentvolumeclaims: 3}
  scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader, finalizers: [plain]}
spec: {holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 1, strategy: OldestEmulationVersion, preferredHolder: b}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: plain}
spec: {holderIdentity: a, renewTime: "2026-01-01T00:00:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1beta1
kind: LeaseCandidate
metadata: {name: Candidate_1}
spec: {leaseName: leader, binaryVersion: 1.34.0, emulationVersion: 1.33.0, strategy: OldestEmulationVersion}
---
apiVersion: coordination.k8s.io/v1alpha2
kind: LeaseCandidate
metadata: {name: candidate}
spec: {leaseName: leader, binaryVersion: 1.34.0-rc.1+a, strategy: example.com/newest}
---
apiVersion: coordination.k8s.io/v1alpha1
kind: LeaseCandidate
metadata: {name: candidate}
spec: {leaseName: leader, binaryVersion: 1.31.0, emulationVersion: 1.31.0, preferredStrategies: [OldestEmulationVersion, example.com/newest]}
---
apiVersion: v1
kind: Event
metadata: {name: "Old:Style", namespace: kube-system}
involvedObject: {kind: Pod, namespace: kube-system, name: web}
reason: Started
count: 2
source: {component: kubelet}
firstTimestamp: "2026-01-01T00:00:00Z"
---
apiVersion: v1
kind: Event
metadata: {name: new-style}
involvedObject: {kind: Node, name: node-1}
eventTime: "2026-01-01T00:00:00.000000Z"
reason: Ready
action: Start
message: ready
reportingComponent: kubelet
reportingInstance: node-1
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: series, namespace: kube-public}
regarding: {kind: Pod, namespace: kube-public, name: web}
related: {kind: Node, name: node-1}
eventTime: "2026-01-01T00:00:00.000000Z"
series: {count: 2, lastObservedTime: "2026-01-01T00:01:00.000000Z"}
type: Warning
reason: Failed
action: Pull
note: no such image
reportingController: example.com/puller
reportingInstance: puller-1
---
apiVersion: events.k8s.io/v1beta1
kind: Event
metadata: {name: beta}
regarding: {kind: Node, name: node-1}
eventTime: "2026-01-01T00:00:00.000000Z"
reason: Ready
action: Start
reportingController: kubelet
reportingInstance: node-1
