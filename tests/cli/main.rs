//! The command line, run as its users run it.

#![cfg(feature = "cli")]

mod adopting;
mod baseline;
mod configuration;
mod controllers;
mod custom;
mod explain;
mod formats;
mod hosts;
mod ignoring;
mod inputs;
mod known_answers;
mod kubeconform;
mod limits;
mod messages;
mod others;
#[path = "../recorded/oversized.rs"]
mod oversized;
mod plugins;
mod policies;
mod pull_requests;
mod quotas;
mod references;
mod render;
mod schemas;
mod secrets;
mod settings;
mod snapshot;
mod upgrades;

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const GOOD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: good\n";
const BAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Bad\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\nsize: 11\n";
const WIDGET_DEFINITION: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: 10}}}}
";

struct Run {
    status: i32,
    out: String,
    errors: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.errors))
    }

    /// `FILE STATUS` for each object of `--output json`.
    fn statuses(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().replace('\\', "/");
        let line =
            |object: &Value| format!("{} {}", text(&object["file"]), text(&object["status"]));
        self.json()["objects"].as_array().unwrap().iter().map(line).collect()
    }

    #[track_caller]
    fn says(&self, status: i32, words: &str) {
        let all = format!("{}{}", self.out, self.errors);
        assert!(self.status == status && all.contains(words), "status {}:\n{all}", self.status);
    }
}

fn run_program(mut program: Command, folder: &Path, arguments: &str, input: &[u8]) -> Run {
    program.current_dir(folder).args(arguments.split_whitespace()).env_remove("CLICOLOR_FORCE");
    let output = program.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> Run {
    run_program(Command::new(env!("CARGO_BIN_EXE_kubeverdict")), folder.as_ref(), arguments, b"")
}

fn pipe(input: impl AsRef<[u8]>, arguments: &str) -> Run {
    let program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    run_program(program, project(&[]).path(), arguments, input.as_ref())
}

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), files);
    folder
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: demo\n{rest}\n")
}

/// `container` and `spec` are further entries, in flow style.
fn deployment(container: &str, spec: &str) -> String {
    let pod = format!("spec: {{containers: [{{name: app, image: nginx, {container}}}]}}");
    let template = format!("template: {{metadata: {{labels: {{a: b}}}}, {pod}}}");
    let spec = format!("spec: {{selector: {{matchLabels: {{a: b}}}}, {template}, {spec}}}");
    object("apps/v1", "Deployment", &spec)
}
