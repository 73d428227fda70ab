//! `--schema-location`: where schemas are found, and what comes first.

mod conversion;
mod network;
mod server;

use serde_json::{Value, json};

use crate::{GOOD, Run, object, project, run, write};

const TEMPLATE: &str = "s/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const FILE: &str = "s/example.com/kiln_v1.json";

/// As the catalog's converter writes it, with an open root.
fn schema(spec: Value) -> Value {
    let fields = json!({"apiVersion": {"type": "string"}, "kind": {"type": "string"},
                        "metadata": {"type": "object"}, "spec": spec});
    json!({"type": "object", "properties": fields})
}

fn closed(properties: Value) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties})
}

fn kiln_schema() -> String {
    schema(closed(json!({"heat": {"type": "integer", "maximum": 2000}}))).to_string()
}

fn kiln(rest: &str) -> String {
    object("example.com/v1", "Kiln", rest)
}

fn check(schema: &str, manifest: &str, flags: &str) -> Run {
    let folder = project(&[(FILE, schema), ("a.yaml", manifest)]);
    run(&folder, &format!("check --schema-location {TEMPLATE} {flags} a.yaml"))
}

fn definition() -> String {
    let schema = schema(json!({"type": "object", "properties": {"heat": {"type": "integer"}}}));
    let version = json!({"name": "v1", "served": true, "storage": true,
                         "schema": {"openAPIV3Schema": schema}});
    let spec = json!({"group": "example.com", "scope": "Namespaced", "versions": [version],
                      "names": {"kind": "Kiln", "plural": "kilns"}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
           "metadata": {"name": "kilns.example.com"}, "spec": spec})
    .to_string()
}

#[test]
fn a_finding_of_the_schema_names_its_file() {
    check(&kiln_schema(), &kiln("spec: {heat: 2000}"), "").says(0, "1 accepted");
    check(&kiln_schema(), &kiln("spec: {heat: 2001}"), "")
        .says(1, &format!("must be at most 2000, not 2001 (by the schema {FILE})"));
    check(&kiln_schema(), &kiln("spec: {colour: red}"), "").says(1, "if that is out of date");
    let misnamed = check(&kiln_schema(), &kiln("").replace("demo", "Demo"), "");
    misnamed.says(1, "metadata.name");
    assert!(!misnamed.out.contains(FILE));
}

#[test]
fn a_definition_wins_wherever_it_is_given() {
    let (hot, definition) = (kiln("spec: {heat: 2001}"), definition());
    let folder = project(&[(FILE, "broken"), ("a.yaml", &hot), ("crd.json", &definition)]);
    for flags in ["crd.json", "--crds crd.json", "--state crd.json"] {
        run(&folder, &format!("check --schema-location s a.yaml {flags}")).says(0, " 0 unchecked");
    }
}

#[test]
fn locations_are_tried_in_order_and_a_folder_in_each_layout() {
    let (hot, lenient) = (kiln("spec: {heat: 2001}"), json!({"type": "object"}).to_string());
    for file in [
        FILE,
        "s/kiln-example-v1.json",
        "s/master-standalone/kiln-example-v1.json",
        "s/v1.33.0-standalone-strict/kiln-example-v1.json",
        "s/v1.33.4-standalone/kiln-example-v1.json",
    ] {
        let folder = project(&[(file, &kiln_schema()), ("any.json", &lenient), ("a.yaml", &hot)]);
        let check = |locations: [&str; 3]| {
            let flags = locations.map(|it| format!("--schema-location {it}")).join(" ");
            run(&folder, &format!("check --kubernetes-version 1.33.4 {flags} a.yaml"))
        };
        check(["default", "s/", "any.json"]).says(1, file);
        check(["typo", "any.json", "s"]).says(0, "there is no folder typo/");
    }
}

#[test]
fn a_kind_without_a_schema_is_unchecked_and_the_summary_says_what_is_left_to_try() {
    let folder = project(&[(FILE, &kiln_schema()), ("a.yaml", crate::WIDGET)]);
    run(&folder, "check a.yaml").says(0, "--schema-location crds-catalog");
    run(&folder, "check --schema-location s --deny-unchecked a.yaml").says(1, "with --crds\n");
}

