# Workloads, autoscalers and scheduling. Pod templates are small, so that mistakes fall on the kinds' own fields.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  finalizers: [example.com/drain]
  annotations: {deprecated.deployment.rollback.to: "3"}
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 100
  revisionHistoryLimit: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  selector:
    matchLabels: {app: shop}
    matchExpressions: [{key: tier, operator: In, values: [web, api]}, {key: canary, operator: DoesNotExist}]
  template:
    metadata: {labels: {app: shop, tier: web}}
    spec:
      nodeSelector: {beta.kubernetes.io/os: linux}
      containers: [{name: app, image: shop}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: single.writer}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: writer}}
  template:
    metadata: {labels: {app: writer}}
    spec:
      restartPolicy: Always
      containers: [{name: app, image: writer}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: disk, finalizers: [example.com/drain]}
spec:
  replicas: 2
  selector: {matchExpressions: [{key: app, operator: NotIn, values: [other]}]}
  template:
    metadata: {labels: {app: disk}}
    spec:
      nodeSelector: {beta.kubernetes.io/os: linux}
      containers: [{name: app, image: disk}]
      volumes: [{name: disk, gcePersistentDisk: {pdName: disk, readOnly: true}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, finalizers: [example.com/drain]}
spec:
  replicas: 2
  minReadySeconds: 1
  template:
    metadata: {labels: {app: legacy}}
    spec:
      nodeSelector: {beta.kubernetes.io/os: linux}
      containers: [{name: app, image: legacy}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  finalizers: [example.com/drain]
  annotations: {deprecated.daemonset.template.generation: "2"}
spec:
  revisionHistoryLimit: 1
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 20%, maxUnavailable: 0}}
  selector: {matchExpressions: [{key: app, operator: In, values: [agent]}]}
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {beta.kubernetes.io/os: linux}
      containers: [{name: app, image: agent}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, finalizers: [example.com/drain]}
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  revisionHistoryLimit: 3
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 50%}}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}, annotations: {note: kept}}
    spec:
      hostname: db
      subdomain: db
      nodeSelector: {beta.kubernetes.io/os: linux}
      containers:
      - name: db
        image: db
        volumeMounts: [{name: data, mountPath: /data}, {name: conf, mountPath: /conf}]
      volumes:
      - {name: data, emptyDir: {}}
      - {name: conf, configMap: {name: conf}}
  volumeClaimTemplates:
  - metadata: {name: data, labels: {use: data}}
    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: block}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: block}}
    spec:
      containers: [{name: app, image: block, volumeDevices: [{name: raw, devicePath: /dev/raw}]}]
      volumes: [{name: scratch, emptyDir: {}}]
  volumeClaimTemplates:
  - metadata: {name: raw}
    spec: {accessModes: [ReadWriteOncePod], volumeMode: Block, resources: {requests: {storage: 1500m}}}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1, finalizers: [example.com/drain]}
revision: 1
data: {spec: {replicas: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards, finalizers: [example.com/drain]}
spec:
  completionMode: Indexed
  completions: 101
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [2, 101]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: work, image: work}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: leader}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 2
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}, {succeededCount: 5}]}
  template:
    metadata: {labels: {job-name: leader}}
    spec:
      restartPolicy: OnFailure
      containers: [{name: work, image: work}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: queued}
spec:
  suspend: true
  manualSelector: true
  ttlSecondsAfterFinished: 60
  selector: {matchExpressions: [{key: run, operator: In, values: [one]}]}
  template:
    metadata: {labels: {run: one}}
    spec:
      restartPolicy: Never
      nodeSelector: {beta.kubernetes.io/os: linux}
      tolerations: [{key: batch, operator: Exists}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
      containers: [{name: work, image: work, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, finalizers: [example.com/drain]}
spec:
  schedule: "*/15 1-5 ? JAN,jun mon-fri"
  timeZone: America/Argentina/Salta
  concurrencyPolicy: Replace
  startingDeadlineSeconds: 30
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      completionMode: Indexed
      completions: 3
      backoffLimitPerIndex: 1
      podFailurePolicy:
        rules: [{action: FailJob, onPodConditions: [{type: ConfigIssue, status: "True"}]}]
      template:
        spec:
          restartPolicy: Never
          nodeSelector: {beta.kubernetes.io/os: linux}
          containers: [{name: work, image: work}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, finalizers: [example.com/drain]}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 9
  metrics:
  - {type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}}
  - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
  - {type: External, external: {metric: {name: queue, selector: {matchLabels: {queue: a}}}, target: {type: Value, value: "30"}}}
  - type: Object
    object:
      describedObject: {apiVersion: v1, kind: Service, name: shop}
      metric: {name: hits}
      target: {type: AverageValue, averageValue: 2k}
  behavior:
    scaleDown: {selectPolicy: Min, stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: legacy
  annotations:
    autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"requests","targetAverageValue":"10"}}]'
    autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":{"SelectPolicy":"Max","Policies":[{"Type":"Pods","Value":4,"PeriodSeconds":15}]}}'
