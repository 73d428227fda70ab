# Access, admission and flow control. Every rule here matches only a group that does not exist, and
# every address is loopback or a Service, so that storing these never makes the server dial out.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "team:Reader", namespace: default}
rules:
  - {apiGroups: ["", apps], resources: [pods, deployments/scale], resourceNames: [web], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "team:viewer"}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {example.com/view: "true"}
      matchExpressions: [{key: tier, operator: In, values: [web]}, {key: old, operator: DoesNotExist}]
rules:
  - {nonResourceURLs: [/healthz], verbs: [get]}
  - {apiGroups: ["*"], resources: ["*"], verbs: [watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "team:readers", namespace: default}
roleRef: {kind: Role, name: "team:Reader"}
subjects:
  - {kind: ServiceAccount, name: robot, namespace: default}
  - {kind: User, name: "Some User"}
  - {kind: Group, name: "team:all", apiGroup: rbac.authorization.k8s.io}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "team:viewers"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {kind: ServiceAccount, name: robot, namespace: default}
  - {kind: User, name: "Some User"}
  - {kind: Group, name: "team:all", apiGroup: rbac.authorization.k8s.io}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: "Any Name"}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUk1FVUNBUUF3RWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFKNHhpYUZTUnJnTwpMZW9la21ldENTRFdmSjFrRFRRSERHSmQ2MXQzQnVxN29BQXdCUVlESzJWd0EwRUE1U2FKNytzKysrSkxndlZ5ClZkTDhFUkpSY2FGWEdrclBGZ1V0RGZCRXMvMndxNUYxK2tyMFNvZ0dKY3dQOTUyYVE0MzBlWHdlMjRzOGNkRjkKZlpGbUJRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  signerName: example.com/serving.v1
  usages: [digital signature, client auth]
---
apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata: {name: "Any Name"}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUk1FVUNBUUF3RWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFKNHhpYUZTUnJnTwpMZW9la21ldENTRFdmSjFrRFRRSERHSmQ2MXQzQnVxN29BQXdCUVlESzJWd0EwRUE1U2FKNytzKysrSkxndlZ5ClZkTDhFUkpSY2FGWEdrclBGZ1V0RGZCRXMvMndxNUYxK2tyMFNvZ0dKY3dQOTUyYVE0MzBlWHdlMjRzOGNkRjkKZlpGbUJRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  signerName: example.com/serving.v1
  usages: [digital signature, client auth]
---
apiVersion: certificates.k8s.io/v1alpha1
kind: ClusterTrustBundle
metadata: {name: roots}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIHlMIGYoAMCAQICAQEwBQYDK2VwMBIxEDAOBgNVBAMMB2V4YW1wbGUwHhcNMjAw
    MTAxMDAwMDAwWhcNNDAwMTAxMDAwMDAwWjASMRAwDgYDVQQDDAdleGFtcGxlMCow
    BQYDK2VwAyEAnjGJoVJGuA4t6h6SZ60JINZ8nWQNNAcMYl3rW3cG6rujEzARMA8G
    A1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EAsHTj+OrHKW0Je07FSi8rZWmjgp/N9wRO
    aDo4IowlXa2S8C6W+Opz5JtC2v5LlbxylEfX+bOnlc//u8FRIk4jBw==
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1beta1
kind: ClusterTrustBundle
metadata: {name: "example.com:serving:roots"}
spec:
  signerName: example.com/serving
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIHlMIGYoAMCAQICAQEwBQYDK2VwMBIxEDAOBgNVBAMMB2V4YW1wbGUwHhcNMjAw
    MTAxMDAwMDAwWhcNNDAwMTAxMDAwMDAwWjASMRAwDgYDVQQDDAdleGFtcGxlMCow
    BQYDK2VwAyEAnjGJoVJGuA4t6h6SZ60JINZ8nWQNNAcMYl3rW3cG6rujEzARMA8G
    A1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EAsHTj+OrHKW0Je07FSi8rZWmjgp/N9wRO
    aDo4IowlXa2S8C6W+Opz5JtC2v5LlbxylEfX+bOnlc//u8FRIk4jBw==
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1alpha1
kind: PodCertificateRequest
metadata: {name: web, namespace: default}
spec:
  signerName: example.com/serving
  podName: web
  podUID: pod-uid
  serviceAccountName: robot
  serviceAccountUID: account-uid
  nodeName: node-1
  nodeUID: node-uid
  pkixPublicKey: MCowBQYDK2VwAyEAnjGJoVJGuA4t6h6SZ60JINZ8nWQNNAcMYl3rW3cG6rs=
  proofOfPossession: /CM9cUgC0Thy7gS1jf1yT0CNNU6bRijILulryJ9AKdW/U+x+6GCEMdG48/7hzrBPUdBarptDWJ0sF5JSALDCAg==
