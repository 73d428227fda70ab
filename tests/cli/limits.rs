//! Input past a limit is refused with a message that names the limit.

use crate::oversized::oversized;
use crate::{object, pipe, run};

fn data(value: &str) -> String {
    object("v1", "ConfigMap", &format!("data:\n  {value}"))
}

#[test]
fn nesting_has_a_limit_in_every_style() {
    let brackets = "[".repeat(100_000) + &"]".repeat(100_000);
    let json = format!(r#"{{"kind": "ConfigMap", "data": {brackets}}}"#);
    let aliases = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n  ", level - 1));
    let aliases = format!("a0: &a0 x\n  {}", aliases.collect::<String>());
    for text in [data(&brackets), data(&"- ".repeat(100_000)), data(&aliases), json.clone()] {
        pipe(text, "check").says(1, "limit of 125 levels");
    }
    let payload = format!(r#"{{"request": {{"operation": "CREATE", "object": {json}}}}}"#);
    pipe(payload, "review").says(2, "limit of 125 levels");
}

#[test]
fn aliases_expand_only_so_far() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n  ", format!("*a{}, ", n - 1).repeat(10));
    let bomb = format!("a0: &a0 {}\n  {}", "x".repeat(100), (1..10).map(level).collect::<String>());
    pipe(data(&bomb), "check").says(1, "limit of 4 MiB");
    pipe(data("a: &a [*a]"), "check").says(1, "inside its own anchor");
}

#[test]
fn size_has_our_limit_and_the_servers() {
    pipe(data(&format!("a: {}", "x".repeat(17 << 20))), "check").says(1, "limit of 16 MiB");
    let aliased = format!("a: &a {}\n  b: [{}]", "x".repeat(1 << 16), "*a, ".repeat(50));
    pipe(data(&aliased), "check").says(1, "limit for a request is 3 MiB");
}

#[test]
fn findings_past_the_limit_are_counted() {
    let keys: String = (0..130).map(|number| format!("bad key {number}: x\n  ")).collect();
    let checked = pipe(data(&keys), "check");
    checked.says(1, "30 more in ConfigMap demo");
    assert_eq!(checked.out.matches("error: ").count(), 100);
}

#[test]
fn findings_too_many_to_word_are_counted_too() {
    let unknown: String = (0..10_100).map(|number| format!("key{number}: x\n")).collect();
    pipe(object("v1", "ConfigMap", &unknown), "check").says(1, "10000 more in ConfigMap demo");
}

#[test]
fn maps_in_lists_have_a_limit() {
    let containers = "{},".repeat(200_000);
    let pod =
        format!(r#"{{"apiVersion":"v1","kind":"Pod","spec":{{"containers":[{containers}{{}}]}}}}"#);
    pipe(pod, "check").says(1, "limit of 200000 maps");
}

#[test]
fn a_long_key_is_cut_short_in_a_path() {
    let checked = pipe(data(&format!("? {}\n  : x", "k".repeat(5000))), "check");
    checked.says(1, &format!("data[{}]", "k".repeat(1024)));
}

#[test]
fn each_oversized_input_gets_its_answer() {
    let answers = [
        ("alias-bomb.yaml", 1, "limit of 4 MiB"),
        ("nesting-100000-flow.yaml", 1, "limit of 125 levels"),
        ("nesting-100000.json", 1, "limit of 125 levels"),
        ("scalar-50mb.yaml", 1, "limit of 16 MiB"),
        ("pod-10000-invalid-env.yaml", 1, "9900 more in Pod many-env"),
        ("pod-20000-env.yaml", 0, "1 accepted"),
        ("pod-2000-env.yaml", 0, "1 accepted"),
        ("service-5000-ports.yaml", 0, "1 accepted"),
        ("service-500-ports.yaml", 0, "1 accepted"),
        ("stream-100000-configmaps.yaml", 0, "100000 accepted"),
        ("stream-10000-configmaps.yaml", 0, "10000 accepted"),
    ];
    let folder = oversized(env!("CARGO_MANIFEST_DIR"));
    assert_eq!(folder.path().read_dir().unwrap().count(), answers.len());
    for (file, status, words) in answers {
        run(&folder, &format!("check {file}")).says(status, words);
    }
}

#[test]
fn a_list_has_a_limit_on_items_and_on_findings_described() {
    let list =
        |items: String| format!(r#"{{"apiVersion":"v1","kind":"List","items":[{items}{{}}]}}"#);
    pipe(list("0,".repeat(200_000)), "check").says(1, "limit of 200000 items");
    let checked = pipe(list("{},".repeat(5_000)), "check -o json").json();
    let findings = |item: usize| checked["objects"][item]["findings"].as_array().unwrap().len();
    assert_eq!((findings(4_999), findings(5_000)), (2, 1));
    assert_eq!(checked["objects"][5_000]["omitted"], 1);
}
