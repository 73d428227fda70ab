//! `--since` on repositories whose files have moved, or lie behind links and submodules.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{claim, git, locked};
use crate::{GOOD, project, run, write};

fn secret(value: &str) -> String {
    locked(&format!("stringData: {{a: {value}}}"))
}

fn commit(folder: &Path) {
    ["init -q", "add .", "commit -qm next"].iter().for_each(|step| git(folder, step));
}

fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = project(files);
    commit(folder.path());
    folder
}

#[test]
fn a_renamed_folder_or_file_keeps_its_earlier_form() {
    let folder = repository(&[("apps/web/a.yaml", &secret("b"))]);
    fs::remove_dir_all(folder.path().join("apps/web")).unwrap();
    write(folder.path(), &[("apps/store/b.yaml", &secret("c"))]);
    for path in ["apps/store", "./apps/store/b.yaml", "."] {
        run(&folder, &format!("check --since HEAD {path}"))
            .says(1, "1 changed, 0 unchanged, 0 replaced, 0 removed");
    }
    run(folder.path().join("apps/store"), "check --since HEAD . ../store/").says(1, "immutable");
}

#[test]
fn renamed_environments_each_keep_their_own() {
    let (prod, test) = (secret("b"), secret("c"));
    let folder = repository(&[("prod/web/a.yaml", &prod), ("test/web/a.yaml", &test)]);
    git(folder.path(), "mv prod/web prod/store");
    git(folder.path(), "mv test/web test/store");
    run(&folder, "check --since HEAD .").says(0, "2 unchanged");
    run(&folder, "check --since HEAD prod/store").says(0, "1 unchanged");
}

#[test]
fn what_changes_outside_the_checked_paths_is_neither_paired_nor_removed() {
    let folder = repository(&[("prod/a.yaml", &secret("b")), ("prod/data.yaml", &claim(""))]);
    fs::remove_file(folder.path().join("prod/data.yaml")).unwrap();
    write(folder.path(), &[("prod/a.yaml", &secret("d")), ("test/a.yaml", &secret("c"))]);
    run(&folder, "check --since HEAD test")
        .says(0, "1 created, 0 changed, 0 unchanged, 0 replaced, 0 removed");
}

#[cfg(unix)]
#[test]
fn links_lead_where_they_led_then() {
    use std::os::unix::fs::symlink;
    let folder = project(&[("one/a.yaml", &secret("b")), ("two/a.yaml", &secret("c"))]);
    let link = |target: &str, name: &str| {
        _ = fs::remove_file(folder.path().join(name));
        symlink(target, folder.path().join(name)).unwrap();
    };
    fs::create_dir(folder.path().join("prod")).unwrap();
    link("one", "current");
    link("../current/a.yaml", "prod/a.yaml");
    link("b.yaml", "prod/b.yaml");
    commit(folder.path());
    fs::remove_file(folder.path().join("prod/b.yaml")).unwrap();
    run(&folder, "check --since HEAD prod").says(0, "1 unchanged");
    link("two", "current");
    for path in ["prod", "prod/a.yaml", "current", "current/a.yaml"] {
        run(&folder, &format!("check --since HEAD {path}")).says(1, "immutable");
    }
}

#[test]
fn a_submodule_is_read_at_the_commit_that_its_superproject_had() {
    let (inner, outer) = (repository(&[("a.yaml", &secret("b"))]), repository(&[("a.yaml", GOOD)]));
    let add =
        format!("-c protocol.file.allow=always submodule add -q {} base", inner.path().display());
    git(outer.path(), &add);
    commit(outer.path());
    let base = outer.path().join("base");
    write(&base, &[("a.yaml", &secret("c"))]);
    commit(&base);
    for path in [".", "base", "base/a.yaml"] {
        run(&outer, &format!("check --since HEAD {path}")).says(1, "immutable");
    }
    run(&base, "check --since HEAD .").says(0, "1 unchanged");
    git(outer.path(), "mv base vendor");
    run(&outer, "check --since HEAD vendor").says(1, "immutable");
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let origin = repository(&[("a.yaml", GOOD)]);
    git(origin.path(), "branch stable");
    write(origin.path(), &[("b.yaml", &secret("b"))]);
    commit(origin.path());
    for revision in ["origin/stable", "stable", "HEAD~1"] {
        let clone = project(&[]);
        git(clone.path(), &format!("clone -q --depth 1 file://{} .", origin.path().display()));
        let check = || run(&clone, &format!("check --since {revision} ."));
        let first = check();
        first.says(2, "shallow");
        git(clone.path(), &(first.errors.split('`').nth(1).unwrap().replace("git ", "") + " -q"));
        check().says(0, "1 created, 0 changed, 1 unchanged");
    }
}

#[test]
fn only_a_whole_manifest_that_is_gone_is_removed() {
    let data = claim("");
    let kustomization = "patches: [{path: size.yaml}]";
    let folder = repository(&[
        ("a.yaml", GOOD),
        ("prod/data.yaml", &data),
        ("test/data.yaml", &data),
        ("test/kustomization.yaml", kustomization),
        ("test/size.yaml", &data),
    ]);
    fs::remove_file(folder.path().join("test/size.yaml")).unwrap();
    run(&folder, "check --since HEAD . --exclude prod").says(0, "0 removed");
    fs::remove_file(folder.path().join("prod/data.yaml")).unwrap();
    run(&folder, "check --since HEAD . --exclude prod").says(0, "0 removed");
    run(&folder, "check --since HEAD .").says(0, "prod/data.yaml:1");
    write(folder.path(), &[("prod/data.yaml", &format!("{data}: ["))]);
    run(&folder, "check --since HEAD .").says(1, "what is removed is unknown");
}
