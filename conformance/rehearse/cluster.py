"""A control plane on loopback, with no kubelet, and the form in which its answers are kept."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from apiserver import TOKEN, ApiServer, Etcd, Json, Process, binary, root, server_binary

T = TypeVar("T")
Kind = tuple[str, str]

NODE, POD, SERVICE = ("v1", "Node"), ("v1", "Pod"), ("v1", "Service")
# Those that change what the scheduler sees. The others need controllers that do not run here.
PLUGINS = {"DefaultTolerationSeconds", "LimitRanger", "Priority", "RuntimeClass"}


class Cluster(ApiServer):
    def __init__(self, etcd: Etcd, settings: Json, flags: Sequence[str]) -> None:
        self.flags, self.components = flags, ExitStack()
        super().__init__(etcd, settings)
        self.config = self.dir / "kubeconfig"
        address = {"server": f"https://127.0.0.1:{self.port}", "insecure-skip-tls-verify": True}
        config = {
            "clusters": [{"name": "it", "cluster": address}],
            "users": [{"name": "it", "user": {"token": TOKEN}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }
        self.config.write_text(json.dumps(config))

    def command(self, etcd: Etcd) -> list[str]:
        def with_plugins(flag: str) -> str:
            name, _, value = flag.partition("=")
            if name != "--disable-admission-plugins":
                return flag
            return f"{name}={','.join(sorted(set(value.split(',')) - PLUGINS))}"

        return [*map(with_plugins, super().command(etcd)), *self.flags]

    def start(self, component: str, *flags: str) -> Path:
        """Starts the scheduler or the controller manager, on no port, and returns its log."""
        common = [f"--kubeconfig={self.config}", "--leader-elect=false", "--secure-port=0"]
        common += ["--kube-api-qps=500", "--kube-api-burst=500"]
        process = self.components.enter_context(Process())
        process.spawn([server_binary(f"1.{self.minor}", component), *common, *flags])
        return process.dir / "log"

    def path(self, kind: Kind, namespace: str = "") -> str:
        resource = self.resource(*kind)
        if resource is None:
            raise RuntimeError(f"{kind} is not served")
        place = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{root(kind[0])}{place}/{resource['name']}"

    def path_of(self, item: Json) -> str:
        kind, metadata = (item["apiVersion"], item["kind"]), item["metadata"]
        return f"{self.path(kind, metadata.get('namespace', 'default'))}/{metadata['name']}"

    def must(self, method: str, path: str, body: Any = None) -> Json:
        code, reply, _ = self.call(method, path, body)
        if code >= 300:
            raise RuntimeError(f"{method} {path}: {reply.get('message')}")
        return reply

    def create(self, item: Json) -> Json:
        """With its status, which no kubelet is there to write."""
        created = self.must("POST", self.path_of(item).rpartition("/")[0], item)
        if "status" in item and item["kind"] != "Node":
            return self.must("PATCH", f"{self.path_of(item)}/status", {"status": item["status"]})
        return created

    def get(self, item: Json) -> Json:
        return self.must("GET", self.path_of(item))

    def delete(self, item: Json) -> None:
        self.must("DELETE", f"{self.path_of(item)}?gracePeriodSeconds=0")

    def export(self, *kinds: Kind, namespace: str = "") -> list[Json]:
        """As kubectl get prints them."""
        items = []
        for kind in kinds:
            for item in self.must("GET", self.path(kind, namespace))["items"]:
                item["metadata"].pop("managedFields", None)
                items.append({"apiVersion": kind[0], "kind": kind[1], **item})
        return items

    def apply(self, *items: Json) -> subprocess.CompletedProcess[str]:
        kubectl = binary("kubernetes-client", "1.34.3", "kubectl")
        flags = [f"--kubeconfig={self.config}", f"--cache-dir={self.dir}/cache"]
        command = [kubectl, *flags, "apply", "--validate=false", "--openapi-patch=false", "-f-"]
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        return subprocess.run(command, input=text, capture_output=True, text=True)


@contextmanager
def running(settings: Json, *flags: str) -> Iterator[Cluster]:
    with Etcd() as etcd, Cluster(etcd, settings, flags) as cluster, cluster.components:
        yield cluster


def eventually(look: Callable[[], T | None], seconds: float = 90) -> T:
    deadline = time.monotonic() + seconds
    while (found := look()) is None:
        if time.monotonic() > deadline:
            raise TimeoutError("the control plane did not get there")
        time.sleep(0.05)
    return found


def settled(look: Callable[[], T], seconds: float = 2) -> T:
    """What `look` gives once it has not changed for that long."""
    last = look()
    while True:
        time.sleep(seconds)
        if (now := look()) == last:
            return now
        last = now


def make(kind: Kind, name: str, namespace: str = "", **rest: Any) -> Json:
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    for key in {"labels", "annotations", "ownerReferences", "finalizers"} & set(rest):
        metadata[key] = rest.pop(key)
    return {"apiVersion": kind[0], "kind": kind[1], "metadata": metadata, **rest}


def trial(
    answer: Any, apply: Sequence[Json] = (), delete: Sequence[Json] = (), **rest: Any
) -> Json:
    """One rehearsal against a case's snapshot, and what the real components did."""
    parts = ([it["kind"], it["metadata"].get("namespace"), it["metadata"]["name"]] for it in delete)
    deletions = ["/".join(filter(None, part)) for part in parts]
    return {"delete": deletions, "apply": list(apply), "answer": answer, **rest}


def case(name: str, cluster: Cluster, state: list[Json], trials: list[Json]) -> Json:
    return {"name": name, "settings": cluster.settings, "state": state, "trials": trials}
