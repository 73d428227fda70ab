"""What the scheduler makes of random Pods and workloads, one at a time, in small clusters."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import worlds
from apiserver import Json
from cluster import NODE, POD, Cluster, case, eventually, make, running, settled, trial
from worlds import CLAIM, CSI_NODE, VOLUME, Dice

DEPLOYMENT, DAEMON_SET = ("apps/v1", "Deployment"), ("apps/v1", "DaemonSet")
OWN_KINDS = [
    DEPLOYMENT,
    DAEMON_SET,
    ("apps/v1", "ReplicaSet"),
    ("apps/v1", "ControllerRevision"),
    POD,
]
WORLD_KINDS = [POD, CLAIM, VOLUME, CSI_NODE, NODE]
FIXED_KINDS = [worlds.NAMESPACE, worlds.PRIORITY, worlds.CLASS, worlds.LIMITS, worlds.RUNTIME]
CONTROLLERS = "--controllers=persistentvolume-binder,deployment,replicaset,daemonset"
WORLDS, WORKLOADS, PODS, CROWDED_WORLDS = 40, 3, 20, 12


def refusal(pod: Json) -> str | None:
    conditions = pod["status"].get("conditions", [])
    return next((it.get("message") for it in conditions if it["type"] == "PodScheduled"), None)


def is_decided(pod: Json) -> bool:
    return bool(pod["spec"].get("nodeName") or refusal(pod))


def remove_new(cluster: Cluster) -> None:
    for kind in OWN_KINDS:
        for item in cluster.export(kind):
            if item["metadata"]["name"].startswith("new"):
                cluster.call("DELETE", f"{cluster.path_of(item)}?gracePeriodSeconds=0")


def try_pod(cluster: Cluster, pod: Json) -> Json:
    cluster.create(pod)
    seen = eventually(lambda: it if is_decided(it := cluster.get(pod)) else None)
    message = refusal(seen) or ""
    if seen["spec"].get("nodeName"):
        return {"fit": "fits"}
    if node := seen["status"].get("nominatedNodeName"):
        pods = settled(lambda: cluster.export(POD), 0.5)
        victims = [it["metadata"]["name"] for it in pods if "deletionTimestamp" in it["metadata"]]
        return {"fit": "preempts", "node": node, "victims": victims}
    return {"fit": fit(message), "said": message}


def fit(message: str) -> str:
    """The scheduler's message tells the two apart only by what it says of preemption."""
    if "preemptionPolicy=Never" in message:
        return "nowhere"
    hopeless = re.search(r"0/(\d+) nodes are available: \1 Preemption is not helpful", message)
    return "unresolvable" if hopeless or "preemption:" not in message else "unschedulable"


def workload(dice: Dice, name: str, nodes: list[str]) -> Json:
    pod = dice.newcomer(name, nodes, True)
    labels = pod["metadata"]["labels"] | {"of": name}
    template = {"metadata": {"labels": labels}, "spec": pod["spec"]}
    spec: Json = {"selector": {"matchLabels": {"of": name}}, "template": template}
    if dice.chance(0.25):
        # Its Pods are pinned, so that a spread would depend on the order in which they come.
        pod["spec"].pop("topologySpreadConstraints", None)
        return make(DAEMON_SET, name, pod["metadata"]["namespace"], spec=spec)
    return make(DEPLOYMENT, name, pod["metadata"]["namespace"], spec=spec | {"replicas": 6})


def try_workload(cluster: Cluster, item: Json) -> Json:
    def look() -> Json | None:
        status = cluster.get(item)["status"]
        wanted = item["spec"].get("replicas", status.get("desiredNumberScheduled"))
        pods = [it for it in cluster.export(POD) if it["metadata"]["labels"].get("of") == name]
        if (
            "observedGeneration" not in status
            or len(pods) != wanted
            or not all(map(is_decided, pods))
        ):
            return None
        return {"wanted": wanted, "placed": sum("nodeName" in it["spec"] for it in pods)}

    name = cluster.create(item)["metadata"]["name"]
    return eventually(look)


