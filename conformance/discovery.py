#!/usr/bin/env python3
"""Prints the resources that a release serves, by default and with everything turned on.

usage: discovery.py RELEASE [OPENAPI.json] > discovery.json

Both files are input for `cargo xtask import`. The OpenAPI document has every version that is on.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from pathlib import Path

from apiserver import ApiServer, Etcd, Json, root, server_binary

# With either of these on, a server that has no peers does not become ready.
NEED_PEERS = ("StorageVersionAPI", "UnknownVersionInteroperabilityProxy")


def served(server: ApiServer) -> dict[str, list[Json]]:
    groups = server.call("GET", "/apis")[1]["groups"]
    versions = ["v1", *(entry["groupVersion"] for group in groups for entry in group["versions"])]
    return {
        version: [
            {key: resource[key] for key in ("name", "kind", "namespaced", "verbs")}
            for resource in server.call("GET", root(version))[1].get("resources", [])
            if "/" not in resource["name"]
        ]
        for version in versions
    }


def everything_on(release: str) -> Json:
    usage = subprocess.run(
        [server_binary(release), "--help"], capture_output=True, text=True
    ).stdout
    off = {gate: False for gate in NEED_PEERS if re.search(rf"\b{gate}=", usage)}
    return {
        "kubernetesVersion": release,
        "featureGates": {"AllAlpha": True, "AllBeta": True, **off},
        "runtimeConfig": {"api/all": True},
    }


def main() -> None:
    if len(sys.argv) not in (2, 3) or not re.fullmatch(r"1\.\d+", sys.argv[1]):
        sys.exit(__doc__)
    release = sys.argv[1]
    with Etcd() as etcd, ApiServer(etcd, {"kubernetesVersion": release}) as server:
        default = served(server)
    with Etcd() as etcd, ApiServer(etcd, everything_on(release)) as server:
        everything = served(server)
        for path in sys.argv[2:]:
            Path(path).write_text(json.dumps(server.call("GET", "/openapi/v2")[1]), "utf-8")
    print(json.dumps({"default": default, "all": everything}, separators=(",", ":")))


if __name__ == "__main__":
    main()
