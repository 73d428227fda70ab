"""A copy of the repository with a release made from it, and stand-ins for programs."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
KUBEVERDICT = Path(os.environ.get("KUBEVERDICT", ROOT / "target/debug/kubeverdict")).resolve()
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text())
VERSION = MANIFEST["package"]["version"]
TAG = f"v{VERSION}"
WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())
TARGETS = [row["target"] for row in WORKFLOW["jobs"]["binary"]["strategy"]["matrix"]["include"]]

CONTEXT = {
    "GITHUB_SERVER_URL": "https://git.test",
    "GITHUB_REPOSITORY": "owner/name",
    "GITHUB_REF_NAME": TAG,
    "GITHUB_ACTOR": "actor",
    "POLICY_REPOSITORY": "registry.test/owner/policy",
    "IMAGE_REPOSITORY": "registry.test/owner/image",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def program(path, body):
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)


def binary_called(name):
    """Notes its name and arguments, and runs the real binary, which is slow to pack."""
    return f'printf "%s\\0" {name} "$@" >"$HOME/called"; exec {shlex.quote(str(KUBEVERDICT))} "$@"'


class Repository:
    """What the scripts read. Nothing outside `home` is written, and no variable comes along."""

    def __init__(self, home):
        self.home, self.root = home, home / "repository"
        self.assets = self.root / "dist/release/assets"
        for folder in ["scripts", ".cargo"]:
            shutil.copytree(ROOT / folder, self.root / folder)
        names = ["Cargo.toml", "Cargo.lock", "LICENSE", "playground/package/package.json"]
        for name in names + [path.name for path in ROOT.glob("*.y*ml")]:
            write(self.root / name, (ROOT / name).read_text())
        write(self.root / "src/main.rs", "fn main() {}\n")

    def run(self, *command, cwd=None, **variables):
        env = {"HOME": str(self.home), "PATH": f"{self.home}/bin:{os.environ['PATH']}"}
        return subprocess.run(
            command,
            cwd=cwd or self.root,
            env=env | CONTEXT | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=60,
        )

    def python(self, script, **variables):
        return self.run(sys.executable, f"scripts/release/{script}", **variables)

    def stand_in(self, name, body):
        program(self.home / "bin" / name, body)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text, name
        write(self.root / name, text.replace(old, new))

    def release(self):
        succeeds(self.python("describe.py"))
        for module in ["kubeverdict.wasm", "kubeverdict-crds.wasm"]:
            write(self.assets / module, module)
        for target in TARGETS:
            name = "kubeverdict.exe" if "windows" in target else "kubeverdict"
            binary = self.assets.parent / "binaries" / target / name
            write(binary, f"#!/bin/sh\n{binary_called(target)}\n")
        succeeds(self.python("pack.py"))


def succeeds(process):
    assert process.returncode == 0, process.stdout
    return process.stdout


def home(add_cleanup):
    folder = tempfile.TemporaryDirectory(prefix="kubeverdict scripts ")
    add_cleanup(folder.cleanup)
    return Path(folder.name).resolve()


class WithRelease(unittest.TestCase):
    """Each test has its own copy of one release."""

    @classmethod
    def setUpClass(cls):
        cls.released = Repository(home(cls.addClassCleanup))
        cls.released.release()

    def setUp(self):
        self.home = home(self.addCleanup)
        self.repository = Repository(self.home)
        self.assets = self.repository.assets
        shutil.copytree(self.released.assets.parent, self.assets.parent)

    def assert_stops(self, process, message):
        self.assertNotEqual(process.returncode, 0, process.stdout)
        self.assertIn(message, process.stdout)
