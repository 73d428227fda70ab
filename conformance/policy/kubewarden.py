"""A real policy-server on loopback, set up as Kubewarden's controller and charts would."""

from __future__ import annotations

import base64
import json
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from apiserver import ApiServer, Etcd, Json, Process, free_port
from cluster import Cluster, eventually, make

ROOT = Path(__file__).resolve().parents[2]
RBAC = "rbac.authorization.k8s.io"
NAMESPACE, ACCOUNT = ("v1", "Namespace"), ("v1", "ServiceAccount")
WEBHOOKS = ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")


class FullCluster(Cluster):
    """With RBAC, and the admission plugins that are on by default."""

    def command(self, etcd: Etcd) -> list[str]:
        flags = ApiServer.command(self, etcd)
        kept = [flag for flag in flags if not flag.startswith("--disable-admission-plugins")]
        return [*kept, "--authorization-mode=RBAC"]

    def grant(self, account: str, role: str, rules: list[Json] | None = None) -> None:
        if rules:
            self.create(make((f"{RBAC}/v1", "ClusterRole"), role, rules=rules))
        subjects = [{"kind": "ServiceAccount", "name": account, "namespace": "kubewarden"}]
        reference = {"apiGroup": RBAC, "kind": "ClusterRole", "name": role}
        binding = (f"{RBAC}/v1", "ClusterRoleBinding")
        self.create(make(binding, f"{account}-{role}", subjects=subjects, roleRef=reference))

    def create_all(self, file: Path) -> None:
        for item in yaml.safe_load_all(file.read_text("utf-8")):
            self.create(item)


@contextmanager
def control_plane() -> Iterator[FullCluster]:
    """The accounts have the rights that Kubewarden's charts give them."""
    settings = {"kubernetesVersion": "1.34"}
    with Etcd() as etcd, FullCluster(etcd, settings, []) as cluster, cluster.components:
        cluster.create(make(NAMESPACE, "kubewarden"))
        cluster.create(make(ACCOUNT, "policy-server", "kubewarden"))
        reading = {"resources": ["namespaces", "pods"], "verbs": ["get", "list", "watch"]}
        reviewing = {"resources": ["subjectaccessreviews"], "verbs": ["create"]}
        rules = [
            {"apiGroups": [""], **reading},
            {"apiGroups": ["authorization.k8s.io"], **reviewing},
        ]
        cluster.grant("policy-server", "kubewarden-context-watcher", rules)
        cluster.grant("audit-scanner", "view")
        yield cluster


def shipped_policy() -> Json:
    return dict(yaml.safe_load((ROOT / "policy.yaml").read_text("utf-8"))["spec"])


class PolicyServer(Process):
    """Serves the spec of a ClusterAdmissionPolicy under each name. Its `module` is a path."""

    def __init__(self, cluster: Cluster, policies: dict[str, Json], *, tls: bool) -> None:
        super().__init__()
        self.cluster, self.policies, self.port = cluster, policies, free_port()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        kept = ("settings", "contextAwareResources", "timeoutEvalSeconds")
        entries = {
            name: {key: spec[key] for key in kept if key in spec}
            | {"module": Path(spec["module"]).resolve().as_uri(), "hostCapabilities": ["*"]}
            for name, spec in policies.items()
        }
        (self.dir / "policies.yml").write_text(json.dumps(entries))
        # Without this, it would ask Sigstore for one.
        (self.dir / "trust.json").write_text("{}")
        self.spawn([
            "env", "-C", str(self.dir), f"KUBECONFIG={self.kubeconfig()}", "policy-server",
            "--addr=127.0.0.1", f"--port={self.port}", f"--readiness-probe-port={free_port()}",
            "--sigstore-trust-config=trust.json", "--log-level=warn", *(self.keys() if tls else []),
        ])  # fmt: skip

    def kubeconfig(self) -> Path:
        path = "/api/v1/namespaces/kubewarden/serviceaccounts/policy-server/token"
        config = json.loads(self.cluster.config.read_text())
        config["users"][0]["user"] = {
            "token": self.cluster.must("POST", path, {})["status"]["token"]
        }
        (self.dir / "kubeconfig").write_text(json.dumps(config))
        return self.dir / "kubeconfig"

    def keys(self) -> list[str]:
        subprocess.run([
            "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=policy",
            "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem",
        ], cwd=self.dir, check=True, capture_output=True)  # fmt: skip
        return ["--cert-file=cert.pem", "--key-file=key.pem"]

    def wait_until_ready(self) -> None:
        def listens() -> bool | None:
            if self.child and self.child.poll() is not None:
                raise RuntimeError("policy-server ended:\n" + (self.dir / "log").read_text())
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0 or None

        eventually(listens, 900)

    def register(self, name: str) -> None:
        """As a webhook, for the namespaces that have the label `policy` with this name."""
        spec, authority = self.policies[name], (self.dir / "cert.pem").read_bytes()
        client = {
            "url": f"{self.url}/validate/{name}",
            "caBundle": base64.b64encode(authority).decode(),
        }
        webhook = {key: spec[key] for key in ("rules", "failurePolicy", "timeoutSeconds")} | {
            "name": f"clusterwide-{name}.kubewarden.admission",
            "clientConfig": client,
            "namespaceSelector": spec["namespaceSelector"] | {"matchLabels": {"policy": name}},
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        self.cluster.create(make(WEBHOOKS, name, webhooks=[webhook]))
