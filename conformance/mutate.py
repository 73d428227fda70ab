#!/usr/bin/env python3
"""Derives cases from valid objects by small mistakes, with a real server's answers.

usage: mutate.py create|update SETTINGS_JSON SEED TRIES BASES.yaml [--every|--stored] > cases.jsonl
At most a few cases per distinct answer are kept, so rare rules weigh as much as common ones.
With --every all are kept, for score.py to look for disagreements.
With --stored the bases and all accepted mutants are kept, with the server's replies.
Changes then pile up, and half of them are other spellings, zeros and empty lists.
"""

import collections
import copy
import json
import random
import re
import sys
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

import yaml

import record
from apiserver import ApiServer, Etcd, Json

WORDS = ["", "Bad_Value", "has space", "-edge", "a.b", "x" * 64, "y" * 254, "../up", "/abs", "8080",
         "a/b/c", "*", "other", "10.0.0.300", "010.0.0.1", "127.0.0.1", "fd00::1", "10.0.0.1/8",
         "150%", "café", "None", "1abc", "system-x", "kubernetes.io/x"]  # fmt: skip
NUMBERS = [-1, 0, 1, 2, 101, 512, 65536, 86401, 2**31 - 1]
QUANTITIES = ["0", "-1", "1m", "1.5", "3", "100Gi", "1GB", "1e3", 2]
SPELLINGS: dict[str, list[Any]] = {
    "Quantity": ["0.5", "1.500", "1000m", "1024Mi", "1.5Gi", "0.1Ki", "1.953125Ki", "1e3", "12E2",
                 "1e-4", "0.0001", "100u", "+1", "01", "1.", "0Gi", "2000k", "9Ei", "1000E",
                 "1234567890123456789012", 0.25, 1000, 1e21],
    "MicroTime": ["2026-01-01T03:00:00.120000+05:30", "0001-01-01T00:00:00.000000Z"],
    "Time": ["2026-01-01T03:00:00.5+05:30", "0001-01-01T00:00:00Z"],
    "IntOrString": [0, "", "0%"],
    "int64": [0, 2**53 + 1],
    "byte": ["", "YR==", "YW\nJj"],
    "string": [""],
    "integer": [0],
    "number": [0, 2.0, 0.5, 1e21],
    "boolean": [False],
    "array": [[]],
    "object": [{}],
}  # fmt: skip
OWNED = {"apiVersion", "kind", "status", "managedFields", "resourceVersion", "uid", "selfLink",
         "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
         "generation"}  # fmt: skip


