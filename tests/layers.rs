//! Each folder of `src/` uses only the layers before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 7] = ["model", "diagnostic", "cel", "server", "project", "rehearse", "hosts"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The paths in `code` that lead up, or round by the crate's root. It is `depth` modules deep in its layer.
fn trespasses(code: &str, layer: usize, depth: usize) -> Vec<String> {
    let (mut found, mut inline_depth) = (Vec::new(), 0);
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        match line {
            "}" => inline_depth = 0,
            _ if line.contains("mod ") && line.ends_with('{') => inline_depth += 1,
            _ => {}
        }
        let is_allowed = |rest: &str| {
            let first = rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            LAYERS[..=layer].contains(&first)
        };
        let climbs_out = line.contains(&"super::".repeat(depth + inline_depth + 1));
        if climbs_out || !line.split("crate::").skip(1).all(is_allowed) {
            found.push(line.trim().to_owned());
        }
    }
    found
}

#[test]
fn no_path_leads_up_or_round() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files(&source) {
        let inner = file.strip_prefix(&source).unwrap();
        if inner == Path::new("lib.rs") || inner == Path::new("main.rs") {
            continue;
        }
        let layer = LAYERS.iter().position(|layer| inner.starts_with(layer));
        let layer = layer.unwrap_or_else(|| panic!("{inner:?} is in no layer"));
        let depth = inner.components().count() - 1 - usize::from(inner.ends_with("mod.rs"));
        let found = trespasses(&fs::read_to_string(&file).unwrap(), layer, depth);
        assert!(found.is_empty(), "{inner:?} leaves its layer: {found:?}");
    }
}

#[test]
fn each_way_out_of_a_layer_is_noticed() {
    for line in [
        "use crate::server::Request;",
        "use crate::Settings;",
        "use crate::{model, hosts};",
        "use super::super::server;",
        "let x = crate::model::a(crate::project::b());",
    ] {
        assert_eq!(trespasses(line, 1, 1), [line]);
    }
    assert!(trespasses("use crate::model::Object;\nuse super::Code;", 1, 1).is_empty());
}