---
apiVersion: certificates.k8s.io/v1beta1
kind: PodCertificateRequest
metadata: {name: web, namespace: default}
spec:
  signerName: example.com/serving
  podName: web
  podUID: pod-uid
  serviceAccountName: robot
  serviceAccountUID: account-uid
  nodeName: node-1
  nodeUID: node-uid
  pkixPublicKey: MCowBQYDK2VwAyEAnjGJoVJGuA4t6h6SZ60JINZ8nWQNNAcMYl3rW3cG6rs=
  proofOfPossession: /CM9cUgC0Thy7gS1jf1yT0CNNU6bRijILulryJ9AKdW/U+x+6GCEMdG48/7hzrBPUdBarptDWJ0sF5JSALDCAg==
---
apiVersion: certificates.k8s.io/v1beta1
kind: PodCertificateRequest
metadata: {name: stub, namespace: default}
spec:
  signerName: kubernetes.io/serving
  podName: web
  podUID: pod-uid
  serviceAccountName: robot
  serviceAccountUID: account-uid
  nodeName: node-1
  nodeUID: node-uid
  maxExpirationSeconds: 3600
  unverifiedUserAnnotations: {example.com/Purpose: test}
  stubPKCS10Request: MIGRMEUCAQAwEjEQMA4GA1UEAwwHZXhhbXBsZTAqMAUGAytlcAMhAJ4xiaFSRrgOLeoekmetCSDWfJ1kDTQHDGJd61t3Buq7oAAwBQYDK2VwA0EA5SaJ7+s+++JLgvVyVdL8ERJRcaFXGkrPFgUtDfBEs/2wq5F1+kr0SogGJcwP952aQ430eXwe24s8cdF9fZFmBQ==
---
apiVersion: authentication.k8s.io/v1
kind: TokenReview
metadata: {}
spec: {token: not-a-token, audiences: [web]}
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
metadata: {}
spec:
  user: robot
  resourceAttributes:
    verb: list
    resource: pods
    fieldSelector: {requirements: [{key: spec.nodeName, operator: In, values: [node-1]}]}
    labelSelector: {requirements: [{key: app, operator: NotIn, values: [web]}, {key: tier, operator: Exists}]}
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
metadata: {}
spec: {groups: [team], nonResourceAttributes: {path: /healthz, verb: get}}
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {namespace: default}
spec: {user: robot, resourceAttributes: {namespace: default, verb: get, resource: pods}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
metadata: {}
spec: {resourceAttributes: {verb: get, resource: pods, labelSelector: {rawSelector: app=web}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
  - name: one.example.com
    admissionReviewVersions: [v1, v2]
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: default, path: /check/v1, port: 8443}}
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1, v2], resources: [widgets, widgets/scale, "gadgets/*"], scope: Namespaced}
    namespaceSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    objectSelector: {matchLabels: {app: web}}
    matchConditions: [{name: example.com/named, expression: "object.metadata.name != ''"}]
  - name: two.example.com
    admissionReviewVersions: [v1beta1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    failurePolicy: Ignore
    clientConfig: {url: "https://127.0.0.1:8443/check"}
    rules:
      - {operations: ["*"], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*", "*/status"]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
  - name: one.example.com
    admissionReviewVersions: [v1, v2]
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: default, path: /check/v1, port: 8443}}
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1, v2], resources: [widgets, widgets/scale, "gadgets/*"], scope: Namespaced}
    namespaceSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    objectSelector: {matchLabels: {app: web}}
    reinvocationPolicy: IfNeeded
  - name: two.example.com
    admissionReviewVersions: [v1beta1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    failurePolicy: Ignore
    clientConfig: {url: "https://127.0.0.1:8443/check"}
    rules:
      - {operations: ["*"], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*", "*/status"]}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
  - name: one.example.com
    admissionReviewVersions: [v1, v2]
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: default, path: /check/v1, port: 8443}}
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1, v2], resources: [widgets, widgets/scale, "gadgets/*"], scope: Namespaced}
    namespaceSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    objectSelector: {matchLabels: {app: web}}
    reinvocationPolicy: IfNeeded
  - name: two.example.com
    admissionReviewVersions: [v1beta1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    failurePolicy: Ignore
    clientConfig: {url: "https://127.0.0.1:8443/check"}
    rules:
      - {operations: ["*"], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*", "*/status"]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: limits}
spec:
  paramKind: {apiVersion: none.example.com/v1, kind: Limit}
  matchConstraints:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  validations:
    - {expression: "variables.replicas <= params.most", message: too many, reason: Forbidden}
    - {expression: has(object.spec), messageExpression: "'no spec in ' + object.metadata.name"}
  auditAnnotations: [{key: replicas, valueExpression: string(object.spec.replicas)}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingAdmissionPolicy
metadata: {name: limits}
spec:
  paramKind: {apiVersion: none.example.com/v1, kind: Limit}
  matchConstraints:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  validations:
    - {expression: "variables.replicas <= params.most", message: too many, reason: Forbidden}
    - {expression: has(object.spec), messageExpression: "'no spec in ' + object.metadata.name"}
  auditAnnotations: [{key: replicas, valueExpression: string(object.spec.replicas)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: limits}
spec:
  paramKind: {apiVersion: none.example.com/v1, kind: Limit}
  matchConstraints:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  reinvocationPolicy: Never
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{replicas: variables.replicas}}"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/paused'}]"}}
---
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: MutatingAdmissionPolicy
metadata: {name: limits}
spec:
  paramKind: {apiVersion: none.example.com/v1, kind: Limit}
  matchConstraints:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  reinvocationPolicy: Never
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{replicas: variables.replicas}}"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/paused'}]"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: absent
  validationActions: [Deny, Audit]
  paramRef: {name: most, namespace: default, parameterNotFoundAction: Allow}
  matchResources:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: absent
  validationActions: [Deny, Audit]
  paramRef: {name: most, namespace: default, parameterNotFoundAction: Allow}
  matchResources:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
