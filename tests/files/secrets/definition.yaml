apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: runners.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Runner, plural: runners}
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
            properties:
              size: {type: string, pattern: "^s"}
              env:
                type: array
                items:
                  type: object
                  properties: {name: {type: string}, value: {type: string}}
                  x-kubernetes-validations:
                  - rule: "false"
                    messageExpression: "'cannot be ' + self.value"
              secret:
                type: object
                properties:
                  apiVersion: {type: string}
                  kind: {type: string}
                  stringData: {type: object, additionalProperties: {type: string, format: date}}
