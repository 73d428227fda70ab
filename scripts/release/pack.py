"""Packs the binaries, and writes krew's manifest and the checksums of every asset."""

import gzip
import hashlib
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import yaml
from context import ASSETS, CRATE, RELEASE_DIR, ROOT, Release

# Archives of the same files are the same bytes. Some tools refuse a time before 1980.
PACKED_AT = 946_684_800


@dataclass(frozen=True)
class Platform:
    target: str
    os: str
    arch: str

    @property
    def binary(self) -> Path:
        name = "kubeverdict.exe" if self.os == "windows" else "kubeverdict"
        return RELEASE_DIR / "binaries" / self.target / name

    @property
    def archive(self) -> Path:
        return ASSETS / f"kubeverdict-{self.target}.tar.gz"


PLATFORMS = [
    Platform("x86_64-unknown-linux-musl", "linux", "amd64"),
    Platform("aarch64-unknown-linux-musl", "linux", "arm64"),
    Platform("x86_64-apple-darwin", "darwin", "amd64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", "windows", "amd64"),
]


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def write_archive(platform: Platform) -> None:
    with (
        gzip.GzipFile(platform.archive, "wb", mtime=PACKED_AT) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        # A workflow's artifacts lose their modes between jobs.
        for path, mode in [(platform.binary, 0o755), (ROOT / "LICENSE", 0o644)]:
            entry = tarfile.TarInfo(path.name)
            entry.size, entry.mode, entry.mtime = path.stat().st_size, mode, PACKED_AT
            with path.open("rb") as contents:
                archive.addfile(entry, contents)


def krew_manifest(release: Release) -> str:
    platforms = [
        {
            "selector": {"matchLabels": {"os": platform.os, "arch": platform.arch}},
            "uri": release.url_of(platform.archive.name),
            "sha256": sha256(platform.archive),
            "bin": platform.binary.name,
        }
        for platform in PLATFORMS
    ]
    plugin = {
        "apiVersion": "krew.googlecontainertools.github.com/v1alpha2",
        "kind": "Plugin",
        "metadata": {"name": "verdict"},
        "spec": {
            "version": release.tag,
            "homepage": release.homepage,
            "shortDescription": "Check manifests as the API server would, offline",
            "description": f"{CRATE['description']}. Start with: kubectl verdict check deploy/",
            "platforms": platforms,
        },
    }
    return yaml.safe_dump(plugin, sort_keys=False)


def main() -> None:
    release = Release.of_workflow()
    described = ["kubeverdict.wasm", "kubeverdict-crds.wasm", "policy.yaml", "artifacthub-pkg.yml"]
    parts = [platform.binary for platform in PLATFORMS] + [ASSETS / name for name in described]
    if missing := [str(part) for part in parts if not part.is_file()]:
        sys.exit(f"The release lacks {', '.join(missing)}")

    for platform in PLATFORMS:
        write_archive(platform)
    (ASSETS / "verdict.yaml").write_text(krew_manifest(release), encoding="utf-8")
    digest = subprocess.check_output([ROOT / "scripts/action/source-digest"])
    (ASSETS / "SOURCE_DIGEST").write_bytes(digest)

    checksums = ASSETS / "SHA256SUMS"
    assets = sorted(set(ASSETS.iterdir()) - {checksums})
    checksums.write_text("".join(f"{sha256(it)}  {it.name}\n" for it in assets), encoding="utf-8")


if __name__ == "__main__":
    main()
