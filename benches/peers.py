"""The other checkers, taken from PATH and kept offline."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from apiserver import ApiServer, Json


def kubeconform(server: ApiServer, scratch: Path) -> list[str] | None:
    program = shutil.which("kubeconform")
    if program is None:
        return None
    folder = scratch / "schemas"
    write_schemas(server.call("GET", "/openapi/v2")[1]["definitions"], folder)
    location = f"{folder}/{{{{.ResourceKind}}}}-{{{{.Group}}}}-{{{{.ResourceAPIVersion}}}}.json"
    return [program, "-strict", "-summary", "-ignore-missing-schemas", "-schema-location", location]


def kubectl_validate(release: str, scratch: Path) -> list[str] | None:
    program = shutil.which("kubectl-validate")
    if program is None:
        return None
    # It uses its built-in schemas only where it cannot load a kubeconfig.
    (scratch / "kubeconfig").write_text("not a kubeconfig")
    os.environ["KUBECONFIG"] = str(scratch / "kubeconfig")
    return [program, "--version", release]


def write_schemas(definitions: Json, folder: Path) -> None:
    """A file for each kind, in the form of kubeconform's own `standalone-strict` schemas."""
    folder.mkdir()
    for name, definition in definitions.items():
        # A CustomResourceDefinition holds itself, so it has no standalone schema.
        if ".apiextensions." in name:
            continue
        for kind in definition.get("x-kubernetes-group-version-kind", []):
            file = f"{kind['kind'].lower()}-{kind['group'] or 'v1'}-{kind['version']}.json"
            (folder / file).write_text(json.dumps(standalone(definition, definitions), indent=2))


def standalone(schema: Json, definitions: Json) -> Json:
    name = schema.get("$ref", "").rpartition("/")[2]
    if name.endswith((".Quantity", ".IntOrString")):
        number = "number" if name.endswith(".Quantity") else "integer"
        return {"oneOf": [{"type": ["string", "null"]}, {"type": [number]}]}
    whole: dict[str, Any] = dict(definitions[name] if name else schema)
    if "type" in whole:
        whole["type"] = [whole["type"], "null"]
    for key in whole.keys() & {"items", "additionalProperties"}:
        whole[key] = standalone(whole[key], definitions)
    if "properties" in whole:
        fields = whole["properties"].items()
        whole["properties"] = {key: standalone(field, definitions) for key, field in fields}
        whole["additionalProperties"] = False
    return whole
