"""Which workloads get all their Pods, under the default admission plugins and the real controllers.

Each namespace is one case. Its workloads are created one after the other. Where all got their Pods,
the namespace gets a quota that leaves little room, is exported, and one Deployment is changed.
"""

from __future__ import annotations

import copy
import random
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from apiserver import Etcd, Json
from cluster import NODE, POD, Cluster, Kind, eventually, make, settled

SETTINGS = {"kubernetesVersion": "1.34"}
NAMESPACES, MOST_WORKLOADS = 150, 4
CONTROLLERS = (
    "cronjob,daemonset,deployment,job,replicaset,replicationcontroller,"
    "resourcequota,serviceaccount,statefulset"
)
QUOTA, RANGE, ACCOUNT = ("v1", "ResourceQuota"), ("v1", "LimitRange"), ("v1", "ServiceAccount")
CLAIM, PRIORITY = ("v1", "PersistentVolumeClaim"), ("scheduling.k8s.io/v1", "PriorityClass")
DEPLOYMENT, STATEFUL_SET = ("apps/v1", "Deployment"), ("apps/v1", "StatefulSet")
DAEMON_SET, CRON_JOB, JOB = ("apps/v1", "DaemonSet"), ("batch/v1", "CronJob"), ("batch/v1", "Job")
REPLICA_SET, CONTROLLER = ("apps/v1", "ReplicaSet"), ("v1", "ReplicationController")
AMOUNTS = {"cpu": ["100m", "250m", "500m", "1"], "memory": ["64Mi", "128Mi", "256Mi", "512Mi"]}
HARD = {
    "pods": ["3", "4", "6", "8"],
    "requests.cpu": ["1", "2", "3"],
    "limits.cpu": ["2", "4", "6"],
    "requests.memory": ["512Mi", "1Gi"],
    "limits.memory": ["1Gi", "2Gi", "3Gi"],
}
UNSCOPED = {"requests.storage": ["2Gi", "5Gi"], "persistentvolumeclaims": ["1", "2"]}
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


class WithPlugins(Cluster):
    def command(self, etcd: Etcd) -> list[str]:
        return [it for it in super().command(etcd) if not it.startswith("--disable-admission")]


def surroundings(dice: random.Random, name: str) -> list[Json]:
    level = dice.choice([None, None, "baseline", "restricted"])
    labels = {"pod-security.kubernetes.io/enforce": level} if level else {}
    objects = [make(("v1", "Namespace"), name, labels=labels)]
    if dice.random() < 0.7:
        objects.append(make(ACCOUNT, "runner", name))
    if dice.random() < 0.6:
        limits: list[Json] = [{"type": "Container", "default": {"cpu": "500m", "memory": "256Mi"}}]
        limits[0] |= dice.choice(
            [{}, {"defaultRequest": {"cpu": "100m"}}, {"max": {"cpu": "500m"}}]
        )
        if dice.random() < 0.3:
            limits.append({"type": "Pod", "max": {"memory": "512Mi"}})
        if dice.random() < 0.2:
            limits.append({"type": CLAIM[1], "max": {"storage": "1Gi"}})
        objects.append(make(RANGE, "bounds", name, spec={"limits": limits}))
    urgent = {"scopeName": "PriorityClass", "operator": "In", "values": ["urgent"]}
    scopes: list[Json] = [{"scopes": ["NotTerminating"]}]
    scopes.append({"scopeSelector": {"matchExpressions": [urgent]}})
    for index in range(dice.choice([0, 1, 1, 1, 1, 2])):
        scope = dice.choice(scopes) if dice.random() < 0.25 else {}
        offered = HARD if scope else HARD | UNSCOPED
        hard = {key: dice.choice(offered[key]) for key in dice.sample(list(offered), 2)}
        objects.append(make(QUOTA, f"share-{index}", name, spec={"hard": hard, **scope}))
    return objects


def container(dice: random.Random, name: str) -> Json:
    resources: Json = {"requests": {}, "limits": {}}
    for resource, amounts in AMOUNTS.items():
        steps = sorted(dice.choices(range(4), [3, 3, 2, 1], k=2))
        for side, step in zip(resources, steps, strict=True):
            if dice.random() < 0.9:
                resources[side][resource] = amounts[step]
    security = dice.choices([RESTRICTED, {}, {"privileged": True}], [20, 2, 1])[0]
    return {"name": name, "image": "app:1", "resources": resources, "securityContext": security}


def workload(dice: random.Random, kind: Kind, name: str, namespace: str) -> Json:
    pod: Json = {"containers": [container(dice, "app")]}
    if dice.random() < 0.25:
        sidecar = {"restartPolicy": "Always"} if dice.random() < 0.5 else {}
        pod["initContainers"] = [container(dice, "first") | sidecar]
    if dice.random() < 0.2:
        pod["serviceAccountName"] = "runner"
    if dice.random() < 0.3:
        pod["priorityClassName"] = dice.choices(["urgent", "absent"], [5, 1])[0]
    labels, count = {"app": name}, dice.choice([1, 2, 2, 3, 4])
    spec: Json = {"template": {"metadata": {"labels": dict(labels)}, "spec": pod}}
    if kind in (JOB, CRON_JOB):
        pod |= {"restartPolicy": "Never"} | dice.choice([{}, {"activeDeadlineSeconds": 3600}])
        spec |= {"parallelism": count} | dice.choice([{}, {"completions": 2}])
    else:
        spec["selector"] = labels if kind == CONTROLLER else {"matchLabels": labels}
        spec |= {} if kind == DAEMON_SET else {"replicas": count}
    if kind == CRON_JOB:
        spec = {
            "schedule": "* * * * *",
            "concurrencyPolicy": "Forbid",
            "jobTemplate": {"spec": spec},
        }
    if kind == DEPLOYMENT and dice.random() < 0.4:
        spec["strategy"] = {"rollingUpdate": {"maxUnavailable": dice.choice([0, 1, "40%"])}}
    if kind == STATEFUL_SET:
        size = {"requests": {"storage": dice.choice(["1Gi", "2Gi"])}}
        claim = {"accessModes": ["ReadWriteOnce"], "resources": size}
        spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
        spec["podManagementPolicy"] = "Parallel"  # No kubelet makes the first Pod ready.
    return make(kind, name, namespace, spec=spec)


