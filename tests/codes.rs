//! Each code is well named and in use, its examples hold, and `docs/codes.md` lists it.

#![cfg(feature = "cli")]

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use kubeverdict::{Code, Project, Settings, Source};
use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn summary(code: Code) -> String {
    code.explanation().split("\n\n").next().unwrap().trim().replace('\n', " ")
}

#[test]
fn each_code_is_well_formed_and_declared_once() {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let mut seen = BTreeSet::new();
    for code in Code::all() {
        let (family, name) = code.as_str().split_once('/').unwrap_or_default();
        assert!(family.split('-').chain(name.split('-')).all(is_word), "{code} is no family/name");
        assert!(seen.insert(code), "{code} is declared twice");
        let summary = summary(code);
        assert!(summary.ends_with('.') && !summary.contains(". "), "{code}: not one sentence");
    }
}

/// The text of every file below `folder`, apart from those in `except`.
fn sources(folder: &Path, except: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: &Path| match path.is_dir() {
        true => sources(path, except),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    paths.filter(|path| path != except).map(|path| text(&path)).collect()
}

#[test]
fn each_code_is_used() {
    let (src, codes) = (Path::new(ROOT).join("src"), Path::new(ROOT).join("src/diagnostic/codes"));
    let (declarations, rest) = (sources(&codes, &src), sources(&src, &codes));
    let used: BTreeSet<&str> = rest.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    for code in Code::all() {
        let (before, _) = declarations.split_once(&format!("\"{code}\";")).unwrap();
        let constant = before.split_whitespace().nth_back(1).unwrap();
        assert!(used.contains(constant), "nothing reports {code}");
    }
}

/// A block of YAML, and its label: ``Wrong, with `DETAIL`:``.
struct Example<'a> {
    role: &'a str,
    detail: &'a str,
    text: &'a str,
}

fn examples(explanation: &str) -> Vec<Example<'_>> {
    let parts: Vec<&str> = explanation.split(":\n\n```yaml\n").collect();
    let examples = parts.windows(2).map(|pair| {
        let label = pair[0].lines().last().unwrap();
        Example {
            role: label.split([',', ' ']).next().unwrap(),
            detail: label.split('`').nth(1).unwrap_or_default(),
            text: pair[1].split_once("```").unwrap().0,
        }
    });
    examples.collect()
}

/// The code and message of each finding. Only flags need the command line.
fn findings(example: &Example, all: &[Example]) -> Vec<(String, String)> {
    if example.detail.is_empty() {
        let (settings, sources) = (Settings::default(), [Source::new("it.yaml", example.text)]);
        let verdicts = Project::new(&settings, &sources).check(sources[0]);
        let findings = verdicts.iter().flat_map(|it| &it.diagnostics).map(|it| &it.finding);
        return findings.map(|it| (it.code.to_string(), it.to_string())).collect();
    }
    let folder = TempDir::new().unwrap();
    let given = all.iter().filter(|it| it.role == "Given").map(|it| (it.detail, it.text));
    for (name, text) in given.chain([("it.yaml", example.text)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut check = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    check.current_dir(&folder).args(["check", "it.yaml", "--output", "json"]);
    let output = check.args(example.detail.split(' ')).output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let objects = answer["objects"].as_array().unwrap().iter();
    let findings = objects.flat_map(|object| object["findings"].as_array().unwrap());
    findings.map(|it| (it["code"].as_str().unwrap().into(), it["message"].to_string())).collect()
}

#[test]
fn a_wrong_example_gives_its_code_and_a_right_one_nothing() {
    let (mut count, mut failures) = (0, Vec::new());
    for code in Code::all() {
        let explanation = code.explanation();
        let all = examples(&explanation);
        assert_eq!(explanation.matches("```yaml").count(), all.len(), "{code}: one has no label");
        for example in all.iter().filter(|example| example.role != "Given") {
            let found = findings(example, &all);
            let holds = match example.role {
                "Wrong" => found.iter().any(|(given, _)| given == code.as_str()),
                _ => found.is_empty(),
            };
            count += 1;
            if !holds {
                failures.push(format!("{code}, {}: {found:?}", example.role));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(count >= 120, "only {count} examples were found");
}

const INTRODUCTION: &str = "# Codes

<!-- `make docs` writes this page from src/diagnostic/codes. -->

Every finding has a code, `family/name`, which names its kind of fault. A code stays the same across kinds,
releases and rewordings. It does not fix the severity: a fault that is an error in a Pod is advice in a
workload that the server accepts. `kubeverdict explain CODE` prints a section of this page.

The examples are for `kubeverdict check`, with the flags that they name.

| code | means |
|---|---|
";

#[test]
fn the_page_of_codes_is_current() {
    let (mut page, codes) = (String::from(INTRODUCTION), BTreeSet::from_iter(Code::all()));
    for &code in &codes {
        let anchor = code.as_str().replace('/', "");
        writeln!(page, "| [{code}](#{anchor}) | {} |", summary(code)).unwrap();
    }
    for code in codes {
        write!(page, "\n## {code}\n\n{}", code.explanation()).unwrap();
    }
    let path = Path::new(ROOT).join("docs/codes.md");
    if std::env::var_os("REWRITE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "run `make docs`");
}
