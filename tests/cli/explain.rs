//! `kubeverdict explain`.

use crate::pipe;

#[test]
fn a_code_is_explained_with_labelled_examples() {
    let page = pipe("", "explain field/immutable");
    page.says(0, "# field/immutable\n\nThe update changes");
    page.says(0, "Given `earlier.yaml`:\n\n```yaml\napiVersion");
    page.says(0, "Wrong, with `--old earlier.yaml`:\n\n```yaml\napiVersion");
    pipe("", "explain [name/invalid]").says(0, "Right:\n\n```yaml\napiVersion");
}

#[test]
fn a_family_is_listed_and_so_are_all() {
    let family = pipe("", "explain selector");
    family.says(0, "selector/misses-template");
    assert!(family.out.lines().all(|line| line.starts_with("selector/")), "{}", family.out);
    assert_eq!(pipe("", "explain").out.lines().count(), kubeverdict::Code::all().count());
}

#[test]
fn an_unknown_code_gets_the_nearest() {
    pipe("", "explain field/unknwon").says(2, "did you mean \"field/unknown\"");
}
