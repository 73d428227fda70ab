//! Which fields are pointers in Go, and so tell `0` from unset. OpenAPI does not say.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::catalog::{self, Fact, Releases};

const PACKAGE_ROOTS: [&str; 4] = [
    "api",
    "apimachinery/pkg/apis",
    "apiextensions-apiserver/pkg/apis",
    "kube-aggregator/pkg/apis",
];

#[derive(Default)]
struct GoStruct {
    pointers: BTreeMap<String, bool>,
    embedded: Vec<String>,
}

type Package = BTreeMap<String, GoStruct>;

pub fn read(modules: &Path, release: Releases) -> Result<Vec<Fact<3>>> {
    let mut packages = BTreeMap::new();
    let mut facts = Vec::new();
    for ([owner, field, shape], releases) in catalog::fields()?.facts {
        let Some((package, name)) = owner.split_once('.') else { continue };
        if releases & release == 0 || shape.starts_with(['[', '{']) {
            continue;
        }
        if !packages.contains_key(package) {
            packages.insert(package.to_owned(), read_package(modules, package)?);
        }
        if let Some(pointer) = is_pointer(&packages[package], name, &field) {
            facts.push([owner, field, if pointer { "pointer" } else { "plain" }.into()]);
        }
    }
    Ok(facts)
}

fn is_pointer(package: &Package, name: &str, field: &str) -> Option<bool> {
    if name == "TypeMeta" {
        return matches!(field, "apiVersion" | "kind").then_some(false);
    }
    let found = package.get(name)?;
    let inherited = || found.embedded.iter().find_map(|name| is_pointer(package, name, field));
    found.pointers.get(field).copied().or_else(inherited)
}

fn read_package(modules: &Path, name: &str) -> Result<Package> {
    let mut package = Package::new();
    let folders = PACKAGE_ROOTS.iter().map(|root| modules.join(root).join(name));
    for folder in folders.filter(|folder| folder.is_dir()) {
        for file in fs::read_dir(folder)? {
            let file = file?;
            let name = file.file_name().to_string_lossy().into_owned();
            if name.ends_with(".go") && !name.contains("generated") {
                read_structs(&fs::read_to_string(file.path())?, &mut package);
            }
        }
    }
    Ok(package)
}

/// Relies on gofmt's layout: one field to a line, as name, type and tags.
fn read_structs(source: &str, package: &mut Package) {
    let mut current = None;
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let (declaration, tags) = line.split_once('`').unwrap_or((line, ""));
        let words: Vec<&str> = declaration.split_whitespace().collect();
        if let ["type", name, "struct", ..] = words[..] {
            current = Some(name);
        }
        let json = tags.split_once("json:\"").and_then(|(_, tag)| tag.split([',', '"']).next());
        let (Some(owner), Some(json), Some(go_type)) = (current, json, words.last()) else {
            continue;
        };
        let owner = package.entry(owner.into()).or_default();
        if json.is_empty() {
            owner.embedded.extend(go_type.rsplit(['.', '*']).next().map(String::from));
        } else {
            owner.pointers.insert(json.into(), go_type.starts_with('*'));
        }
    }
}
