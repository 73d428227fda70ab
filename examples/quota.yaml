apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
spec:
  hard: {requests.memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 6
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:2.1
          resources:
            requests: {memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  type: NodePort
  selector: {app: shop}
  ports:
    - port: 80
      nodePort: 8080
