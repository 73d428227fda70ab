//! The formats that a repository's host reads.

use serde_json::Value;

use crate::{BAD, GOOD, object, pipe, project, run};

fn limited() -> [(&'static str, String); 3] {
    let range = "spec: {limits: [{type: Container, max: {cpu: 1}}]}";
    let pod = "spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]}";
    [
        (".git", "gitdir: elsewhere".into()),
        ("deploy/limits.yaml", object("v1", "LimitRange", range)),
        ("deploy/pod.yaml", object("v1", "Pod", pod)),
    ]
}

fn results(sarif: &Value) -> &Vec<Value> {
    sarif["runs"][0]["results"].as_array().unwrap()
}

#[test]
fn paths_count_from_the_root_however_they_were_named() {
    let files = limited();
    let folder = project(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let (deploy, outside) = (folder.path().join("deploy"), project(&[]));
    let whole = deploy.to_str().unwrap();
    for (here, path) in [(&*deploy, "."), (&deploy, "../deploy/"), (outside.path(), whole)] {
        let output = |format| run(here, &format!("check -o {format} {path}"));
        output("github").says(1, "file=deploy/pod.yaml,");
        output("github").says(1, "at deploy/limits.yaml:1");
        output("markdown").says(1, "<code>deploy/pod.yaml:5</code>");
        assert_eq!(output("gitlab").json()[0]["location"]["path"], "deploy/pod.yaml");
        let sarif = output("sarif").json();
        let uri = |key| &results(&sarif)[0][key][0]["physicalLocation"]["artifactLocation"]["uri"];
        assert_eq!(uri("locations"), "deploy/pod.yaml");
        assert_eq!(uri("relatedLocations"), "deploy/limits.yaml");
    }
    run(&deploy, "check .").says(1, "--> pod.yaml");
}

#[test]
fn fingerprints_are_unique_and_outlast_moved_lines() {
    let text = format!("{BAD}---\n{BAD}---\n{}", BAD.replace("Bad", "Worse"));
    let prints = |text: &str| {
        let (sarif, gitlab) =
            (pipe(text, "check -o sarif").json(), pipe(text, "check -o gitlab").json());
        let of_sarif =
            results(&sarif).iter().map(|it| &it["partialFingerprints"]["kubeverdict/v1"]);
        let of_gitlab = gitlab.as_array().unwrap().iter().map(|it| &it["fingerprint"]);
        assert!(of_sarif.eq(of_gitlab.clone()));
        Vec::from_iter(of_gitlab.map(|it| it.as_str().unwrap().to_owned()))
    };
    let before = prints(&text);
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), before.len());
    assert!(before.len() >= 3);
    assert_eq!(prints(&format!("{GOOD}---\n{text}")), before);
}

#[test]
fn past_the_hosts_limits_what_fails_is_kept() {
    let warned = |number| format!("{GOOD}  name: good{number}\n---\n");
    let text = String::from_iter((0..5010).map(warned)) + BAD;
    let sarif = pipe(&text, "check -o sarif");
    sarif.says(1, "11 findings left out");
    let answer = sarif.json();
    assert_eq!(results(&answer).len(), 5000);
    assert_eq!(results(&answer).last().unwrap()["level"], "error");
    let page = pipe(&text, "check -o markdown");
    page.says(1, "|---|---|---|\n| **error** `name/invalid` |");
    page.says(1, "4811 findings left out");
    assert!(page.out.len() < 65_536);
}

#[test]
fn users_text_stays_text_in_markdown() {
    let name = "<img src=x> [a](http://b.c) `|` *d* @e www.f.g &lt; $h$ \\\\ \\n# i";
    let folder = project(&[("a|`b`.yaml", &BAD.replace("Bad", &format!("\"{name}\"")))]);
    let page = run(&folder, "check -o markdown .").out;
    let row = page.lines().last().unwrap();
    let texts: Vec<&str> =
        row.split("<code>").skip(1).map(|it| it.split_once("</code>").unwrap().0).collect();
    assert_eq!((texts.len(), row.matches('|').count()), (2, 4), "{row}");
    for text in texts {
        assert!(!["://", "www.", " @", "&lt;"].iter().any(|part| text.contains(part)), "{text}");
        assert!(!text.replace("<!---->", "").contains(['<', '[', '`', '*', '\\', '$']), "{text}");
    }
}

#[test]
fn a_clean_run_gives_an_empty_report() {
    assert_eq!(pipe(GOOD, "check -o gitlab").json(), serde_json::json!([]));
    assert!(pipe(GOOD, "check -o markdown").out.starts_with("### kubeverdict passed\n"));
    pipe(BAD, "check -o sarif --ignore name").says(0, "1 finding ignored");
}
