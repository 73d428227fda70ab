#!/usr/bin/env python3
"""Prints docs/kinds.md: each built-in kind and version, and which servers confirm its rules.

usage: kinds.py KUBEVERDICT
"""

import itertools
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from apiserver import Json
from score import read, review

HERE = Path(__file__).parent
HEAD = """\
# Kinds

<!-- Written by `make docs`. -->

*Served* lists the releases, of those whose discovery was read, that have the version. A `*` marks
one that needs `runtimeConfig`. *Recorded* lists those from whose real server the
[tests](conformance.md) hold answers. All versions of a kind share its rules. A kind without rules
is decoded, and then reported as unchecked.

| kind | version | served | recorded |
|---|---|---|---|"""


class Served(NamedTuple):
    kind: str
    api_version: str
    minor: int
    is_default: bool


def served() -> Iterable[Served]:
    for line in (HERE.parent / "xtask/catalog/served.txt").read_text("utf-8").splitlines():
        api_version, kind, _plural, _scope, state, spans = line.split()
        for ends in (span.split("-") for span in spans.split(",")):
            for minor in range(int(ends[0]), int(ends[-1]) + 1):
                yield Served(kind, api_version, minor, state == "default")


def recorded() -> dict[tuple[str, str], set[int]]:
    minors = defaultdict(set)
    # The replies hold no refusal, so they do not show that a release's rules are known.
    for path in {*HERE.glob("cases/*"), *HERE.glob("found/*")} - {HERE / "cases/replies.jsonl.gz"}:
        for case in read(str(path)):
            obj, release = case["request"]["object"], case["settings"]["kubernetesVersion"]
            minors[obj["kind"], obj["apiVersion"]].add(int(release.split(".")[1]))
    return minors


def has_rules(program: str, versions: list[Served]) -> list[bool]:
    def empty_object(version: Served) -> Json:
        settings = {
            "kubernetesVersion": f"1.{version.minor}",
            "runtimeConfig": "api/all=true",
            "featureGates": "AllAlpha=true,AllBeta=true",
        }
        obj = {"apiVersion": version.api_version, "kind": version.kind}
        return {"settings": settings, "request": {"operation": "CREATE", "object": obj}}

    reports = review([program, "review"], [empty_object(version) for version in versions])
    return [report["checked"] for report in reports]


def spans(minors: Iterable[int], mark: str = "") -> list[str]:
    runs = itertools.groupby(enumerate(sorted(minors)), key=lambda pair: pair[1] - pair[0])
    listed = ([minor for _, minor in run] for _, run in runs)
    return [f"1.{run[0]}{f' to 1.{run[-1]}' if run[1:] else ''}{mark}" for run in listed]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    answers = recorded()
    grouped = itertools.groupby(sorted(served()), key=lambda row: (row.kind, row.api_version))
    rows = {key: list(releases) for key, releases in grouped}
    checked = has_rules(sys.argv[1], [releases[-1] for releases in rows.values()])
    print(HEAD)
    for (key, releases), is_checked in zip(rows.items(), checked, strict=True):
        optional = spans((row.minor for row in releases if not row.is_default), "\\*")
        serving = optional + spans(row.minor for row in releases if row.is_default)
        proof = ", ".join(spans(answers[key] & {row.minor for row in releases})) or "none"
        cells = [key[0], f"`{key[1]}`", ", ".join(serving), proof if is_checked else "**no rules**"]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
