# Every key, and each form of its value. The target "shared" has the top-level ones.
kubernetesVersion: v1.32.2-gke.100
featureGates: {UserNamespacesSupport: true, ImageVolume: "false"}
runtimeConfig: {batch/v1: false}
serviceClusterIPRanges: [10.96.0.0/12, "fd00::/108"]
serviceNodePortRange: 20000-20999
allowPrivileged: false
fieldValidation: Strict
droppedFields: reject
objectSource: Manifest
enforcement: deny
customResourceDefinitions:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: 10}}}
targets:
  shared: {kubernetesVersion: null}
  flags:
    featureGates: AllAlpha=false, AllBeta=false, ImageVolume=1
    runtimeConfig: api/all=false,api/ga
    serviceClusterIPRanges: 172.20.0.0/16,fd00::/108
    serviceNodePortRange: 30000+99
    fieldValidation: Ignore
  lenient:
    kubernetesVersion: "1.36"
    featureGates: {}
    runtimeConfig: {}
    serviceClusterIPRanges: []
    serviceNodePortRange: "20080"
    allowPrivileged: true
    fieldValidation: Warn
    droppedFields: warn
    objectSource: Cluster
    customResourceDefinitions: []
