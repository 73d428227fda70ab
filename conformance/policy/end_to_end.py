"""Applies Deployments to a real control plane, which calls the policy in a real policy-server.

usage: end_to_end.py MODULE
"""

from __future__ import annotations

import json
import ssl
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

import yaml

from apiserver import Json
from cluster import POD, eventually, make
from kubewarden import (
    ACCOUNT,
    NAMESPACE,
    ROOT,
    FullCluster,
    PolicyServer,
    control_plane,
    shipped_policy,
)

CAUSES = yaml.safe_load((ROOT / "conformance/policy/causes.yaml").read_text("utf-8"))
BY_NAME = {cause["name"]: cause for cause in CAUSES["causes"]}
DEPLOYMENT, REPLICA_SET, QUOTA = (
    ("apps/v1", "Deployment"),
    ("apps/v1", "ReplicaSet"),
    ("v1", "ResourceQuota"),
)
CONTROLLERS = "deployment,replicaset,resourcequota,serviceaccount,clusterrole-aggregation"
# For so long, policy-server remembers an object or a right.
CACHED_SECONDS = 5


def expect(holds: object, what: str, seen: object) -> None:
    if not holds:
        raise AssertionError(f"{what}: {seen}")
    print("ok:", what, flush=True)


def merged(base: Any, change: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(change, dict):
        return change
    return base | {key: merged(base.get(key), value) for key, value in change.items()}


class Scene:
    """A namespace with the objects of a cause, under one of the policies."""

    def __init__(self, cluster: FullCluster, cause: Json, policy: str, name: str) -> None:
        self.cluster, self.cause, self.name = cluster, cause, name
        cluster.create(make(NAMESPACE, name, labels={"policy": policy, **cause.get("labels", {})}))
        for item in cause["objects"]:
            placed = merged(item, {"metadata": {"namespace": name}})
            if cluster.call("GET", cluster.path_of(placed))[0] == 404:
                cluster.create(placed)
        eventually(lambda: self.is_ready() or None)

    def is_ready(self) -> bool:
        accounts = [it["metadata"]["name"] for it in self.all(ACCOUNT)]
        return "default" in accounts and all("used" in it["status"] for it in self.all(QUOTA))

    def all(self, kind: tuple[str, str]) -> list[Json]:
        return self.cluster.export(kind, namespace=self.name)

    def deployment(self, change: Json) -> Json:
        return make(DEPLOYMENT, "web", self.name, spec=merged(CAUSES["spec"], change))

    def apply(self, change: Json) -> subprocess.CompletedProcess[str]:
        return self.cluster.apply(self.deployment(change))

    def refusal(self) -> str | None:
        sets = self.all(REPLICA_SET)
        conditions = (each for it in sets for each in it["status"].get("conditions", []))
        return next((it["message"] for it in conditions if it["type"] == "ReplicaFailure"), None)

    def has_pods(self, count: int) -> bool | None:
        used = [it["status"]["used"].get("pods", str(count)) for it in self.all(QUOTA)]
        counts = [it["status"].get("replicas") for it in self.all(DEPLOYMENT)]
        is_counted = set(used) <= {str(count)} and counts == [count]
        return (is_counted and len(self.all(POD)) == count) or None


def each_cause(cluster: FullCluster, policy: str) -> None:
    for name, cause in BY_NAME.items():
        wrong = Scene(cluster, cause, policy, f"{policy}-{name}-wrong")
        answer = wrong.apply(cause["wrong"])
        is_warned = answer.returncode == 0 and f"[{cause['code']}]" in answer.stderr
        expect(is_warned, f"{policy}: {name} is a warning", answer.stderr)
        print("   ", answer.stderr.strip().replace("\n", "\n    "))
        refusal = eventually(wrong.refusal)
        expect(cause["refusal"] in refusal, "the ReplicaSet fails for it", refusal)

        right = Scene(cluster, cause, policy, f"{policy}-{name}-right")
        answer = right.apply(cause["right"])
        expect(
            answer.returncode == 0 and not answer.stderr, "the correction is silent", answer.stderr
        )
        eventually(lambda: right.has_pods(CAUSES["spec"]["replicas"]))  # noqa: B023


def missing_rights(cluster: FullCluster) -> None:
    def unread(name: str) -> str:
        scene = Scene(cluster, BY_NAME["quota"], "denying", name)
        answer = scene.apply(scene.cause["wrong"])
        return answer.stderr if answer.returncode == 0 and answer.stderr.count("\n") == 1 else ""

    words = unread("chart-rights")
    is_said = "could not read serviceaccounts, limitranges and resourcequotas" in words
    expect(is_said, "with the chart's rights, it admits and says what it could not read", words)
    some = {"resources": ["serviceaccounts", "limitranges"], "verbs": ["get", "list", "watch"]}
    cluster.grant("policy-server", "some", [{"apiGroups": [""], **some}])
    words = unread("some-rights")
    expect("could not read resourcequotas " in words, "and so with some of ours", words)


def unlistable(cluster: FullCluster) -> list[str]:
    def may_list(group: str, resource: str) -> bool:
        attributes = {"verb": "list", "group": group, "resource": resource}
        spec = {
            "user": "system:serviceaccount:kubewarden:audit-scanner",
            "resourceAttributes": attributes,
        }
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return bool(cluster.must("POST", path, {"spec": spec})["status"]["allowed"])

    rules = shipped_policy()["rules"]
    return [
        it for rule in rules for it in rule["resources"] if not may_list(rule["apiGroups"][0], it)
    ]


def denying(cluster: FullCluster) -> None:
    scene = Scene(cluster, BY_NAME["quota"], "denying", "denied")
    answer = scene.apply({"replicas": 4})
    expect(
        answer.returncode and "[quota/exceeded]" in answer.stderr, "a denied code refuses", answer
    )
    print("   ", answer.stderr.strip().replace("\n", "\n    "))
    for replicas in (2, 3, 1):
        answer = scene.apply({"replicas": replicas})
        expect(
            not answer.returncode and not answer.stderr, f"scaling to {replicas} is silent", answer
        )
        eventually(lambda: scene.has_pods(replicas))  # noqa: B023
    answer = scene.apply({"template": {"spec": {"serviceAccountName": "late"}}, "replicas": 1})
    is_warned = not answer.returncode and "[service-account/missing]" in answer.stderr
    expect(is_warned, "an absent object only warns", answer)


def audit(cluster: FullCluster, server: PolicyServer) -> None:
    scene = Scene(cluster, BY_NAME["quota"], "shipped", "audited")
    scene.apply({})
    eventually(lambda: scene.has_pods(2))

    def message() -> str | None:
        """Asks as the scanner does."""
        kind = {"group": "apps", "version": "v1", "kind": "Deployment"}
        resource = {"group": "apps", "version": "v1", "resource": "Deployment"}
        request = {
            "uid": "1",
            "kind": kind,
            "resource": resource,
            "operation": "CREATE",
            "userInfo": {},
        }
        body = json.dumps({"request": request | {"object": scene.all(DEPLOYMENT)[0]}}).encode()
        call = urllib.request.Request(
            f"{server.url}/audit/shipped", body, {"Content-Type": "application/json"}
        )
        trust = ssl.create_default_context(cafile=server.dir / "cert.pem")
        direct = urllib.request.ProxyHandler({})
        opener = urllib.request.build_opener(direct, urllib.request.HTTPSHandler(context=trust))
        found: str | None = (
            json.load(opener.open(call))["response"].get("status", {}).get("message")
        )
        return found

    expect(message() is None, "the audit is silent on a healthy workload", message())
    cluster.must("PATCH", cluster.path_of(scene.all(QUOTA)[0]), {"spec": {"hard": {"pods": "1"}}})
    words = eventually(message)
    expect("cannot be replaced" in words, "it finds a quota that was lowered", words)
    print("   ", words.replace("\n", "\n    "))
    eventually(lambda: scene.all(QUOTA)[0]["status"]["hard"] == {"pods": "1"} or None)
    cluster.delete(scene.all(POD)[0])
    refusal = eventually(scene.refusal)
    expect("exceeded quota" in refusal, "and a Pod that ends is not replaced", refusal)


def main(module: Path) -> None:
    inspect = ["kwctl", "inspect", "--output", "yaml", module.resolve().as_uri()]
    metadata = next(yaml.safe_load_all(subprocess.check_output(inspect)))
    shipped: Json = shipped_policy() | {"module": module}
    kinds = [{it["kind"] for it in side["contextAwareResources"]} for side in (metadata, shipped)]
    expect(kinds[0] == kinds[1], "kwctl reads the kinds of policy.yaml from the module", kinds)

    copied = yaml.safe_load((ROOT / "playground/tests/copied-policy.yaml").read_text("utf-8"))
    deny = {"settings": {"lookups": {"deny": ["quota", "service-account"]}}}
    policies = {
        "shipped": shipped,
        "copied": copied["spec"] | {"module": module},
        "denying": merged(shipped, deny),
    }
    with control_plane() as cluster, PolicyServer(cluster, policies, tls=True) as server:
        cluster.start("kube-controller-manager", f"--controllers={CONTROLLERS}")
        server.wait_until_ready()
        for name in policies:
            server.register(name)
        eventually(lambda: "deployments" not in unlistable(cluster) or None)
        time.sleep(1)  # The server has no way to say that it has seen a webhook.

        missing_rights(cluster)
        expect(len(unlistable(cluster)) == 7, "the scanner lacks 7 rights", unlistable(cluster))
        cluster.create_all(ROOT / "rbac.yaml")
        time.sleep(CACHED_SECONDS)
        expect(not unlistable(cluster), "rbac.yaml gives them", unlistable(cluster))

        each_cause(cluster, "shipped")
        each_cause(cluster, "copied")
        denying(cluster)
        audit(cluster, server)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
