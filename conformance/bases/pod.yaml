# Valid Pods for mutate.py. Fields of later releases are in objects of their own, so that the rest
# serve every release.
apiVersion: v1
kind: Pod
metadata:
  name: profiles
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: localhost/audit.json
    container.seccomp.security.alpha.kubernetes.io/app: docker/default
    container.apparmor.security.beta.kubernetes.io/app: localhost/strict
    controller.kubernetes.io/pod-deletion-cost: "-10"
    scheduler.alpha.kubernetes.io/tolerations: '[{"key":"a","operator":"Exists"}]'
    kubernetes.io/config.mirror: abc
spec:
  nodeName: node-1
  securityContext:
    seccompProfile: {type: Localhost, localhostProfile: audit.json}
    sysctls: [{name: net.core.somaxconn, value: "1"}, {name: kernel/shmmax, value: "1"}]
    supplementalGroups: [5]
    fsGroupChangePolicy: Always
  containers:
    - name: app
      image: app
      securityContext:
        seccompProfile: {type: RuntimeDefault}
        allowPrivilegeEscalation: false
        privileged: false
        procMount: Default
        capabilities: {add: [NET_ADMIN]}
---
apiVersion: v1
kind: Pod
metadata:
  name: app-armor
  annotations:
    container.apparmor.security.beta.kubernetes.io/a: localhost/strict
    container.apparmor.security.beta.kubernetes.io/b: runtime/default
    container.apparmor.security.beta.kubernetes.io/c: unconfined
spec:
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  containers:
    - {name: a, image: app, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: strict}}}
    - {name: b, image: app}
    - {name: c, image: app}
    - {name: d, image: app}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: profiles}
template:
  metadata:
    labels: {app: a}
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
      container.apparmor.security.beta.kubernetes.io/a: localhost/strict
      controller.kubernetes.io/pod-deletion-cost: "3"
  spec:
    hostNetwork: true
    serviceAccount: robot
    terminationGracePeriodSeconds: 5
    imagePullSecrets: [{name: one}, {name: two}]
    containers:
      - name: a
        image: app
        ports: [{containerPort: 80}, {containerPort: 81, hostPort: 81}]
        lifecycle: {preStop: {sleep: {seconds: 5}}}
        resources: {limits: {example.com/gpu: 1}, requests: {memory: 1Gi}}
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {other: a}}, matchLabelKeys: [app]}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: spec}
  initContainers:
    - {name: init, image: app, ports: [{containerPort: 80}]}
    - {name: second, image: app, ports: [{containerPort: 80}]}
  containers:
    - name: app
      image: app:1
      ports: [{containerPort: 80, name: web}]
      securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpec: "{}", runAsUserName: user}}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, labels: {app: a, tier: b, other: c}}
spec:
  schedulingGates: [{name: example.com/a}, {name: b}]
  activeDeadlineSeconds: 101
  nodeSelector: {disk: ssd}
  tolerations:
    - {key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}
    - {operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: cores, operator: Gt, values: ["1"]}]
            matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
          - {}
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: zone, operator: In, values: [a]}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          labelSelector: {matchExpressions: [{key: tier, operator: Exists}]}
          namespaceSelector: {matchLabels: {team: a}}
          namespaces: [one]
          matchLabelKeys: [app]
          mismatchLabelKeys: [other]
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      nodeAffinityPolicy: Honor
      labelSelector: {matchLabels: {app: a}}
      matchLabelKeys: [other]
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: sidecars}
spec:
  overhead: {cpu: 10m, memory: 1Mi}
  initContainers:
    - name: proxy
      image: proxy
      restartPolicy: Always
      ports: [{containerPort: 80, hostPort: 80, hostIP: 10.0.0.1, name: web}]
      startupProbe: {grpc: {port: 1}, terminationGracePeriodSeconds: 1}
      lifecycle: {postStart: {httpGet: {port: web, httpHeaders: [{name: X-A, value: b}]}}, preStop: {sleep: {seconds: 1}}}
      resources: {limits: {cpu: 1, memory: 1Gi}}
  containers:
    - name: app
      image: app
      ports: [{containerPort: 80, hostPort: 81}]
      readinessProbe: {tcpSocket: {port: 80}}
      resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
      resources:
        limits: {cpu: 1, memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
        requests: {cpu: 1, memory: 1Gi, example.com/gpu: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.1], searches: [example.com.], options: [{name: ndots}]}
  hostAliases: [{ip: 10.0.0.2, hostnames: [a.example]}]
  volumes:
    - {name: scratch}
    - {name: disk, persistentVolumeClaim: {claimName: disk}}
  containers:
    - name: app
      image: app
      securityContext: {privileged: true}
      envFrom: [{prefix: A_, configMapRef: {name: a}}, {secretRef: {name: b}}]
      env:
        - {name: A, value: "$(A):x"}
        - {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: D, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: 1m}}}
        - {name: E, valueFrom: {secretKeyRef: {name: a, key: b}}}
        - {name: F, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}
      volumeMounts:
        - {name: scratch, mountPath: /a, subPath: a, mountPropagation: Bidirectional}
        - {name: scratch, mountPath: /b, subPathExpr: $(A)}
      volumeDevices: [{name: disk, devicePath: /abs}]
