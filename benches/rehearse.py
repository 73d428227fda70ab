"""Rehearses 100 workloads against 5,000 Nodes and 150,000 Pods, and against a tenth of them.

usage: rehearse.py KUBEVERDICT

The snapshot is one List, with Pods as full as those of `kubectl get -o yaml`.
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from measure import Command, Row, duration, peak_memory

Json = dict[str, Any]

NODES, PODS_PER_NODE, WORKLOADS, REPLICAS = 5000, 30, 100, 20
MOST_BYTES, MOST_GROWTH, ROUNDS = 2 << 30, 12, 3
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
TIME = "2026-01-01T00:00:00Z"


def conditions(status: str, *types: str) -> list[Json]:
    return [{"type": name, "status": status, "lastTransitionTime": TIME} for name in types]


def identity(name: str) -> Json:
    return {"name": name, "uid": f"uid-{name}", "resourceVersion": "1", "creationTimestamp": TIME}


def container(cpu: str) -> Json:
    return {
        "name": "app",
        "image": "shop/app:1.2.3",
        "env": [{"name": f"SETTING_{number}", "value": "some value"} for number in range(5)],
        "ports": [{"name": "http", "containerPort": 8080, "protocol": "TCP"}],
        "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}, "periodSeconds": 10},
        "resources": {"requests": {"cpu": cpu, "memory": "256Mi"}, "limits": {"memory": "1Gi"}},
    }


def node() -> Json:
    room = {"cpu": "16", "memory": "64Gi", "ephemeral-storage": "100Gi", "pods": "110"}
    status = {
        "capacity": room,
        "allocatable": dict(room),
        "addresses": [{"type": "Hostname", "address": "node-NODE"}],
        "conditions": conditions("True", "Ready") + conditions("False", "DiskPressure"),
        "images": [{"names": [f"shop/app:{tag}"], "sizeBytes": 10**8} for tag in range(20)],
    }
    metadata = identity("node-NODE") | {"labels": {HOST: "node-NODE", ZONE: "zone-ZONE"}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}


def pod() -> Json:
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "app-APP-abc", "uid": "1"}
    metadata = identity("app-APP-abc-POD") | {
        "namespace": "team-TEAM",
        "labels": {"app": "app-APP", "tier": "web", "pod-template-hash": "abc"},
        "ownerReferences": [owner | {"controller": True}],
    }
    token = {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}}
    away = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
    spec = {
        "nodeName": "node-NODE",
        "containers": [
            container("400m") | {"volumeMounts": [{"name": "api", "mountPath": "/api"}]}
        ],
        "tolerations": [
            away | {"key": f"node.kubernetes.io/{it}"} for it in ("not-ready", "unreachable")
        ],
        "volumes": [
            {"name": "api", "projected": {"sources": [token, {"configMap": {"name": "ca"}}]}}
        ],
    }
    running = {"name": "app", "ready": True, "restartCount": 0, "image": "shop/app:1.2.3"}
    running |= {"imageID": "sha256:" + "a" * 64, "containerID": "containerd://" + "b" * 64}
    status = {
        "phase": "Running",
        "conditions": conditions("True", "Initialized", "Ready", "ContainersReady", "PodScheduled"),
        "containerStatuses": [running | {"state": {"running": {"startedAt": TIME}}}],
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def write_snapshot(path: Path, nodes: int) -> None:
    """Fills in templates, since a YAML library would take minutes over so many objects."""

    def item(value: Json) -> str:
        if path.suffix == ".yaml":
            return yaml.safe_dump([value])
        return textwrap.indent(json.dumps(value, indent=4), " " * 8) + ",\n"

    def items() -> Iterator[str]:
        one_node, one_pod = item(node()), item(pod())
        for number in range(nodes):
            yield one_node.replace("NODE", str(number)).replace("ZONE", str(number % 3))
        for number in range(nodes * PODS_PER_NODE):
            text = one_pod.replace("NODE", str(number % nodes)).replace("POD", str(number))
            yield text.replace("APP", str(number // 10)).replace("TEAM", str(number // 10 % 10))

    last = item({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "team-0"}})
    with path.open("w") as out:
        is_yaml = path.suffix == ".yaml"
        out.write("apiVersion: v1\nitems:\n" if is_yaml else '{"apiVersion": "v1", "items": [\n')
        out.writelines(items())
        out.write(f"{last}kind: List\n" if is_yaml else last[:-2] + '], "kind": "List"}')


def workload(number: int) -> Json:
    """By turns plain, spread, apart, together, preempting and too large."""
    labels = {"app": f"new-{number}"}
    own = {"labelSelector": {"matchLabels": labels}}
    web = {"labelSelector": {"matchLabels": {"tier": "web"}}, "namespaceSelector": {}}
    required = "requiredDuringSchedulingIgnoredDuringExecution"
    spread = own | {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
    traits: list[Json] = [
        {},
        {"topologySpreadConstraints": [spread]},
        {"affinity": {"podAntiAffinity": {required: [own | {"topologyKey": HOST}]}}},
        {"affinity": {"podAffinity": {required: [web | {"topologyKey": ZONE}]}}},
        {"containers": [container("5")], "priorityClassName": "system-cluster-critical"},
        {"containers": [container("64")]},
    ]
    pod_spec = {"containers": [container("100m")]} | traits[number % len(traits)]
    template = {"metadata": {"labels": labels}, "spec": pod_spec}
    spec = {"replicas": REPLICAS, "selector": {"matchLabels": labels}, "template": template}
    metadata = {"name": f"new-{number}", "namespace": f"team-{number % 10}"}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}


def cpu_time(command: Command) -> float:
    """Other load disturbs it less than the time on the clock."""
    with tempfile.TemporaryFile() as output:
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        output.seek(0)
        outcomes = [step["ok"] for step in json.load(output)["steps"]]
    if outcomes != [number % 6 != 5 for number in range(WORKLOADS)]:
        raise RuntimeError("only the workloads that are too large should fail")
    return usage.ru_utime + usage.ru_stime


def rows(program: str, scratch: Path) -> Iterator[Row]:
    manifests = scratch / "workloads.json"
    manifests.write_text("\n".join(json.dumps(workload(number)) for number in range(WORKLOADS)))
    for form in ("yaml", "json"):
        whole, tenth = scratch / f"whole.{form}", scratch / f"tenth.{form}"
        write_snapshot(whole, NODES)
        write_snapshot(tenth, NODES // 10)
        rehearse = [program, "rehearse", "--output=json", str(manifests), "--state"]
        runs = [[cpu_time([*rehearse, it]) for it in (whole, tenth)] for _ in range(ROUNDS)]
        time, base = (sorted(own)[ROUNDS // 2] for own in zip(*runs, strict=True))
        memory = peak_memory(*rehearse, whole)
        what = f"rehearsal against {whole.stat().st_size / 1e6:.0f} MB of {form.upper()}"
        yield Row(f"{what}: memory", f"{memory >> 20} MiB", "under 2 GiB", memory < MOST_BYTES)
        figure = f"{time / base:.1f} times a tenth's: {duration(time)} against {duration(base)}"
        yield Row(f"{what}: CPU time", figure, f"at most {MOST_GROWTH}", time / base <= MOST_GROWTH)
        whole.unlink()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(sys.argv[1], Path(folder)):
            print(row, flush=True)
