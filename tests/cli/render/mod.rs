//! `--render`, with the real helm and kustomize. `scripts/with-programs` puts them on PATH.

mod argo;
mod flux;
mod guards;
mod helm;
mod kustomize;
mod unbuilt;

use std::path::Path;
use std::process::Command;

use crate::{Run, project, run, write};

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: nginx
        ports:
        - containerPort: 80
";

const CHART: [(&str, &str); 3] = [
    ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
    ("web/values.yaml", "type: NodePort\nport: 80\n"),
    (
        "web/templates/service.yaml",
        "\
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: {{ .Values.type }}
  ports:
    - port: {{ .Values.port }}
      {{- with .Values.nodePort }}
      nodePort: {{ . }}
      {{- end }}
",
    ),
];

/// A patch of [`WEB`]. `spec` is its sixth line.
fn patch(spec: &str) -> String {
    format!("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  {spec}\n")
}

/// A Kustomization of Flux. `rest` starts on its seventh line.
fn flux(path: &str, rest: &str) -> String {
    let name = path.rsplit('/').next().unwrap();
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: '{name}', namespace: flux-system}}\nspec:\n  path: {path}\n  \
         sourceRef: {{kind: GitRepository, name: flux-system}}\n{rest}\n"
    )
}

fn render(files: &[(&str, &str)]) -> Run {
    run(project(files).path(), "check --render -o json .")
}

fn render_chart(files: &[(&str, &str)]) -> Run {
    render(&[&CHART, files].concat())
}

fn git(folder: &Path, arguments: &str) {
    let user = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    let mut git = Command::new("git");
    let done = git.current_dir(folder).args(user).args(arguments.split(' ')).output().unwrap();
    assert!(done.status.success(), "{done:?}");
}

fn commit(folder: &Path) {
    ["init -q", "add .", "commit -qm first"].iter().for_each(|step| git(folder, step));
}

impl Run {
    /// `FILE:LINE CODE` of each error, and of whatever was not rendered.
    #[track_caller]
    fn finds(&self, expected: &[&str]) {
        let (mut found, json) = (Vec::new(), self.json());
        for object in json["objects"].as_array().unwrap() {
            for it in object["findings"].as_array().unwrap() {
                let (file, code) = (object["file"].as_str().unwrap(), it["code"].as_str().unwrap());
                if it["severity"] == "error" || code == "unchecked/not-rendered" {
                    found.push(format!("{file}:{} {code}", it["line"]));
                }
            }
        }
        found.dedup();
        assert_eq!(found, expected, "{}{}", self.out, self.errors);
    }

    fn accepted(&self) -> u64 {
        self.json()["summary"]["accepted"].as_u64().unwrap()
    }
}
