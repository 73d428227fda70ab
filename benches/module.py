"""The policy module, with a new instance for each request."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml

from apiserver import ApiServer, Json
from command_line import DEPLOYMENT
from measure import Row, faster, medians, size, slower
from wapc import IDLE_POLICY, Policy

MODULE = Path("dist/kubeverdict.wasm")
PARSING_POLICY = Path("target/wasm/wasm32-unknown-unknown/wasm/kubeverdict_baselines.wasm")
DRY_RUN = "/apis/apps/v1/namespaces/default/deployments?dryRun=All&fieldValidation=Strict"


def rows(policy: Policy, server: ApiServer) -> Iterator[Row]:
    deployment = yaml.safe_load(DEPLOYMENT.read_text("utf-8"))

    def dry_run() -> Json:
        code, answer, _ = server.call("POST", DRY_RUN, deployment)
        if code != 201:
            raise RuntimeError(f"the server refused {DEPLOYMENT}: {answer}")
        return answer

    # A webhook sees the object with the server's defaults and managedFields.
    payload = admission_payload(dry_run(), server.settings)
    parsing, idle = Policy(PARSING_POLICY), Policy(IDLE_POLICY)
    calls = [partial(each.validate, payload) for each in (policy, parsing, idle)]
    ours, least, host = medians(10, *calls)
    if not policy.reply()["accepted"] or policy.reply().get("warnings"):
        raise RuntimeError(f"the module did not pass {DEPLOYMENT}: {policy.reply()}")
    (theirs,) = medians(5, dry_run)
    yield faster("the module on a Deployment, against kube-apiserver's dry run", ours, theirs, 5)
    yield slower("the same, against a policy that only parses", ours, least, most=1.5)
    # The host's share makes any two modules look more alike, and a leaner host has less of it.
    yield slower(
        "the same two, less the time of a module that does nothing", ours - host, least - host
    )
    yield size(f"`{MODULE}`", MODULE.stat().st_size, 1.7)


def admission_payload(deployment: Json, settings: Json) -> bytes:
    kind = {"group": "apps", "version": "v1", "kind": "Deployment"}
    resource = {"group": "apps", "version": "v1", "resource": "deployments"}
    request = {
        "uid": deployment["metadata"]["uid"],
        "kind": kind,
        "resource": resource,
        "requestKind": kind,
        "requestResource": resource,
        "name": deployment["metadata"]["name"],
        "namespace": deployment["metadata"]["namespace"],
        "operation": "CREATE",
        "userInfo": {"username": "admin", "groups": ["system:authenticated"]},
        "object": deployment,
        "dryRun": False,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions"},
    }
    payload = {"request": request, "settings": settings}
    return json.dumps(payload, sort_keys=True, separators=(",", ":")).encode()
