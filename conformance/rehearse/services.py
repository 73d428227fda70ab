"""Random rounds of deletions and `kubectl apply` in ranges so small that they collide and fill.

A server chooses values at random, so in each round all fixed values come before automatic ones.
"""

import ipaddress
import itertools
import random
import time
from collections.abc import Iterator

from apiserver import Json
from cluster import SERVICE, Cluster, case, make, running, trial

SERVICE_CIDR = ("networking.k8s.io/v1", "ServiceCIDR")
# The release, the service ranges, the node ports, and a ServiceCIDR to add.
CLUSTERS: list[tuple[str, list[str], range, list[str]]] = [
    ("1.34", ["10.96.0.0/27"], range(30000, 30020), []),
    ("1.34", ["fd00::/124", "10.96.0.0/28"], range(30000, 30012), []),
    ("1.34", ["10.96.0.0/28"], range(30000, 30040), ["10.97.0.0/29"]),
    ("1.34", ["10.96.0.0/24", "fd00::/64"], range(30000, 32768), []),
    ("1.30", ["10.96.0.0/27", "fd00::/112"], range(30000, 30020), []),
]
ROUNDS = 5


class Dice(random.Random):
    def __init__(self, cidrs: list[str], ports: range) -> None:
        super().__init__(f"{cidrs}{ports}")
        networks = [ipaddress.ip_network(cidr) for cidr in cidrs]
        self.is_dual = len({network.version for network in networks}) == 2
        self.addresses = [str(it) for net in networks for it in itertools.islice(net, 32)]
        self.ports = range(ports.start, min(ports.stop + 1, ports.start + 24))
        self.serial = itertools.count()

    def service(self, is_fixed: bool, earlier: Json | None) -> Json:
        kind = self.choice(["ClusterIP", "NodePort", "NodePort", "LoadBalancer"])
        shapes = (
            [(80, "TCP"), (80, "UDP"), (443, "TCP")] if not earlier else [(80, "TCP"), (81, "TCP")]
        )
        ports: list[Json] = [
            {"name": f"{protocol.lower()}{port}", "port": port, "protocol": protocol}
            for port, protocol in self.sample(shapes, self.randint(1, 2))
        ]
        spec: Json = {"type": kind, "selector": {"app": "web"}, "ports": ports}
        if kind == "LoadBalancer" and self.random() < 0.5:
            spec["externalTrafficPolicy"] = "Local"
            spec |= {"healthCheckNodePort": self.choice(self.ports)} if is_fixed else {}
        elif kind == "LoadBalancer":
            spec["allocateLoadBalancerNodePorts"] = self.random() < 0.5
        for port in ports if is_fixed and kind != "ClusterIP" else []:
            port["nodePort"] = self.choice(self.ports)
        if is_fixed:
            spec["clusterIP"] = (
                earlier["spec"]["clusterIP"] if earlier else self.choice(self.addresses)
            )
        elif self.is_dual and self.random() < 0.5:
            spec["ipFamilyPolicy"] = self.choice(["PreferDualStack", "RequireDualStack"])
        name = earlier["metadata"]["name"] if earlier else f"s{next(self.serial)}"
        return make(SERVICE, name, "default", spec=spec)


def answer(cluster: Cluster, service: Json) -> Json:
    outcome = cluster.apply(service)
    if outcome.returncode:
        return {"ok": False, "said": outcome.stderr.strip().splitlines()[-1][-200:]}
    spec = cluster.get(service)["spec"]
    ports = [port.get("nodePort") for port in spec["ports"]] + [spec.get("healthCheckNodePort")]
    return {"ok": True, "clusterIPs": spec["clusterIPs"], "nodePorts": list(filter(None, ports))}


def record() -> Iterator[Json]:
    for release, cidrs, ports, added in CLUSTERS:
        settings = {
            "kubernetesVersion": release,
            "serviceClusterIPRanges": cidrs,
            "serviceNodePortRange": f"{ports[0]}-{ports[-1]}",
        }
        dice = Dice(cidrs + added, ports)
        with running(settings) as cluster:
            if added:
                cluster.create(make(SERVICE_CIDR, "more", spec={"cidrs": added}))
            time.sleep(3)  # The server creates its own Service, and notices the range.
            for number in range(ROUNDS):
                state = cluster.export(SERVICE, *[SERVICE_CIDR] * bool(added))
                own = [it for it in state if it["kind"] == "Service" and "selector" in it["spec"]]
                dice.shuffle(own)
                for service in own[:2]:
                    cluster.delete(service)
                manifests = [dice.service(True, earlier) for earlier in [*own[2:6], *[None] * 5]]
                dice.shuffle(manifests)
                manifests += [dice.service(False, None) for _ in range(7)]
                answers = [answer(cluster, service) for service in manifests]
                name = f"{release} {' '.join(cidrs)}, round {number}"
                yield case(name, cluster, state, [trial(answers, manifests, own[:2])])
