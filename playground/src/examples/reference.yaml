# The server accepts both, and the Pod never starts: the ConfigMap has
# no such key. The Secret may well be in the cluster, so it is missed
# only once you tick "This is everything".
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  log-level: info
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    env:
    - name: LOG_LEVEL
      valueFrom:
        configMapKeyRef: {name: settings, key: loglevel}
    envFrom:
    - secretRef: {name: database}
