//! What only the Go source says: which fields are pointers, and so tell `0` from unset, which
//! zeros are written, and when each version of a kind is deprecated.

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

#[derive(Clone, Copy)]
struct GoField {
    is_pointer: bool,
    /// None for `omitempty`, which nearly all fields are.
    zero: Option<&'static str>,
}

#[derive(Default)]
struct GoStruct {
    fields: BTreeMap<String, GoField>,
    embedded: Vec<String>,
    deprecated_from: Option<String>,
}

type Package = BTreeMap<String, GoStruct>;

#[derive(Default)]
pub struct Facts {
    pub pointers: Vec<Fact<3>>,
    pub zeros: Vec<Fact<3>>,
    pub deprecations: Vec<Fact<2>>,
}

pub fn read(modules: &Path, release: Releases) -> Result<Facts> {
    let mut packages = BTreeMap::new();
    let mut facts = Facts::default();
    for ([owner, field, shape], releases) in catalog::fields()?.facts {
        let Some((package, name)) = owner.split_once('.') else { continue };
        if releases & release == 0 {
            continue;
        }
        if !packages.contains_key(package) {
            packages.insert(package.to_owned(), read_package(modules, package)?);
        }
        if let Some(minor) =
            packages[package].get(name).and_then(|found| found.deprecated_from.clone())
        {
            facts.deprecations.push([owner.clone(), minor]);
        }
        let Some(GoField { is_pointer, zero }) = find_field(&packages[package], name, &field)
        else {
            continue;
        };
        facts.zeros.extend(zero.map(|zero| [owner.clone(), field.clone(), zero.into()]));
        if !shape.starts_with(['[', '{']) {
            facts.pointers.push([
                owner,
                field,
                if is_pointer { "pointer" } else { "plain" }.into(),
            ]);
        }
    }
    Ok(facts)
}

fn find_field(package: &Package, name: &str, field: &str) -> Option<GoField> {
    if name == "TypeMeta" {
        return matches!(field, "apiVersion" | "kind")
            .then_some(GoField { is_pointer: false, zero: None });
    }
    let found = package.get(name)?;
    let inherited = || found.embedded.iter().find_map(|name| find_field(package, name, field));
    found.fields.get(field).copied().or_else(inherited)
}

fn read_package(modules: &Path, name: &str) -> Result<Package> {
    let mut package = Package::new();
    let folders = PACKAGE_ROOTS.iter().map(|root| modules.join(root).join(name));
    for folder in folders.filter(|folder| folder.is_dir()) {
        for file in fs::read_dir(folder)? {
            let file = file?;
            let name = file.file_name().to_string_lossy().into_owned();
            if name.contains("lifecycle") {
                read_deprecations(&fs::read_to_string(file.path())?, &mut package);
            } else if name.ends_with(".go") && !name.contains("generated") {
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
        let tag = tags.split_once("json:\"").and_then(|(_, tag)| tag.split('"').next());
        let (Some(owner), Some(tag), Some(go_type)) = (current, tag, words.last()) else {
            continue;
        };
        let (json, options) = tag.split_once(',').unwrap_or((tag, ""));
        let owner = package.entry(owner.into()).or_default();
        if json.is_empty() {
            owner.embedded.extend(go_type.rsplit(['.', '*']).next().map(String::from));
        } else {
            let zero = match options {
                _ if options.contains("omitzero") => Some("omitted"),
                _ if options.contains("omitempty") => None,
                _ => Some("written"),
            };
            owner
                .fields
                .insert(json.into(), GoField { is_pointer: go_type.starts_with('*'), zero });
        }
    }
}

/// Finds `func (in *Kind) APILifecycleDeprecated() (major, minor int) { return 1, 22 }`.
fn read_deprecations(source: &str, package: &mut Package) {
    for method in source.split("\nfunc (in *").skip(1) {
        let Some((name, body)) = method.split_once(") APILifecycleDeprecated()") else { continue };
        let minor = body.split_once("return 1, ").and_then(|(_, rest)| rest.lines().next());
        package.entry(name.into()).or_default().deprecated_from = minor.map(String::from);
    }
}
