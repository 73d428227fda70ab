# Valid objects for mutate.py: dynamic resource allocation in each version. Some fit only some releases.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu-v1}
spec:
  selectors:
  - cel: {expression: device.driver == "gpu.example.com"}
  config:
  - opaque:
      driver: gpu.example.com
      parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: plain-v1}
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu
        selectors:
        - cel: {expression: device.driver == "gpu.example.com"}
        count: 2
    - name: other
      exactly: {deviceClassName: nic, allocationMode: All}
    constraints:
    - requests: [gpu, other]
      matchAttribute: example.com/numa
    config:
    - requests: [gpu]
      opaque:
        driver: gpu.example.com
        parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: plain-v1}
spec:
  metadata:
    labels: {app: web}
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: device.driver == "gpu.example.com"}
          count: 2
      - name: other
        exactly: {deviceClassName: nic, allocationMode: All}
      constraints:
      - requests: [gpu, other]
        matchAttribute: example.com/numa
      config:
      - requests: [gpu]
        opaque:
          driver: gpu.example.com
          parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: plain-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: rack
        operator: In
        values: [a]
  devices:
  - name: one
    attributes:
      model: {string: a100}
      example.com/driver: {version: 1.2.0-rc.1+a}
      index: {int: 0}
    capacity:
      memory: {value: 80Gi}
  - {name: other}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: ranked-v1}
