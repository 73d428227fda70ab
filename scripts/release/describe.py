"""Checks the tag and the variables, and writes the policy's files with their real addresses."""

import json
import sys
from datetime import UTC, datetime
from typing import Any

import yaml
from context import ASSETS, CRATE, RELEASE_DIR, ROOT, Release, oci_repository


def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


def check_versions(annotations: dict[str, str], package: dict[str, Any]) -> None:
    npm = "playground/package/package.json"
    versions = {
        "metadata.yml": annotations["io.kubewarden.policy.version"],
        "artifacthub-pkg.yml": package["version"],
        npm: json.loads(read(npm))["version"],
    }
    for name, version in versions.items():
        if version != CRATE["version"]:
            sys.exit(f"{name} has the version {version}, but Cargo.toml has {CRATE['version']}")


def policy_repository() -> str:
    policy, image = oci_repository("POLICY_REPOSITORY"), oci_repository("IMAGE_REPOSITORY")
    if policy == image:
        sys.exit("POLICY_REPOSITORY and IMAGE_REPOSITORY are the same, so their tags would collide")
    if policy.partition("/")[0] != image.partition("/")[0]:
        sys.exit("POLICY_REPOSITORY and IMAGE_REPOSITORY share a password, so must share a host")
    return policy


def main() -> None:
    release, repository = Release.of_workflow(), policy_repository()
    placeholder = yaml.safe_load(read("metadata.yml"))["annotations"]["io.kubewarden.policy.ociUrl"]

    def filled(name: str) -> str:
        return read(name).replace(placeholder, repository)

    metadata = yaml.safe_load(filled("metadata.yml"))
    package = yaml.safe_load(filled("artifacthub-pkg.yml"))
    check_versions(metadata["annotations"], package)

    metadata["annotations"] |= {
        "io.kubewarden.policy.url": release.homepage,
        "io.kubewarden.policy.source": release.homepage,
    }
    package |= {
        "createdAt": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "prerelease": "-" in release.tag,
        "provider": {"name": release.owner},
        "homeURL": release.homepage,
        "links": [
            {"name": "policy", "url": release.url_of("kubeverdict.wasm")},
            {"name": "source", "url": release.homepage},
        ],
    }
    yaml.SafeDumper.add_representer(str, represent_text)
    files = {
        RELEASE_DIR / "metadata.yml": yaml.safe_dump(metadata, sort_keys=False),
        RELEASE_DIR / "README.md": metadata["annotations"]["io.kubewarden.policy.usage"],
        ASSETS / "artifacthub-pkg.yml": yaml.safe_dump(package, sort_keys=False),
    }
    files |= {
        ASSETS / manifest.name: filled(manifest.name)
        for manifest in ROOT.glob("*.yaml")
        if not manifest.name.startswith(".")
    }
    ASSETS.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
