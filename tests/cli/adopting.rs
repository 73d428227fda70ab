//! Runs each command of `docs/adopting.md`, in a repository that Flux deploys.

#![cfg(unix)]

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use ring::digest::{SHA256, digest};
use tempfile::TempDir;

use crate::{Run, WIDGET, deployment, object, project, run_program, write};

const CATALOG: &str = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";

struct Newcomer {
    repository: TempDir,
    home: TempDir,
    /// Takes any request that the cache does not answer.
    proxy: std::net::TcpListener,
}

impl Newcomer {
    fn new() -> Self {
        let source = "sourceRef: {kind: GitRepository, name: flux-system}";
        let flux = format!("spec: {{path: apps/prod, targetNamespace: shop, {source}}}");
        let stray = deployment("", "").replace("labels: {a: b}", "labels: {a: c}");
        let repository = project(&[
            (
                "clusters/prod/apps.yaml",
                &object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", &flux),
            ),
            ("apps/base/kustomization.yaml", "resources: [web.yaml, old.yaml, widget.yaml]"),
            ("apps/base/web.yaml", &deployment("", "")),
            ("apps/base/old.yaml", &stray.replace("demo", "old")),
            ("apps/base/widget.yaml", WIDGET),
            ("apps/prod/kustomization.yaml", "resources: [../base]"),
        ]);
        let home = project(&[(".gitconfig", "[user]\nname = test\nemail = test@example.com\n")]);
        let size =
            r#"{"type": "object", "properties": {"size": {"type": "integer", "maximum": 10}}}"#;
        for (file, schema) in [
            ("example.com/widget_v1.json", size),
            ("kustomize.toolkit.fluxcd.io/kustomization_v1.json", r#"{"type": "object"}"#),
        ] {
            let hash = digest(&SHA256, format!("{CATALOG}/{file}").as_bytes());
            let name = String::from_iter(hash.as_ref().iter().map(|it| format!("{it:02x}")));
            write(home.path(), &[(&format!(".cache/kubeverdict/schemas-v1/{name}"), schema)]);
        }
        let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let newcomer = Self { repository, home, proxy };
        let start = "git init -q && git add . && git commit -qm first && git update-ref refs/remotes/origin/main HEAD";
        newcomer.types(start).says(0, "");
        newcomer
    }

    fn types(&self, command: &str) -> Run {
        let ours = Path::new(env!("CARGO_BIN_EXE_kubeverdict")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.env_clear().env("HOME", self.home.path()).args(["-c", command]);
        shell.env("PATH", format!("{}:{}", ours.display(), env::var("PATH").unwrap()));
        shell.env("ALL_PROXY", format!("http://{}", self.proxy.local_addr().unwrap()));
        run_program(shell, self.repository.path(), "", b"")
    }

    fn edits(&self, file: &str, old: &str, new: &str) {
        let path = self.repository.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }
}

fn commands() -> Vec<&'static str> {
    let blocks = include_str!("../../docs/adopting.md").split("```sh\n").skip(1);
    let blocks = blocks.map(|rest| rest.split_once("```").unwrap().0);
    blocks
        .flat_map(|it| if it.contains("<<EOF") { vec![it] } else { it.lines().collect() })
        .collect()
}

#[test]
fn the_page_leads_to_a_green_check_that_new_faults_fail() {
    let (newcomer, commands) = (Newcomer::new(), commands());
    for command in &commands {
        match command.ends_with("# status 1") {
            true => newcomer.types(command).says(1, "2 accepted, 2 refused, 0 unchecked"),
            false => newcomer.types(command).says(0, ""),
        }
    }
    let in_ci = commands.last().unwrap();
    newcomer.edits("apps/base/web.yaml", "{a: b}", "{a: d}");
    newcomer.types(in_ci).says(1, "::error file=apps/base/web.yaml");
    newcomer.edits("apps/base/web.yaml", "{a: d}", "{a: b}");
    newcomer.edits("apps/base/widget.yaml", "11", "12");
    newcomer.types(in_ci).says(1, "::error file=apps/base/widget.yaml");
    newcomer.proxy.set_nonblocking(true).unwrap();
    assert!(newcomer.proxy.accept().is_err());
}