---
apiVersion: v1
kind: Pod
metadata: {name: own-users}
spec:
  hostUsers: false
  os: {name: linux}
  volumes: [{name: scratch}]
  containers:
    - name: app
      image: app
      securityContext: {procMount: Unmasked}
      volumeMounts: [{name: scratch, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled}]
---
apiVersion: v1
kind: Pod
metadata: {name: nested-claims}
spec:
  resourceClaims:
    - {name: a, source: {resourceClaimName: a}}
    - {name: b, source: {resourceClaimTemplateName: b}}
  containers: [{name: app, image: app, resources: {claims: [{name: a}, {name: b}]}}]
---
apiVersion: v1
kind: Pod
metadata: {name: claims}
spec:
  securityContext: {supplementalGroupsPolicy: Strict}
  resourceClaims:
    - {name: a, resourceClaimName: a}
    - {name: other, resourceClaimTemplateName: b}
  volumes: [{name: model, image: {reference: model}}]
  containers:
    - name: app
      image: app
      resources: {claims: [{name: a}, {name: other, request: one}, {name: other, request: two}]}
      volumeMounts: [{name: model, mountPath: /model}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-resources}
spec:
  securityContext: {seLinuxChangePolicy: Recursive}
  resources: {limits: {cpu: 3, memory: 2Gi}, requests: {cpu: 2}}
  initContainers:
    - {name: proxy, image: app, restartPolicy: Always, resources: {requests: {cpu: 1}}}
    - {name: init, image: app, resources: {requests: {cpu: 1, memory: 1Gi}}}
  containers:
    - {name: app, image: app, resources: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 500m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-huge-pages}
spec:
  os: {name: linux}
  resources: {limits: {memory: 2Gi, hugepages-2Mi: 8Mi}}
  containers:
    - name: app
      image: app
      lifecycle: {stopSignal: SIGRTMIN+1}
      resources: {limits: {memory: 1Gi, hugepages-2Mi: 4Mi, hugepages-1Gi: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: restart-rules}
spec:
  hostnameOverride: a.example
  volumes: [{name: scratch}]
  initContainers:
    - name: init
      image: app
      restartPolicy: Never
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
  containers:
    - name: app
      image: app
      restartPolicy: OnFailure
      restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0]}}]
      env: [{name: A, valueFrom: {fileKeyRef: {volumeName: scratch, path: env, key: A}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: grouped}
spec:
  schedulingGroup: {podGroupName: train-workers}
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: of-a-workload}
spec:
  workloadRef: {name: train, podGroup: workers, podGroupReplicaKey: first}
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: restart-all}
template:
  spec:
    tolerations: [{key: cores, operator: Gt, value: "4"}]
    initContainers:
      - name: watch
        image: app
        restartPolicy: Always
        restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [88]}}]
    containers: [{name: app, image: app}]
