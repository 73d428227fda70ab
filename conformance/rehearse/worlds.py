"""Random small clusters, and random Pods to place in them."""

import random
from collections.abc import Iterator

from apiserver import Json
from cluster import NODE, POD, make

CLAIM, VOLUME = ("v1", "PersistentVolumeClaim"), ("v1", "PersistentVolume")
CLASS, CSI_NODE = ("storage.k8s.io/v1", "StorageClass"), ("storage.k8s.io/v1", "CSINode")
PRIORITY, RUNTIME = ("scheduling.k8s.io/v1", "PriorityClass"), ("node.k8s.io/v1", "RuntimeClass")
LIMITS, NAMESPACE = ("v1", "LimitRange"), ("v1", "Namespace")
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
DRIVER, GPU = "disks.example.com", "example.com/gpu"
CLAIMS = ["single", "zonal", "pinned", "plain", "unbound", "waiting"]

FIXTURES = [
    make(NAMESPACE, "other", labels={"team": "b"}),
    make(PRIORITY, "low", value=10),
    make(PRIORITY, "high", value=1000),
    make(PRIORITY, "polite", value=1000, preemptionPolicy="Never"),
    make(
        CLASS,
        "local",
        provisioner="kubernetes.io/no-provisioner",
        volumeBindingMode="WaitForFirstConsumer",
    ),
    make(
        LIMITS,
        "floor",
        "other",
        spec={"limits": [{"type": "Container", "defaultRequest": {"cpu": "700m"}}]},
    ),
    make(
        RUNTIME,
        "boxed",
        handler="box",
        overhead={"podFixed": {"cpu": "600m"}},
        scheduling={"nodeSelector": {"disk": "ssd"}},
    ),
]


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def node(self, name: str) -> Json:
        labels = {HOST: name, "disk": self.choice(["ssd", "hdd"]), "cores": self.choice("248")}
        labels |= {ZONE: self.choice("abc")} if self.chance(0.9) else {}
        effect = self.choice(["NoSchedule", "NoExecute", "PreferNoSchedule"])
        taints = [{"key": "team", "value": "a", "effect": effect}] * self.chance(0.2)
        room = {"cpu": self.choice("223"), "memory": "4Gi", "pods": self.choice("3699")}
        room |= {GPU: "1"} if self.chance(0.4) else {}
        spec = {"taints": taints, "unschedulable": self.chance(0.08)}
        return make(NODE, name, labels=labels, spec=spec, status={"capacity": room})

    def storage(self, nodes: list[str]) -> Iterator[Json]:
        for node in nodes:
            driver = {
                "name": DRIVER,
                "nodeID": node,
                "allocatable": {"count": self.choice([1, 1, 2])},
            }
            yield make(CSI_NODE, node, spec={"drivers": [driver]})
        for name in CLAIMS:
            modes = ["ReadWriteOncePod" if name == "single" else "ReadWriteOnce"]
            terms: Json = {
                "accessModes": modes,
                "storageClassName": "local" if name == "waiting" else name,
            }
            volume = terms | {
                "capacity": {"storage": "1Gi"},
                "csi": {"driver": DRIVER, "volumeHandle": name},
            }
            if name in ("pinned", "waiting"):
                place = {"key": HOST, "operator": "In", "values": [self.choice(nodes)]}
                volume["nodeAffinity"] = {
                    "required": {"nodeSelectorTerms": [{"matchExpressions": [place]}]}
                }
            if name != "unbound":
                labels = {ZONE: self.choice(["a", "b__c"])} if name == "zonal" else {}
                yield make(VOLUME, name, labels=labels, spec=volume)
            yield make(
                CLAIM, name, "default", spec=terms | {"resources": {"requests": {"storage": "1Gi"}}}
            )

    def container(self, name: str) -> Json:
        requests = (
            {"cpu": self.choice(["100m", "500m", "500m", "1", "1500m"])} if self.chance(0.8) else {}
        )
        requests |= (
            {"memory": self.choice(["1Gi", "3Gi", "3Gi", "5Gi"])} if self.chance(0.15) else {}
        )
        limits = {GPU: "1"} if self.chance(0.06) else {}
        port = {"containerPort": 80, "hostPort": 80, "protocol": self.choice(["TCP", "TCP", "UDP"])}
        port |= {"hostIP": self.choice(["192.0.2.1", "192.0.2.2"])} if self.chance(0.4) else {}
        resources = {"requests": requests, "limits": limits}
        return {
            "name": name,
            "image": "app:1",
            "resources": resources,
            "ports": [port] * self.chance(0.2),
        }

    def pod_term(self) -> Json:
        term = {"labelSelector": self.selector(), "topologyKey": self.choice([HOST, ZONE])}
        scopes: list[Json] = [{"namespaces": ["other"]}, {"namespaceSelector": {}}]
        scopes += [
            {"namespaceSelector": {"matchLabels": {"team": "b"}}},
            {"matchLabelKeys": ["track"]},
        ]
        return term | (self.choice(scopes) if self.chance(0.35) else {})

    def selector(self) -> Json:
        others = {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["a"]}]}
        return self.choice([*({"matchLabels": {"app": app}} for app in "aaabbb"), others, {}])

    def spread(self, key: str) -> Json:
        constraint = {
            "maxSkew": self.choice([1, 1, 2]),
            "topologyKey": key,
            "labelSelector": self.selector(),
        }
        options: list[Json] = [
            {"minDomains": 3},
            {"nodeTaintsPolicy": "Honor"},
            {"nodeAffinityPolicy": "Ignore"},
        ]
        options += [{"matchLabelKeys": ["track"]}, {"whenUnsatisfiable": "ScheduleAnyway"}, {}, {}]
        return constraint | {"whenUnsatisfiable": "DoNotSchedule"} | self.choice(options)

    def pod(self, name: str, claims: list[str]) -> Json:
        """With what both a running Pod and a new one can have."""
        spec: Json = {"containers": [self.container("app")], "affinity": {}, "volumes": []}
        for init in ["first", "second"][: self.choice([0, 0, 0, 0, 0, 1, 2])]:
            sidecar = {"restartPolicy": "Always"} if self.chance(0.5) else {}
            spec.setdefault("initContainers", []).append(self.container(init) | sidecar)
        if self.chance(0.2):
            spec["affinity"]["podAntiAffinity"] = {REQUIRED: [self.pod_term()]}
        if self.chance(0.1):
            disk = {"targetPortal": "192.0.2.9", "iqn": "iqn.2001-04.com.example:disk", "lun": 0}
            spec["volumes"].append({"name": "disk", "iscsi": disk | {"readOnly": self.chance(0.5)}})
        namespace = "other" if self.chance(0.15) else "default"
        if claims and namespace == "default" and self.chance(0.3):
            claim = {"claimName": self.choice(claims)}
            spec["volumes"].append({"name": "data", "persistentVolumeClaim": claim})
        labels = {"app": self.choice("ab"), "track": self.choice("xxy")}
        return make(POD, name, namespace, labels=labels, spec=spec)

    def resident(self, name: str, nodes: list[str]) -> Json:
        pod = self.pod(name, ["single", "single", "zonal", "plain"])
        pod["spec"] |= {"nodeName": self.choice(nodes)}
        pod["spec"] |= self.choice(
            [{}, {}, {"priorityClassName": "low"}, {"priorityClassName": "high"}]
        )
        return pod | {"status": {"phase": self.choice(["Running"] * 9 + ["Succeeded"])}}

    def newcomer(self, name: str, nodes: list[str], is_replicated: bool) -> Json:
        """How many replicas fit must not depend on the Nodes that scoring prefers."""
        pod = self.pod(name, [*CLAIMS[:4], *([] if is_replicated else [*CLAIMS, "missing"])])
        spec = pod["spec"]
        if self.chance(0.3):
            spec["nodeSelector"] = self.choice([{"disk": "ssd"}, {HOST: self.choice(nodes)}])
        if self.chance(0.4):
            tolerations: list[Json] = [
                {"operator": "Exists"},
                {"key": "team", "value": self.choice("aab")},
            ]
            tolerations.append({"key": "team", "operator": "Exists", "effect": "NoSchedule"})
            spec["tolerations"] = [self.choice(tolerations)]
        if self.chance(0.2):
            terms = [
                {
                    "matchExpressions": [
                        {"key": "cores", "operator": self.choice(["Gt", "Lt"]), "values": ["4"]}
                    ]
                },
                {"matchExpressions": [{"key": ZONE, "operator": "NotIn", "values": ["a", "b"]}]},
                {"matchFields": [{"key": "metadata.name", "operator": "In", "values": nodes[:1]}]},
                {},
            ]
            spec["affinity"]["nodeAffinity"] = {
                REQUIRED: {"nodeSelectorTerms": self.sample(terms, 2)}
            }
        if self.chance(0.4) and not (is_replicated and "podAntiAffinity" in spec["affinity"]):
            keys = self.sample([HOST, ZONE], 1 if is_replicated else self.choice([1, 1, 2]))
            spec["topologySpreadConstraints"] = [self.spread(key) for key in keys]
        if self.chance(0.06):
            spec["runtimeClassName"] = "boxed"
        elif self.chance(0.06) and "initContainers" not in spec:
            spec["resources"] = {"requests": {"cpu": "2"}}
        if not is_replicated and self.chance(0.2):
            spec["affinity"]["podAffinity"] = {
                REQUIRED: [self.pod_term() for _ in range(self.choice([1, 1, 2]))]
            }
        if not is_replicated and self.chance(0.3):
            spec["priorityClassName"] = self.choice(["low", "high", "high", "polite"])
        return pod
