//! How `kubectl apply` merges each field. Apart from the schema table, which the policy carries.

use anyhow::{Result, bail};

use super::model::Model;
use crate::catalog;

const HINT: &str = "\
/// `Patch…` is for client-side apply, and `Apply…` for server-side apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    /// The items of this list are matched by this field.
    PatchKey(&'static str),
    /// This map, or each item of this list, keeps only the keys that the manifest has.
    PatchRetainsKeys,
    PatchReplaces,
    /// The items of this list are matched by these fields, and must differ in them.
    ApplyKeys(&'static [&'static str]),
    /// The items of this list must differ.
    ApplySet,
    ApplyReplaces,
}
";

pub fn file(model: &Model) -> Result<String> {
    let mut rows = String::new();
    for ([owner, name, word], releases) in catalog::merges()?.facts {
        let hint = match word.split_once('=').unwrap_or((&word, "")) {
            ("patch-key", key) => format!("PatchKey({key:?})"),
            ("patch-retains-keys", _) => "PatchRetainsKeys".into(),
            ("patch-replaces", _) => "PatchReplaces".into(),
            ("apply-keys", keys) => format!("ApplyKeys(&{:?})", Vec::from_iter(keys.split(','))),
            ("apply-set", _) => "ApplySet".into(),
            ("apply-replaces", _) => "ApplyReplaces".into(),
            _ => bail!("merges.txt: unknown word {word}"),
        };
        for id in model.fields_of(&owner).filter(|&id| model.fields[id].name == name) {
            rows.push_str(&format!("    ({id}, {releases:#x}, Hint::{hint}), // {owner} {name}\n"));
        }
    }
    Ok(format!(
        "{HINT}\n/// A field's id and a release mask, sorted by the id.\n\
         pub(crate) static HINTS: &[(u16, u32, Hint)] = &[\n{rows}];\n"
    ))
}
