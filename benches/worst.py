"""The slowest requests that we can build for the policy, each within policy-server's 2 MiB.

As a program, it prints the time and the answer of each.
"""

import copy
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from apiserver import Json
from measure import Row, duration, medians
from wapc import Policy

SMALL, FULL = Path("dist/kubeverdict.wasm"), Path("dist/kubeverdict-crds.wasm")
LARGEST_PAYLOAD = 2 << 20
SLOWEST = 0.25
TEXT = {"type": "string"}
NUMBER = {"type": "integer"}

Requests = Iterator[tuple[str, bytes]]


def payload(obj: Json, targets: int = 1, old: Json | None = None, **settings: object) -> bytes:
    """No two of the targets are alike."""
    if targets > 1:
        settings["targets"] = {
            f"t{n}": {
                "kubernetesVersion": f"1.{36 - n % 8}",
                "serviceNodePortRange": f"{n + 1}-32767",
            }
            for n in range(targets)
        }
    request = {"operation": "UPDATE" if old else "CREATE", "object": obj, "oldObject": old}
    text = json.dumps({"settings": settings, "request": request}, separators=(",", ":")).encode()
    if len(text) > LARGEST_PAYLOAD:
        raise ValueError(f"a payload of {len(text)} bytes would never reach the policy")
    return text


def make(kind: str, api_version: str = "v1", **fields: object) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "worst"}, **fields}


def pod(**container: object) -> Json:
    return make("Pod", spec={"containers": [{"name": "app", "image": "app:1", **container}]})


def labelled(obj: Json) -> Json:
    changed = copy.deepcopy(obj)
    changed["metadata"]["labels"] = {"changed": "yes"}
    return changed


def built_in() -> Requests:
    env = pod(env=[{"name": f"V{n}"} for n in range(20_000)])
    bad_env = pod(env=[{"name": f"={n}"} for n in range(3000)])
    ports = [{"name": f"p{n}", "port": n} for n in range(1, 5001)]
    keys = {f"k{n}": "" for n in range(100_000)}
    yield "20,000 env vars, on 20 targets", payload(env, 20)
    yield "an update of them", payload(labelled(env), 20, env)
    yield "an update with 3,000 old faults", payload(labelled(bad_env), 20, bad_env)
    yield "5,000 ports, on 20 targets", payload(make("Service", spec={"ports": ports}), 20)
    for count in (5000, 10_000, 30_000, 190_000):
        yield f"{count:,} empty containers", payload(make("Pod", spec={"containers": [{}] * count}))
    yield "36,000 empty volumes", payload(make("Pod", spec={"volumes": [{}] * 36_000}))
    yield "300,000 bad finalizers", payload(make("Namespace", spec={"finalizers": ["-"] * 300_000}))
    yield (
        "110,000 such finalizers",
        payload(make("Namespace", spec={"finalizers": ["-"] * 110_000})),
    )
    yield "a million numbers", payload(pod(args=[0] * 1_000_000), 20)
    yield "100,000 keys, on 20 targets", payload(make("ConfigMap", data=keys), 20)
    yield "100,000 unknown fields", payload(pod(**keys))
    yield "a value of 2 MB, on 20 targets", payload(make("Secret", data={"k": "A" * 2_000_000}), 20)
    yield "a Pod on 1,000 targets", payload(pod(name="-"), 1000)


def definition(spec: Json) -> Json:
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "dials.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Dial", "plural": "dials"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def resource(schema: Json, spec: object, targets: int = 8) -> bytes:
    dial = make("Dial", "example.com/v1", spec=spec)
    return payload(dial, targets, customResourceDefinitions=[definition(schema)])


def fields(schemas: list[Json]) -> Json:
    return {"type": "object", "properties": {f"f{n}": own for n, own in enumerate(schemas)}}


def list_of(items: Json) -> Json:
    return {"type": "array", "items": items}


def ruled(schema: Json, *rules: str) -> Json:
    return {**schema, "x-kubernetes-validations": [{"rule": rule} for rule in rules]}


