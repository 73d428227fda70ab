"""Prints the table of docs/benchmarks.md. `make bench` builds what it measures, and runs it."""

import argparse
import gzip
import os
import platform
import tempfile
from collections.abc import Iterator
from pathlib import Path

import catalog
import command_line
import limits
import module
import policy_server
import rehearse
import render
import worst
from apiserver import ApiServer, Etcd
from measure import Row, size
from wapc import Policy

SETTINGS = {"kubernetesVersion": "1.34"}
PLAYGROUND = Path("dist/playground")


def first_load() -> Row:
    files = [file for file in PLAYGROUND.rglob("*") if file.is_file()]
    # Only a click on a code fetches the explanations.
    files = [file for file in files if file.name != "codes.html"]
    total = sum(len(gzip.compress(file.read_bytes())) for file in files)
    what = "the playground's first load, compressed"
    return size(what, total, 1.35) if files else Row(what, f"not measured: {PLAYGROUND} is empty")


def rows(cases: Path, scratch: Path) -> Iterator[Row]:
    policy = Policy(module.MODULE)
    with Etcd() as etcd, ApiServer(etcd, SETTINGS) as server:
        yield from command_line.rows(cases, server, scratch)
        yield from catalog.rows(cases, server, scratch)
        yield from module.rows(policy, server)
    yield from render.rows(command_line.BINARY, scratch)
    yield from policy_server.rows(scratch)
    yield first_load()
    yield from limits.rows(policy, scratch)
    yield from worst.rows()
    yield from rehearse.rows(str(command_line.BINARY), scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a .jsonl.gz of cases, whose objects are checked")
    cases = parser.parse_args().cases
    print(f"On {platform.system()}, {platform.machine()}, with {os.cpu_count()} cores:\n")
    print("| what | figure | target | met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(cases, Path(scratch)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
