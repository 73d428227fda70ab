"""The objects that a server returns, and how two of them differ."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

# Members that the server makes up or allocates, wherever they are.
MADE_UP = {
    "uid", "resourceVersion", "creationTimestamp", "managedFields", "lastTransitionTime",
    "lastPhaseTransitionTime", "controller-uid", "batch.kubernetes.io/controller-uid",
    "clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort",
}  # fmt: skip
# By kind, what comes from the cluster, its clock or the user who asks. It may be left out.
NOT_IN_THE_REQUEST = re.compile(
    r"CertificateSigningRequest\.spec\.(username|groups|extra)"
    r"|\w+Review\.status"
    r"|(DeviceTaintRule|ResourceSlice)\.spec\..*\.timeAdded"
    r"|LimitRange\.metadata\.name"
)
TOKEN_VOLUME = re.compile(r"^kube-api-access-[a-z0-9]{5}$")


def normalised(value: Any) -> Any:
    """The object without the parts that differ from one recording to the next."""
    if isinstance(value, dict):
        return {name: normalised(item) for name, item in value.items() if name not in MADE_UP}
    if isinstance(value, list):
        return [normalised(item) for item in value]
    return TOKEN_VOLUME.sub("kube-api-access-xxxxx", value) if isinstance(value, str) else value


def differences(wanted: Any, given: Any, path: str = "") -> Iterator[tuple[str, str, str]]:
    """Each path at which two values differ, with both as JSON. To Python, 1 is 1.0 and True."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        for name in sorted(wanted.keys() | given.keys()):
            child = f"{path}.{name}"
            if name not in given:
                yield child, json.dumps(wanted[name]), "nothing"
            elif name not in wanted:
                yield child, "nothing", json.dumps(given[name])
            else:
                yield from differences(wanted[name], given[name], child)
    elif isinstance(wanted, list) and isinstance(given, list) and len(wanted) == len(given):
        for index, (one, other) in enumerate(zip(wanted, given, strict=True)):
            yield from differences(one, other, f"{path}[{index}]")
    elif wanted != given or type(wanted) is not type(given):
        yield path, json.dumps(wanted), json.dumps(given)


def faults(reply: Any, stored: Any) -> list[tuple[str, str, str]]:
    """Where the product's stored object is not the server's normalised reply."""
    return [
        (path, wanted, given)
        for path, wanted, given in differences(reply, normalised(stored))
        if given != "nothing" or not NOT_IN_THE_REQUEST.fullmatch(reply["kind"] + path)
    ]
