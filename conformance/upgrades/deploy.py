#!/usr/bin/env python3
"""Records what real deploy tools answer to generated changes, on a real server on loopback.

usage: PYTHONPATH=conformance conformance/upgrades/deploy.py [server|helm3|helm4]...
Writes TOOL.jsonl.gz beside this file, which `cargo test --test cli upgrades::recorded` replays.
Both tools go on after an object that is refused, so one run of each sends hundreds of changes.
"""

from __future__ import annotations

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

from changes import MARK, change, whole_releases
from choices import DEFINITION, Json

from apiserver import TOKEN, ApiServer, Etcd, binary, root

HERE = Path(__file__).resolve().parent
SETTINGS = {
    "kubernetesVersion": "1.34",
    "admissionPlugins": {"PersistentVolumeClaimResize": False},
    "customResourceDefinitions": [DEFINITION],
}
PROGRAMS = {
    "server": ("kubernetes-client", "1.34.3", "kubectl"),
    "helm3": ("kubernetes-helm", "3.19.0", "helm"),
    "helm4": ("kubernetes-helm", "4.2.0", "helm"),
}
CHANGES = {"server": 760, "helm3": 550, "helm4": 700}
# For the earlier forms, since reading the server's schemas takes most of the time.
QUICK = "--disable-openapi-validation"
APPLY = "application/apply-patch+yaml"


class Tool:
    def __init__(self, name: str, server: ApiServer) -> None:
        self.name, self.server, self.program = name, server, binary(*PROGRAMS[name])
        cluster = {"server": f"https://127.0.0.1:{server.port}", "insecure-skip-tls-verify": True}
        config = {
            "clusters": [{"name": "a", "cluster": cluster}],
            "users": [{"name": "a", "user": {"token": TOKEN}}],
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "current-context": "a",
        }
        (server.dir / "kubeconfig").write_text(json.dumps(config))
        (server.dir / "chart/templates").mkdir(parents=True, exist_ok=True)
        (server.dir / "chart/Chart.yaml").write_text("{apiVersion: v2, name: a, version: 1.0.0}")

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        folder = self.server.dir
        env = {"HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}
        command = [self.program, *arguments]
        self.server.link.close()  # It would be idle for too long.
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    def deploy(
        self, objects: list[Json], release: str, *flags: str
    ) -> subprocess.CompletedProcess[str]:
        manifest = "chart/templates/all.yaml"
        (self.server.dir / manifest).write_text(
            "".join(f"---\n{json.dumps(it)}\n" for it in objects)
        )
        if self.name == "server":
            return self.run("apply", "--server-side", "-f", manifest, *flags)
        return self.run("upgrade", "--install", release, "chart", "--qps=1000", *flags)

    def path(self, written: Json) -> str:
        resource = self.server.resource(written["apiVersion"], written["kind"])
        assert resource, written["kind"]
        scope = "/namespaces/default" if resource["namespaced"] else ""
        return (
            f"{root(written['apiVersion'])}{scope}/{resource['name']}/{written['metadata']['name']}"
        )

    def send(self, method: str, path: str, body: Json, media: str = "application/json") -> bool:
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": media}
        self.server.link.request(method, path, json.dumps(body), headers)
        reply = self.server.link.getresponse()
        reply.read()
        return reply.status < 300

    def can_create(self, old: Json) -> bool:
        if self.name == "helm3":
            return self.send("POST", self.path(old).rsplit("/", 1)[0] + "?dryRun=All", old)
        return self.send("PATCH", self.path(old) + "?dryRun=All&fieldManager=a", old, APPLY)

    def bind(self, claim: Json) -> None:
        """As the volume controller would."""
        path, manager = self.path(claim), "?fieldManager=kube-controller-manager"
        spec = self.server.call("PATCH", path + manager, {"spec": {"volumeName": "a"}})[1]["spec"]
        sizes = {"accessModes": spec["accessModes"], "capacity": spec["resources"]["requests"]}
        self.server.call(
            "PATCH", f"{path}/status{manager}", {"status": {"phase": "Bound", **sizes}}
        )

    def drift(self, drifted: Json, dice: random.Random) -> bool:
        """Another manager patches or applies its own form of the object."""
        path = self.path(drifted) + "?fieldManager=someone"
        if dice.random() < 0.5:
            return self.send("PATCH", path + "&force=true", drifted, APPLY)
        return self.send("PATCH", path, drifted, "application/merge-patch+json")

    def generated(self) -> list[Json]:
        dice, cases = random.Random(self.name), list[Json]()
        while len(cases) < CHANGES[self.name]:
            case = change(dice, f"{self.name}-{len(cases)}")
            cases += [case] if self.can_create(case["old"]) else []
        # kubectl also takes over what it once applied on the client.
        migrated = cases[::7] if self.name == "server" else []
        for case in migrated:
            case["isExportOnly"] = True
        quick = "--validate=false" if self.name == "server" else QUICK
        if migrated:
            self.deploy([case["old"] for case in migrated], "", "--server-side=false", quick)
        olds = [case["old"] for case in cases if "isExportOnly" not in case]
        first = self.deploy(olds, self.name, quick)
        assert first.returncode == 0, first.stderr[-2000:]
        for case in cases:
            old, drifted = case["old"], case.pop("drifted")
            if old["kind"] == "PersistentVolumeClaim":
                self.bind(old)
            # Helm 3 merges with a manifest and the live object, and a check is given only one.
            if self.name != "helm3" and dice.random() < 0.3 and self.drift(drifted, dice):
                case["isExportOnly"] = True
            case["export"] = self.server.call("GET", self.path(old))[1]
        second = self.deploy([case["new"] for case in cases], self.name)
        for case in cases:
            stored = self.server.call("GET", self.path(case["new"]))[1]
            case["accepted"] = MARK in stored["metadata"].get("annotations", {})
            if case.pop("isExportOnly", False):
                del case["old"]
        assert any(case["accepted"] for case in cases), second.stderr[-2000:]
        return cases

    def one_by_one(self) -> list[Json]:
        cases = whole_releases()
        for index, case in enumerate(cases):
            namespace = f"--namespace={self.name}-{index}"
            first = self.deploy([case["old"]] if "old" in case else [], "a", namespace, QUICK)
            assert first.returncode == 0, first.stderr
            case["accepted"] = self.deploy([case["new"]], "a", namespace).returncode == 0
        return cases


def main(names: list[str]) -> None:
    (HERE / "settings.json").write_text(json.dumps(SETTINGS) + "\n")
    with Etcd() as etcd, ApiServer(etcd, SETTINGS) as server:
        for name in names:
            tool = Tool(name, server)
            cases = tool.generated() + (tool.one_by_one() if name != "server" else [])
            lines = "".join(json.dumps(case) + "\n" for case in cases)
            (HERE / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
            print(
                f"{name}: {sum(case['accepted'] for case in cases)} of {len(cases)} accepted",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or list(PROGRAMS))
