"""What is released and where to. The repository names no owner or registry: the workflow does."""

import os
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE_DIR = ROOT / os.environ.get("RELEASE_DIR", "dist/release")
ASSETS = RELEASE_DIR / "assets"
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]


def variable(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"{name} is not set: see docs/releasing.md")


def oci_repository(name: str) -> str:
    value = variable(name)
    if not re.fullmatch(r"[a-z0-9.-]+(:\d+)?(/[a-z0-9][a-z0-9._-]*)+", value):
        sys.exit(f"{name} is {value}, but must be HOST/PATH in lower case, without a tag")
    return value


@dataclass(frozen=True)
class Release:
    tag: str
    owner: str
    homepage: str

    @staticmethod
    def of_workflow() -> "Release":
        tag, repository = variable("GITHUB_REF_NAME"), variable("GITHUB_REPOSITORY")
        if tag != f"v{CRATE['version']}":
            sys.exit(f"The tag is {tag}, but Cargo.toml has the version {CRATE['version']}")
        homepage = f"{variable('GITHUB_SERVER_URL')}/{repository}"
        return Release(tag, owner=repository.partition("/")[0], homepage=homepage)

    def url_of(self, asset: str) -> str:
        return f"{self.homepage}/releases/download/{self.tag}/{asset}"
