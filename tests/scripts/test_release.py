"""The steps of a release that need no compiler, registry or GitHub."""

import hashlib
import os
import re
import tarfile

import yaml

from fixtures import (
    CONTEXT,
    MANIFEST,
    ROOT,
    TAG,
    TARGETS,
    VERSION,
    WithRelease,
    binary_called,
    program,
    succeeds,
    write,
)

HOMEPAGE = "https://git.test/owner/name"
DOWNLOADS = f"{HOMEPAGE}/releases/download/{TAG}/"


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Assets(WithRelease):
    def yaml(self, name):
        return yaml.safe_load((self.assets / name).read_text())

    def members(self, url):
        with tarfile.open(self.assets / url.removeprefix(DOWNLOADS)) as archive:
            return {member.name: member.mode for member in archive}

    def test_every_asset_has_its_checksum(self):
        lines = (self.assets / "SHA256SUMS").read_text().splitlines()
        others = [path for path in self.assets.iterdir() if path.name != "SHA256SUMS"]
        self.assertCountEqual(lines, [f"{sha256(path)}  {path.name}" for path in others])

    def test_packing_again_gives_the_same_bytes(self):
        before = (self.assets / "SHA256SUMS").read_text()
        for binary in self.assets.parent.glob("binaries/*/*"):
            os.utime(binary, (1, 1))
        succeeds(self.repository.python("pack.py"))
        self.assertEqual((self.assets / "SHA256SUMS").read_text(), before)

    def test_a_release_without_one_binary_is_not_packed(self):
        (self.assets.parent / "binaries" / TARGETS[1] / "kubeverdict").unlink()
        self.assert_stops(self.repository.python("pack.py"), TARGETS[1])

    def test_krew_finds_a_binary_for_each_target(self):
        plugin = self.yaml("verdict.yaml")
        self.assertEqual((plugin["metadata"]["name"], plugin["spec"]["version"]), ("verdict", TAG))
        platforms = plugin["spec"]["platforms"]
        archives = [f"{DOWNLOADS}kubeverdict-{target}.tar.gz" for target in TARGETS]
        self.assertCountEqual([platform["uri"] for platform in platforms], archives)
        for platform in platforms:
            name, labels = (
                platform["uri"].removeprefix(DOWNLOADS),
                platform["selector"]["matchLabels"],
            )
            arch = {"amd64": "x86_64", "arm64": "aarch64"}[labels["arch"]]
            self.assertRegex(name, f"{arch}-.*-{labels['os']}")
            self.assertEqual(platform["sha256"], sha256(self.assets / name))
            self.assertEqual(self.members(name), {platform["bin"]: 0o755, "LICENSE": 0o644})

    def test_binstall_finds_a_binary_for_each_target(self):
        templates = MANIFEST["package"]["metadata"]["binstall"]
        for target in TARGETS:
            values = {"repo": HOMEPAGE, "version": VERSION, "target": target}
            values |= {"name": "kubeverdict", "bin": "kubeverdict"}
            values["binary-ext"] = ".exe" if "windows" in target else ""
            url, binary = (
                re.sub(r"\{ (\S+) \}", r"{\1}", templates[key]).format_map(values)
                for key in ["pkg-url", "bin-dir"]
            )
            self.assertIn(binary, self.members(url))

    def test_the_policy_is_described_by_the_workflow_s_context(self):
        for path in self.assets.parent.rglob("*.y*ml"):
            self.assertNotIn("registry.example.com", path.read_text(), path.name)
        module = f"{CONTEXT['POLICY_REPOSITORY']}:{TAG}"
        self.assertEqual(self.yaml("policy.yaml")["spec"]["module"], f"registry://{module}")
        package = self.yaml("artifacthub-pkg.yml")
        self.assertEqual(package["containersImages"], [{"name": "policy", "image": module}])
        self.assertEqual((package["provider"], package["homeURL"]), ({"name": "owner"}, HOMEPAGE))
        annotations = self.yaml("../metadata.yml")["annotations"]
        self.assertEqual(annotations["io.kubewarden.policy.ociUrl"], CONTEXT["POLICY_REPOSITORY"])

    def test_a_wrong_tag_or_variable_stops_the_release(self):
        for name, value, message in [
            ("GITHUB_REF_NAME", "v99.0.0", "The tag is v99.0.0"),
            ("POLICY_REPOSITORY", "", "POLICY_REPOSITORY is not set"),
            ("POLICY_REPOSITORY", "registry.test/policy:v1", "without a tag"),
            ("IMAGE_REPOSITORY", "registry.test/Owner/image", "in lower case"),
            ("IMAGE_REPOSITORY", CONTEXT["POLICY_REPOSITORY"], "would collide"),
            ("IMAGE_REPOSITORY", "other.test/image", "must share a host"),
        ]:
            self.assert_stops(self.repository.python("describe.py", **{name: value}), message)

    def test_a_version_that_was_left_behind_stops_the_release(self):
        self.repository.edit("playground/package/package.json", f'"{VERSION}"', '"0.0.1"')
        process = self.repository.python("describe.py")
        self.assert_stops(process, "package.json has the version 0.0.1")


class Publishing(WithRelease):
    def git(self, *arguments):
        return succeeds(self.repository.run("git", *arguments))

    def test_artifact_hub_s_branch_gains_a_folder_for_each_version(self):
        origin = str(self.home / "origin")
        self.git("init", "--bare", origin)
        self.git("init")
        self.git("remote", "add", "origin", origin)
        for tag in ["v1.0.0", "v1.1.0", "v1.1.0"]:
            succeeds(self.repository.run("scripts/release/push-artifacthub", GITHUB_REF_NAME=tag))
        files = self.git("-C", origin, "ls-tree", "-r", "--name-only", "artifacthub").split()
        names = ["README.md", "artifacthub-pkg.yml"]
        self.assertEqual(files, [f"{it}/{name}" for it in ["1.0.0", "1.1.0"] for name in names])
        self.assertEqual(self.git("ls-files"), "")

    def test_only_a_full_release_moves_the_playground(self):
        self.repository.stand_in("gh", 'echo "$@"')
        calls = succeeds(self.repository.run("scripts/release/publish", GITHUB_REF_NAME="v1.0.0"))
        create, deploy = calls.splitlines()
        self.assertIn("assets/SHA256SUMS", create)
        self.assertNotIn("--prerelease", create)
        self.assertRegex(deploy, r"^workflow run pages.yml .* tag=v1.0.0$")
        process = self.repository.run("scripts/release/publish", GITHUB_REF_NAME="v1.0.0-rc.1")
        self.assertRegex(succeeds(process), r"\Arelease create v1.0.0-rc.1 .* --prerelease\n\Z")

    def test_a_binary_that_gives_no_verdict_is_not_released(self):
        self.repository.stand_in("rustc", "echo rustc 1.70.0")
        for name in ["rustup", "cargo"]:
            self.repository.stand_in(name, "true")
        write(
            self.repository.root / "examples/shop.yaml", (ROOT / "examples/shop.yaml").read_text()
        )
        built = self.repository.root / "target/some-target/release/kubeverdict"
        kept = self.assets.parent / "binaries/some-target/kubeverdict"
        for body in ["exit 0", "exit 1"]:
            program(built, body)
            process = self.repository.run("scripts/release/build-binary", "some-target")
            self.assert_stops(process, "does not refuse")
        self.assertFalse(kept.exists())
        program(built, binary_called("built"))
        succeeds(self.repository.run("scripts/release/build-binary", "some-target"))
        self.assertTrue(kept.exists())
