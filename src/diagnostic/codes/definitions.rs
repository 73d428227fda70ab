//! CustomResourceDefinitions, their resources, and CEL wherever it stands.

codes! {
    /// A CustomResourceDefinition's schema is not one that the server takes.
    ///
    /// It must be structural: each field has a type, each array has `items`, and `anyOf`, `oneOf`,
    /// `allOf` and `not` only constrain what is declared outside them. Defaults must fit their
    /// schema, and the keys of a list must be fields of its items.
    ///
    /// ```yaml wrong
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           tags:
    ///             type: array
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           tags:
    ///             type: array
    ///             items: {type: string}
    /// ```
    DEFINITION_INVALID_SCHEMA = "definition/invalid-schema";

    /// A CustomResourceDefinition's versions do not fit together.
    ///
    /// Exactly one has `storage: true`. A version in which objects may be stored stays until they
    /// are migrated. Selectable fields must be in their version's schema.
    ///
    /// ```yaml wrong
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: false
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    /// ```
    DEFINITION_INVALID_VERSIONS = "definition/invalid-versions";

    /// The server does not know this `format` for this type, and checks nothing for it.
    ///
    /// Generators often write such formats for the sake of clients. If values are meant to be
    /// checked, use a `pattern` or a rule.
    ///
    /// ```yaml wrong
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           homepage: {type: string, format: url}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           homepage: {type: string, format: uri}
    /// ```
    DEFINITION_UNKNOWN_FORMAT = "definition/unknown-format";

    /// A custom resource breaks a constraint of its definition's schema.
    ///
    /// That is a bound, a pattern, a format, a least size, or one of `anyOf`, `oneOf`, `allOf` and
    /// `not`. Missing fields, wrong types and the like have the codes that they have in built-in
    /// kinds.
    ///
    /// ```yaml file widgets.yaml
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           size: {type: integer, maximum: 10}
    /// ```
    ///
    /// ```yaml wrong --crds widgets.yaml
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// size: 11
    /// ```
    ///
    /// ```yaml right --crds widgets.yaml
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// size: 10
    /// ```
    SCHEMA_VIOLATED = "schema/violated";

    /// A CEL expression does not compile.
    ///
    /// Its syntax is wrong, its types do not fit, or it uses a field, variable or function that is
    /// not there in this release.
    ///
    /// ```yaml wrong
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           size:
    ///             type: integer
    ///             x-kubernetes-validations:
    ///             - rule: self != "0"
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           size:
    ///             type: integer
    ///             x-kubernetes-validations:
    ///             - rule: self != 0
    /// ```
    CEL_INVALID = "cel/invalid";

    /// A CEL expression could cost, or did cost, more than the server allows.
    ///
    /// The server's estimate takes every list, map and string to be as large as a request can be.
    /// Bound them with `maxItems`, `maxProperties` and `maxLength`.
    ///
    /// ```yaml wrong
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           hosts:
    ///             type: array
    ///             items: {type: string}
    ///             x-kubernetes-validations:
    ///             - rule: self.all(host, host.contains("."))
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           hosts:
    ///             type: array
    ///             maxItems: 20
    ///             items: {type: string, maxLength: 253}
    ///             x-kubernetes-validations:
    ///             - rule: self.all(host, host.contains("."))
    /// ```
    CEL_TOO_COSTLY = "cel/too-costly";

    /// A custom resource breaks one of its definition's `x-kubernetes-validations`.
    ///
    /// The message is the definition's own, if it has one. A rule also fails if it cannot be
    /// evaluated, as when it reads a field that is not set.
    ///
    /// ```yaml file widgets.yaml
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///   - name: v1
    ///     served: true
    ///     storage: true
    ///     schema:
    ///       openAPIV3Schema:
    ///         type: object
    ///         properties:
    ///           size:
    ///             type: integer
    ///             x-kubernetes-validations:
    ///             - {rule: self % 2 == 0, message: must be even}
    /// ```
    ///
    /// ```yaml wrong --crds widgets.yaml
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// size: 3
    /// ```
    ///
    /// ```yaml right --crds widgets.yaml
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: demo}
    /// size: 4
    /// ```
    CEL_RULE_FAILED = "cel/rule-failed";

    /// A custom resource breaks a rule, but passes because the update leaves that value alone.
    ///
    /// The rule is newer than the stored value. The server refuses the value in a new object, and
    /// once it changes.
    CEL_FAILURE_TOLERATED = "cel/failure-tolerated";

    /// The server did not run the definition's rules, because of the resource's other errors.
    ///
    /// Rules rely on the schema's types, choices, sizes and required fields. Mend those errors, and
    /// check again.
    CEL_RULES_NOT_RUN = "cel/rules-not-run";
}
