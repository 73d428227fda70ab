//! Addresses, Services and Ingresses.

codes! {
    /// An IP address or range is not valid, or not allowed here.
    ///
    /// A range needs its prefix length. With the feature gate StrictIPCIDRValidation, leading zeros
    /// and bits past the prefix are refused too. An endpoint cannot be a loopback or link-local
    /// address.
    ///
    /// ```yaml wrong
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    ///   ingress:
    ///   - from:
    ///     - ipBlock: {cidr: 192.0.2.7}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    ///   ingress:
    ///   - from:
    ///     - ipBlock: {cidr: 192.0.2.7/32}
    /// ```
    ADDRESS_INVALID = "address/invalid";

    /// An IP address or range is accepted, but programs may read it differently.
    ///
    /// A leading zero is octal to some. Bits past the prefix may mean one host or its whole
    /// network. Later releases refuse both.
    ///
    /// ```yaml wrong --kubernetes-version 1.34
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    ///   ingress:
    ///   - from:
    ///     - ipBlock: {cidr: 192.0.2.7/24}
    /// ```
    ///
    /// ```yaml right --kubernetes-version 1.34
    /// apiVersion: networking.k8s.io/v1
    /// kind: NetworkPolicy
    /// metadata: {name: web}
    /// spec:
    ///   podSelector: {}
    ///   ingress:
    ///   - from:
    ///     - ipBlock: {cidr: 192.0.2.0/24}
    /// ```
    ADDRESS_AMBIGUOUS = "address/ambiguous";

    /// A Service has a field that its type does not allow.
    ///
    /// The default type is ClusterIP, which has no node ports. Only a ClusterIP can be headless,
    /// and an ExternalName has no address at all.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80, nodePort: 30080}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80, nodePort: 30080}]
    /// ```
    SERVICE_WRONG_TYPE = "service/wrong-type";

    /// The server cannot give a Service the address or node port that it asks for.
    ///
    /// The value is outside the cluster's range, or the Service uses it twice. Leave it out to get
    /// a free one. If your ranges differ, give `--service-node-port-range` and
    /// `--service-cluster-ip-range`.
    ///
    /// ```yaml wrong
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80, nodePort: 8080}]
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80, nodePort: 30080}]
    /// ```
    SERVICE_CANNOT_ALLOCATE = "service/cannot-allocate";

    /// A Service's IP families disagree with its addresses, its policy or the cluster.
    ///
    /// The cluster's families are those of `--service-cluster-ip-range`. PreferDualStack works on
    /// any cluster.
    ///
    /// ```yaml wrong --service-cluster-ip-range 10.96.0.0/12
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ipFamilyPolicy: RequireDualStack
    ///   ports: [{port: 80}]
    /// ```
    ///
    /// ```yaml right --service-cluster-ip-range 10.96.0.0/12
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ipFamilyPolicy: PreferDualStack
    ///   ports: [{port: 80}]
    /// ```
    SERVICE_IP_FAMILY = "service/ip-family";

    /// An Ingress has a host, path or backend that is not valid.
    ///
    /// A host is a DNS name without a scheme or port, and may start with `*.`. A path starts with
    /// `/`. A backend is one Service with one port, or one resource.
    ///
    /// ```yaml wrong
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata: {name: web}
    /// spec:
    ///   rules:
    ///   - host: https://shop.example.com
    ///     http:
    ///       paths:
    ///       - path: /
    ///         pathType: Prefix
    ///         backend:
    ///           service: {name: web, port: {number: 80}}
    /// ```
    ///
    /// ```yaml right
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata: {name: web}
    /// spec:
    ///   rules:
    ///   - host: shop.example.com
    ///     http:
    ///       paths:
    ///       - path: /
    ///         pathType: Prefix
    ///         backend:
    ///           service: {name: web, port: {number: 80}}
    /// ```
    INGRESS_INVALID_RULE = "ingress/invalid-rule";
}
