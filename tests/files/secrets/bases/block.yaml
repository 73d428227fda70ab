apiVersion: v1
kind: Secret
metadata:
  name: login
  labels:
    app: shop
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"password":"MARKER7"}}'
type: Opaque
data:
  token: MARKER7x
  broken: MARKER7!
stringData:
  password: MARKER7 # was MARKER7
  quoted: "a b MARKER7"
  url: postgres://shop:MARKER7@db/shop
  tls.key: |
    -----BEGIN EXAMPLE-----
    MARKER7
    -----END EXAMPLE-----
  config.yaml: |
    password: MARKER7
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: Next
