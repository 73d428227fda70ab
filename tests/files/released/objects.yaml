# Each is named after the setting that decides about it.
{apiVersion: v1, kind: Pod, metadata: {name: kubernetes-version}, spec: {os: {name: linux}, containers: [{name: a, image: a}], hostnameOverride: db}}
---
{apiVersion: v1, kind: Pod, metadata: {name: feature-gates}, spec: {containers: [{name: a, image: a}], hostUsers: false}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: runtime-config}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: cluster-ip-ranges}, spec: {clusterIP: 10.96.0.9, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: node-port-range}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30099}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: allow-privileged}, spec: {containers: [{name: a, image: a, securityContext: {privileged: true}}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: dropped-fields}, spec: {ports: [{port: 80}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 9}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: object-source}, spec: {containers: [{name: a, image: a}], ephemeralContainers: [{name: b, image: b}]}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: definitions}, size: 11}
