"""The Action, with a release that the release's own scripts packed, served on loopback."""

import json
import shutil
from pathlib import Path

from fixtures import ROOT, TAG, TARGETS, WithRelease, binary_called, program, succeeds, write
from runner import play, serve

ARCHIVE = "kubeverdict-x86_64-unknown-linux-musl.tar.gz"
GOOD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: good}\n"
BAD = GOOD.replace("good", "Not_A_Name")

CARGO = """
{ pwd; env; } >"$HOME/cargo"
for root; do :; done
test -f src/main.rs && mkdir -p "$root/bin" && cp "$HOME/compiled" "$root/bin/kubeverdict"
"""


class WithAction(WithRelease):
    def setUp(self):
        super().setUp()
        self.served = self.home / "server/owner/name/releases/download" / TAG
        shutil.copytree(self.assets, self.served)
        self.server = serve(self.home / "server", self.addCleanup)
        self.workspace = self.home / "workspace"
        write(self.workspace / "good.yaml", GOOD)
        program(self.home / "compiled", binary_called("compiled"))
        self.repository.stand_in("cargo", CARGO)
        self.repository.stand_in("rustc", "echo rustc 1.70.0")
        self.repository.stand_in("rustup", 'echo "$@" >"$HOME/rustup"')

    def play(self, inputs=None, action_repository="owner/name", **variables):
        variables["GITHUB_SERVER_URL"] = self.server
        return play(self.repository, inputs or {}, action_repository, **variables)

    def called(self):
        return (self.home / "called").read_text().split("\0")[:-1]

    def compilation(self):
        """The folder and variables of the cargo that ran since the last call, if one did."""
        record = self.home / "cargo"
        if not record.exists():
            return None
        folder, *variables = record.read_text().splitlines()
        record.unlink()
        return Path(folder), dict(line.split("=", 1) for line in variables)


class Installing(WithAction):
    def assert_compiles(self, process, reason):
        self.assertIn(reason, succeeds(process))
        self.assertEqual(self.called()[0], "compiled")

    def test_a_release_is_downloaded_and_stays_on_the_path(self):
        self.assertIn("verified its checksum", succeeds(self.play()))
        self.assertEqual(self.called()[0], "x86_64-unknown-linux-musl")
        self.assertIsNone(self.compilation())
        folder = (self.home / "temp/path").read_text().strip()
        self.assertIn(TAG[1:], succeeds(self.repository.run(f"{folder}/kubeverdict", "--version")))

    def test_each_released_target_has_a_runner(self):
        logs = ""
        for runner in ["Linux X64", "Linux ARM64", "macOS X64", "macOS ARM64", "Windows X64"]:
            system, arch = runner.split()
            logs += self.play(RUNNER_OS=system, RUNNER_ARCH=arch).stdout
        for target in TARGETS:
            self.assertIn(f"Installed kubeverdict {TAG} for {target},", logs)

    def test_a_wrong_checksum_stops_the_job(self):
        shutil.copy(self.served / ARCHIVE.replace("x86_64", "aarch64"), self.served / ARCHIVE)
        self.assert_stops(self.play(), f"{ARCHIVE} does not match its checksum")
        self.assertFalse((self.home / "temp/kubeverdict").exists())
        self.assertIsNone(self.compilation())

    def test_an_archive_without_a_checksum_stops_the_job(self):
        lines = (self.served / "SHA256SUMS").read_text().splitlines(keepends=True)
        write(self.served / "SHA256SUMS", "".join(line for line in lines if ARCHIVE not in line))
        self.assert_stops(self.play(), f"{ARCHIVE} does not match its checksum")

    def test_a_missing_asset_is_compiled(self):
        for asset in [ARCHIVE, "SOURCE_DIGEST", "SHA256SUMS"]:
            (self.served / asset).unlink()
            self.assert_compiles(self.play(), f"{asset} could not be downloaded")

    def test_another_platform_is_compiled(self):
        self.assert_compiles(self.play(RUNNER_ARCH="ARM"), "No binary is released for Linux on ARM")

    def test_a_ref_with_other_source_is_compiled_but_not_one_with_other_docs(self):
        write(self.repository.root / "README.md", "new")
        self.assertIn("verified its checksum", succeeds(self.play()))
        write(self.repository.root / "src/new.rs", "")
        self.assert_compiles(self.play(), f"source is not that of {TAG}")

    def test_inside_another_action_the_path_names_the_repository(self):
        for folder in ["_actions/owner/name/feature/branch", r"D:\a\_actions\owner\name\v1"]:
            path = shutil.copytree(self.repository.root, self.home / folder)
            process = self.play(action_repository="other/action", GITHUB_ACTION_PATH=str(path))
            self.assertIn("verified its checksum", succeeds(process))

    def test_the_workspace_has_no_say_in_compiling(self):
        local = shutil.copytree(self.repository.root, self.workspace / ".github/kubeverdict")
        theirs = ["RUSTFLAGS", "RUSTC_WRAPPER", "CARGO_BUILD_TARGET", "CARGO_PROFILE_RELEASE_LTO"]
        process = self.play(
            {"paths": "good.yaml"},
            action_repository="",
            GITHUB_ACTION_PATH=str(local),
            RUSTUP_TOOLCHAIN="1.70.0",
            CARGO_HOME="mirrored",
            **dict.fromkeys(theirs, "theirs"),
        )
        self.assert_compiles(process, "used from a local folder")
        folder, variables = self.compilation()
        self.assertEqual(folder.parent, self.home / "temp")
        self.assertEqual(variables.keys() & theirs, set())
        self.assertEqual(variables["CARGO_HOME"], "mirrored")
        pinned = variables["RUSTUP_TOOLCHAIN"]
        self.assertIn(f"version={pinned}\n", (ROOT / "scripts/with-toolchain").read_text())
        self.assertIn(f"toolchain install {pinned} ", (self.home / "rustup").read_text())

    def test_the_cache_serves_only_the_same_source_on_the_same_system(self):
        def compiles(**variables):
            succeeds(self.play(action_repository="", **variables))
            return self.compilation() is not None

        self.assertTrue(compiles())
        self.assertFalse(compiles())
        self.assertTrue(compiles(RUNNER_ARCH="ARM64"))
        for version in ["14.7", "15.1"]:
            self.repository.stand_in("sw_vers", f"echo {version}")
            self.assertTrue(compiles(RUNNER_OS="macOS"), version)
        for name in ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "scripts/with-toolchain"]:
            with (self.repository.root / name).open("a") as file:
                file.write("# changed\n")
            self.assertTrue(compiles(), name)
        write(self.repository.root / "src/a.rs", "moved")
        self.assertTrue(compiles())
        (self.repository.root / "src/a.rs").rename(self.repository.root / "src/b.rs")
        self.assertTrue(compiles())


