# A server accepts each of these Deployments, and then refuses its Pods.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop}
spec:
  hard: {requests.memory: 2Gi}
status:
  hard: {requests.memory: 2Gi}
  used: {requests.memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  replicas: 4
  selector:
    matchLabels: {app: cart}
  template:
    metadata:
      labels: {app: cart}
    spec:
      containers:
        - name: cart
          image: cart:1.4
          resources:
            requests: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: probe, namespace: shop}
spec:
  replicas: 1
  selector:
    matchLabels: {app: probe}
  template:
    metadata:
      labels: {app: probe}
    spec:
      hostNetwork: true
      containers:
        - name: probe
          image: probe:1.4
          resources:
            requests: {memory: 64Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger, namespace: shop}
spec:
  replicas: 1
  selector:
    matchLabels: {app: ledger}
  template:
    metadata:
      labels: {app: ledger}
    spec:
      serviceAccountName: ledger
      containers:
        - name: ledger
          image: ledger:1.4
          resources:
            requests: {memory: 64Mi}
