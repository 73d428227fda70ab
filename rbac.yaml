# The rights that policy.yaml needs beyond those of Kubewarden's charts, under the charts' own names.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeverdict-lookups
rules:
  - apiGroups: [""]
    resources: [namespaces, serviceaccounts]
    verbs: [get]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get]
  # Keep these three verbs together: policy-server waits for ever on a list that it may not make.
  - apiGroups: [""]
    resources: [limitranges, persistentvolumeclaims, resourcequotas]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    verbs: [get, list, watch]
  # To learn whether it may make a list.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeverdict-lookups
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeverdict-lookups}
subjects:
  - {kind: ServiceAccount, name: policy-server, namespace: kubewarden}
---
# The audit scanner has the role `view`, which lacks these of the policy's rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeverdict-audit
rules:
  - apiGroups: [""]
    resources: [persistentvolumes, podtemplates]
    verbs: [get, list]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses]
    verbs: [get, list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get, list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, storageclasses]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeverdict-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeverdict-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
