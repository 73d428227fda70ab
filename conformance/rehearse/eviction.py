"""Random Pods under random budgets: the status that each budget gets, and each eviction's code."""

import random
import time
from collections.abc import Iterator

from apiserver import Json
from cluster import NODE, POD, Cluster, case, eventually, make, running, settled, trial

BUDGET = ("policy/v1", "PodDisruptionBudget")
DEPLOYMENT, REPLICA_SET = ("apps/v1", "Deployment"), ("apps/v1", "ReplicaSet")
STATEFUL_SET, JOB = ("apps/v1", "StatefulSet"), ("batch/v1", "Job")
KINDS = [POD, BUDGET, DEPLOYMENT, REPLICA_SET, STATEFUL_SET, JOB]
SPEC: Json = {"containers": [{"name": "app", "image": "app:1"}]}
GOALS: list[Json] = [
    *({"minAvailable": count} for count in [0, 1, 1, 2, 3, "34%", "50%", "100%"]),
    *({"maxUnavailable": count} for count in [0, 1, 1, 2, 9, "10%", "50%"]),
    {},
]
# Without the controller, which would correct them. The generation is 1.
STATUSES: list[Json] = [
    {"observedGeneration": 0, "disruptionsAllowed": 5},
    {"observedGeneration": 0, "currentHealthy": 2, "desiredHealthy": 2},
    {"observedGeneration": 1, "disruptionsAllowed": 1, "currentHealthy": 9, "desiredHealthy": 0},
    {
        "observedGeneration": 1,
        "disruptionsAllowed": 5,
        "disruptedPods": {f"p{number}": "2026-01-01T00:00:00Z" for number in range(2000)},
    },
]
WORLDS = 70


def owner(cluster: Cluster, dice: random.Random, namespace: str, app: str, pods: int) -> list[Json]:
    def own(kind: tuple[str, str], owners: list[Json]) -> list[Json]:
        template = {"metadata": {"labels": {"app": app}}, "spec": SPEC}
        spec = {
            "replicas": replicas,
            "selector": {"matchLabels": {"app": app}},
            "template": template,
        }
        if kind == JOB:
            spec = {"template": {"spec": SPEC | {"restartPolicy": "Never"}}}
        made = cluster.create(make(kind, app, namespace, ownerReferences=owners, spec=spec))
        identity = {"name": app, "uid": made["metadata"]["uid"], "controller": True}
        return [{"apiVersion": kind[0], "kind": kind[1], **identity}]

    replicas, owners = pods + dice.choice([0, 0, 0, 1, -1]), list[Json]()
    chains = [[DEPLOYMENT, REPLICA_SET]] * 4 + [[REPLICA_SET], [STATEFUL_SET], [JOB], []]
    for kind in dice.choice(chains):
        owners = own(kind, owners)
    return owners


def add_pod(
    cluster: Cluster, name: str, world: str, state: str, node: str, **metadata: object
) -> None:
    phase = state if state in ("Pending", "Succeeded", "Failed", "Unknown") else "Running"
    ready = {"type": "Ready", "status": str(state in ("ready", "terminating"))}
    status = {"phase": phase, "conditions": [ready]}
    pod = make(POD, name, world, spec=SPEC | {"nodeName": node}, status=status, **metadata)
    cluster.create(pod)
    if state == "terminating":
        cluster.must("DELETE", cluster.path_of(pod))


def random_world(cluster: Cluster, dice: random.Random, world: str) -> None:
    states = ["ready"] * 16 + ["unready"] * 4 + ["Pending", "Failed", "Unknown", "terminating"]
    for app in ("a", "b"):
        pods = dice.randint(1, 5)
        metadata = {
            "labels": {"app": app},
            "ownerReferences": owner(cluster, dice, world, app, pods),
        }
        for number in range(pods):
            node = dice.choice([world, world, "elsewhere"])
            add_pod(cluster, f"{app}{number}", world, dice.choice(states), node, **metadata)
    for name in "ab"[: dice.choice([1, 2, 2])]:
        selectors: list[Json | None] = [{"matchLabels": {"app": name}}] * 8
        spec = dice.choice(GOALS) | {"selector": dice.choice([*selectors, {}, None])}
        spec |= {"unhealthyPodEvictionPolicy": "AlwaysAllow"} if dice.random() < 0.25 else {}
        cluster.create(make(BUDGET, name, world, spec=spec))


def drain(cluster: Cluster, world: str, is_worked_out: bool) -> Json:
    state = [make(NODE, world), *cluster.export(*KINDS, namespace=world)]
    codes = {}
    for pod in (it for it in state if it["kind"] == "Pod" and it["spec"]["nodeName"] == world):
        eviction = make(("policy/v1", "Eviction"), pod["metadata"]["name"], world)
        code, _, _ = cluster.call("POST", f"{cluster.path_of(pod)}/eviction", eviction)
        codes[pod["metadata"]["name"]] = code
        time.sleep(0.2)  # The controller counts again.
    return case(world, cluster, state, [trial(codes, drain=world, isWorkedOut=is_worked_out)])


def record() -> Iterator[Json]:
    dice, worlds = random.Random(1), [f"world{number}" for number in range(WORLDS)]
    with running({"kubernetesVersion": "1.34"}) as cluster:
        for number, status in enumerate(STATUSES):
            world = f"given{number}"
            cluster.create(make(BUDGET, "all", world, spec={"selector": {}}, status=status))
            for index, state in enumerate(["ready", "unready", "ready", "Succeeded", "ready"]):
                add_pod(cluster, f"a{index}", world, state, world)
            yield drain(cluster, world, False)
        for world in worlds:
            random_world(cluster, dice, world)
        written = cluster.export(BUDGET)
        cluster.start("kube-controller-manager", "--controllers=disruption")
        eventually(lambda: cluster.export(BUDGET) != written or None)
        settled(lambda: cluster.export(BUDGET), 5)
        yield from (drain(cluster, world, True) for world in worlds)
