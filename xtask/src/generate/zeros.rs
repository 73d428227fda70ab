//! Which zeros the server's JSON has. Apart from the schema table, since a verdict needs none.

use anyhow::Result;

use super::model::Model;
use crate::catalog::{self, Releases};

const LISTS: [(&str, &str); 2] = [
    ("written", "Written even when zero, nil or empty"),
    ("omitted", "Left out when zero, even as a struct or a time"),
];

pub fn file(model: &Model) -> Result<String> {
    let zeros = catalog::zeros()?;
    let mut lists = Vec::new();
    for (word, meaning) in LISTS {
        let mut rows = String::new();
        for ([owner, name, _], &releases) in zeros.facts.iter().filter(|(it, _)| it[2] == word) {
            let releases = widened(releases, zeros.releases());
            for id in model.fields_of(owner).filter(|&id| model.fields[id].name == *name) {
                rows.push_str(&format!("    ({id}, {releases:#x}), // {owner} {name}\n"));
            }
        }
        lists.push(format!(
            "/// {meaning}. A field's id and a release mask, sorted by the id.\n\
             pub(crate) static {}: &[(u16, u32)] = &[\n{rows}];\n",
            word.to_uppercase()
        ));
    }
    Ok(lists.join("\n"))
}

/// A release whose source was not read is like the one before it, or else like the oldest that was.
fn widened(releases: Releases, read: Releases) -> Releases {
    let oldest = 1 << read.trailing_zeros();
    let known = if releases & oldest == 0 { releases } else { releases | (oldest - 1) };
    (0..Releases::BITS).fold(known, |all, bit| all | ((all << 1) & (1 << bit) & !read))
}
