//! Writes `docs/kubeverdict.schema.json`, by which an editor knows the keys of `.kubeverdict.yaml`.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::fs;

use clap::Arg;
use serde_json::{Map, Value, json};

use super::keys::{FOR_THE_WHOLE_RUN, Role, is_list, is_switch, key_of, role_of};
use super::{command, rules};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

fn one_or_many(one: &Value, description: &str) -> Value {
    json!({"description": description, "anyOf": [one, {"type": "array", "items": one}]})
}

fn closed(keys: Map<String, Value>, required: &[&str]) -> Value {
    json!({"type": "object", "additionalProperties": false, "required": required, "properties": keys})
}

fn of_flag(flag: &Arg) -> Value {
    let description = flag.get_help().unwrap().to_string();
    let choices =
        Vec::from_iter(flag.get_possible_values().iter().map(|it| it.get_name().to_owned()));
    let mut one = match &*key_of(flag) {
        "ignore" => json!({"anyOf": [{"type": "string"}, rule()]}),
        _ if is_switch(flag) => json!({"type": "boolean"}),
        _ if flag.get_value_parser().type_id() == TypeId::of::<u64>() => json!({"type": "integer"}),
        _ if choices.is_empty() => json!({"type": "string"}),
        _ => json!({"enum": choices}),
    };
    if is_list(flag) {
        return one_or_many(&one, &description);
    }
    one["description"] = description.into();
    one
}

fn rule() -> Value {
    let descriptions = [
        "Codes or families",
        "The files, written as in .gitignore",
        "The object's kind; * stands for any text",
        "Its namespace, as it is written",
        "Its name",
        "Why, for whoever reads this file",
    ];
    let keys = rules::KEYS.iter().zip(descriptions);
    let keys =
        keys.map(|(key, text)| (key.to_string(), one_or_many(&json!({"type": "string"}), text)));
    closed(keys.collect(), &["code"])
}

fn schema() -> Value {
    let server = fs::read_to_string(format!("{DOCS}/settings.schema.json")).unwrap();
    let server: Value = serde_json::from_str(&server).unwrap();
    let names = server["properties"].as_object().unwrap().keys().filter(|key| *key != "name");
    let link = |key| json!({"$ref": format!("settings.schema.json#/properties/{key}")});
    let mut keys: Map<_, _> = names.map(|key| (key.clone(), link(key))).collect();
    let text = json!({"type": "string"});
    keys["kubernetesVersion"] =
        one_or_many(&text, "A release in quotes, a range such as 1.31..1.36, or a list");
    let command = command();
    let is_key = |flag: &&Arg| !matches!(role_of(&key_of(flag)), Role::Setting | Role::Refused(_));
    keys.extend(command.get_arguments().filter(is_key).map(|flag| (key_of(flag), of_flag(flag))));
    keys["paths"] =
        one_or_many(&text, "The files and folders that a plain kubeverdict check reads");
    keys["settings"]["description"] =
        "A settings file or a policy.yaml, under this file's own keys".into();

    let own =
        BTreeSet::from_iter(keys.keys().filter(|key| !FOR_THE_WHOLE_RUN.contains(&key.as_str())));
    let own =
        own.into_iter().map(|key| (key.clone(), json!({"$ref": format!("#/properties/{key}")})));
    let mut own: Map<_, _> = own.collect();
    own["paths"] = one_or_many(&text, "Its files, written as in .gitignore");
    let environments = json!({
        "description": "Settings for the files of each environment, on top of the shared ones",
        "type": "object",
        "additionalProperties": closed(own, &["paths"]),
    });
    keys.insert("environments".into(), environments);
    let mut schema = closed(keys, &[]);
    schema["$schema"] = server["$schema"].clone();
    schema["title"] = ".kubeverdict.yaml".into();
    schema
}

#[test]
fn the_schema_of_the_project_file_is_current() {
    let path = format!("{DOCS}/kubeverdict.schema.json");
    let text = serde_json::to_string_pretty(&schema()).unwrap() + "\n";
    if std::env::var_os("REWRITE_DOCS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "run `make docs`");
}
