"""Looks for rules whose time grows faster than their input.

Grows the lists and maps of valid objects, one at a time and then several together, and prints
those for which ten times the items cost far more than ten times the time.
"""

import argparse
import copy
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from apiserver import Json
from command_line import BINARY

Site = tuple[str | int, ...]

ITEMS = 2000
# Linear rules stay below this, so the smaller size need not be tried.
SUSPECT_SECONDS_PER_BYTE = 1e-7
SUSPECT_RATIO = 25
MAP_SUFFIXES = (
    "annotations", "attributes", "capacity", "counters", "data", "extra", "hard", "labels", "max",
    "limits", "min", "nodeselector", "options", "overhead", "parameters", "properties", "requests",
)  # fmt: skip
IDENTIFYING_SUFFIXES = ("name", "key", "path", "port", "host", "request", "counterset")
SETTINGS = {"featureGates": {"AllAlpha": True, "AllBeta": True}, "runtimeConfig": "api/all=true"}


def sites(value: Any, site: Site = ()) -> Iterator[Site]:
    key = str(site[-1]).lower() if site else ""
    if isinstance(value, list | dict) and value:
        if isinstance(value, list) or key.endswith(MAP_SUFFIXES):
            yield site
        for step in range(len(value)) if isinstance(value, list) else value:
            yield from sites(value[step], (*site, step))


def numbered(value: Any, number: int, is_identifying: bool = True) -> Any:
    """Names that refer to each other get the same number, and so still agree."""
    if isinstance(value, dict):
        return {
            key: numbered(own, number, key.lower().endswith(IDENTIFYING_SUFFIXES))
            for key, own in value.items()
        }
    if isinstance(value, list | bool) or not is_identifying:
        return value
    return value + number if isinstance(value, int) else f"{value}{number}"


def grown(base: Json, chosen: list[Site], count: int, distinct: bool) -> Json:
    whole = copy.deepcopy(base)
    for site in chosen:
        holder: Any = whole
        for step in site[:-1]:
            holder = holder[step]
        value = holder[site[-1]]
        if isinstance(value, dict):
            key, own = next(iter(value.items()))
            value.update({f"{key}{number}": own for number in range(count)})
        else:
            first = value[:]
            for number in range(count):
                item = first[number % len(first)]
                value.append(numbered(item, number // len(first) + 1) if distinct else item)
    return whole


def choices(base: Json, tried: set[Site], rng: random.Random) -> Iterator[list[Site]]:
    """Each site that no other kind has had, then sets of sites of which none holds another."""
    own = list(sites(base))
    for site in own:
        names = tuple(step for step in site if isinstance(step, str))
        if (mark := names[-2:] if len(names) > 2 else (base["kind"], *names)) not in tried:
            tried.add(mark)
            yield [site]
    for _ in range(min(len(own) // 2, 4)):
        chosen: list[Site] = []
        for site in rng.sample(own, len(own)):
            if all(site[: len(other)] != other[: len(site)] for other in chosen):
                chosen.append(site)
        yield chosen[:12]


def payloads(whole: Json) -> Iterator[tuple[str, bytes]]:
    text = json.dumps(whole)
    for source, operation in [
        ("Manifest", "CREATE"),
        ("Manifest", "UPDATE"),
        ("Cluster", "UPDATE"),
    ]:
        settings = json.dumps(SETTINGS | {"objectSource": source})
        old = f', "oldObject": {text}' if operation == "UPDATE" else ""
        request = f'{{"operation": "{operation}", "object": {text}{old}}}'
        yield (
            f"{operation} of a {source}",
            f'{{"settings": {settings}, "request": {request}}}\n'.encode(),
        )


def faults(base: Json, chosen: list[Site], cost: Callable[[bytes], float]) -> Iterator[str]:
    for distinct in (True, False):
        sizes = (payloads(grown(base, chosen, count, distinct)) for count in (ITEMS, ITEMS // 10))
        for (how, large), (_, small) in zip(*sizes, strict=True):
            if (seconds := cost(large)) < SUSPECT_SECONDS_PER_BYTE * len(large):
                continue
            if (ratio := min(seconds, cost(large)) / cost(small)) > SUSPECT_RATIO:
                where = ", ".join(".".join(map(str, site)) for site in chosen)
                items = "distinct" if distinct else "equal"
                yield f"{ratio:.0f} times, {seconds:.2f} s: {how}, {base['kind']}, {items} {where}"
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bases", type=Path, nargs="+", help="YAML files of valid objects")
    texts = [file.read_text("utf-8") for file in parser.parse_args().bases]
    bases = [base for text in texts for base in yaml.load_all(text, yaml.CSafeLoader) if base]
    tried: set[Site] = set()
    rng, found = random.Random(1), 0
    with subprocess.Popen(
        [BINARY, "review"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        # Linux's clock for the processor time of another process, which load does not disturb.
        clock = ~child.pid << 3 | 2

        def cost(payload: bytes) -> float:
            assert child.stdin and child.stdout
            start = time.clock_gettime(clock)
            child.stdin.write(payload)
            child.stdin.flush()
            if "error" in (report := json.loads(child.stdout.readline())):
                print(f"not judged: {report['error']}", file=sys.stderr)
            return time.clock_gettime(clock) - start

        for base in bases:
            for chosen in choices(base, tried, rng):
                for fault in faults(base, chosen, cost):
                    found += 1
                    print(fault, flush=True)
    print(f"{found} found, in {len(tried)} lists and maps of {len(bases)} objects")
    sys.exit(found > 0)


if __name__ == "__main__":
    main()
