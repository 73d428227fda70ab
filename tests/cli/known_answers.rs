//! The files in `tests/files`, whose answers were recorded with kubectl and a server of 1.34.

use std::fs;
use std::path::PathBuf;

use crate::run;

fn table(name: &str) -> (PathBuf, Vec<Vec<String>>) {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name);
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').map(String::from).collect());
    (folder, rows.collect())
}

#[test]
fn files_mean_what_they_mean_to_kubectl() {
    let (folder, rows) = table("yaml");
    assert!(rows.len() > 100);
    for row in rows {
        let status = |flags| {
            run(&folder, &format!("check --kubernetes-version 1.34 {flags} {}", row[0])).status
        };
        match row[1].as_str() {
            "accept" => assert_eq!(status(""), 0, "{row:?}"),
            "refuse" => assert_eq!(status(""), 1, "{row:?}"),
            "flag" => assert_eq!((status(""), status("--deny-warnings")), (0, 1), "{row:?}"),
            _ => assert!(status("") < 2, "{row:?}"),
        }
    }
}

#[test]
fn upgrades_are_judged_as_kubectl_applies_them() {
    let (folder, rows) = table("upgrades");
    assert!(rows.len() > 20);
    for row in rows {
        for (mode, answer) in [("client", &row[1]), ("server", &row[2])] {
            let files = format!("--old {0}.old.yaml {0}.new.yaml", row[0]);
            let run =
                run(&folder, &format!("check --kubernetes-version 1.34 --apply {mode} {files}"));
            assert_eq!(
                run.status,
                i32::from(answer == "refuse"),
                "{} ({mode}): {}",
                row[0],
                run.out
            );
        }
    }
}
