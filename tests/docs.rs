//! The docs say what the product does.

#![cfg(feature = "cli")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BINARY: &str = env!("CARGO_BIN_EXE_kubeverdict");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn output_of(command: &mut Command) -> String {
    let output = command.current_dir(ROOT).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn the_readme_shows_a_real_diagnostic() {
    let readme = read("README.md");
    let (_, block) = readme.split_once("```console\n$ kubeverdict ").unwrap();
    let (arguments, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
    assert_eq!(output_of(Command::new(BINARY).args(arguments.split(' '))), shown);
}

#[test]
fn the_page_of_kinds_is_current() {
    let page = output_of(Command::new("python3").args(["conformance/kinds.py", BINARY]));
    assert!(page == read("docs/kinds.md"), "run `make docs`");
}

fn has_heading(page: &str, anchor: &str) -> bool {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#'));
    headings.map(|line| line.trim_start_matches(['#', ' '])).any(|heading| {
        let words = heading.to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "") == anchor
    })
}

#[test]
fn every_link_leads_somewhere() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.filter(|it| it.extension().unwrap() == "md").collect();
    pages.push(Path::new(ROOT).join("README.md"));
    for page in pages {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads =
                target.exists() && (anchor.is_empty() || has_heading(&read(target), anchor));
            assert!(leads, "{page:?} links to {link}");
        }
    }
}
