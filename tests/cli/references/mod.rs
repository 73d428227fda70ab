//! What the server accepts and then never works. Each fault has a corrected twin that is silent.

mod among_files;
mod kubelet;
mod networks;
mod pods;
mod workloads;

use crate::{Run, pipe};

/// `CODE: MESSAGE` for each finding but those on a kind without a definition.
fn findings(run: &Run) -> Vec<String> {
    let answer = run.json();
    let objects = answer["objects"].as_array().unwrap().iter();
    let all = objects.flat_map(|object| object["findings"].as_array().unwrap());
    let all = all.map(|it| [&it["code"], &it["message"]].map(|it| it.as_str().unwrap()).join(": "));
    all.filter(|it| !it.starts_with("unchecked/kind") && !it.starts_with("kind/undefined"))
        .collect()
}

#[track_caller]
fn is_silent(flags: &str, text: &str) {
    let found = findings(&pipe(text, &format!("check --output json {flags}")));
    assert!(found.is_empty(), "{found:#?} in\n{text}");
}

/// The only finding has the code and the words, and is gone once `wrong` is replaced by `right`.
#[track_caller]
fn finds(flags: &str, text: &str, [code, words]: [&str; 2], [wrong, right]: [&str; 2]) {
    let found = findings(&pipe(text, &format!("check --output json {flags}")));
    let is_it = matches!(&found[..], [only] if only.starts_with(code) && only.contains(words));
    assert!(is_it, "{found:#?} in\n{text}");
    is_silent(flags, &text.replacen(wrong, right, 1));
}

/// `name` may be followed by more metadata.
fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}}}\n{rest}\n---\n")
}

/// `container` and `spec` are further entries, in flow style.
fn pod_spec(container: &str, spec: &str) -> String {
    format!("spec: {{containers: [{{name: app, image: 'app:1', {container}}}], {spec}}}")
}

fn pod(container: &str, spec: &str) -> String {
    object("v1", "Pod", "web", &pod_spec(container, spec))
}

fn workload(kind: &str, container: &str, spec: &str) -> String {
    let labels = "{app: shop, tier: front}";
    let template =
        format!("template: {{metadata: {{labels: {labels}}}, {}}}", pod_spec(container, ""));
    object(
        "apps/v1",
        kind,
        "web",
        &format!("spec: {{selector: {{matchLabels: {labels}}}, {template}, {spec}}}"),
    )
}

fn service(name: &str, spec: &str) -> String {
    object("v1", "Service", name, &format!("spec: {{{spec}}}"))
}

fn settings() -> String {
    object("v1", "ConfigMap", "settings", "data: {address: a}\nbinaryData: {logo: YQ==}")
}

/// A container's variable from a key.
fn reads(source: &str, name: &str, key: &str) -> String {
    format!("env: [{{name: A, valueFrom: {{{source}KeyRef: {{name: {name}, key: {key}}}}}}}]")
}