def some_residents(cluster: Cluster, dice: Dice, nodes: list[str]) -> Iterator[Json]:
    for number in range(dice.randint(1, 2 * len(nodes) + 1)):
        while is_refused(cluster, pod := dice.resident(f"old{number}", nodes)):
            pass
        yield pod


def build(cluster: Cluster, dice: Dice, nodes: list[str], residents: Iterable[Json]) -> None:
    for kind in WORLD_KINDS:
        for item in cluster.export(kind):
            cluster.call("DELETE", f"{cluster.path_of(item)}?gracePeriodSeconds=0")
    for item in [*map(dice.node, nodes), *dice.storage(nodes), *residents]:
        cluster.create(item)
    eventually(
        lambda: sum(it["status"]["phase"] == "Bound" for it in cluster.export(CLAIM)) == 4 or None
    )
    time.sleep(0.5)  # The scheduler's caches follow.


def is_refused(cluster: Cluster, pod: Json) -> bool:
    path = cluster.path(POD, pod["metadata"]["namespace"])
    return cluster.call("POST", f"{path}?dryRun=All", pod)[0] != 201


@contextmanager
def control_plane() -> Iterator[Cluster]:
    with running({"kubernetesVersion": "1.34"}) as cluster:
        for item in worlds.FIXTURES:
            cluster.create(item)
        cluster.start("kube-scheduler")
        cluster.start("kube-controller-manager", CONTROLLERS, "--pvclaimbinder-sync-period=1s")
        yield cluster


def record_preemption() -> Iterator[Json]:
    """Full Nodes, whose Pods all differ in priority, so that the victims do not depend on age."""
    dice = Dice(2)
    with control_plane() as cluster:
        for number in range(8):
            cluster.create(make(worlds.PRIORITY, f"rank{number}", value=2**number))
        for world in range(CROWDED_WORLDS):
            nodes = [f"w{world}n{number}" for number in range(2)]
            residents = [dice.resident(f"old{number}", nodes) for number in range(8)]
            for number, pod in enumerate(residents):
                pod["spec"]["priorityClassName"] = f"rank{number}"
            build(cluster, dice, nodes, [it for it in residents if not is_refused(cluster, it)])
            for number in range(8):
                pod = dice.newcomer(f"new{number}", nodes, True)
                pod["spec"] |= {
                    "priorityClassName": "high",
                    "tolerations": [{"operator": "Exists"}],
                }
                if is_refused(cluster, pod):
                    continue
                state, answer = cluster.export(*FIXED_KINDS, *WORLD_KINDS), try_pod(cluster, pod)
                cluster.delete(pod)
                for victim in residents:
                    if victim["metadata"]["name"] in answer.get("victims", []):
                        cluster.delete(victim)
                        cluster.create(victim)
                yield case(f"world {world}, Pod {number}", cluster, state, [trial(answer, [pod])])


def record() -> Iterator[Json]:
    dice = Dice(1)
    with control_plane() as cluster:
        for world in range(WORLDS):
            nodes = [f"w{world}n{number}" for number in range(dice.randint(1, 4))]
            build(cluster, dice, nodes, some_residents(cluster, dice, nodes))
            state, trials = cluster.export(*FIXED_KINDS, *WORLD_KINDS), []
            for number in range(WORKLOADS):
                item = workload(dice, f"new{world}-{number}", nodes)
                template = item["spec"]["template"]["spec"]
                if not is_refused(
                    cluster, make(POD, "new", item["metadata"]["namespace"], spec=template)
                ):
                    trials.append(trial(try_workload(cluster, item), [item]))
                    remove_new(cluster)
            time.sleep(0.3)
            remove_new(cluster)  # A controller may have replaced a Pod before it saw its owner go.
            for number in range(PODS):
                if is_refused(cluster, pod := dice.newcomer(f"new{number}", nodes, False)):
                    continue
                trials.append(trial(answer := try_pod(cluster, pod), [pod]))
                cluster.delete(pod)
                # A preemption, or a claim that is now bound, has changed the world.
                if answer["fit"] == "preempts" or (
                    answer["fit"] == "fits" and "waiting" in str(pod)
                ):
                    break
            yield case(f"world {world}", cluster, state, trials)