def workloads(dice: random.Random, namespace: str) -> list[Json]:
    kinds = [DEPLOYMENT] * 5 + [STATEFUL_SET, JOB, CRON_JOB, DAEMON_SET, REPLICA_SET, CONTROLLER]
    chosen = dice.sample(kinds, dice.randint(1, MOST_WORKLOADS))
    return [workload(dice, kind, f"w{index}", namespace) for index, kind in enumerate(chosen)]


def wanted(item: Json) -> int:
    spec = item["spec"].get("jobTemplate", item)["spec"]
    return int(min(spec.get("replicas", spec.get("parallelism", 1)), spec.get("completions", 99)))


def label(pod: Json) -> tuple[str, str, str]:
    metadata = pod["metadata"]
    return metadata["namespace"], metadata["labels"]["app"], metadata["labels"].get("round", "")


def count_pods(cluster: Cluster) -> Counter[tuple[str, str, str]]:
    return settled(lambda: Counter(map(label, cluster.export(POD))), 6)


def deploy(cluster: Cluster, cases: list[Json]) -> None:
    """In the order of each case. A CronJob's Pods come when all others are there."""
    for turn in range(MOST_WORKLOADS):
        for case in cases:
            for item in case["workloads"][turn : turn + 1]:
                if item["kind"] != CRON_JOB[1]:
                    cluster.create(item)
        count_pods(cluster)
    overdue = (datetime.now(UTC) - timedelta(minutes=2)).strftime("%Y-%m-%dT%H:%M:%SZ")
    for case in cases:
        for item in case["workloads"]:
            if item["kind"] == CRON_JOB[1]:
                cluster.create({**item, "status": {"lastScheduleTime": overdue}})
    pods = count_pods(cluster)
    for case in cases:
        own = [(it["metadata"]["name"], wanted(it)) for it in case["workloads"]]
        case["short"] = [name for name, count in own if pods[case["name"], name, ""] < count]


def change(dice: random.Random, deployment: Json) -> Json:
    """More replicas, or another template."""
    changed = copy.deepcopy(deployment)
    if dice.random() < 0.4:
        changed["spec"]["replicas"] += dice.choice([1, 2, 3])
    else:
        changed["spec"]["template"]["metadata"]["labels"]["round"] = "2"
    return changed


def make_changes(cluster: Cluster, dice: random.Random, cases: list[Json]) -> None:
    changed = []
    for case in cases:
        kinds = [item["kind"] for item in case["workloads"]]
        if case["short"] or DEPLOYMENT[1] not in kinds or {JOB[1], CRON_JOB[1]} & set(kinds):
            continue
        running = cluster.export(POD, namespace=case["name"])
        hard = {"pods": str(len(running) + dice.choice([0, 0, 0, 1, 2]))}
        case["tight"] = make(QUOTA, "tight", case["name"], spec={"hard": hard})
        cluster.create(case["tight"])
        for pod in running:
            ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
            cluster.must("PATCH", f"{cluster.path_of(pod)}/status", {"status": ready})
        case["change"] = change(dice, case["workloads"][kinds.index(DEPLOYMENT[1])])
        changed.append(case)
    count_pods(cluster)
    for case in changed:
        case["export"] = cluster.export(QUOTA, RANGE, DEPLOYMENT, namespace=case["name"])
        cluster.must("PATCH", cluster.path_of(case["change"]), {"spec": case["change"]["spec"]})
    pods = count_pods(cluster)
    for case in changed:
        item = case["change"]
        own = case["name"], item["metadata"]["name"]
        if "round" in item["spec"]["template"]["metadata"]["labels"]:
            case["outcome"] = "done" if pods[(*own, "2")] else "stalled"
        else:
            case["outcome"] = "done" if pods[(*own, "")] == wanted(item) else "short"


def record() -> Iterator[Json]:
    dice = random.Random(1)
    shared = [make(PRIORITY, "urgent", value=1000)]
    cases: list[Json] = []
    for name in (f"team-{index}" for index in range(NAMESPACES)):
        objects = shared + surroundings(dice, name)
        cases.append({"name": name, "objects": objects, "workloads": workloads(dice, name)})
    with Etcd() as etcd, WithPlugins(etcd, SETTINGS, []) as cluster, cluster.components:
        node = cluster.create(make(NODE, "only"))
        cluster.must("PATCH", cluster.path_of(node), {"spec": {"taints": None}})
        cluster.start("kube-controller-manager", f"--controllers={CONTROLLERS}")
        for item in shared + [it for case in cases for it in case["objects"][len(shared) :]]:
            cluster.create(item)
        eventually(lambda: all(it["status"].get("used") for it in cluster.export(QUOTA)) or None)
        deploy(cluster, cases)
        make_changes(cluster, dice, cases)
    return iter(cases)
