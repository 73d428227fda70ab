# Valid networking objects, for mutate.py. A release skips the versions that it does not serve.
apiVersion: v1
kind: Endpoints
metadata: {name: db.external, finalizers: [example.com/keep]}
subsets:
- addresses:
  - {ip: 192.0.2.10, hostname: db-0, nodeName: node-1, targetRef: {kind: Pod, name: db-0}}
  - {ip: "2001:db8::10"}
  ports: [{port: 5432}]
- notReadyAddresses: [{ip: 192.0.2.11}]
  ports: [{name: sql, port: 5432, protocol: TCP}, {name: dns, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: managed, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}
subsets:
- addresses: [{ip: "2001:DB8::1"}]
  ports: [{name: web, port: 80, appProtocol: kubernetes.io/h2c}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: four, labels: {kubernetes.io/service-name: web}}
addressType: IPv4
ports: [{name: web, port: 80, appProtocol: http}, {protocol: UDP}]
endpoints:
- addresses: [10.1.0.1, 10.1.0.2]
  conditions: {ready: true, serving: true, terminating: false}
  hostname: web-0
  nodeName: node-1
  deprecatedTopology: {kubernetes.io/hostname: node-1}
  hints: {forZones: [{name: a}, {name: b}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: six}
addressType: IPv6
endpoints:
- {addresses: ["2001:db8::1"], hints: {forNodes: [{name: node-1}], forZones: [{name: a}]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: managed, labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: names}
addressType: FQDN
endpoints: [{addresses: [db.example.com, db.example.org.]}]
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata: {name: beta}
addressType: IPv4
ports: [{name: web, port: 80, protocol: TCP, appProtocol: http}]
endpoints:
- addresses: [10.1.0.1]
  hostname: web-0
  conditions: {ready: true}
  topology: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, rack: r1}
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata: {name: beta-six}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: edge
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
  tls: [{hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}, {}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /cart, pathType: Exact, backend: {service: {name: cart, port: {name: http}}}}
      - {pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}
  - host: "*.example.com"
    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
  - {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: annotated, annotations: {kubernetes.io/ingress.class: edge}}
spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: beta, annotations: {kubernetes.io/ingress.class: edge}}
spec:
  backend: {serviceName: web, servicePort: http}
  tls: [{hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /cart, pathType: Exact, backend: {serviceName: cart, servicePort: 80}}
      - {path: /static, backend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}}
  - host: "*.example.com"
    http: {paths: [{path: /, pathType: Prefix, backend: {serviceName: web, servicePort: 80}}]}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: extension}
spec:
  ingressClassName: edge
  backend: {serviceName: web, servicePort: 80}
  rules:
  - http: {paths: [{path: /cart, backend: {serviceName: cart, servicePort: http}}]}
  - {host: "*.example.com", http: {paths: [{backend: {serviceName: web, servicePort: 80}}]}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec:
  controller: example.com/edge
  parameters: {apiGroup: example.com, kind: Options, name: edge, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: inner}
spec: {controller: example.com/inner/v2, parameters: {kind: Options, name: inner}}
---
apiVersion: networking.k8s.io/v1beta1
kind: IngressClass
metadata: {name: beta}
spec: {controller: example.com/beta, parameters: {apiGroup: example.com, kind: Options, name: beta}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}
  policyTypes: [Ingress, Egress]
  ingress:
  - from:
    - {podSelector: {matchLabels: {app: web}}, namespaceSelector: {}}
    - ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16, 10.2.0.0/24]}
    ports: [{port: sql}, {protocol: UDP}]
  egress:
  - to:
    - ipBlock: {cidr: "fd00::/48", except: ["fd00::/64"]}
    - ipBlock: {cidr: 0.0.0.0/0, except: [192.168.0.0/16]}
    - namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
    ports: [{port: 8000, endPort: 9000, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: single}
spec: {cidrs: [10.200.0.0/16]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: dual}
spec: {cidrs: ["fd00:1::/112", 10.201.0.0/16]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: "fd00:1::5"}
spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: main}}
---
apiVersion: networking.k8s.io/v1beta1
kind: ServiceCIDR
metadata: {name: single}
spec: {cidrs: [10.200.0.0/16]}
---
apiVersion: networking.k8s.io/v1beta1
kind: ServiceCIDR
metadata: {name: dual}
spec: {cidrs: ["fd00:1::/112", 10.201.0.0/16]}
---
apiVersion: networking.k8s.io/v1beta1
kind: IPAddress
metadata: {name: "fd00:1::5"}
spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: main}}
---
apiVersion: networking.k8s.io/v1alpha1
kind: ServiceCIDR
metadata: {name: single}
spec: {cidrs: [10.200.0.0/16]}
---
apiVersion: networking.k8s.io/v1alpha1
kind: ServiceCIDR
metadata: {name: dual}
spec: {cidrs: ["fd00:1::/112", 10.201.0.0/16]}
---
apiVersion: networking.k8s.io/v1alpha1
kind: IPAddress
metadata: {name: "fd00:1::5"}
spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: main}}
---
apiVersion: networking.k8s.io/v1alpha1
kind: ClusterCIDR
metadata: {name: pods}
spec:
  perNodeHostBits: 8
  ipv4: 10.0.0.0/16
  ipv6: fd00::/112
  nodeSelector:
    nodeSelectorTerms:
    - matchExpressions: [{key: pool, operator: In, values: [a]}]
      matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
