"""Time and memory on the inputs of `conformance/oversized.py`."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path

import yaml

import oversized
from command_line import BINARY
from measure import Row, Task, duration, medians, peak_memory, process, size, slower
from wapc import Policy

STREAMS = ("stream-100000-configmaps.yaml", "stream-10000-configmaps.yaml")
TENFOLD = {
    "20,000 env vars, against 2,000": ("pod-20000-env.yaml", "pod-2000-env.yaml"),
    "5,000 ports, against 500": ("service-5000-ports.yaml", "service-500-ports.yaml"),
}
# The module reads only JSON, which has neither aliases nor flow style.
PAST_A_LIMIT_IN_JSON = ["nesting-100000.json", "scalar-50mb.yaml", "pod-10000-invalid-env.yaml"]
PAST_A_LIMIT = [*PAST_A_LIMIT_IN_JSON, "alias-bomb.yaml", "nesting-100000-flow.yaml"]


def rows(policy: Policy, scratch: Path) -> Iterator[Row]:
    for name, make in oversized.INPUTS.items():
        (scratch / name).write_text(make(), "utf-8")

    def in_check(name: str) -> Task:
        return process(BINARY, "check", scratch / name)

    def in_module(name: str) -> Task:
        return functools.partial(policy.validate, payload(scratch / name))

    def memory_of_check(name: str) -> int:
        return peak_memory(BINARY, "check", scratch / name)

    def memory_of_module(name: str) -> int:
        in_module(name)()
        return policy.memory_used

    yield size("memory of `check` on a stream of 100,000 objects", memory_of_check(STREAMS[0]), 100)
    large, small = medians(3, *map(in_check, STREAMS))
    yield slower("that stream, against one of 10,000", large, small, most=12)
    hosts = [
        ("`check`", in_check, memory_of_check, PAST_A_LIMIT),
        ("the module", in_module, memory_of_module, PAST_A_LIMIT_IN_JSON),
    ]
    for host, task, memory, past_a_limit in hosts:
        for what, pair in TENFOLD.items():
            large, small = medians(2, *map(task, pair))
            yield slower(f"{host} on {what}", large, small, most=12)
        slowest = max(medians(2, *map(task, past_a_limit)))
        yield Row(f"{host} past a limit, at worst", duration(slowest), "at most 2 s", slowest <= 2)
        yield size("its memory then", max(map(memory, past_a_limit)), 512)


@functools.cache
def payload(file: Path) -> bytes:
    text = file.read_text("utf-8")
    sent = text if file.suffix == ".json" else json.dumps(yaml.load(text, yaml.CSafeLoader))
    return f'{{"request": {{"operation": "CREATE", "object": {sent}}}}}'.encode()
