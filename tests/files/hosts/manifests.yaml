# One of each sort of finding, for the tests that compare the hosts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: dials.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Dial, plural: dials}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          level: {type: integer, x-kubernetes-validations: [{rule: self <= 10}]}
---
apiVersion: example.com/v1
kind: Dial
metadata: {name: loud}
level: 11
---
apiVersion: v1
kind: Service
metadata: {name: Web}
spec:
  ports: [{port: 70000}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: typo}
date: {a: b}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: gone}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 0
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      hostUsers: false
      containers:
      - name: shop
        image: " shop"
        env: [{name: MODE}, {name: MODE}]
