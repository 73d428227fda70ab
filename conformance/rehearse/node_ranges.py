"""The pod CIDRs that new Nodes get, from ClusterCIDRs on 1.25 and from --cluster-cidr on 1.34."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

from apiserver import Json
from cluster import NODE, Cluster, case, eventually, make, running, settled, trial

CLUSTER_CIDR, EVENT = ("networking.k8s.io/v1alpha1", "ClusterCIDR"), ("v1", "Event")
ALPHA: Json = {
    "kubernetesVersion": "1.25",
    "featureGates": {"MultiCIDRRangeAllocator": True},
    "runtimeConfig": {"networking.k8s.io/v1alpha1": True},
}
IPAM = ["--controllers=nodeipam", "--allocate-node-cidrs"]
WORLDS = 24


def given(cluster: Cluster, node: Json) -> list[str]:
    def look() -> list[str] | None:
        cidrs: list[str] | None = cluster.get(node)["spec"].get("podCIDRs")
        about = f"involvedObject.name={node['metadata']['name']},reason=CIDRNotAvailable"
        events = cluster.must("GET", f"{cluster.path(EVENT)}?fieldSelector={about}")["items"]
        return cidrs or ([] if events else None)

    cluster.create(node)
    if not (cidrs := eventually(look)):
        cluster.delete(node)  # Or it would take the next block that is freed.
    return cidrs


def play(
    cluster: Cluster, name: str, nodes: list[Json], gone: Sequence[Json], **flags: Any
) -> Json:
    state = cluster.export(NODE, *[CLUSTER_CIDR] * (cluster.minor == 25))
    for node in gone:
        cluster.delete(node)
    answers = [given(cluster, node) for node in nodes]
    return case(name, cluster, state, [trial(answers, nodes, gone, **flags)])


def add_ranges(cluster: Cluster, ranges: list[Json]) -> None:
    for item in ranges:
        cluster.create(item)
    eventually(lambda: all(cluster.get(it)["metadata"].get("finalizers") for it in ranges) or None)


def random_ranges(dice: random.Random, world: int) -> list[Json]:
    """Few choices, so that ties are frequent. Only this world's Nodes have the labels."""
    ranges = []
    for index, third in enumerate(dice.sample([8, 16, 80, 96, 104, 200], 4)):
        keys = dice.sample(["rack", "zone", "disk"], dice.choice([1, 1, 2]))
        wishes = [
            {"key": key, "operator": "In", "values": [f"w{world:02}"]} for key in sorted(keys)
        ]
        terms = [[wish] for wish in wishes] if dice.random() < 0.2 else [wishes]
        host_bits, block_bits = dice.choice([7, 8, 8]), dice.choice([0, 1, 1])
        spec = {
            "perNodeHostBits": host_bits,
            "ipv4": f"10.{world}.{third}.0/{32 - host_bits - block_bits}",
            "nodeSelector": {"nodeSelectorTerms": [{"matchExpressions": it} for it in terms]},
        }
        if dice.random() < 0.2:
            spec["ipv6"] = (
                f"fd00:{world + 1}:{third}::/{128 - host_bits - dice.choice([block_bits, 2])}"
            )
        ranges.append(make(CLUSTER_CIDR, f"w{world}-{index}", spec=spec))
    return ranges


def from_objects() -> Iterator[Json]:
    dice, names = random.Random(1), (f"n{number}" for number in itertools.count())
    flags = [*IPAM, "--cidr-allocator-type=MultiCIDRRangeAllocator"]
    flags += ["--feature-gates=MultiCIDRRangeAllocator=true", "--cluster-cidr=172.16.0.0/23"]
    with running(ALPHA) as cluster:
        cluster.start("kube-controller-manager", *flags)
        eventually(lambda: cluster.export(CLUSTER_CIDR) or None)
        settled(lambda: cluster.export(CLUSTER_CIDR))
        specs = [{"perNodeHostBits": 8, "ipv4": it} for it in ["172.18.0.0/23", "172.17.0.0/24"]]
        add_ranges(cluster, [make(CLUSTER_CIDR, f"any{n}", spec=it) for n, it in enumerate(specs)])
        nodes = [make(NODE, next(names)) for _ in range(6)]
        yield play(cluster, "no selector", nodes, [], clusterCIDR="172.16.0.0/23")
        yield play(cluster, "a freed block", [make(NODE, next(names))], nodes[2:3])
        for world in range(WORLDS):
            add_ranges(cluster, random_ranges(dice, world))
            keys = [dice.sample(["rack", "zone", "disk"], dice.choice([2, 3, 3])) for _ in range(6)]
            nodes = [
                make(NODE, next(names), labels=dict.fromkeys(it, f"w{world:02}")) for it in keys
            ]
            played = play(cluster, f"world {world}", nodes, [])
            # The other worlds have no bearing on this one.
            own = [it for it in played["state"] if it["metadata"]["name"].startswith(f"w{world}-")]
            yield played | {"state": own}


def from_the_flag() -> Iterator[Json]:
    settings = {"kubernetesVersion": "1.34", "serviceClusterIPRanges": ["10.96.1.0/24"]}
    for cidrs, mask in [("10.96.0.0/22", 25), ("fd00::/62,10.244.0.0/16", None)]:
        masks = [mask, None]
        flags = [*IPAM, f"--cluster-cidr={cidrs}", "--service-cluster-ip-range=10.96.1.0/24"]
        flags += [f"--node-cidr-mask-size={mask}"] if mask else []
        with running(settings) as cluster:
            cluster.create(make(NODE, "old", spec={"podCIDRs": ["10.96.2.0/24"]} if mask else {}))
            cluster.start("kube-controller-manager", *flags)
            eventually(lambda: cluster.get(make(NODE, "old"))["spec"].get("podCIDRs"))
            nodes = [make(NODE, f"n{number}") for number in range(7)]
            yield play(cluster, cidrs, nodes[:5], [], clusterCIDR=cidrs, masks=masks)
            # A snapshot does not say where the controller stopped, and a restart forgets that too.
            cluster.components.close()
            cluster.start("kube-controller-manager", *flags)
            yield play(
                cluster, f"{cidrs} again", nodes[5:], nodes[1:2], clusterCIDR=cidrs, masks=masks
            )


def record() -> Iterator[Json]:
    yield from from_objects()
    yield from from_the_flag()
