//! `kubeverdict gates` is made from rows of data, while rules ask for gates in code. The two agree.

#![cfg(feature = "cli")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The gates that the server's code names: in rows that only list them, and anywhere else.
#[derive(Default)]
struct Named {
    only_to_list: BTreeSet<String>,
    to_act: BTreeSet<String>,
}

impl Named {
    fn in_server() -> Self {
        let mut named = Self::default();
        named.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/server"));
        assert!(named.only_to_list.len() > 30 && named.to_act.len() > 100);
        named
    }

    fn read(&mut self, path: &Path) {
        // A gate that only shapes the stored object changes no verdict.
        if path.ends_with("server/stored") {
            return;
        }
        if path.is_dir() {
            return fs::read_dir(path).unwrap().for_each(|entry| self.read(&entry.unwrap().path()));
        }
        let text = fs::read_to_string(path).unwrap();
        for (start, prefix) in text.match_indices("Gate::") {
            let name = text[start + prefix.len()..].split(|it: char| !it.is_alphanumeric()).next();
            let is_row = text[..start].trim_end().ends_with("Gated::rule(");
            let gates = if is_row { &mut self.only_to_list } else { &mut self.to_act };
            gates
                .extend(name.filter(|name| name.starts_with(char::is_uppercase)).map(String::from));
        }
    }
}

fn listed(minor: u8) -> Vec<String> {
    let mut gates = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    gates.args(["gates", "--output", "json", "--kubernetes-version", &format!("1.{minor}")]);
    let listing: Value = serde_json::from_slice(&gates.output().unwrap().stdout).unwrap();
    let gates = listing["gates"].as_array().unwrap().iter();
    gates.map(|gate| gate["name"].as_str().unwrap().into()).collect()
}

#[test]
fn each_gate_that_a_rule_asks_for_is_listed() {
    let (named, listed) = (Named::in_server(), (18..=37).flat_map(listed).collect());
    let missing = Vec::from_iter(named.to_act.difference(&listed));
    assert!(missing.is_empty(), "give {missing:?} a `Gated::rule` row in a kind's `GATED`");
}

#[test]
fn a_rule_asks_for_each_gate_that_a_row_lists() {
    let named = Named::in_server();
    let idle = Vec::from_iter(named.only_to_list.difference(&named.to_act));
    assert!(idle.is_empty(), "no rule asks for {idle:?}");
}

#[test]
fn a_gate_is_listed_only_in_the_releases_where_it_matters() {
    let is_listed = |minor| listed(minor).contains(&"DeclarativeValidation".into());
    assert_eq!([34, 35, 36].map(is_listed), [false, true, false]);
}
