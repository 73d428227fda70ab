//! Holds the verdicts to the answers of real servers. `docs/conformance.md` defines the measures.

mod recorded;

use std::path::Path;
use std::process::Command;

/// The least share of a set's cases that must agree, by measure. No set may have a false refusal.
fn bars(set: &Path) -> &'static [&'static str] {
    if set.parent().is_some_and(|folder| folder.ends_with("found")) {
        return &["warnings=100"];
    }
    match set.file_prefix().and_then(|name| name.to_str()) {
        Some("create" | "public" | "reports") => &["verdict=100", "warnings=99.5"],
        Some("custom") => &["verdict=100", "fields=99"],
        Some("expressions") => &["fields=95"],
        Some("stored") => &["verdict=100"],
        _ => &["verdict=99.9", "fields=99.5"],
    }
}

/// The scorer's output, if the cases fall short.
fn shortfall(sets: &[&Path], only: &str, bars: &[&str]) -> Option<String> {
    let finest = bars.last().and_then(|bar| bar.split('=').next()).unwrap();
    let output = Command::new("python3")
        .arg(recorded::root().join("conformance/score.py"))
        .args(["--show", "3", "--measure", finest, "--only", only])
        .args(bars.iter().flat_map(|bar| ["--at-least", bar]))
        .args(sets)
        .args(["--", env!("CARGO_BIN_EXE_kubeverdict"), "review"])
        .output()
        .expect("the scorer needs python3");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let telling = text.lines().filter(|line| !line.contains("warnings 100.00%"));
    let telling: Vec<&str> = telling.collect();
    (!output.status.success())
        .then(|| format!("{sets:?} must reach {bars:?}:\n{}", telling.join("\n")))
}

#[test]
fn every_set_reaches_its_bars() {
    let sets = recorded::sets();
    let failures: Vec<String> =
        sets.iter().filter_map(|set| shortfall(&[set], "", bars(set))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_service_has_the_servers_verdict() {
    let sets = recorded::sets();
    let is_main = |set: &&Path| {
        ["create", "update", "public", "reports", "topics"]
            .iter()
            .any(|name| set.ends_with(format!("{name}.jsonl.gz")))
    };
    let sets: Vec<&Path> = sets.iter().map(|set| set.as_path()).filter(is_main).collect();
    if let Some(failure) = shortfall(&sets, "^Service ", &["verdict=100", "fields=99"]) {
        panic!("{failure}");
    }
}
