//! The files that describe the policy to Kubewarden and Artifact Hub must agree.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use kubeverdict::hosts::policy::validate_settings;
use serde_json::{Map, Value, json};

fn text(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

fn yaml(path: &str) -> Value {
    yaml_serde::from_str(&text(path)).unwrap()
}

fn embedded_yaml(value: &Value) -> Value {
    yaml_serde::from_str(value.as_str().unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn annotation(name: &str) -> String {
    let key = format!("io.kubewarden.policy.{name}");
    yaml("metadata.yml")["annotations"][key].as_str().unwrap().into()
}

#[test]
fn the_crate_the_metadata_and_the_package_say_the_same() {
    let (manifest, package) = (text("Cargo.toml"), yaml("artifacthub-pkg.yml"));
    let keys = [
        ("name", "title"),
        ("version", "version"),
        ("description", "description"),
        ("license", "license"),
    ];
    for (key, name) in keys {
        let value = annotation(name);
        assert!(manifest.contains(&format!("\n{key} = \"{value}\"\n")), "Cargo.toml's {key}");
        assert_eq!(package[key], value);
    }
    let image = format!("{}:v{}", annotation("ociUrl"), annotation("version"));
    assert_eq!(package["containersImages"][0]["image"], image);
    assert_eq!(yaml("policy.yaml")["spec"]["module"], format!("registry://{image}"));
}

#[test]
fn the_rules_and_the_questions_are_the_same_everywhere() {
    let (rules, package) =
        (&yaml("metadata.yml")["rules"], &yaml("artifacthub-pkg.yml")["annotations"]);
    assert_eq!(&yaml("policy.yaml")["spec"]["rules"], rules);
    assert_eq!(&embedded_yaml(&package["kubewarden/rules"]), rules);
    assert_eq!(embedded_yaml(&package["kubewarden/questions-ui"]), yaml("questions-ui.yml"));
}

#[test]
fn what_the_policy_reads_is_the_same_everywhere() {
    let sorted = |list: &Value| BTreeSet::from_iter(items(list).iter().map(Value::to_string));
    let kinds = sorted(&yaml("metadata.yml")["contextAwareResources"]);
    assert_eq!(sorted(&yaml("policy.yaml")["spec"]["contextAwareResources"]), kinds);
    let package = &yaml("artifacthub-pkg.yml")["annotations"]["kubewarden/contextAwareResources"];
    assert_eq!(sorted(&embedded_yaml(package)), kinds);
    assert!(!kinds.iter().any(|kind| kind.contains("Secret") || kind.contains("ConfigMap")));
}

/// The catalog's rows read `VERSION KIND PLURAL SCOPE default 18,20-25,29-36`.
fn is_served_by_default(catalog: &str, api_version: &str, plural: &str, minor: u8) -> bool {
    let holds = |span: &str| {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        (first.parse().unwrap()..=last.parse().unwrap()).contains(&minor)
    };
    catalog.lines().any(|row| {
        matches!(row.split(' ').collect::<Vec<_>>()[..], [version, _, name, _, "default", releases]
            if version == api_version && name == plural && releases.split(',').any(holds))
    })
}

#[test]
fn the_rules_name_only_what_the_audit_can_list_on_every_verified_release() {
    let catalog = text("xtask/catalog/served.txt");
    for rule in items(&yaml("metadata.yml")["rules"]) {
        assert_eq!(rule["operations"], json!(["CREATE", "UPDATE"]));
        let ([group], [version]) = (items(&rule["apiGroups"]), items(&rule["apiVersions"])) else {
            panic!("{rule} must have one group and one version");
        };
        let api_version = format!("{}/{}", group.as_str().unwrap(), version.as_str().unwrap());
        for plural in items(&rule["resources"]).iter().map(|name| name.as_str().unwrap()) {
            assert!(!["secrets", "leases", "events"].contains(&plural));
            for minor in 29..=36 {
                let served = is_served_by_default(
                    &catalog,
                    api_version.trim_start_matches('/'),
                    plural,
                    minor,
                );
                assert!(served, "1.{minor} does not serve {api_version} {plural}");
            }
        }
    }
}

#[test]
fn the_policy_starts_harmless() {
    let spec = &yaml("policy.yaml")["spec"];
    assert_eq!(validate_settings(spec["settings"].to_string().as_bytes()), Ok(()));
    assert_eq!(spec["settings"]["enforcement"], "warn");
    assert_eq!(spec["settings"]["lookups"], true);
    assert_eq!(spec["failurePolicy"], "Ignore");
    assert_eq!((&spec["backgroundAudit"], &spec["mutating"]), (&json!(true), &json!(false)));
    assert_eq!(
        spec["namespaceSelector"]["matchExpressions"],
        json!([{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system", "kubewarden"]}])
    );
}

fn default_answers(questions: &Value) -> Value {
    let answers = items(questions).iter().map(|question| {
        let answer = match question.get("sequence_questions") {
            Some(inner) => json!([default_answers(inner)]),
            None => question["default"].clone(),
        };
        (question["variable"].as_str().unwrap().to_owned(), answer)
    });
    answers.collect::<Map<_, _>>().into()
}

#[test]
fn the_default_answers_to_the_questions_are_valid_settings() {
    let settings = default_answers(&yaml("questions-ui.yml")["questions"]);
    assert_eq!(validate_settings(settings.to_string().as_bytes()), Ok(()));
}
