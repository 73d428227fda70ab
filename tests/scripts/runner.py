"""GitHub's runner and downloads, as far as the Action asks of them."""

import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import yaml

from fixtures import ROOT, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class Downloads(SimpleHTTPRequestHandler):
    """Like GitHub, it answers for an asset with a redirect."""

    def do_GET(self):
        if self.path.endswith("?signed"):
            return super().do_GET()
        self.send_response(302)
        self.send_header("Location", f"{self.path}?signed")
        self.end_headers()

    def log_message(self, *_):
        pass


def serve(folder, add_cleanup):
    server = HTTPServer(("127.0.0.1", 0), partial(Downloads, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    add_cleanup(server.server_close)
    add_cleanup(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"


def holds(condition, context):
    terms = (re.fullmatch(r"(\S+) != '(.*)'", term).groups() for term in condition.split(" && "))
    return all(context.get(name, "") != value for name, value in terms)


def expand(values, context):
    def expanded(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    return {name: expanded(text) for name, text in values.items()}


def cache(uses, home, path, key):
    stored = home / "cache" / key
    if uses.startswith("actions/cache/save@"):
        shutil.copytree(path, stored)
    elif stored.exists():
        shutil.copytree(stored, path, dirs_exist_ok=True)
        return {"cache-hit": "true"}
    return {}


def play(repository, inputs, action_repository, **variables):
    """One job on a fresh runner. Gives the last step's status, and the log of all."""
    temp = repository.home / "temp"
    shutil.rmtree(temp, ignore_errors=True)
    variables = {
        "RUNNER_OS": "Linux",
        "RUNNER_ARCH": "X64",
        "RUNNER_TEMP": str(temp),
        "GITHUB_ACTION_PATH": str(repository.root),
        "GITHUB_PATH": str(write(temp / "path", "")),
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_REPOSITORY": "user/workspace",
    } | variables
    context = {"runner.temp": str(temp), "github.action_repository": action_repository}
    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, declared["default"])

    status, log = 0, ""
    for step in ACTION["runs"]["steps"]:
        if status != 0 or ("if" in step and not holds(step["if"], context)):
            continue
        if "uses" in step:
            outputs = cache(step["uses"], repository.home, **expand(step["with"], context))
        else:
            output = write(Path(variables["GITHUB_OUTPUT"]), "")
            env = variables | expand(step.get("env", {}), context)
            shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            process = repository.run(*shell, cwd=repository.home / "workspace", **env)
            status, log = process.returncode, log + process.stdout
            outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        context |= {f"steps.{step.get('id')}.outputs.{key}": outputs[key] for key in outputs}
    return subprocess.CompletedProcess("action.yml", status, log)
