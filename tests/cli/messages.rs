//! Messages name the cause, and users' text stays text.

use crate::{BAD, GOOD, object, pipe, project, run};

#[test]
fn a_missing_or_unknown_kind_is_traced_to_its_cause() {
    let ingress = |api_version| object(api_version, "Ingress", "");
    for (text, words) in [
        (GOOD.replace("kind", "Kind"), "by \"Kind\", did you mean \"kind\"?"),
        (GOOD.replace("apiVersion", "apiVerison"), "did you mean \"apiVersion\"?"),
        (format!("# Settings.{GOOD}"), "stands in a comment"),
        (object("extensions/v1beta1", "Deployment", ""), "removed in 1.16; use apps/v1"),
        (ingress("networking.k8.io/v1"), "did you mean \"networking.k8s.io/v1\"?"),
        (object("apps.k8s.io/v1", "Deployment", ""), "did you mean \"apps/v1\"?"),
        (object("kustomize.config.k8s.io/v1beta1", "Kustomization", ""), "kubectl apply -k"),
    ] {
        let checked = pipe(text, "check --deny-warnings");
        checked.says(1, words);
        assert!(!checked.out.contains("--crds"), "{}", checked.out);
    }
    pipe(ingress("networking.internal.knative.dev/v1"), "check --deny-warnings").says(0, "--crds");
}

#[test]
fn a_custom_kind_is_compared_with_the_known_definitions() {
    let names = "spec: {group: example.com, names: {kind: TCPKiln}}";
    let definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", names);
    let check = |api_version, kind| {
        let files = [("crd", definition.as_str()), ("a", &object(api_version, kind, ""))];
        run(project(&files), "check --deny-warnings --crds crd a")
    };
    check("example.com/v1", "TCPKlin").says(1, "did you mean \"TCPKiln\"?");
    check("exmaple.com/v1", "TCPKiln").says(1, "did you mean \"example.com\"?");
    check("example.com/v1", "TLPKiln").says(0, "--crds");
}

#[test]
fn one_fault_is_said_once() {
    let unknown = format!("{GOOD}bogus: 1\n");
    pipe(&unknown, "check --field-validation Warn").says(0, "; 1 warning\n");
    pipe(&unknown, "check --field-validation Ignore --dropped-fields reject")
        .says(1, "unchecked\n");
}

#[test]
fn a_rehearsal_says_what_kubectl_loses() {
    pipe(format!("{GOOD}{GOOD}"), "rehearse --deny-warnings").says(1, "\"---\" missing");
}

#[test]
fn a_reversed_range_is_named() {
    pipe(GOOD, "check --service-node-port-range 22767-20000").says(2, "write 20000-22767");
}

#[test]
fn no_output_can_steer_a_terminal_or_a_runner() {
    let texts =
        ["::error::x", " ::error::x", "a##[error]x", "##vso[task.x]", r"a\e[2J\x9b\u202e\u2028::a"];
    let documents = texts.map(|text| {
        let named = object("v1", "ConfigMap", &format!("data: {{\"{text}\": 1}}\n\"{text}\": 1"));
        let unknown = object("a.b/v1", &format!("\"{text}\""), "");
        [named.replace("demo", &format!("\"{text}\"")), unknown.replace("a.b/", ""), unknown]
            .join("---\n")
    });
    let raw = format!(
        "# Source: ##[a]\u{202e}\n{}---\n{BAD}# \u{9b}",
        BAD.replace("Bad", "\u{202e}##[a]")
    );
    let name = if cfg!(unix) { "::a\u{1b}\u{202e}##[b].yaml" } else { "a.yaml" };
    let folder = project(&[(name, &(documents.join("---\n") + "---\n" + &raw))]);
    let checks = ["text", "json", "sarif", "junit", "tap", "github"]
        .map(|format| format!("check --kubernetes-version 1.35..1.36 -v -o {format}"));
    let others = ["rehearse", "rehearse -o json", "kubeconform", "kubeconform -output json"];
    for command in checks.iter().map(String::as_str).chain(others) {
        let ran = run(&folder, &format!("{command} ."));
        assert_eq!(ran.status, 1, "{command}: {}", ran.errors);
        for line in ran.out.lines().chain(ran.errors.lines()) {
            let is_ours = command.ends_with("github")
                && line.contains(" title=kubeverdict::") | line.contains(",title=kubeverdict::");
            let steers =
                line.contains(|it: char| it.is_control() || "\u{202e}\u{2028}".contains(it));
            let commands = line.contains("##[")
                || line.contains("##vso[")
                || line.trim().starts_with("::") && !is_ours;
            assert!(!steers && !commands, "{command}: {line:?}");
        }
    }
    let json = run(&folder, "check -o json .").json();
    assert_eq!(json["objects"][6]["name"], "a##[error]x");
}

#[cfg(unix)]
#[test]
fn review_answers_with_nobody_reading_its_errors() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = project(&[("in", "nonsense\n")]);
    let mut review = std::process::Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    review.arg("review").stdin(std::fs::File::open(folder.path().join("in")).unwrap());
    let output = review.stderr(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stdout).unwrap().contains("\"allowed\":false"));
}