---
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: absent
  validationActions: [Warn]
  paramRef: {selector: {matchLabels: {app: web}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: absent
  paramRef: {selector: {}, parameterNotFoundAction: Deny}
  matchResources:
    matchPolicy: Exact
    objectSelector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets], resourceNames: [one, two]}
    excludeResourceRules:
      - {operations: [DELETE], apiGroups: [none.example.com], apiVersions: ["*"], resources: ["*/*"], scope: Cluster}
---
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: MutatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: absent
  paramRef: {name: most}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.none.example.com}
spec: {group: none.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v2.none.example.com}
spec:
  group: none.example.com
  version: v2
  groupPriorityMinimum: 20000
  versionPriority: 1000
  insecureSkipTLSVerify: true
  service: {name: api, namespace: default}
---
apiVersion: internal.apiserver.k8s.io/v1alpha1
kind: StorageVersion
metadata: {name: example.com.widgets}
spec: {}
---
apiVersion: storagemigration.k8s.io/v1alpha1
kind: StorageVersionMigration
metadata: {name: widgets}
spec: {resource: {group: example.com, version: v1, resource: widgets}}
---
apiVersion: storagemigration.k8s.io/v1beta1
kind: StorageVersionMigration
metadata: {name: widgets}
spec: {resource: {group: example.com, resource: widgets}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: robots}
spec:
  matchingPrecedence: 500
  distinguisherMethod: {type: ByNamespace}
  priorityLevelConfiguration: {name: robots}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: "*", namespace: robots}}
        - {kind: User, user: {name: robot}}
        - {kind: Group, group: {name: robots}}
      resourceRules:
        - {verbs: [get, list], apiGroups: ["", apps], resources: [pods], namespaces: [default, robots]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz, "/livez/*"]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: FlowSchema
metadata: {name: robots}
spec:
  matchingPrecedence: 500
  distinguisherMethod: {type: ByNamespace}
  priorityLevelConfiguration: {name: robots}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: "*", namespace: robots}}
        - {kind: User, user: {name: robot}}
        - {kind: Group, group: {name: robots}}
      resourceRules:
        - {verbs: [get, list], apiGroups: ["", apps], resources: [pods], namespaces: [default, robots]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz, "/livez/*"]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: robots}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 50
    borrowingLimitPercent: 200
    limitResponse: {type: Queue, queuing: {queues: 128, handSize: 6, queueLengthLimit: 20}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: {name: robots}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 50
    borrowingLimitPercent: 200
    limitResponse: {type: Queue, queuing: {queues: 128, handSize: 6, queueLengthLimit: 20}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata: {name: robots}
spec:
  type: Limited
  limited:
    assuredConcurrencyShares: 10
    limitResponse: {type: Queue, queuing: {queues: 128, handSize: 6, queueLengthLimit: 20}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: strict}
spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: labels}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules: [{operations: ["*"], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('a/b'), value: request.name}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: labels}
spec: {policyName: absent, paramRef: {name: most, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: images
  finalizers: [plain]
  ownerReferences: [{apiVersion: example.com/v1, kind: Owner, name: one, uid: one, controller: true}]
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [widgets]}]
  matchConditions: [{name: people, expression: "!('system:nodes' in request.userInfo.groups)"}]
  variables:
    - {name: images, expression: "object.spec.containers.map(c, c.image)"}
    - {name: exempt, expression: "authorizer.requestResource.check('bypass').allowed()"}
  validations:
    - expression: "variables.exempt || variables.images.all(i, i.startsWith(namespaceObject.metadata.name))"
      messageExpression: "'refused: ' + variables.images.join(', ')"
