#!/usr/bin/env python3
"""Looks for what a server fills in, and `objectSource: Cluster` then blames on the author.

usage: filled_in.py SETTINGS_JSON TARGETS CASES... -- COMMAND...

A server with these settings stores each object that the cases create. On each of the
comma-separated TARGETS, the stored object must have no error or dropped field that the manifest
does not have.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator

import record
import score
from apiserver import ApiServer, Etcd, Json


def stored_pairs(settings: Json, paths: list[str]) -> Iterator[tuple[Json, Json]]:
    """Each distinct manifest that the server accepts, with what it made of it."""
    cases = (case for path in paths for case in score.read(path) if case["expect"]["allowed"])
    creates = (case["request"]["object"] for case in cases if "oldObject" not in case["request"])
    manifests = {json.dumps(manifest, sort_keys=True): manifest for manifest in creates}
    with Etcd() as etcd, ApiServer(etcd, settings) as server:
        for manifest in manifests.values():
            path = record.collection(server, manifest)
            if path is None:
                continue
            dry_run = not record.needs_real_write(manifest)
            code, stored, _ = server.call("POST", path + record.query(server, dry_run), manifest)
            if code < 300:
                yield manifest, stored
                if not dry_run:
                    record.remove(server, stored)


def findings(command: list[str], objects: list[Json], settings: Json) -> list[dict[str, str]]:
    """For each object, the messages by field."""
    requests = ({"operation": "CREATE", "object": obj} for obj in objects)
    reports = score.review(command, [{"settings": settings, "request": r} for r in requests])
    return [{f["field"]: f["message"] for f in r["errors"] + r["dropped"]} for r in reports]


def main() -> int:
    if "--" not in sys.argv[4:]:
        sys.exit(__doc__)
    split = sys.argv.index("--")
    (settings, targets, *paths), command = sys.argv[1:split], sys.argv[split + 1 :]
    pairs = list(stored_pairs(json.loads(settings), paths))
    manifests, stored = ([pair[side] for pair in pairs] for side in (0, 1))
    blamed = {}
    for release in targets.split(","):
        target = {"kubernetesVersion": release}
        written = findings(command, manifests, target)
        read_back = findings(command, stored, target | {"objectSource": "Cluster"})
        for obj, own, found in zip(stored, written, read_back, strict=True):
            # An error in the manifest hides the later stages, so only clean ones can tell.
            for field in () if own else found:
                blamed[obj["kind"], re.sub(r"\[\d+\]", "[]", field)] = f"{release}: {found[field]}"
    for (kind, field), message in sorted(blamed.items()):
        print(f"{kind} {field} on {message}")
    print(f"{len(pairs)} objects, {len(blamed)} fields wrongly blamed")
    return int(bool(blamed) or not pairs)


if __name__ == "__main__":
    sys.exit(main())
