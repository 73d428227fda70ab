"""Draws an object, what someone else does to it in the cluster, and its next form."""

from __future__ import annotations

import contextlib
import copy
import itertools
import random
from typing import Any

from choices import ABSENT, KINDS, METADATA, Choices, Json

# The stored object shows by this annotation that the change went through.
MARK = "example.com/changed"


def put(node: Any, path: str, value: Any) -> None:
    *parents, last = path.split(".")
    for key in parents:
        if isinstance(node, dict) and node.get(key) is None:
            node[key] = {}
        node = node[int(key)] if isinstance(node, list) else node[key]
    if value == ABSENT:
        node.pop(last, None)
    else:
        node[last] = copy.deepcopy(value)


def draw_paths(dice: random.Random, choices: Choices, count: int) -> list[str]:
    """A path with more values is drawn more often."""
    return dice.choices(list(choices), [len(values) for values in choices.values()], k=count)


def change(dice: random.Random, name: str) -> Json:
    kind = dice.choices(list(KINDS), [weight for weight, *_ in KINDS.values()])[0]
    _, api_version, base, own = KINDS[kind]
    choices = {**own, **METADATA} if dice.random() < 0.3 else own
    old = copy.deepcopy(
        {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **base}
    )
    written = draw_paths(dice, choices, dice.randint(1, 4))
    for path in written:
        put(old, path, dice.choice(choices[path]))
    new = copy.deepcopy(old)
    changed = [dice.choice(written), *draw_paths(dice, choices, dice.randint(0, 1))]
    for path in changed:
        put(new, path, ABSENT if dice.random() < 0.25 else dice.choice(choices[path]))
    put(new, "metadata.annotations", {MARK: "yes"})
    # Someone else mostly touches what the change touches too.
    drifted = copy.deepcopy(old)
    for path in [dice.choice(changed), *draw_paths(dice, choices, 1)]:
        with contextlib.suppress(KeyError):
            put(drifted, path, dice.choice(choices[path]))
    return {"old": old, "new": new, "drifted": drifted}


def hook(name: str, value: str, events: str, policy: str = "") -> Json:
    """Immutable, so that a change passes only if it is created again."""
    annotations = {"helm.sh/hook": events, "helm.sh/hook-delete-policy": policy}
    metadata = {"name": name, "annotations": {key: it for key, it in annotations.items() if it}}
    body = {"immutable": True, "data": {"a": value}}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, **body}


def whole_releases() -> list[Json]:
    """Changes that end a Helm upgrade at once, so that each needs a release of its own."""
    both = "pre-install,pre-upgrade"
    forms = [(both, ""), (both, "hook-succeeded"), (both, "hook-failed"), ("", "")]
    pairs = [(old, new, "2") for old, new in itertools.product(forms, forms)]
    pairs += [
        (forms[2], forms[2], "1"),
        (forms[0], forms[3], "1"),
        (forms[0], ("Pre-Upgrade", ""), "2"),
    ]
    pairs += [((it, "hook-failed"),) * 2 + ("2",) for it in ("post-install", "test", "crd-install")]
    pairs += [(("test", ""), forms[3], "2")]
    cases = [
        {"old": hook("a", "1", *old), "new": hook("a", value, *new)} for old, new, value in pairs
    ]

    plain = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
    nameless = [hook("", "1", *form) for form in forms]
    for it in nameless:
        it["metadata"] = {"generateName": "a-", "annotations": it["metadata"]["annotations"]}
    additions: list[Json] = [{"date": {}}, {"data": {"a": None}}, {"data": {"a": "x" * 300_000}}]
    labelled: list[Json] = [{"metadata": {"name": "a", "labels": {"a": it}}} for it in (None, 1)]
    return cases + [{"new": it} for it in nameless + [plain | it for it in additions + labelled]]
