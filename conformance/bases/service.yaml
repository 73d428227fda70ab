# Services of every type, with the fields that the common bases leave out.
apiVersion: v1
kind: Service
metadata: {name: plain, namespace: default, labels: {app: web}, finalizers: [example.com/keep]}
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: pinned, namespace: default}
spec:
  clusterIP: 10.96.0.50
  clusterIPs: [10.96.0.50]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.7, "2001:db8::7"]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports: [{name: dns, port: 53, protocol: UDP, targetPort: dns}, {name: tcp, port: 53}]
---
apiVersion: v1
kind: Service
metadata: {name: prefers-dual, namespace: default}
spec:
  ipFamilyPolicy: PreferDualStack
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: dual, namespace: default}
spec:
  clusterIP: "fd00:10:96::60"
  clusterIPs: ["fd00:10:96::60", 10.96.0.60]
  ipFamilies: [IPv6, IPv4]
  ipFamilyPolicy: RequireDualStack
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: headless, namespace: default}
spec: {clusterIP: None, selector: {app: db}, publishNotReadyAddresses: true}
---
apiVersion: v1
kind: Service
metadata: {name: no-selector, namespace: default}
spec: {clusterIP: None, ipFamilies: [IPv6], ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias, namespace: default}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: v1
kind: Service
metadata:
  name: node-port
  namespace: default
  annotations: {service.kubernetes.io/topology-aware-hints: Auto, service.kubernetes.io/topology-mode: Auto}
spec:
  type: NodePort
  externalTrafficPolicy: Local
  ports:
  - {name: a, port: 53, protocol: UDP, nodePort: 30053}
  - {name: b, port: 53, protocol: TCP}
  - {name: c, port: 80, nodePort: 30080}
---
apiVersion: v1
kind: Service
metadata:
  name: balancer
  namespace: default
  annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, 192.0.2.0/24"}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30100
  loadBalancerIP: 192.0.2.9
  ports: [{name: a, port: 443, nodePort: 30443}, {name: b, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: classy, namespace: default}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/internal
  allocateLoadBalancerNodePorts: false
  loadBalancerSourceRanges: [" 10.0.0.0/8", "2001:db8::/32"]
  internalTrafficPolicy: Local
  ports: [{name: a, port: 443, nodePort: 30444}, {name: b, port: 80}]
