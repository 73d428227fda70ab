#!/usr/bin/env python3
"""Compares the product's reports with the answers recorded from real API servers.

usage: score.py [--measure M] [--show N] [--only REGEX] [--at-least [M=]PERCENT]...
                [--exactly KNOWN.txt] [--keep FILE] CASES... -- COMMAND...

COMMAND reads one {"settings", "request"} a line and prints one report a line
(`kubeverdict review --stored`). docs/conformance.md defines the measures.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from apiserver import Json
from record import dropped_candidates
from replies import faults

MEASURES = ("verdict", "fields", "warnings", "stored")
PAYLOAD = ("settings", "objects", "request")
LEADING_PATH = re.compile(r"^(\S+): ")


def read(path: str) -> list[Json]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def review(command: list[str], cases: list[Json]) -> list[Json]:
    payloads = (json.dumps({key: case[key] for key in PAYLOAD if key in case}) for case in cases)
    run = subprocess.run(command, input="\n".join(payloads).encode(), stdout=subprocess.PIPE)
    return [json.loads(line) for line in run.stdout.splitlines()]


def causes(report: Json, *keys: str) -> set[tuple[str, ...]]:
    return {tuple(error.get(key, "") for key in keys) for error in report.get("errors", [])}


def plugins(findings: list[Json]) -> set[str]:
    return {finding["plugin"] for finding in findings if "plugin" in finding}


def same_fields(case: Json, got: Json) -> bool:
    expect = case["expect"]
    if "warnedBy" in expect:
        return set(expect["warnedBy"]) == plugins(got.get("warnings", []))
    if "plugin" in expect:
        return expect["plugin"] in plugins(got.get("errors", []))
    if expect["allowed"]:
        claimed = {entry["field"] for entry in got.get("dropped", [])}
        return set(expect["dropped"]) == claimed & set(dropped_candidates(case["request"]))
    if "errors" in expect:
        return causes(expect, "field", "reason") == causes(got, "field", "reason")
    unknown = re.findall(r'unknown field "([^"]*)"', expect["message"])
    return {(field,) for field in unknown} <= causes(got, "field")


def same_warnings(expect: Json, got: Json) -> bool:
    if not expect["allowed"]:
        return True
    wanted, given = set(expect["warnings"]), got.get("warnings", [])
    paths = {match[1] for text in wanted if (match := LEADING_PATH.match(text))}
    if expect.get("warnedBy"):  # PodSecurity starts some warnings with a Pod's name.
        paths = {path for path in paths if "." in path}
    return len(wanted) == len(given) and paths <= {warning["field"] for warning in given}


def stored_differences(case: Json, got: Json) -> list[tuple[str, str, str]]:
    expect = case["expect"]
    return faults(expect["stored"], got.get("stored")) if "stored" in expect else []


def judge(case: Json, got: Json) -> Counter[str]:
    expect = case["expect"]
    verdict = expect["allowed"] == got.get("allowed") and got.get("checked", True)
    fields = verdict and same_fields(case, got)
    return Counter(
        cases=1,
        verdict=verdict,
        fields=fields,
        warnings=fields and same_warnings(expect, got),
        with_stored="stored" in expect,
        stored="stored" in expect and verdict and not stored_differences(case, got),
        false_refusals=expect["allowed"] and not got.get("allowed"),
    )


def counted(tally: Counter[str], measure: str) -> int:
    return tally["with_stored" if measure == "stored" else "cases"]


def fails(tally: Counter[str], measure: str) -> bool:
    return tally[measure] < counted(tally, measure)


def share(tally: Counter[str], measure: str) -> float:
    return 100 * tally[measure] / max(counted(tally, measure), 1)


def disagreement(case: Json, got: Json) -> str:
    """The same text for cases that most likely differ from the server by the same rule."""
    expect = case["expect"]
    parts = [
        case["request"]["object"]["kind"],
        sorted(causes(expect, "field", "reason") ^ causes(got, "field", "reason")),
        set(expect.get("dropped", [])) ^ {entry["field"] for entry in got.get("dropped", [])},
        len(expect.get("warnings", [])) - len(got.get("warnings", [])),
        expect.get("code"),
        [path for path, _, _ in stored_differences(case, got)],
    ]
    return re.sub(r"\[\d+\]", "[]", str(parts))


def row(name: str, tally: Counter[str]) -> str:
    shares = (f"{key} {share(tally, key):6.2f}%" for key in MEASURES if counted(tally, key))
    start = f"{name:32} {tally['cases']:6} cases"
    return "  ".join([start, *shares, f"false refusals {tally['false_refusals']}"])


def falls_short(total: Counter[str], bar: str, default_measure: str) -> bool:
    measure, _, percent = bar.rpartition("=")
    return total["false_refusals"] > 0 or share(total, measure or default_measure) < float(percent)


def surprises(path: str, tallies: list[tuple[str, Counter[str]]]) -> list[str]:
    """Each case whose first failed measure is not the one that the file names for it, if any."""
    lines = Path(path).read_text("utf-8").splitlines()
    rows = (line.split(maxsplit=2) for line in lines if line and not line.startswith("#"))
    known = {name: measure for name, measure, _why in rows}
    found = []
    for name, tally in tallies:
        failed = next((measure for measure in MEASURES if fails(tally, measure)), None)
        if failed != known.get(name):
            state = f"differs in its {failed}" if failed else "agrees"
            found.append(f"{name} {state}, and {path} lists {known.get(name, 'no difference')}")
    return found


def main() -> int:
    if "--" not in sys.argv:
        sys.exit(__doc__)
    split = sys.argv.index("--")
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--show", type=int, default=0, help="print this many disagreements")
    parser.add_argument("--measure", choices=MEASURES, default="fields")
    parser.add_argument("--only", default="", help="keep cases whose 'KIND ID' matches")
    parser.add_argument(
        "--at-least",
        action="append",
        default=[],
        help="fail below this share, or on a false refusal",
    )
    parser.add_argument("--exactly", help="fail unless just the cases in this file differ")
    parser.add_argument("--keep", help="append one case for each kind of disagreement to this file")
    args = parser.parse_args(sys.argv[1:split])

    cases = [case for path in args.files for case in read(path)]
    cases = [
        c for c in cases if re.search(args.only, f"{c['request']['object']['kind']} {c['id']}")
    ]
    reports = review(sys.argv[split + 1 :], cases)
    if not cases or len(reports) != len(cases):
        print(f"{len(reports)} reports for {len(cases)} cases")
        return 1

    distinct: dict[str, tuple[Json, Json]] = {}
    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    tallies = []
    for case, got in zip(cases, reports, strict=True):
        tally = judge(case, got)
        tallies.append((case["id"], tally))
        by_kind[case["request"]["object"]["kind"]] += tally
        if fails(tally, args.measure):
            distinct.setdefault(disagreement(case, got), (case, got))
    for case, got in list(distinct.values())[: args.show]:
        if args.measure == "stored" and "stored" in got:
            print(case["id"])
            for path, wanted, given in stored_differences(case, got):
                print(f"  {path}: the server has {wanted}, the product {given}")
            continue
        print(
            f"{case['id']}\n  server : {json.dumps(case['expect'])}\n  product: {json.dumps(got)}"
        )
    if args.keep:
        with open(args.keep, "a", encoding="utf-8") as kept:
            kept.writelines(
                json.dumps(case, separators=(",", ":")) + "\n" for case, _ in distinct.values()
            )
    for kind, tally in sorted(by_kind.items()):
        print(row(kind, tally))
    total = sum(by_kind.values(), Counter())
    print(row("all", total))
    unexpected = surprises(args.exactly, tallies) if args.exactly else []
    for line in unexpected:
        print(line)
    is_short = any(falls_short(total, bar, args.measure) for bar in args.at_least)
    return int(bool(unexpected) or is_short)


if __name__ == "__main__":
    sys.exit(main())
