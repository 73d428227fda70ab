//! The flags of `check` in `.kubeverdict.yaml`, its environments, and the pre-commit hook.

use std::fs;

use tempfile::TempDir;

use crate::{
    BAD, GOOD, Run, WIDGET, WIDGET_DEFINITION, deployment, object, project, run, run_program, write,
};

const FILE: &str = ".kubeverdict.yaml";

fn repository(settings: &str, files: &[(&str, &str)]) -> TempDir {
    project(&[&[(".git/HEAD", ""), (FILE, settings)], files].concat())
}

fn warned() -> String {
    deployment("env: [{name: A, value: a}, {name: A, value: b}]", "")
}

fn budget() -> String {
    object("policy/v1beta1", "PodDisruptionBudget", "spec: {minAvailable: 1}")
}

fn piped(folder: &TempDir, arguments: &str, input: &str) -> Run {
    let program = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    run_program(program, folder.path(), arguments, input.as_bytes())
}

#[test]
fn a_plain_check_takes_paths_and_flags_from_the_file_in_any_folder() {
    let settings =
        "paths: [deploy]\nexclude: [/deploy/old/]\ncrds: crds\ndenyWarnings: true\noutput: json\n";
    let files = [
        ("deploy/a.yaml", &*warned()),
        ("deploy/old/b.yaml", BAD),
        ("deploy/w.yaml", WIDGET),
        ("crds/w.yaml", WIDGET_DEFINITION),
        ("other/c.yaml", BAD),
    ];
    let folder = repository(settings, &files);
    for arguments in ["check", "check ."] {
        let checked = run(&folder, arguments);
        assert_eq!(checked.statuses(), ["deploy/a.yaml accepted", "deploy/w.yaml refused"]);
        assert_eq!(checked.json()["summary"]["failed"], 2);
    }
    assert_eq!(
        run(folder.path().join("deploy"), "check").statuses(),
        ["a.yaml accepted", "w.yaml refused"]
    );
    assert_eq!(run(&folder, "check other").statuses(), ["other/c.yaml refused"]);
    run(&folder, "gates").says(0, "ImageVolume");
}

#[test]
fn a_typed_flag_replaces_a_value_and_adds_to_a_list() {
    let settings = "output: json\nquiet: true\nignore: [env]\nsince: none\nrender: true\n";
    let folder = repository(settings, &[]);
    let text = format!("{BAD}---\n{}", warned());
    piped(&folder, "check -v -o text --ignore name", &text).says(0, "2 findings ignored");
}

#[test]
fn a_pipe_is_never_passed_over_in_silence() {
    let folder = repository("paths: [a.yaml]", &[("a.yaml", GOOD)]);
    piped(&folder, "check", BAD).says(0, "for standard input, name -");
    piped(&folder, "check -", BAD).says(1, "stdin:4");
}

#[test]
fn a_file_takes_several_releases_and_a_policys_settings() {
    let files = [("a.yaml", &*budget())];
    for releases in ["1.24..1.25", "['1.24', '1.25']", "'1.24, 1.25'"] {
        let folder = repository(&format!("kubernetesVersion: {releases}"), &files);
        run(&folder, "check .").says(1, "warns  REFUSED");
        run(&folder, "check --kubernetes-version 1.24 .").says(0, "on Kubernetes 1.24:");
    }
    let policy = "spec: {settings: {kubernetesVersion: '1.24', allowPrivileged: false}}";
    let policy = object("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", policy);
    let privileged = deployment("securityContext: {privileged: true}", "");
    let files = [("p.yaml", &*policy), ("a.yaml", &privileged)];
    let folder = repository("settings: p.yaml\nkubernetesVersion: '1.30'", &files);
    run(&folder, "check a.yaml").says(1, "on Kubernetes 1.30:");
}