def schemas() -> Requests:
    letters = fields([{**TEXT, "pattern": rf"^[\pL\pN]{{1,{253 - n}}}$"} for n in range(8)])
    words = {f"f{n}": "é" * 200 for n in range(8)}
    yield "8 Unicode patterns in a definition", payload(definition(letters), 8)
    yield "a resource of that definition", resource(letters, words)
    yield "a pattern of 1,000 paths", resource({**TEXT, "pattern": r"(?i)\pL{1000}!"}, "é" * 4000)
    yield "a pattern that ignores case", resource({**TEXT, "pattern": "(?i)x"}, "é" * 300_000)
    many = fields([{**TEXT, "pattern": r"(?i)[\p{Greek}\pL]{9}" * 20}] * 700)
    yield "700 long patterns in a definition", payload(definition(many), 8)
    wide = fields([{**TEXT, "default": "x"}] * 10_000)
    yield "10,000 fields in a definition", payload(definition(wide), 8)
    yield "their defaults, in 1,000 items", resource(list_of(wide), [{}] * 1000)
    choices = list_of({**NUMBER, "enum": list(range(20_000))})
    yield "20,000 choices, 20,000 times", resource(choices, [19_999] * 20_000)
    forms = list_of({**NUMBER, "anyOf": [{"maximum": 0}] * 2000})
    yield "2,000 alternatives, 2,000 times", resource(forms, [1] * 2000)
    deep, value = list_of(NUMBER), list[object](range(20_000))
    for _ in range(50):
        deep, value = (
            ruled({**list_of(deep), "x-kubernetes-list-type": "set"}, "self == self"),
            [value],
        )
    yield "50 nested sets with rules", resource(deep, value)


def expressions() -> Requests:
    numbers, texts = list_of(NUMBER), list_of(TEXT)
    unique = ruled(texts, "self.all(a, self.exists_one(b, a == b))")
    yield "300 unique items, on 8 targets", resource(unique, [f"item-{n}" for n in range(300)])
    for name, test in {
        "arithmetic": "a * b + a - b >= -1000",
        "lists": "[a, b].map(c, [c]).size() == 2",
        "maps": "{a: b, -1: a}.size() == 2",
        "format": "'%e %s'.format([1.5, [a, b]]) != ''",
        "patterns": r"!'é'.matches('\\p{Greek}' + string(a))",
        "time zones": "timestamp(a).getHours('Europe/Paris') >= 0",
        "quantities": "quantity(string(a) + 'Mi').asApproximateFloat() >= 0.0",
        "URLs": "url('https://example.com/?a=' + string(b)).getQuery().size() == 1",
        "named formats": "!format.dns1123Label().validate(string(a)).hasValue()",
    }.items():
        loops = ruled(numbers, *[f"self.all(a, self.all(b, {test}))"] * 20)
        yield f"nested loops over {name}", resource(loops, list(range(100)))
    each = list_of(ruled(NUMBER, *["self > 0"] * 50))
    yield "50 rules that fail on 20,000 items", resource(each, [0] * 20_000)
    yield "50 rules that hold on 20,000 items", resource(each, [1] * 20_000)
    for name, rule, count in [
        ("short", "true", 20_000),
        ("long", "&&".join(["1<2"] * 300), 100),
        ("nested", "[1].all(a," * 20 + "a>0" + ")" * 20, 500),
    ]:
        rules = definition(ruled(NUMBER, *[rule] * count))
        yield f"{count:,} {name} rules in a definition", payload(rules, 8)
    variables = [{"name": f"v{n}", "expression": "[object.a]"} for n in range(10_000)]
    kind = ("ValidatingAdmissionPolicy", "admissionregistration.k8s.io/v1")
    yield "10,000 variables in a policy", payload(make(*kind, spec={"variables": variables}), 8)


def times(module: Path) -> Iterator[tuple[float, str, str]]:
    policy = Policy(module)
    for name, request in [*built_in(), *([*schemas(), *expressions()] if module == FULL else [])]:
        (seconds,) = medians(0, partial(policy.validate, request))
        reply = policy.reply()
        if reply.get("code") == 400:
            raise RuntimeError(f"{name}: {reply['message']}")
        has_gaps = "more work" in (reply.get("message") or "")
        yield (
            seconds,
            name,
            "unchecked" if has_gaps else "admitted" if reply["accepted"] else "refused",
        )


def rows() -> Iterator[Row]:
    for module in (SMALL, FULL):
        results = list(times(module))
        seconds, name, _ = max(results)
        what = f"`{module}` on the slowest of {len(results)} costly requests"
        yield Row(what, f"{duration(seconds)}: {name}", "under 250 ms", seconds < SLOWEST)


if __name__ == "__main__":
    for seconds, name, answer in times(FULL):
        print(f"{duration(seconds):>8}  {answer:9}  {name}", flush=True)