class Mutator:
    def __init__(self, server: ApiServer, rng: random.Random) -> None:
        self.rng = rng
        self.types = server.call("GET", "/openapi/v2")[1]["definitions"]
        self.kinds = {
            (f"{g['group']}/{g['version']}".lstrip("/"), g["kind"]): schema
            for schema in self.types.values()
            for g in schema.get("x-kubernetes-group-version-kind", [])
        }

    def resolve(self, schema: Json) -> Json:
        name = schema.get("$ref", "").rpartition("/")[2]
        return {**self.types[name], "name": name} if name else schema

    def sites(self, value: Any, schema: Json, top: int = 0) -> Iterator[tuple[Any, Any, Json]]:
        """Every (holder, key, schema) where a value stands or could stand."""
        schema = self.resolve(schema)
        children: dict[Any, Any]
        if isinstance(value, list):
            children = dict.fromkeys(range(len(value)), schema.get("items", {}))
        elif isinstance(value, dict):
            children = schema.get("properties") or dict.fromkeys(
                value, schema.get("additionalProperties", {})
            )
        else:
            return
        for key, child in children.items():
            if key in OWNED and (top == 0 or schema.get("name", "").endswith("ObjectMeta")):
                continue
            yield value, key, self.resolve(child)
            if isinstance(value, list) or key in value:
                yield from self.sites(value[key], child, top + 1)

    def invent(self, schema: Json, odd: bool, depth: int = 0) -> Any:
        schema, pick = self.resolve(schema), self.rng.choice
        name, kind = schema.get("name", ""), schema.get("type")
        if name.endswith("Quantity"):
            return pick(QUANTITIES) if odd else "1"
        if name.endswith("IntOrString"):
            return pick(WORDS + NUMBERS) if odd else 1
        if name.endswith("Time"):
            return "2026-01-01T00:00:00.000000Z"
        if kind == "string":
            named = schema.get("enum") or re.findall(
                r"[\"`']([A-Z][A-Za-z]+)[\"`']", schema.get("description", "")
            )
            if named and (not odd or self.rng.random() < 0.6):
                return pick(named)
            return pick(WORDS) if odd else "item"
        if kind == "integer":
            return pick(NUMBERS) if odd else 1
        if kind == "boolean":
            return pick([True, True, False])
        if kind == "array":
            return [self.invent(schema["items"], odd, depth + 1)]
        if "additionalProperties" in schema:
            return {
                pick(WORDS[1:]) if odd else "cpu": self.invent(
                    schema["additionalProperties"], False
                )
            }
        fields = {
            k: v for k, v in schema.get("properties", {}).items() if k not in OWNED - {"kind"}
        }
        chosen = [
            k
            for k in fields
            if k in schema.get("required", [])
            or (depth < 3 and self.rng.random() < 1.3 / len(fields))
        ]
        return {
            k: self.invent(fields[k], odd and self.rng.random() < 0.4, depth + 1) for k in chosen
        }

    def respell(self, obj: Json) -> None:
        """Writes a value that the server is likely to return in another form, or not at all."""
        by_type = collections.defaultdict(list)
        for holder, key, schema in self.sites(obj, self.kinds[obj["apiVersion"], obj["kind"]]):
            words = (schema.get(word, "").rpartition(".")[2] for word in ("name", "format", "type"))
            by_type[next((word for word in words if word in SPELLINGS), "")].append((holder, key))
        word = self.rng.choice(sorted(by_type))
        holder, key = self.rng.choice(by_type[word])
        holder[key] = copy.deepcopy(self.rng.choice([*SPELLINGS.get(word, []) * 4, None]))

    def mutate(self, obj: Json) -> None:
        rng = self.rng
        sites = list(self.sites(obj, self.kinds[obj["apiVersion"], obj["kind"]]))
        present = [s for s in sites if isinstance(s[0], list) or s[1] in s[0]]
        absent = [s for s in sites if isinstance(s[0], dict) and s[1] not in s[0]]
        if absent and rng.random() < 0.35:
            holder, key, schema = rng.choice(absent)
            holder[key] = self.invent(schema, rng.random() < 0.45)
            return
        holder, key, schema = rng.choice(present)
        value, roll = holder[key], rng.random()
        if roll < 0.2:
            del holder[key]
        elif roll < 0.21:
            holder[key] = "80" if isinstance(value, int) else 7
        elif roll < 0.3 and isinstance(holder, dict):
            unknown = rng.random() < 0.15 or "properties" in schema
            holder[f"{key}s" if unknown else rng.choice(WORDS[1:])] = holder.pop(key)
        elif isinstance(value, list) and value and roll < 0.75:
            value.append(copy.deepcopy(rng.choice(value)))
        elif isinstance(value, bool):
            holder[key] = not value
        elif isinstance(value, str) and roll < 0.42:
            holder[key] = rng.choice([value.swapcase(), value + " ", value + "x", value[:-1]])
        else:
            holder[key] = self.invent(schema, True) if schema else "other"


def signature(kind: str, expect: Json) -> tuple[Hashable, int]:
    """What makes an answer distinct, and how many cases with that answer are kept."""
    if "message" in expect:
        return (kind, expect["code"]), 2
    marks = [
        (e["field"], e["reason"], e["message"].rpartition(": ")[2][:30])
        for e in expect.get("errors", [])
    ]
    marks += expect.get("dropped", []) + [w[:50] for w in expect.get("warnings", [])]
    plain = {
        re.sub(r"\[[^\]]*\]", "[]", str(m) if isinstance(m, str) else " ".join(m)) for m in marks
    }
    return (kind, tuple(sorted(plain))), 2 if plain else 40


