"""`kubeverdict check` on custom resources, with a local catalog of their schemas."""

import gzip
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import peers
from apiserver import ApiServer, Json
from command_line import BINARY, write_manifests
from measure import Row, faster, medians, process

TEMPLATE = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"


def rows(cases: Path, server: ApiServer, scratch: Path) -> Iterator[Row]:
    what = "`check` on custom resources with a local catalog"
    program = shutil.which("kubeconform")
    if program is None:
        yield Row(f"{what}, against kubeconform", "not measured: it is not on PATH")
        return
    catalog, folder = scratch / "catalog", scratch / "custom"
    kinds = write_catalog(server.call("GET", "/openapi/v2")[1]["definitions"], catalog)
    write_twins(cases, kinds, scratch / "twins.jsonl.gz")
    objects, _ = write_manifests(scratch / "twins.jsonl.gz", folder)
    location = f"{catalog}/{TEMPLATE}"
    check: list[str | Path] = [BINARY, "check", "--schema-location", location, folder]
    peer: list[str | Path] = [program, "-strict", "-summary", "-schema-location", location, folder]
    # Whoever finds no schemas would be quick to do nothing.
    for command, proof in [(check, " 0 unchecked"), (peer, "Errors: 0, Skipped: 0")]:
        said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        if proof not in said:
            raise RuntimeError(f"{command[0]} left something out: {said[-500:]}")
    ours, theirs = medians(5, process(*check), process(*peer))
    yield faster(f"{what}, {objects:,} objects, against kubeconform", ours, theirs, least=10)


def twin(api_version: str) -> str:
    group, _, version = api_version.rpartition("/")
    return f"{group or 'core'}.example.com/{version}"


def write_catalog(definitions: Json, folder: Path) -> set[tuple[str, str]]:
    """A custom twin of each built-in kind. Returns their API versions and kinds."""
    kinds = set()
    for name, definition in definitions.items():
        # A CustomResourceDefinition holds itself, so it has no standalone schema.
        if ".apiextensions." in name or "metadata" not in definition.get("properties", {}):
            continue
        for kind in definition.get("x-kubernetes-group-version-kind", []):
            schema = peers.standalone(definition, definitions)
            schema["properties"]["metadata"] = {"type": "object"}
            api_version = twin(f"{kind['group']}/{kind['version']}")
            group, _, version = api_version.partition("/")
            (folder / group).mkdir(parents=True, exist_ok=True)
            file = folder / group / f"{kind['kind'].lower()}_{version}.json"
            file.write_text(json.dumps(schema, indent=2))
            kinds.add((api_version, kind["kind"]))
    return kinds


def write_twins(cases: Path, kinds: set[tuple[str, str]], twins: Path) -> None:
    with gzip.open(cases) as lines, gzip.open(twins, "wt") as out:
        for case in map(json.loads, lines):
            sent = case["request"]["object"]
            sent["apiVersion"] = twin(sent.get("apiVersion", ""))
            if (sent["apiVersion"], sent.get("kind")) in kinds:
                print(json.dumps(case), file=out)
