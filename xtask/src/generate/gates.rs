//! Every feature gate, and its history as release masks.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::catalog;

pub fn file() -> Result<String> {
    let table = catalog::gates()?;
    let names: BTreeSet<&String> = table.facts.keys().map(|[name, ..]| name).collect();
    let variants: String = names.iter().map(|name| format!("    {name},\n")).collect();
    let rows = names.iter().map(|name| {
        let masks = ["alpha", "beta", "ga", "deprecated", "on", "locked"].map(|word| {
            let facts = table
                .facts
                .iter()
                .filter(|(fact, _)| fact[0] == **name && fact.contains(&word.into()));
            format!("{:#x}", facts.fold(0, |all, (_, releases)| all | releases))
        });
        format!("    History::new(Gate::{name}, {name:?}, [{}]),\n", masks.join(", "))
    });
    Ok(format!(
        "use crate::model::cluster::gates::History;\n\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]\n\
         #[allow(non_camel_case_types, clippy::upper_case_acronyms)]\n\
         pub(crate) enum Gate {{\n{variants}}}\n\n\
         /// In the order of `Gate`, which is by name.\n\
         pub(crate) static HISTORY: &[History] = &[\n{}];\n",
        rows.collect::<String>(),
    ))
}