class Checking(WithAction):
    def test_a_fault_is_an_annotation_and_fails_the_job(self):
        write(self.workspace / "bad.yaml", BAD)
        for inputs in [{}, {"args": "-nproduction"}]:
            process = self.play(inputs)
            self.assertEqual(process.returncode, 1, process.stdout)
            self.assertRegex(process.stdout, r"::error file=(\./)?bad.yaml,line=3")

    def test_args_may_choose_the_output(self):
        for args in [
            "--output tap",
            "--output=tap",
            "-o tap",
            "-otap",
            "-vo tap",
            "'--output' tap",
        ]:
            self.assertIn("TAP version 13", succeeds(self.play({"args": args})), args)

    def test_a_report_goes_to_a_file_and_the_job_still_fails(self):
        write(self.workspace / "bad.yaml", BAD)
        process = self.play({"args": "--output sarif", "output-file": "new folder/report.json"})
        self.assertEqual(process.returncode, 1, process.stdout)
        report = json.loads((self.workspace / "new folder/report.json").read_text())
        self.assertEqual(len(report["runs"][0]["results"]), 1)

    def test_quotes_group_and_nothing_is_expanded(self):
        words = {
            '"two  words"': "two  words",
            "'say \"so\"'": 'say "so"',
            '"it\'s"': "it's",
            "a' b'\"c \"d": "a bc d",
            "''": "",
            "*.yaml": "*.yaml",
            "~/$HOME;`pwd`": "~/$HOME;`pwd`",
            '"$(echo größe)"': "$(echo größe)",
            r"windows\path": r"windows\path",
        }
        self.play({"args": "".join(f"  --exclude\t{typed}\r\n" for typed in words)})
        self.assertEqual(self.called()[3 : 2 + 2 * len(words) : 2], list(words.values()))

    def test_an_open_quote_is_named(self):
        self.assert_stops(self.play({"args": "--exclude 'two words"}), "a ' is never closed")

    def test_empty_paths_leave_the_choice_to_the_configuration(self):
        self.play({"paths": ""})
        self.assertEqual(self.called()[1:], ["check", "--output", "github", "--"])

    def test_each_line_is_a_path(self):
        paths = ["my app/it's *.yaml", "--odd.yaml"]
        for path in paths:
            write(self.workspace / path, GOOD)
        write(self.workspace / "bad.yaml", BAD)
        inputs = {"paths": "{}  \r\n\n  {}".format(*paths), "kubernetes-version": "1.30,1.34"}
        succeeds(self.play(inputs))
        flags = ["--kubernetes-version=1.30,1.34", "--output", "github"]
        self.assertEqual(self.called()[2:], [*flags, "--", *paths])
