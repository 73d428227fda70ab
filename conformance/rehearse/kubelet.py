"""Where the server connects for a Pod's log. Every address is a listener of ours."""

import itertools
import random
import selectors
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from apiserver import Json, free_port
from cluster import NODE, POD, Cluster, case, make, running, trial

TYPES = ["Hostname", "InternalDNS", "InternalIP", "ExternalDNS", "ExternalIP"]
HOSTS = [f"127.0.0.{number}" for number in range(1, 5)]
NODES = 30


def reached(cluster: Cluster, node: Json, listeners: selectors.BaseSelector) -> str | None:
    name = cluster.create(node)["metadata"]["name"]
    spec = {"nodeName": name, "containers": [{"name": "app", "image": "app:1"}]}
    log = cluster.path_of(cluster.create(make(POD, name, spec=spec))) + "/log"
    found = None
    with ThreadPoolExecutor() as pool:
        request = pool.submit(cluster.call, "GET", log)
        while not request.done():
            for key, _ in listeners.select(0.05):
                key.data.accept()[0].close()
                found = "{}:{}".format(*key.data.getsockname())
    return found


def record() -> Iterator[Json]:
    dice, default_port, own_port = random.Random(1), free_port(), free_port()
    with ExitStack() as stack, selectors.DefaultSelector() as listeners:
        for address in itertools.product(HOSTS, [default_port, own_port]):
            listener = stack.enter_context(socket.create_server(address))
            listeners.register(listener, selectors.EVENT_READ, listener)
        for types in [None, ["ExternalIP", "InternalIP"]]:
            flags = [f"--kubelet-port={default_port}"]
            flags += [f"--kubelet-preferred-address-types={','.join(types)}"] if types else []
            with running({"kubernetesVersion": "1.34"}, *flags) as cluster:
                trials = []
                for number in range(NODES):
                    hosts = dice.sample(HOSTS, dice.randint(0, len(HOSTS)))
                    status = {
                        "addresses": [{"type": dice.choice(TYPES), "address": it} for it in hosts],
                        "daemonEndpoints": {
                            "kubeletEndpoint": {"Port": dice.choice([0, own_port])}
                        },
                    }
                    node = make(NODE, f"n{number}", status=status)
                    found = reached(cluster, node, listeners)
                    trials.append(
                        trial(found, [node], addressTypes=types, kubeletPort=default_port)
                    )
                yield case(f"preferring {types}", cluster, [], trials)
