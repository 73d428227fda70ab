# Definitions as objects to be judged. The recorder sends them as dry runs and never stores them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.x.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, an example"}}
spec:
  group: x.k8s.io
  scope: Namespaced
  names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget, shortNames: [wg], categories: [all]}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: hook, namespace: system, path: /convert, port: 8443}}}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}
      additionalPrinterColumns: [{name: Size, type: integer, format: int32, jsonPath: .spec.size, priority: 1}]
      selectableFields: [{jsonPath: .spec.colour}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion: {type: string}
            metadata: {type: object, properties: {name: {type: string, maxLength: 30}}}
            spec:
              type: object
              default: {size: 2}
              x-kubernetes-validations: [{rule: self.size > 0, message: too small, reason: FieldValueForbidden, fieldPath: .size, messageExpression: "'not positive'"}]
              properties: {size: {type: integer, maximum: 5}, colour: {type: string, enum: [red], default: red, pattern: "^[a-z]+$"}}
    - name: v1alpha1
      served: false
      storage: false
      deprecated: true
      deprecationWarning: use v1
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}, anyOf: [{required: [size], properties: {size: {minimum: 1}}}]}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Shelf, plural: shelves}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Age, type: date, jsonPath: .metadata.creationTimestamp}]
      selectableFields: [{jsonPath: .room}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            room: {type: string, format: hostname, x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self == oldSelf.value()", optionalOldSelf: true}]}
            width: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], default: 1}
            tags: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}, x-kubernetes-validations: [{rule: "self.all(a, self.exists(b, a.contains(b)))"}]}
            notes: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
            books: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [title], items: {type: object, required: [title], properties: {title: {type: string}, pages: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}}}
            label: {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: Label}, metadata: {type: object}}, default: {apiVersion: v1, kind: Label}}
