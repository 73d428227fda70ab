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

/// kubectl refuses these, and `check` does so only with the flag.
const REFUSED_ON_REQUEST: [(&str, &str); 4] = [
    ("identity-generatename-only.yaml", "--apply client"),
    ("list-empty.yaml", "--deny-unchecked"),
    ("stream-empty-file.yaml", "--deny-unchecked"),
    ("stream-only-comments.yaml", "--deny-unchecked"),
];

/// kubectl's parser fails on these and ours does not, as `docs/cli.md` says.
const KNOWN_DIFFERENCES: [&str; 2] =
    ["encoding-latin1-after-utf8-bom.yaml", "encoding-tab-on-blank-line.yaml"];

#[test]
fn files_mean_what_they_mean_to_kubectl() {
    let (folder, rows) = table("yaml");
    assert!(rows.len() > 100);
    for row in rows {
        let (file, wanted, kubectl) = (row[0].as_str(), row[1].as_str(), row[2].as_str());
        let status =
            |flags| run(&folder, &format!("check --kubernetes-version 1.34 {flags} {file}")).status;
        let on_request = REFUSED_ON_REQUEST.iter().find(|(name, _)| *name == file);
        match (wanted, on_request) {
            // The server takes both, and one of them is lost.
            ("accept", _) if file == "stream-same-object-twice.yaml" => {
                assert_eq!((status(""), status("--deny-warnings")), (0, 1))
            }
            ("accept", _) => assert_eq!(status("--deny-warnings --deny-unchecked"), 0, "{row:?}"),
            ("refuse", _) => assert_eq!(status(""), 1, "{row:?}"),
            ("flag", _) => assert_eq!((status(""), status("--deny-warnings")), (0, 1), "{row:?}"),
            ("either", Some((_, flag))) => {
                assert_eq!((status(""), status(flag)), (0, 1), "{row:?}")
            }
            ("either", None) => {
                let is_refused = (kubectl == "refuse") != KNOWN_DIFFERENCES.contains(&file);
                assert_eq!(status(""), i32::from(is_refused), "{row:?}");
            }
            _ => panic!("{row:?} wants nothing that is known"),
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
