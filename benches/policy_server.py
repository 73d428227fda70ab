"""A real policy-server under load from wrk, beside the policy that only parses."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import yaml

from apiserver import Json
from cluster import make
from command_line import DEPLOYMENT
from kubewarden import (
    ACCOUNT,
    NAMESPACE,
    ROOT,
    FullCluster,
    PolicyServer,
    control_plane,
    shipped_policy,
)
from measure import Row, duration
from module import MODULE, PARSING_POLICY, admission_payload

ROUNDS, SECONDS, CONNECTIONS = 5, 3, 8
# Every reply must admit in silence, or a lookup has failed.
SCRIPT = """
wrk.method, wrk.body = "POST", io.open("request.json"):read("*a")
wrk.headers["Content-Type"] = "application/json"
function response(status, _, body)
  if status ~= 200 or not body:find('"allowed":true') or body:find('"warnings":%[') then
    print(body) os.exit(1)
  end
end
function done(summary, latency)
  print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e6)
end
"""


def request(cluster: FullCluster, namespace: str, *, is_limited: bool) -> Json:
    """For the benchmarks' Deployment, in a namespace that may have all that can refuse its Pods."""
    level = {"pod-security.kubernetes.io/enforce": "baseline"} if is_limited else {}
    cluster.create(make(NAMESPACE, namespace, labels=level))
    cluster.create(make(ACCOUNT, "checkout", namespace))
    if is_limited:
        limits = [{"type": "Container", "max": {"memory": "1Gi"}}]
        cluster.create(make(("v1", "LimitRange"), "limits", namespace, spec={"limits": limits}))
        hard = {"pods": "50", "requests.memory": "20Gi"}
        status = {"hard": hard, "used": {"pods": "9", "requests.memory": "3Gi"}}
        cluster.create(
            make(("v1", "ResourceQuota"), "compute", namespace, spec={"hard": hard}, status=status)
        )
    deployment = yaml.safe_load(DEPLOYMENT.read_text("utf-8"))
    deployment["metadata"]["namespace"] = namespace
    path = f"/apis/apps/v1/namespaces/{namespace}/deployments?dryRun=All"
    return {
        "request": json.loads(admission_payload(cluster.must("POST", path, deployment), {}))[
            "request"
        ]
    }


def load(server: PolicyServer, policy: str, body: Json) -> tuple[float, float]:
    """Requests a second, and the 99th percentile in seconds."""
    (server.dir / "request.json").write_text(json.dumps(body))
    (server.dir / "load.lua").write_text(SCRIPT)
    flags = ["-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-s", "load.lua"]
    text = subprocess.check_output(
        ["wrk", *flags, f"{server.url}/validate/{policy}"], cwd=server.dir
    )
    rate, latency = text.split()[-2:]
    return float(rate), float(latency)


def annotated(module: Path, scratch: Path) -> Path:
    output = scratch / module.name
    command = [
        "kwctl",
        "annotate",
        "-m",
        str(ROOT / "metadata.yml"),
        "-o",
        str(output),
        str(module),
    ]
    subprocess.run(command, check=True)
    return output


def rows(scratch: Path) -> Iterator[Row]:
    if missing := [it for it in ("policy-server", "kwctl", "wrk") if not shutil.which(it)]:
        yield Row("policy-server under load", f"not measured: {missing[0]} is not on PATH")
        return
    settings = {"kubernetesVersion": "1.34"}
    plain = shipped_policy() | {"module": MODULE, "settings": settings}
    policies = {
        "parsing": plain | {"module": annotated(PARSING_POLICY, scratch)},
        "plain": plain,
        "lookups": plain | {"settings": settings | {"lookups": True}},
    }
    with control_plane() as cluster, PolicyServer(cluster, policies, tls=False) as server:
        cluster.create_all(ROOT / "rbac.yaml")
        free, limited = (
            request(cluster, "free", is_limited=False),
            request(cluster, "limited", is_limited=True),
        )
        server.wait_until_ready()
        trials = [
            ("policy-server with a policy that only parses", "parsing", free, None),
            ("the same with the module", "plain", free, 80),
            ("the same with `lookups`", "lookups", free, 60),
            ("the same under a quota, a LimitRange and Pod Security", "lookups", limited, 60),
        ]
        rounds = [
            [load(server, policy, body) for _, policy, body, _ in trials] for _ in range(ROUNDS)
        ]
    medians = [
        [statistics.median(it) for it in zip(*own, strict=True)]
        for own in zip(*rounds, strict=True)
    ]
    for (what, _, _, least), (rate, latency) in zip(trials, medians, strict=True):
        figure = f"{rate:,.0f} requests a second, 99% within {duration(latency)}"
        share = 100 * rate / medians[0][0]
        if least is None:
            yield Row(what, figure)
        else:
            yield Row(what, f"{share:.0f}%: {figure}", f"at least {least}%", share >= least)
