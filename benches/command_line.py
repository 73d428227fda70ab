"""`kubeverdict check`, as a whole process."""

import collections
import gzip
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import yaml

import peers
from apiserver import ApiServer, Json
from measure import Row, faster, medians, process, slower

BINARY = Path("target/release/kubeverdict")
SCAN = Path("target/release/scan")
DEPLOYMENT = Path("benches/deployment.yaml")


def rows(cases: Path, server: ApiServer, scratch: Path) -> Iterator[Row]:
    release = server.settings["kubernetesVersion"]
    check: list[str | Path] = [BINARY, "check", "--kubernetes-version", release]
    folder = scratch / "manifests"
    objects, files = write_manifests(cases, folder)
    many = f"`check` on `{cases.name.partition('.')[0]}`, {objects:,} objects in {files:,} files"

    ours, scan = medians(5, process(*check, folder), process(SCAN, folder))
    yield slower(f"{many}, against only scanning them", ours, scan, most=2)
    others = [
        ("kubeconform", peers.kubeconform(server, scratch), "Valid: 1,", (20, 10)),
        ("kubectl-validate", peers.kubectl_validate(release, scratch), "OK", (None, None)),
    ]
    for name, peer, approval, targets in others:
        if peer is None:
            yield Row(f"against {name}", "not measured: it is not on PATH")
            continue
        # A peer that finds no schemas would be quick to do nothing.
        if approval not in (said := subprocess.check_output([*peer, DEPLOYMENT], text=True)):
            raise RuntimeError(f"{name} did not check {DEPLOYMENT}: {said}")
        inputs = [("the same files", folder), ("one small file", DEPLOYMENT)]
        for (what, path), least in zip(inputs, targets, strict=True):
            ours, theirs = medians(5, process(*check, path), process(*peer, path))
            yield faster(f"`check` on {what}, against {name}", ours, theirs, least)


def write_manifests(cases: Path, folder: Path) -> tuple[int, int]:
    """Objects whose ids agree up to a `#` share a file. Returns how many objects and files."""
    files: dict[str, list[Json]] = collections.defaultdict(list)
    with gzip.open(cases) as lines:
        for case in map(json.loads, lines):
            files[case["id"].partition("#")[0]].append(case["request"]["object"])
    folder.mkdir()
    for number, objects in enumerate(files.values()):
        text = yaml.safe_dump_all(objects, sort_keys=False, width=1000)
        (folder / f"{number}.yaml").write_text(text, "utf-8")
    return sum(map(len, files.values())), len(files)
