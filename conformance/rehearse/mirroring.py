"""Random Endpoints and changes to them, and the EndpointSlices that the controller then holds."""

import random
import re
from collections.abc import Iterator

from apiserver import Json
from cluster import SERVICE, case, eventually, make, running, settled, trial

ENDPOINTS, SLICE = ("v1", "Endpoints"), ("discovery.k8s.io/v1", "EndpointSlice")
ADDRESSES: list[Json] = [
    {"ip": "192.0.2.1"},
    {"ip": "192.0.2.2", "hostname": "two", "nodeName": "n1"},
    {"ip": "192.0.2.3", "targetRef": {"kind": "Pod", "namespace": "default", "name": "three"}},
    {"ip": "2001:db8::1"},
    {"ip": "2001:db8::2", "hostname": "six"},
]
PORTS: list[Json] = [
    {"name": "web", "port": 80},
    {"name": "tls", "port": 443},
    {"name": "dns", "port": 53, "protocol": "UDP"},
]
LABELS = [
    {},
    {},
    {"team": "a"},
    {"team": "b"},
    {"endpointslice.kubernetes.io/skip-mirror": "false"},
]
ANNOTATIONS = [{}, {"note": "a"}, {"endpoints.kubernetes.io/last-change-trigger-time": "x"}]
SCENARIOS = 80

# What exists, then what is deleted, then what is applied.
Scenario = tuple[list[Json], list[Json], list[Json]]


def service(name: str, **spec: object) -> Json:
    return make(SERVICE, name, "default", spec={"ports": [{"port": 80}], **spec})


def endpoints(name: str, *subsets: Json, **metadata: object) -> Json:
    return make(ENDPOINTS, name, "default", subsets=list(subsets), **metadata)


def random_endpoints(dice: random.Random, name: str) -> Json:
    subsets = [
        {
            "addresses": dice.sample(ADDRESSES, dice.randint(1, 3)),
            "notReadyAddresses": dice.sample(ADDRESSES, dice.choice([0, 0, 1])),
            "ports": dice.sample(PORTS, dice.choice([0, 1, 1, 1, 2, 2])),
        }
        for _ in range(dice.choice([0, 1, 1, 1, 2, 2, 3]))
    ]
    return endpoints(
        name, *subsets, labels=dice.choice(LABELS), annotations=dice.choice(ANNOTATIONS)
    )


def scenarios() -> Iterator[Scenario]:
    dice = random.Random(1)
    for name in (f"random{number}" for number in range(SCENARIOS)):
        earlier = [random_endpoints(dice, name)] if dice.random() < 0.7 else []
        yield [service(name), *earlier], [], [random_endpoints(dice, name)]
    one: Json = {"addresses": ADDRESSES[:1], "ports": PORTS[:1]}
    six = one | {"addresses": ADDRESSES[3:]}
    yield [], [], [endpoints("alone", one)]
    yield [endpoints("late", one)], [], [service("late")]
    yield (
        [service("alias", type="ExternalName", externalName="a.example")],
        [],
        [endpoints("alias", one)],
    )
    yield [service("picks", selector={"a": "b"})], [], [endpoints("picks", one)]
    yield [service("turns"), endpoints("turns", one)], [], [service("turns", selector={"a": "b"})]
    yield [service("gone"), endpoints("gone", one)], [service("gone")], []
    yield [service("emptied"), endpoints("emptied", one)], [endpoints("emptied")], []
    skip = {"endpointslice.kubernetes.io/skip-mirror": "true"}
    yield [service("skip"), endpoints("skip", one)], [], [endpoints("skip", one, labels=skip)]
    leader = {"control-plane.alpha.kubernetes.io/leader": ""}
    yield [service("leader")], [], [endpoints("leader", one, annotations=leader)]
    grpc = one | {"ports": [PORTS[0] | {"appProtocol": "grpc"}]}
    yield [service("app")], [], [endpoints("app", grpc, grpc | {"addresses": ADDRESSES[1:2]})]
    many = [{"ip": f"10.1.{number // 200}.{number % 200 + 1}"} for number in range(1100)]
    halves = one | {"addresses": many[200:700]}, one | {"addresses": many[700:]}
    unready = {"notReadyAddresses": many[:200], "ports": PORTS[:1]}
    yield [service("many")], [], [endpoints("many", unready, *halves)]
    # Endpoints may repeat a port's name and a slice may not, so the old slice must stay.
    twice = one | {"ports": [PORTS[0], PORTS[0] | {"port": 81}]}
    yield [service("stuck"), endpoints("stuck", six)], [], [endpoints("stuck", twice)]


def service_of(item: Json) -> str:
    metadata = item["metadata"]
    return str(metadata.get("labels", {}).get("kubernetes.io/service-name", metadata["name"]))


def record() -> Iterator[Json]:
    played = list(scenarios())
    with running({"kubernetesVersion": "1.34"}) as cluster:
        log = cluster.start("kube-controller-manager", "--controllers=endpointslicemirroring")
        cluster.apply(*(it for state, _, _ in played for it in state)).check_returncode()
        eventually(lambda: cluster.export(SLICE) or None)
        before = settled(lambda: cluster.export(SERVICE, ENDPOINTS, SLICE), 4)
        for item in (it for _, gone, _ in played for it in gone):
            cluster.delete(item)
        cluster.apply(*(it for _, _, manifests in played for it in manifests)).check_returncode()
        after = settled(lambda: cluster.export(SLICE), 8)
        # The controller may try to create a slice that it means to reuse, and then stays stuck.
        stuck = set(re.findall(r'"(\w+)-\w+\\" already exists', log.read_text()))
        print("left out, as the controller fails on them:", *sorted(stuck))
        for _, gone, manifests in played:
            name = service_of([*gone, *manifests][0])
            if name in stuck:
                continue
            state, slices = (
                [it for it in items if service_of(it) == name] for items in (before, after)
            )
            yield case(name, cluster, state, [trial(slices, manifests, gone)])