def keeps_its_address(obj: Json, origin: Json, is_update: bool) -> bool:
    """The name and namespace choose the URL, so changing them tests routing, not validation."""
    meta = obj.get("metadata")
    if not isinstance(meta, dict) or "generateName" in meta:
        return False
    keys = ("namespace", "name") if is_update else ("namespace",)
    return all(meta.get(key) == origin["metadata"].get(key) for key in keys)


class Run:
    def __init__(self, server: ApiServer, mode: str, seed: str, flags: list[str]) -> None:
        self.server, self.mode, self.seed = server, mode, seed
        self.every, self.stored = bool(flags), "--stored" in flags
        self.mutator = Mutator(server, random.Random(seed))
        self.seen: set[str] = set()
        self.kept: collections.Counter[Hashable] = collections.Counter()

    def explore(self, base: Json, tries: int) -> None:
        server, old = self.server, None
        if self.mode == "update":
            try:
                old = record.store(server, base)
            except record.Unrecordable:
                return
        elif (answer := record.create(server, {"object": base})).get("code") not in (None, 400):
            print("base refused:", base["kind"], answer, file=sys.stderr)
        origin = old or base
        for turn in range(tries + self.stored):
            obj = copy.deepcopy(base) if self.stored and turn == 0 else self.fresh_mutant(origin)
            if obj is None or (old and record.dials_out(obj)):
                continue
            request = {"operation": self.mode.upper(), "object": obj} | (
                {"oldObject": old} if old else {}
            )
            try:
                expect = (record.update if old else record.create)(server, request)
            except ConnectionError:  # The server panicked on this input.
                server.link.close()
                continue
            if old and expect["allowed"] and record.needs_real_write(old):
                record.remove(server, old)
                old = record.store(server, old)
            self.keep(request, expect)
            if self.stored and expect["allowed"]:
                origin = obj if self.mutator.rng.random() < 0.8 else old or base
        if old:
            record.remove(server, old)

    def fresh_mutant(self, origin: Json) -> Json | None:
        obj = copy.deepcopy(origin)
        for _ in range(self.mutator.rng.choice([1, 1, 1, 1, 2])):
            respells = self.stored and self.mutator.rng.random() < 0.5
            (self.mutator.respell if respells else self.mutator.mutate)(obj)
        text = json.dumps(obj, sort_keys=True)
        if text in self.seen or not keeps_its_address(obj, origin, self.mode == "update"):
            return None
        self.seen.add(text)
        return obj

    def keep(self, request: Json, expect: Json) -> None:
        if expect.get("code") not in (None, 400, 422) or "already allocated" in json.dumps(expect):
            return
        if self.stored and not expect["allowed"]:
            return
        kind, settings = request["object"]["kind"], self.server.settings
        mark, cap = signature(kind, expect)
        self.kept[mark] += 1
        if self.every or self.kept[mark] <= cap:
            number = self.kept.total() if self.stored else len(self.seen)
            name = f"{self.mode}/{settings['kubernetesVersion']}/{kind}/{self.seed}-{number}"
            case = {"id": name, "settings": settings, "request": request, "expect": expect}
            print(record.as_line(case, self.stored))


def main() -> None:
    if len(sys.argv) < 6 or sys.argv[6:] not in ([], ["--every"], ["--stored"]):
        sys.exit(__doc__)
    mode, settings, seed, tries, path = sys.argv[1:6]
    bases = [base for base in yaml.safe_load_all(Path(path).read_text("utf-8")) if base]
    with Etcd() as etcd, ApiServer(etcd, json.loads(settings)) as server:
        run = Run(server, mode, seed, sys.argv[6:])
        bases = [base for base in bases if (base["apiVersion"], base["kind"]) in run.mutator.kinds]
        weights = [len(json.dumps(base)) for base in bases]
        for base, weight in zip(bases, weights, strict=True):
            run.explore(base, int(tries) * weight // sum(weights))


if __name__ == "__main__":
    main()
