"""`check --render` beside the time that helm and kustomize take in the same run."""

import json
import os
import resource
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Row, duration

APPLICATIONS = 20
CLUSTERS = ("staging", "production")
ROUNDS = 5
DEPLOYMENT = Path(__file__).with_name("deployment.yaml").read_text()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def repository(root: Path) -> None:
    """Each application has a base, an overlay that Flux deploys to each cluster, and a chart."""
    for number in range(APPLICATIONS):
        name = f"app-{number}"
        write(root / "apps" / name / "base/web.yaml", DEPLOYMENT)
        write(root / "apps" / name / "base/kustomization.yaml", "resources: [web.yaml]\n")
        for cluster in CLUSTERS:
            overlay = f"apps/{name}/{cluster}"
            write(root / overlay / "kustomization.yaml", "resources: [../base]\n")
            source = {"kind": "GitRepository", "name": "flux-system"}
            kustomization = {
                "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
                "kind": "Kustomization",
                "metadata": {"name": name, "namespace": "flux-system"},
                "spec": {"path": overlay, "targetNamespace": name, "sourceRef": source},
            }
            write(root / "clusters" / cluster / f"{name}.yaml", json.dumps(kustomization))
        (root / "charts").mkdir(exist_ok=True)
        create = ["helm", "create", name]
        subprocess.run(create, cwd=root / "charts", check=True, stdout=subprocess.DEVNULL)


def processor_times(binary: Path, root: Path) -> tuple[float, float]:
    """Ours and the renderers', from the kernel's account of a process that has ended."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(binary.resolve()), "check", "--render", "."]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as child:
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
    if child.returncode not in (0, 1):
        raise subprocess.CalledProcessError(child.returncode, command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    # The 16th and 17th fields hold the time of the children that it has waited for.
    theirs = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return total - theirs, theirs


def rows(binary: Path, scratch: Path) -> Iterator[Row]:
    what = "`--render`, processor time beyond that of helm and kustomize"
    if not (shutil.which("helm") and shutil.which("kustomize") and Path("/proc").is_dir()):
        yield Row(what, "not measured: it needs helm, kustomize and Linux")
        return
    root = scratch / "gitops"
    repository(root)
    times = [processor_times(binary, root) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(column) for column in zip(*times, strict=True))
    figure = f"{ours / theirs:.1%}: {duration(ours)} beside {duration(theirs)}"
    yield Row(what, figure, "under 10%", ours < theirs / 10)
