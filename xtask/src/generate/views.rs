//! The typed views: a module for each API version, and an accessor for each field.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use super::model::{Field, Holder, Model, short};

const KEYWORDS: [&str; 9] =
    ["continue", "enum", "for", "if", "in", "match", "ref", "static", "type"];

pub fn files(model: &Model) -> BTreeMap<String, String> {
    let mut modules: BTreeMap<String, String> = BTreeMap::new();
    for (id, name) in model.types.iter().enumerate() {
        let code =
            modules.entry(module(name)).or_insert_with(|| "use crate::model::view::*;\n".into());
        code.push_str(&format!(
            "\nview! {{ {} = {id};\n{}}}\n",
            short(name),
            accessors(model, name)
        ));
    }
    let index = modules.keys().map(|name| format!("pub(crate) mod {name};\n")).collect();
    let files = modules.into_iter().map(|(name, code)| (format!("views/{name}.rs"), code));
    files.chain([("views/mod.rs".into(), index)]).collect()
}

/// `core_v1`, of `core/v1.Pod`.
fn module(type_name: &str) -> String {
    type_name.split('.').next().unwrap_or(type_name).replace('/', "_")
}

/// A field whose shape changed is seen in its newest shape.
fn accessors(model: &Model, owner: &str) -> String {
    let mut ids: Vec<usize> = model.fields_of(owner).collect();
    ids.sort_by_key(|&id| model.fields[id].releases);
    let newest: BTreeMap<String, usize> =
        ids.into_iter().map(|id| (snake(&model.fields[id].name), id)).collect();
    let lines = newest.into_iter().map(|(name, id)| {
        let suffix = if KEYWORDS.contains(&name.as_str()) { "_" } else { "" };
        format!("    {name}{suffix} {} {id}: {},\n", name.to_uppercase(), view(&model.fields[id]))
    });
    lines.collect()
}

/// Keeps acronyms whole: `clusterIPs` is `cluster_ips`.
fn snake(name: &str) -> String {
    [("IPs", "Ips"), ("CIDRs", "Cidrs"), ("URLs", "Urls"), ("WWNs", "Wwns"), ("IDs", "Ids")]
        .iter()
        .fold(name.to_owned(), |name, (acronym, word)| name.replace(acronym, word))
        .to_snake_case()
}

fn view(field: &Field) -> String {
    let item = match field.scalar() {
        Some((_, view)) => view.into(),
        None if module(&field.item) == module(&field.owner) => short(&field.item).into(),
        None => format!("super::{}::{}", module(&field.item), short(&field.item)),
    };
    match field.holder {
        Holder::Plain | Holder::Pointer => item,
        Holder::List => format!("List<{item}>"),
        Holder::Map => format!("Map<{item}>"),
        Holder::MapOfLists => format!("Map<List<{item}>>"),
    }
}