spec:
  scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: legacy}
  maxReplicas: 4
  targetCPUUtilizationPercentage: 70
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: beta}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 4
  metrics:
  - {type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}
  - {type: Pods, pods: {metricName: requests, targetAverageValue: "10"}}
  - {type: External, external: {metricName: queue, targetValue: "30"}}
  - {type: Object, object: {target: {kind: Service, name: shop}, metricName: hits, targetValue: 2k}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop, finalizers: [example.com/drain]}
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: In, values: [web]}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch, finalizers: [example.com/drain]}
value: 1000000000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox, finalizers: [example.com/drain]}
handler: runsc
overhead: {podFixed: {cpu: 250m, memory: 64Mi, hugepages-2Mi: 2Mi}}
scheduling:
  nodeSelector: {beta.kubernetes.io/arch: amd64, node-role.kubernetes.io/master: ""}
  tolerations: [{key: sandbox, operator: Equal, value: "true", effect: NoExecute, tolerationSeconds: 5}]
---
apiVersion: scheduling.k8s.io/v1alpha1
kind: Workload
metadata: {name: train}
spec:
  controllerRef: {apiGroup: batch, kind: Job, name: train}
  podGroups: [{name: driver, policy: {basic: {}}}, {name: workers, policy: {gang: {minCount: 4}}}]
---
apiVersion: scheduling.k8s.io/v1alpha2
kind: Workload
metadata: {name: train}
spec:
  controllerRef: {apiGroup: batch, kind: Job, name: train}
  podGroupTemplates:
  - {name: driver, schedulingPolicy: {basic: {}}}
  - name: workers
    schedulingPolicy: {gang: {minCount: 4}}
    schedulingConstraints: {topology: [{key: example.com/rack}]}
    resourceClaims: [{name: link, resourceClaimTemplateName: link}]
    disruptionMode: PodGroup
    priorityClassName: batch
    priority: 5
---
apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: {name: train-workers}
spec:
  podGroupTemplateRef: {workload: {workloadName: train, podGroupTemplateName: workers}}
  schedulingPolicy: {gang: {minCount: 4}}
  schedulingConstraints: {topology: [{key: example.com/rack}]}
  resourceClaims: [{name: link, resourceClaimName: link}]
  priorityClassName: batch
  priority: 5
---
# A status decides what an update may change.
apiVersion: batch/v1
kind: Job
metadata: {name: paused}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      schedulingGates: [{name: quota}]
      initContainers: [{name: fetch, image: fetch, resources: {limits: {memory: 1Gi}}}]
      containers: [{name: work, image: work, resources: {requests: {cpu: "1"}}}]
status:
  startTime: "2026-01-01T00:00:00Z"
  conditions: [{type: Suspended, status: "True"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: draining}
spec:
  suspend: true
  completionMode: Indexed
  completions: 2
  parallelism: 2
  template:
    metadata: {annotations: {note: kept}}
    spec:
      restartPolicy: Never
      nodeSelector: {pool: batch}
      containers: [{name: work, image: work, resources: {requests: {cpu: "1"}}}]
status: {active: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: huge}
spec:
  completionMode: Indexed
  completions: 100001
  parallelism: 10000
  backoffLimitPerIndex: 0
  maxFailedIndexes: 10000
  template:
    spec:
      restartPolicy: Never
      containers: [{name: work, image: work}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: restored}
spec:
  selector: {matchLabels: {app: restored}}
  template:
    metadata: {labels: {app: restored}}
    spec:
      containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
      selector: {matchExpressions: [{key: tier, operator: In, values: [fast]}]}
      dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
      volumeAttributesClassName: gold
---
# Gated fields in a template, which an update may keep, add or remove.
apiVersion: apps/v1
kind: Deployment
metadata: {name: recent}
spec:
  selector: {matchLabels: {app: recent}}
  template:
    metadata: {labels: {app: recent}}
    spec:
      hostUsers: false
      dnsConfig: {searches: [example.com]}
      securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}
      volumes: [{name: scratch, emptyDir: {}}]
      initContainers:
      - {name: proxy, image: proxy, restartPolicy: Always}
      containers:
      - name: app
        image: app
        env: [{name: A, value: b}]
        resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
        volumeMounts: [{name: scratch, mountPath: /scratch}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: model}
spec:
  selector: {matchLabels: {app: model}}
  template:
    metadata: {labels: {app: model}}
    spec:
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      volumes: [{name: model, image: {reference: "model:1"}}]
      containers:
      - name: app
        image: app
        lifecycle: {preStop: {sleep: {seconds: 1}}}
        resources: {claims: [{name: gpu}]}
        volumeMounts: [{name: model, mountPath: /model, readOnly: true, recursiveReadOnly: IfPossible}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: sized}
spec:
  template:
    metadata: {labels: {app: sized}}
    spec:
      resources: {limits: {cpu: 2, memory: 1Gi}}
      securityContext: {seLinuxChangePolicy: Recursive}
      containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: tolerant}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}
  maxReplicas: 3
  behavior: {scaleUp: {tolerance: 50m}}
