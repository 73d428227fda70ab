"""What changes are generated from: a base of each kind, and the values that a path may take."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]
Choices = dict[str, list[Any]]
ABSENT = "<absent>"


def named(name: str, **fields: Any) -> Json:
    return {"name": name, **fields}


def port(name: str, number: int, **fields: Any) -> Json:
    return named(name, containerPort=number, **fields)


def claim(size: str, **spec: Any) -> Json:
    return {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}, **spec}


def under(prefix: str, choices: Choices) -> Choices:
    return {f"{prefix}.{path}": values for path, values in choices.items()}


FIELD = {"fieldRef": {"fieldPath": "metadata.name"}}
A, B = named("A", value="1"), named("B", value="2")
CONTAINER: Choices = {
    "image": ["web:1", "web:2", "web:latest"],
    "args": [["a"], ["a", "b"], [], None],
    "env": [
        [A], [A, B], [B, A], [named("A", valueFrom=FIELD)], [named("A", value="")], [A, B, A],
        [named("A", value=None, valueFrom=FIELD)], [named("A", value=1)], [], None,
    ],
    "ports": [
        [port("web", 80)], [port("web", 81)], [port("site", 80)],
        [port("web", 80), port("dns", 53)],
        [port("dns", 53), port("udp", 53, protocol="UDP")], [port("web", 80, protocol="TCP")],
        [port("web", 80, protocol="UDP")], [port("web", 80, hostPort=80)], [named("web")],
    ],
    "livenessProbe": [
        {"httpGet": {"port": 80}}, {"httpGet": {"port": 80, "path": "/up"}},
        {"tcpSocket": {"port": 80}},
        {"exec": {"command": ["true"]}, "periodSeconds": 5}, {"grpc": {"port": 80}}, {}, None,
        {"httpGet": None, "tcpSocket": {"port": 80}},
    ],
    "resources": [
        {"requests": {"cpu": "500m"}}, {"requests": {"cpu": 0.5}}, {"limits": {"cpu": "200m"}},
        {"requests": {"cpu": 1}, "limits": {"cpu": 2}}, {}, None,
    ],
    "securityContext": [
        {"privileged": True}, {"allowPrivilegeEscalation": False}, {"runAsUser": 1000}, {},
        {"seccompProfile": {"type": "Localhost", "localhostProfile": "a"}},
        {"seccompProfile": {"type": "RuntimeDefault"}},
    ],
    "imagePullPolicy": ["Always", "IfNotPresent", ""],
    "imagePullPolice": ["Always"],
}  # fmt: skip
POD: Choices = {
    **under("containers.0", CONTAINER),
    "volumes": [
        [named("data")], [named("data", emptyDir={})],
        [named("data", emptyDir={"medium": "Memory"})],
        [named("data", configMap={"name": "a"})], [named("data", secret={"secretName": "a"})],
        [named("data", persistentVolumeClaim={"claimName": "a"})], [named("data", emptyDir=None)],
        [named("data", hostPath={"path": "/a"}), named("more", emptyDir={})], [],
    ],
    "initContainers": [[named("init", image="a")],
        [named("one", image="a"), named("init", image="b")]],
    "serviceAccountName": ["one", "two", ""],
    "nodeSelector": [{"a": "b"}, {"c": "d"}, {"a": None}, {}, None],
    "tolerations": [[{"key": "a", "operator": "Exists"}], [{"key": "a", "value": "b"}], []],
    "hostNetwork": [True, False],
    "dnsPolicy": ["Default", "ClusterFirst"],
    "securityContext": [{"fsGroup": 1}, {"runAsUser": 2}, {}, None],
    "imagePullSecrets": [[named("a")], [named("b"), named("a")], [named("")], []],
}  # fmt: skip
METADATA: Choices = {
    "metadata.labels": [{"a": "b"}, {"a": "c", "d": "e"}, {"a": None}, {"a": "no good"}, {}, None],
    "metadata.finalizers": [["example.com/a"], ["example.com/b", "example.com/a"]],
}
LABELS = {"app": "web"}
SELECTED: Choices = {
    **under("spec.template.spec", POD),
    "spec.selector.matchLabels": [LABELS, {**LABELS, "tier": "a"}],
    "spec.template.metadata.labels": [{**LABELS, "tier": "a"}, {**LABELS, "tier": "b"}],
}
SPEC = {"containers": [named("web", image="web:1")]}
WORKLOAD = {
    "selector": {"matchLabels": LABELS},
    "template": {"metadata": {"labels": LABELS}, "spec": SPEC},
}
JOB = {"template": {"spec": {**SPEC, "restartPolicy": "Never"}}}
ROLE = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "a"}
BACKEND = {"service": {"name": "a", "port": {"number": 80}}}


def strategies(other: str, *updates: Json) -> list[Any]:
    rolling = [{"type": "RollingUpdate", "rollingUpdate": update} for update in updates]
    plain = [{"type": other}, {"type": other, "rollingUpdate": None}, {"type": "RollingUpdate"}]
    return [*plain, *rolling, {}]


def keyed_list(keys: list[str], **properties: Json) -> Json:
    items = {"type": "object", "required": ["name"], "properties": {"name": TEXT, **properties}}
    markers = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys}
    return {"type": "array", "maxItems": 2, "items": items, **markers}


TEXT = {"type": "string", "maxLength": 20}
FIXED = {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
ONE_OF = {"type": "object", "maxProperties": 1, "properties": {"git": TEXT, "url": TEXT}}
WIDGET = {
    "class": {**TEXT, "default": "plain", **FIXED},
    "size": {"type": "integer", "maximum": 10},
    "parts": keyed_list(["name"], weight={"type": "integer", "default": 1, **FIXED}, note=TEXT),
    "ports": keyed_list(["name", "protocol"], protocol={**TEXT, "default": "TCP"}),
    "tags": {"type": "array", "maxItems": 2, "items": TEXT, "x-kubernetes-list-type": "set"},
    "steps": {"type": "array", "maxItems": 2, "items": TEXT},
    "source": ONE_OF,
    "target": {**ONE_OF, "x-kubernetes-map-type": "atomic"},
    "limits": {"type": "object", "maxProperties": 2, "additionalProperties": TEXT},
    "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
}
SCHEMA = {"type": "object", "properties": {"spec": {"type": "object", "properties": WIDGET}}}
DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "widgets.example.com"},
    "spec": {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [named("v1", served=True, storage=True, schema={"openAPIV3Schema": SCHEMA})],
    },
}

# Each has its weight, its apiVersion, its base and its choices.
KINDS: dict[str, tuple[int, str, Json, Choices]] = {
    "Deployment": (6, "apps/v1", {"spec": WORKLOAD}, {
        **SELECTED, "spec.replicas": [1, 3, None],
        "spec.strategy": strategies("Recreate", {"maxSurge": 0}, {"maxUnavailable": 0}) * 3,
    }),
    "StatefulSet": (3, "apps/v1", {"spec": WORKLOAD}, {
        **under("spec.template.spec.containers.0", {"env": CONTAINER["env"]}),
        "spec.replicas": [1, 3], "spec.serviceName": ["a", "b"],
        "spec.revisionHistoryLimit": [10, 2],
        "spec.podManagementPolicy": ["Parallel", "OrderedReady"],
        "spec.updateStrategy": strategies("OnDelete", {"partition": 1}),
        "spec.volumeClaimTemplates": [
            [{"metadata": {"name": "data"}, "spec": spec}]
            for spec in (
                claim("1Gi"), claim("1024Mi"), claim("2Gi"), claim("1Gi", volumeMode="Filesystem")
            )
        ],
    }),
    "DaemonSet": (2, "apps/v1", {"spec": WORKLOAD}, {
        **SELECTED, "spec.updateStrategy": strategies("OnDelete",
            {"maxSurge": 1, "maxUnavailable": 0}) * 3,
    }),
    "Job": (4, "batch/v1", {"spec": JOB}, {
        **under("spec.template.spec", POD), "spec.completions": [1, 2], "spec.parallelism": [1, 2],
        "spec.backoffLimit": [6, 1], "spec.suspend": [True, False],
        "spec.completionMode": ["Indexed"],
        "spec.template.metadata": [{"labels": LABELS}, {"annotations": {"a": "b"}}, {}],
    }),
    "CronJob": (1, "batch/v1", {"spec": {"schedule": "@daily", "jobTemplate": {"spec": JOB}}}, {
        **under("spec.jobTemplate.spec.template.spec", POD), "spec.timeZone": ["UTC", "Mars"],
    }),
    "Pod": (2, "v1", {"spec": SPEC}, {**under("spec", POD), "spec.activeDeadlineSeconds": [5, 9]}),
    "Service": (5, "v1", {"spec": {"ports": [{"port": 80}]}}, {
        "spec.type": ["ClusterIP", "NodePort", "LoadBalancer"] * 2,
        "spec.clusterIP": ["None", "", None],
        "spec.ports": [
            [named("web", port=80)], [named("web", port=81)], [{"port": 81}],
            [{"port": 80, "targetPort": "a"}],
            [named("web", port=80), named("dns", port=53)],
            [named("site", port=80), named("web", port=81)],
            [named("dns", port=53), named("udp", port=53, protocol="UDP")], [named("dns", port=53)],
        ],
        "spec.selector": [LABELS, {"a": "b"}],
        "spec.externalTrafficPolicy": ["Local", "Cluster"],
        "spec.sessionAffinity": ["ClientIP", "None"],
        "spec.loadBalancerClass": ["example.com/a", "example.com/b"],
        "spec.ipFamilyPolicy": ["SingleStack", "PreferDualStack"],
    }),
    "ConfigMap": (1, "v1", {}, {
        "immutable": [True, True, False],
        "data": [{"a": "1"}, {"a": "2"}, {"a": "1", "b": "2"}, {"a": None}, {"a": ""}, {}, None],
        "binaryData": [{"a": "MQ=="}, {"c": "MQ=="}],
    }),
    "Secret": (2, "v1", {}, {
        "immutable": [True, True, False], "type": ["Opaque", "kubernetes.io/basic-auth"],
        "data": [{"username": "MQ=="}, {"a": "MQ=="}, {}],
        "stringData": [{"username": "1"}, {"username": "2"}, {"a": "1", "username": "1"}],
    }),
    "PersistentVolumeClaim": (2, "v1", {"spec": claim("2Gi")}, {
        "spec.resources.requests.storage": ["1Gi", "2048Mi", "3Gi"],
        "spec.accessModes": [["ReadWriteMany"], ["ReadWriteOnce"]],
        "spec.storageClassName": ["a", "b", "", None], "spec.volumeMode": ["Block", "Filesystem"],
    }),
    "RoleBinding": (1, "rbac.authorization.k8s.io/v1", {"roleRef": ROLE}, {
        "roleRef.name": ["a", "b"], "roleRef.apiGroup": [ROLE["apiGroup"], ""],
        "subjects": [[named("a", kind="User")], [named("a", kind="ServiceAccount")], []],
    }),
    "StorageClass": (1, "storage.k8s.io/v1", {"provisioner": "example.com/a"}, {
        "parameters": [{"a": "1"}, {"a": "2"}, {}], "reclaimPolicy": ["Retain", "Delete"],
        "allowVolumeExpansion": [True, False],
        "volumeBindingMode": ["WaitForFirstConsumer", "Immediate"],
    }),
    "Ingress": (1, "networking.k8s.io/v1", {"spec": {"defaultBackend": BACKEND}}, {
        "spec.defaultBackend": [
            BACKEND, {"service": {"name": "a", "port": {"name": "web"}}},
            {"resource": named("a", kind="A")},
        ],
        "spec.rules": [[{"host": "a.example.com"}], [{"host": "No_Host"}]],
    }),
    "PodDisruptionBudget": (1, "policy/v1", {"spec": {"selector": {"matchLabels": LABELS}}}, {
        "spec.minAvailable": [1, "50%", None], "spec.maxUnavailable": [1, None],
        "spec.selector": [{"matchLabels": {"a": "b"}}, {}],
    }),
    "Widget": (5, "example.com/v1", {"spec": {"size": 1}}, under("spec", {
        "class": ["plain", "fancy", None], "size": [2, 11, None], "colour": ["red"],
        "parts": [
            [named("a")], [named("a", weight=2)], [named("a", note="x"), named("b")],
            [named("b"), named("c")],
            [named("a"), named("a")], [{"note": "x"}], [], None,
        ],
        "ports": [[named("a")], [named("a", protocol="UDP")],
            [named("a"), named("a", protocol="UDP")]],
        "tags": [["a"], ["a", "b"], ["b", "c"], ["a", "a"], []], "steps": [["a"], ["b", "c"]],
        "source": [{"git": "a"}, {"url": "a"}, {"git": None, "url": "a"}, {}, None],
        "target": [{"git": "a"}, {"url": "a"}], "limits": [{"a": "1"}, {"b": "1", "c": "1"}, {}],
        "free": [{"a": {"b": 1}}, {"a": [1]}, {"a": None}],
    })),
}  # fmt: skip