#[test]
fn each_environment_has_its_own_settings_and_the_shared_definitions() {
    let settings = "\
paths: [.]
kubernetesVersion: '1.34'
denyWarnings: true
environments:
  old: {paths: ['**/edge'], kubernetesVersion: '1.24', denyWarnings: false}
  prod: {paths: [apps/prod], ignore: [name]}
";
    let budget = budget();
    let files = [
        ("crds/w.yaml", WIDGET_DEFINITION),
        ("apps/dev/a.yaml", &budget),
        ("apps/dev/b.yaml", BAD),
        ("apps/edge/a.yaml", &budget),
        ("apps/prod/b.yaml", BAD),
        ("apps/prod/w.yaml", WIDGET),
    ];
    let folder = repository(settings, &files);
    let answer = run(&folder, "check -o json").json();
    let objects = answer["objects"].as_array().unwrap().iter();
    let failed = objects.filter(|it| it["failed"] == true).map(|it| it["file"].as_str().unwrap());
    assert_eq!(Vec::from_iter(failed), ["apps/dev/a.yaml", "apps/dev/b.yaml", "apps/prod/w.yaml"]);
    run(&folder, "check").says(1, "6 objects in 7 files, on Kubernetes 1.24 and 1.34");
    run(&folder, "check apps/edge").says(0, "1 object in 1 file, on Kubernetes 1.24:");
    run(&folder, "check --environment old").says(0, "1 object in 1 file");
    run(&folder, "check --deny-warnings apps/edge").says(1, "1 warning (denied)");
    piped(&folder, "check --environment old -", &budget).says(0, "1 accepted");
    run(&folder, "check --environment prd").says(2, r#"did you mean "prod"?"#);
}

#[test]
fn a_rule_ignores_by_path_or_object_and_an_idle_one_is_reported() {
    let settings = "\
paths: [.]
deny: [name]
ignore:
- {code: name/invalid, paths: [vendor/], reason: not ours}
- {code: [name, env], kind: ConfigMap, name: 'Leg*'}
- {code: name, namespace: shop}
";
    let legacy = BAD.replace("Bad", "Legacy");
    let folder = repository(settings, &[("a/vendor/x.yaml", BAD), ("b.yaml", &legacy)]);
    let whole = run(&folder, "check");
    whole.says(0, "2 findings ignored");
    whole.says(0, "the ignore of env for the kind ConfigMap for the name Leg* is unused");
    whole.says(0, "the ignore of name for the namespace shop is unused");
    assert_eq!(whole.out.matches("unused").count(), 2);
    let part = run(folder.path().join("a"), "check .");
    assert!(part.status == 0 && !part.out.contains("unused"), "{}", part.out);
    write(folder.path(), &[("c.yaml", &BAD.replace("Bad", "Other"))]);
    run(&folder, "check").says(1, "c.yaml");
}

#[test]
fn a_mistake_in_the_file_names_its_key() {
    for (settings, words) in [
        ("deny-warnings: true", r#"did you mean "denyWarnings"?"#),
        ("kubernetesVerison: '1.30'", r#"did you mean "kubernetesVersion"?"#),
        ("denyWarnings: 'true'", "denyWarnings: must be true or false"),
        ("apply: helm2", "apply: invalid value 'helm2'"),
        ("namespace: [a, b]", "namespace: must be one value"),
        ("namespace: --render-remote", "namespace: invalid value"),
        ("deny: [no/such-code]", "deny: invalid value 'no/such-code'"),
        ("ignore: [env, no/such-code]", r#"ignore: item 2: "no/such-code" is no code"#),
        ("ignore: [{code: env, path: a}]", r#"did you mean "paths"?"#),
        ("ignore: [{code: env, name: }]", "name: needs a value"),
        ("ignore: [{name: a}]", "needs a code"),
        ("kubernetesVersion: [1.30]", "in quotes"),
        ("values: a.yaml", "--render"),
        ("environments: {a: {complete: true}}", "environments: a: paths: must say"),
        ("environments: {a: {paths: a, output: json}}", "move it to the top level"),
        ("environments: {a: {paths: a, featureGates: A=true}}", r#"the environment "a""#),
    ] {
        let checked = run(repository(settings, &[("a.yaml", GOOD)]), "check a.yaml");
        checked.says(2, words);
        assert!(checked.errors.contains(FILE) && checked.out.is_empty(), "{}", checked.errors);
    }
}

#[test]
fn a_file_cannot_reach_the_network_or_leave_the_repository() {
    // Were a guard to fail, the request would come to this socket of ours.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("schemaLocation: 'http://{}/schemas'", server.local_addr().unwrap());
    let outer =
        project(&[("outside/a.yaml", GOOD), ("repo/.git/HEAD", ""), ("repo/a.yaml", WIDGET)]);
    let (folder, outside) = (outer.path().join("repo"), outer.path().join("outside"));
    let (network, leaves) = ("cannot turn on the network", "leads out of the repository");
    let mut cases = vec![
        (url, network),
        ("offline: true\nschemaLocation: crds-catalog".into(), network),
        ("render: true\nrenderRemote: true".into(), network),
        ("writeBaseline: known.lock".into(), "cannot choose where to write"),
        ("schemaCache: cache".into(), "cannot choose where to write"),
        ("state: '-'".into(), "must name a file"),
        (format!("schemaLocation: 'file://{}'", outside.display()), leaves),
        ("schemaLocation: '{{.Group}}/../../outside/{{.ResourceKind}}.json'".into(), leaves),
        ("schemaLocation: '.{{.StrictSuffix}}./outside/{{.ResourceKind}}.json'".into(), leaves),
    ];
    let mut ways = vec!["../outside", "none/../../outside", ".git", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link")).unwrap();
        std::process::Command::new("mkfifo").arg(folder.join("pipe")).status().unwrap();
        cases.push(("baseline: pipe".into(), "is a pipe or a device"));
        ways.extend(["link", "link/a.yaml", "link/none"]);
    }
    for key in ["paths", "crds", "state", "old", "values", "baseline", "settings", "schemaLocation"]
    {
        cases.extend(ways.iter().map(|way| (format!("{key}: '{way}'"), leaves)));
    }
    for (settings, words) in cases {
        write(&folder, &[(FILE, &settings)]);
        run(&folder, "check a.yaml").says(2, words);
    }
    write(&folder, &[(FILE, "environments: {a: {paths: a.yaml, state: ../outside}}")]);
    run(&folder, "check a.yaml").says(2, leaves);
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}

#[test]
fn a_file_may_name_schemas_and_a_baseline_in_the_repository() {
    let schema =
        r#"{"type": "object", "properties": {"size": {"type": "integer", "maximum": 10}}}"#;
    let files = [("schemas/example.com/widget_v1.json", schema), ("deploy/w.yaml", WIDGET)];
    for location in
        ["schemas", "'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json'"]
    {
        let settings = format!("paths: deploy\nschemaLocation: {location}\nbaseline: known.lock");
        let folder = repository(&settings, &files);
        run(&folder, "check --write-baseline known.lock").says(0, "wrote 1 finding");
        run(folder.path().join("deploy"), "check").says(0, "1 finding in the baseline");
    }
}

/// As pre-commit runs it: at the root, with the staged files after the hook's entry.
fn hook(folder: &TempDir, staged: &str) -> Run {
    let hooks = concat!(env!("CARGO_MANIFEST_DIR"), "/.pre-commit-hooks.yaml");
    let hooks = fs::read_to_string(hooks).unwrap();
    let entry = hooks.lines().find_map(|line| line.strip_prefix("  entry: kubeverdict ")).unwrap();
    run(folder, &format!("{entry} {staged}"))
}

#[test]
fn the_hook_reads_the_repository_and_reports_on_what_is_staged() {
    let range = object("v1", "LimitRange", "spec: {limits: [{type: Container, max: {cpu: 1}}]}");
    let pod = "spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]}";
    let pod = object("v1", "Pod", pod);
    let files = [
        ("crds/w.yaml", WIDGET_DEFINITION),
        ("app/limits.yaml", &range),
        ("app/pod.yaml", &pod),
        ("app/w.yaml", WIDGET),
        ("app/good.yaml", GOOD),
        ("app/broken.yaml", "kind: Pod\nmetadata: ["),
        ("package.json", "{}"),
    ];
    let folder = repository("denyEmpty: true", &files);
    hook(&folder, "app/w.yaml").says(1, "schema/violated");
    hook(&folder, "app/pod.yaml").says(1, "limit-range/above-maximum");
    hook(&folder, "app/good.yaml app/limits.yaml").says(0, "2 objects in 2 files");
    hook(&folder, "package.json").says(0, "1 non-manifest skipped");

    write(folder.path(), &[(FILE, "paths: [crds, app/w.yaml]")]);
    hook(&folder, "app/pod.yaml").says(0, "0 objects");
    hook(&folder, "app/pod.yaml app/w.yaml").says(1, "1 object in 1 file");
}