#[test]
fn what_is_no_schema_stops_no_other_object_and_is_status_2() {
    let manifests = format!("{}---\n{GOOD}", kiln(""));
    for (text, words) in [
        ("", "is not JSON"),
        (r#"{"type": "object", "prop"#, "is not JSON"),
        ("[]", "is not a JSON schema"),
        (r#"{"message": "rate limit"}"#, "is not a JSON schema"),
        (r#"{"type": "string"}"#, "is not the schema of an object"),
        (r#"{"properties": []}"#, "properties has the wrong form"),
        (r#"{"properties": {"a": 1}}"#, "properties.a is not a schema"),
        (r#"{"properties": {"a": {"type": "strng"}}}"#, r#"properties.a.type: "strng" is no type"#),
        (r##"{"$ref": "#/a"}"##, r##"its $ref "#/a" points at nothing"##),
        (r#"{"$ref": "b.json"}"#, "refers to s/example.com/b.json, which is not found"),
    ] {
        let checked = check(text, &manifests, "");
        checked.says(2, &format!("kubeverdict: {FILE}: {words}"));
        checked.says(2, "1 accepted, 0 refused, 1 unchecked");
    }
    check("{}", &manifests, "").says(0, "1 accepted, 0 refused, 1 unchecked");
}

#[test]
fn a_schema_is_read_however_it_was_saved() {
    let text = kiln_schema().replace(',', ",\r\n");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        let folder = project(&[(FILE, ""), ("a.yaml", &kiln("spec: {heat: 2001}"))]);
        std::fs::write(folder.path().join(FILE), bytes).unwrap();
        run(&folder, "check --schema-location s a.yaml").says(1, "at most 2000");
    }
}

#[test]
fn neither_a_manifest_nor_a_reference_leads_out_of_the_folder() {
    let outside = ["kiln_v1.json", "x.y/kiln_v1.json", "s/kiln_v1.json"];
    let folder = project(&outside.map(|file| (file, "broken")));
    write(folder.path(), &[(FILE, r#"{"$ref": "../../kiln_v1.json"}"#)]);
    for (api_version, kind) in [
        ("../v1", "Kiln"),
        ("./v1", "Kiln"),
        ("example.com/v1", "../../Kiln"),
        ("example.com/../../x.y/v1", "Kiln"),
        ("example.com/v1", "Kiln"),
    ] {
        write(folder.path(), &[("a.yaml", &object(api_version, kind, ""))]);
        let checked = run(&folder, &format!("check --schema-location {TEMPLATE} a.yaml"));
        assert_eq!(checked.errors, "");
        assert!(checked.out.contains(" 0 accepted"), "{}", checked.out);
    }
}

#[test]
fn a_wrong_template_is_refused_before_anything_is_checked() {
    for (template, words) in [
        ("s/{{.Kind}}.json", "{{.Kind}} is none of the variables .Group"),
        ("s/{{.ResourceKind.json", "is not closed"),
        ("http://{{.Group}}/a.json", "a host without variables"),
        ("http://127.0.0.1{{.KindSuffix}}/a.json", "a host without variables"),
        ("ftp://127.0.0.1/a", "must start with https://"),
    ] {
        crate::pipe(GOOD, &format!("check --schema-location {template}")).says(2, words);
    }
}

#[test]
fn a_change_is_judged_against_the_earlier_form() {
    let rule = json!([{"rule": "self == oldSelf", "message": "is fixed"}]);
    let heat = json!({"type": "integer", "x-kubernetes-validations": rule});
    let (old, new) = (kiln("spec: {heat: 1}"), kiln("spec: {heat: 2}"));
    let schema = schema(closed(json!({"heat": heat}))).to_string();
    let folder = project(&[(FILE, &schema), ("old/a.yaml", &old), ("a.yaml", &new)]);
    let flags = "check --schema-location s --old old a.yaml";
    run(&folder, flags).says(1, "is fixed");
    write(folder.path(), &[("old/a.yaml", &old.replace("/v1", "/v1beta1"))]);
    run(&folder, flags).says(0, "how the earlier version is converted");
}

#[test]
fn the_unknown_scope_is_held_against_no_resource() {
    let elsewhere = kiln("  namespace: nowhere");
    check(&kiln_schema(), &elsewhere, "--complete --deny-warnings").says(0, "1 accepted");
}

#[test]
fn a_pod_template_gets_advice_unless_it_is_a_patch() {
    let pod = json!({"containers": {}, "restartPolicy": {}, "nodeName": {}, "hostNetwork": {}});
    let schema = schema(closed(json!({"spec": closed(pod)}))).to_string();
    let check = |rest| {
        let container =
            format!("{{name: a, volumeMounts: [{{name: data, mountPath: /a}}], {rest}}}");
        check(
            &schema,
            &kiln(&format!("spec: {{spec: {{containers: [{container}]}}}}")),
            "--deny-warnings",
        )
    };
    check("image: a").says(1, "a Pod made from this template would be refused");
    check("").says(0, "1 accepted");
}

#[test]
fn a_policy_on_the_group_is_said_not_to_have_run() {
    let policy = |group: &str| {
        let rule = format!(
            "{{apiGroups: [{group}], apiVersions: [v1], operations: [CREATE], resources: [kilns]}}"
        );
        let spec = format!(
            "spec: {{matchConstraints: {{resourceRules: [{rule}]}}, validations: [{{expression: 'false'}}]}}"
        );
        let policy = object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", &spec);
        check(&kiln_schema(), &format!("{policy}---\n{}", kiln("")), "--deny-warnings")
    };
    policy("example.com").says(1, "without the admission policies on its group");
    policy("example.org").says(0, "2 accepted");
}

#[test]
fn kubeconform_holds_to_a_closed_object_without_strict_too() {
    let (typo, stray) = (kiln("spec: {haet: 1}"), kiln("sepc: {}"));
    let folder = project(&[(FILE, &kiln_schema()), ("typo.yaml", &typo), ("stray.yaml", &stray)]);
    let kubeconform =
        |rest| run(&folder, &format!("kubeconform -schema-location {TEMPLATE} {rest}"));
    kubeconform("typo.yaml").says(1, r#"may not have the field "haet""#);
    kubeconform("-strict typo.yaml").says(1, r#"did you mean "heat""#);
    kubeconform("-summary stray.yaml").says(0, "Valid: 1");
    kubeconform("-strict stray.yaml").says(1, "sepc");
}

#[test]
fn kubeconform_excuses_a_missing_schema_but_no_broken_one() {
    let folder = project(&[(FILE, "{"), ("a.yaml", &kiln("")), ("b.yaml", crate::WIDGET)]);
    let flags = format!("kubeconform -summary -ignore-missing-schemas -schema-location {TEMPLATE}");
    run(&folder, &format!("{flags} a.yaml")).says(1, &format!("failed validation: {FILE}: is not"));
    run(&folder, &format!("{flags} -skip Kiln a.yaml b.yaml")).says(0, "Skipped: 2");
}

#[test]
fn kubeconform_without_default_wants_a_schema_of_a_built_in_kind() {
    let folder = project(&[("a.yaml", GOOD), ("bad.yaml", crate::BAD)]);
    let kubeconform =
        |rest| run(&folder, &format!("kubeconform -summary -schema-location s {rest}"));
    kubeconform("a.yaml").says(1, "could not find schema for ConfigMap");
    kubeconform("-schema-location default a.yaml").says(0, "Valid: 1");
    kubeconform("-ignore-missing-schemas bad.yaml").says(1, "Invalid: 1");
    write(folder.path(), &[("s/v3.8.0-standalone/configmap-v1.json", r#"{"type": "object"}"#)]);
    kubeconform("-kubernetes-version 3.8.0 a.yaml bad.yaml").says(1, "Valid: 1, Invalid: 1");
}

#[test]
fn a_file_for_a_program_gets_its_schema_only_in_kubeconform() {
    let text =
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nspec: {heat: 1}\n";
    let file = "s/kustomize.config.k8s.io/kustomization_v1beta1.json";
    let folder = project(&[(file, &kiln_schema()), ("a.yaml", text)]);
    run(&folder, "kubeconform -summary -schema-location s a.yaml").says(0, "Valid: 1");
    run(&folder, "check --schema-location s a.yaml").says(0, "no cluster serves this");
}
