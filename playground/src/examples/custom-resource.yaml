# A definition in the manifest gives its kind a schema, defaults and CEL
# rules.
apiVersion: example.com/v1
kind: Pool
metadata:
  name: workers
spec:
  min: 5
  max: 3
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [min, max]
            properties:
              min: {type: integer, minimum: 0}
              max: {type: integer}
              zone: {type: string, default: any}
            x-kubernetes-validations:
            - rule: self.min <= self.max
              message: min cannot be above max