spec:
  devices:
    requests:
    - name: gpu
      firstAvailable:
      - name: big
        deviceClassName: gpu
        tolerations:
        - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
        - {operator: Exists}
      - {name: other, deviceClassName: gpu, count: 2}
    - name: nic
      exactly:
        deviceClassName: nic
        tolerations:
        - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
    constraints:
    - requests: [gpu/big]
      matchAttribute: example.com/numa
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: partitioned-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  sharedCounters:
  - name: chip
    counters:
      memory: {value: 80Gi}
  - name: other
    counters:
      cores: {value: '8'}
  devices:
  - name: one
    nodeName: node-1
    taints:
    - {key: hot, value: a, effect: NoSchedule}
    consumesCounters:
    - counterSet: chip
      counters:
        memory: {value: 1Gi}
  - name: two
    nodeSelector:
      nodeSelectorTerms:
      - matchExpressions:
        - key: rack
          operator: In
          values: [a]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  allNodes: true
  sharedCounters:
  - name: chip
    counters:
      memory: {value: 80Gi}
  - name: other
    counters:
      cores: {value: '8'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: partitions-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  devices:
  - name: one
    nodeName: node-1
    taints:
    - {key: hot, value: a, effect: NoSchedule}
    consumesCounters:
    - counterSet: chip
      counters:
        memory: {value: 1Gi}
  - {name: two, allNodes: true}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: shared-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeName: node-1
  devices:
  - name: one
    allowMultipleAllocations: true
    bindingConditions: [attached, other]
    bindingFailureConditions: [failed]
    capacity:
      memory:
        value: '8'
        requestPolicy:
          default: '2'
          validRange: {min: '2', max: '6', step: '2'}
      cores:
        value: '8'
        requestPolicy:
          default: '1'
          validValues: ['1', '2', '4']
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: lists-v1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeName: node-1
  devices:
  - name: one
    attributes:
      models:
        strings: [a, b]
      drivers:
        versions: [1.0.0]
      lanes:
        ints: [1]
    capacity:
      memory: {value: 8Gi}
    nodeAllocatableResourceMappings:
      memory: {capacityKey: memory}
      cpu: {allocationMultiplier: '2'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-v1}
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu
        capacity:
          requests: {memory: 1Gi}
    constraints:
    - {distinctAttribute: example.com/numa}
---
apiVersion: resource.k8s.io/v1beta2
kind: DeviceClass
metadata: {name: gpu-v1beta2}
spec:
  selectors:
  - cel: {expression: device.driver == "gpu.example.com"}
  config:
  - opaque:
      driver: gpu.example.com
      parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceClaim
metadata: {name: plain-v1beta2}
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu
        selectors:
        - cel: {expression: device.driver == "gpu.example.com"}
        count: 2
    - name: other
      exactly: {deviceClassName: nic, allocationMode: All}
    constraints:
    - requests: [gpu, other]
      matchAttribute: example.com/numa
    config:
    - requests: [gpu]
      opaque:
        driver: gpu.example.com
        parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceSlice
metadata: {name: plain-v1beta2}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: rack
        operator: In
        values: [a]
  devices:
  - name: one
    attributes:
      model: {string: a100}
      example.com/driver: {version: 1.2.0-rc.1+a}
      index: {int: 0}
    capacity:
      memory: {value: 80Gi}
  - {name: other}
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceClaim
metadata: {name: ranked-v1beta2}
spec:
  devices:
    requests:
    - name: gpu
      firstAvailable:
      - name: big
        deviceClassName: gpu
        tolerations:
        - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
        - {operator: Exists}
      - {name: other, deviceClassName: gpu, count: 2}
    - name: nic
      exactly:
        deviceClassName: nic
        tolerations:
        - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
    constraints:
    - requests: [gpu/big]
      matchAttribute: example.com/numa
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceSlice
metadata: {name: partitioned-v1beta2}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  sharedCounters:
  - name: chip
    counters:
      memory: {value: 80Gi}
  - name: other
    counters:
      cores: {value: '8'}
  devices:
  - name: one
    nodeName: node-1
    taints:
    - {key: hot, value: a, effect: NoSchedule}
    consumesCounters:
    - counterSet: chip
      counters:
        memory: {value: 1Gi}
  - name: two
    nodeSelector:
      nodeSelectorTerms:
      - matchExpressions:
        - key: rack
          operator: In
          values: [a]
---
apiVersion: resource.k8s.io/v1beta1
kind: DeviceClass
metadata: {name: gpu-v1beta1}
spec:
  selectors:
  - cel: {expression: device.driver == "gpu.example.com"}
  config:
  - opaque:
      driver: gpu.example.com
      parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata: {name: plain-v1beta1}
spec:
  devices:
    requests:
    - name: gpu
      deviceClassName: gpu
      selectors:
      - cel: {expression: device.driver == "gpu.example.com"}
      count: 2
    - {name: other, deviceClassName: nic, allocationMode: All}
    constraints:
    - requests: [gpu, other]
      matchAttribute: example.com/numa
    config:
    - requests: [gpu]
      opaque:
        driver: gpu.example.com
        parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata: {name: plain-v1beta1}
spec:
  metadata:
    labels: {app: web}
  spec:
    devices:
      requests:
      - name: gpu
        deviceClassName: gpu
        selectors:
        - cel: {expression: device.driver == "gpu.example.com"}
        count: 2
      - {name: other, deviceClassName: nic, allocationMode: All}
      constraints:
      - requests: [gpu, other]
        matchAttribute: example.com/numa
      config:
      - requests: [gpu]
        opaque:
          driver: gpu.example.com
          parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: plain-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: rack
        operator: In
        values: [a]
  devices:
  - name: one
    basic:
      attributes:
        model: {string: a100}
        example.com/driver: {version: 1.2.0-rc.1+a}
        index: {int: 0}
      capacity:
        memory: {value: 80Gi}
  - name: other
    basic: {}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata: {name: ranked-v1beta1}
spec:
  devices:
    requests:
    - name: gpu
      firstAvailable:
      - name: big
        deviceClassName: gpu
        tolerations:
        - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
        - {operator: Exists}
      - {name: other, deviceClassName: gpu, count: 2}
    - name: nic
      deviceClassName: nic
      tolerations:
      - {key: example.com/hot, operator: Equal, value: a, effect: NoExecute}
    constraints:
    - requests: [gpu/big]
      matchAttribute: example.com/numa
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: partitioned-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  sharedCounters:
  - name: chip
    counters:
      memory: {value: 80Gi}
  - name: other
    counters:
      cores: {value: '8'}
  devices:
  - name: one
    basic:
      nodeName: node-1
      taints:
      - {key: hot, value: a, effect: NoSchedule}
      consumesCounters:
      - counterSet: chip
        counters:
          memory: {value: 1Gi}
  - name: two
    basic:
      nodeSelector:
        nodeSelectorTerms:
        - matchExpressions:
          - key: rack
            operator: In
            values: [a]
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: counters-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  allNodes: true
  sharedCounters:
  - name: chip
    counters:
      memory: {value: 80Gi}
  - name: other
    counters:
      cores: {value: '8'}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: partitions-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  devices:
  - name: one
    basic:
      nodeName: node-1
      taints:
      - {key: hot, value: a, effect: NoSchedule}
      consumesCounters:
      - counterSet: chip
        counters:
          memory: {value: 1Gi}
  - name: two
    basic: {allNodes: true}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: shared-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeName: node-1
  devices:
  - name: one
    basic:
      allowMultipleAllocations: true
      bindingConditions: [attached, other]
      bindingFailureConditions: [failed]
      capacity:
        memory:
          value: '8'
          requestPolicy:
            default: '2'
            validRange: {min: '2', max: '6', step: '2'}
        cores:
          value: '8'
          requestPolicy:
            default: '1'
            validValues: ['1', '2', '4']
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceSlice
metadata: {name: lists-v1beta1}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeName: node-1
  devices:
  - name: one
    basic:
      attributes:
        models:
          strings: [a, b]
        drivers:
          versions: [1.0.0]
        lanes:
          ints: [1]
      capacity:
        memory: {value: 8Gi}
      nodeAllocatableResourceMappings:
        memory: {capacityKey: memory}
        cpu: {allocationMultiplier: '2'}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata: {name: shared-v1beta1}
spec:
  devices:
    requests:
    - name: gpu
      deviceClassName: gpu
      capacity:
        requests: {memory: 1Gi}
    constraints:
    - {distinctAttribute: example.com/numa}
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceClass
metadata: {name: gpu-v1alpha3}
spec:
  selectors:
  - cel: {expression: device.driver == "gpu.example.com"}
  config:
  - opaque:
      driver: gpu.example.com
      parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourceClaim
metadata: {name: plain-v1alpha3}
spec:
  devices:
    requests:
    - name: gpu
      deviceClassName: gpu
      selectors:
      - cel: {expression: device.driver == "gpu.example.com"}
      count: 2
    - {name: other, deviceClassName: nic, allocationMode: All}
    constraints:
    - requests: [gpu, other]
      matchAttribute: example.com/numa
    config:
    - requests: [gpu]
      opaque:
        driver: gpu.example.com
        parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourceClaimTemplate
metadata: {name: plain-v1alpha3}
spec:
  metadata:
    labels: {app: web}
  spec:
    devices:
      requests:
      - name: gpu
        deviceClassName: gpu
        selectors:
        - cel: {expression: device.driver == "gpu.example.com"}
        count: 2
      - {name: other, deviceClassName: nic, allocationMode: All}
      constraints:
      - requests: [gpu, other]
        matchAttribute: example.com/numa
      config:
      - requests: [gpu]
        opaque:
          driver: gpu.example.com
          parameters: {mode: shared}
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourceSlice
metadata: {name: plain-v1alpha3}
spec:
  driver: gpu.example.com
  pool: {name: rack/one, generation: 1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions:
      - key: rack
        operator: In
        values: [a]
  devices:
  - name: one
    basic:
      attributes:
        model: {string: a100}
        example.com/driver: {version: 1.2.0-rc.1+a}
        index: {int: 0}
      capacity: {memory: 80Gi}
  - name: other
    basic: {}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: extended}
spec: {extendedResourceName: example.com/gpu}
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: {name: hot-v1alpha3}
spec:
  deviceSelector: {driver: gpu.example.com, pool: rack/one, device: one}
  taint: {key: hot, value: a, effect: NoSchedule}
---
apiVersion: resource.k8s.io/v1beta2
kind: DeviceTaintRule
metadata: {name: hot-v1beta2}
spec:
  deviceSelector: {driver: gpu.example.com, pool: rack/one, device: one}
  taint: {key: hot, value: a, effect: NoSchedule}
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourcePoolStatusRequest
metadata: {name: pools}
spec: {driver: gpu.example.com, poolName: rack/one, limit: 10}
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceClaim
metadata: {name: classic}
spec:
  resourceClassName: gpu
  allocationMode: Immediate
  parametersRef: {kind: ConfigMap, name: gpu}
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceClaimTemplate
metadata: {name: classic}
spec:
  spec:
    resourceClassName: gpu
    allocationMode: Immediate
    parametersRef: {kind: ConfigMap, name: gpu}
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceClass
metadata: {name: gpu}
driverName: gpu.example.com
parametersRef: {kind: ConfigMap, name: gpu, namespace: team}
suitableNodes:
  nodeSelectorTerms:
  - matchExpressions:
    - key: rack
      operator: In
      values: [a]
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceSlice
metadata: {name: classic}
nodeName: node-1
driverName: gpu.example.com
namedResources:
  instances:
  - name: one
    attributes:
    - {name: driver, version: 1.0.0}
    - {name: other, int: 1}
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceClaimParameters
metadata: {name: gpu}
generatedFrom: {kind: ConfigMap, name: gpu}
driverRequests:
- driverName: gpu.example.com
  requests:
  - namedResources: {selector: 'true'}
---
apiVersion: resource.k8s.io/v1alpha2
kind: ResourceClassParameters
metadata: {name: gpu}
filters:
- driverName: gpu.example.com
  namedResources: {selector: 'true'}
vendorParameters:
- {driverName: gpu.example.com}
---
apiVersion: resource.k8s.io/v1alpha2
kind: PodSchedulingContext
metadata: {name: web}
spec:
  potentialNodes: [node-1, other]
---
apiVersion: resource.k8s.io/v1alpha3
kind: PodSchedulingContext
metadata: {name: web}
spec:
  potentialNodes: [node-1, other]
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: extended-v1}
spec:
  extendedResourceName: example.com/gpu
  selectors:
  - cel: {expression: "device.capacity['example.com'].memory.compareTo(quantity('8Gi')) >= 0"}
  - cel: {expression: "cel.bind(gpu, device.attributes['example.com'], gpu.model == 'a100')"}
