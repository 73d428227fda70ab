# Each of these matches its schema, and a server refuses it.
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  type: NodePort
  selector: {app: shop}
  ports:
    - {port: 80, nodePort: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: dns
spec:
  selector: {app: dns}
  ports:
    - {port: 53, protocol: udp}
    - {name: Metrics, port: 9153}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: store}
    spec:
      containers:
        - name: shop
          image: shop:2.1
          resources:
            requests: {memory: 1Gi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: cache, mountPath: /cache}
