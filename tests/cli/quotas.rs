//! LimitRanges and ResourceQuotas among the checked files, and beside an export.

use assert_cmd::Command;

use crate::{Run, project, run, run_program};

fn manifest(api_version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!(
        "---\napiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: shop\n{rest}\n"
    )
}

fn quota(hard: &str) -> String {
    manifest("v1", "ResourceQuota", "share", &format!("spec: {{hard: {{{hard}}}}}"))
}

fn used(hard: &str, used: &str) -> String {
    quota(hard) + &format!("status: {{hard: {{{hard}}}, used: {{{used}}}}}\n")
}

fn range(name: &str, item: &str) -> String {
    manifest("v1", "LimitRange", name, &format!("spec: {{limits: [{{type: Container, {item}}}]}}"))
}

fn containers(resources: &str) -> String {
    format!("containers: [{{name: app, image: 'app:1', resources: {{{resources}}}}}]")
}

fn pod(name: &str, resources: &str) -> String {
    manifest("v1", "Pod", name, &format!("spec: {{{}}}", containers(resources)))
}

fn workload(kind: &str, name: &str, resources: &str, spec: &str) -> String {
    let pod = containers(resources);
    let template = format!("template: {{metadata: {{labels: {{a: b}}}}, spec: {{{pod}}}}}");
    let spec = format!("spec:\n  {spec}\n  selector: {{matchLabels: {{a: b}}}}\n  {template}");
    manifest("apps/v1", kind, name, &spec)
}

fn web(name: &str, replicas: u32) -> String {
    workload("Deployment", name, "", &format!("replicas: {replicas}"))
}

fn config(name: &str) -> String {
    manifest("v1", "ConfigMap", name, "")
}

fn claim(name: &str, size: &str) -> String {
    let spec = format!(
        "spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}"
    );
    manifest("v1", "PersistentVolumeClaim", name, &spec)
}

fn check(manifests: &[String]) -> Run {
    beside("", &[], manifests)
}

fn beside(flag: &str, others: &[String], manifests: &[String]) -> Run {
    let folder = project(&[("all.yaml", &manifests.concat()), ("other.yaml", &others.concat())]);
    let flag = if flag.is_empty() { String::new() } else { format!("{flag} other.yaml") };
    run(folder.path(), &format!("check --output json {flag} all.yaml"))
}

/// `NAME SEVERITY CODE` for each finding.
#[track_caller]
fn finds(run: &Run, expected: &[&str]) {
    let mut found = Vec::new();
    for object in run.json()["objects"].as_array().unwrap() {
        for finding in object["findings"].as_array().unwrap() {
            let words = [&object["name"], &finding["severity"], &finding["code"]];
            found.push(words.map(|word| word.as_str().unwrap()).join(" "));
        }
    }
    assert_eq!(found, expected, "{}", run.out);
}

#[test]
fn an_error_that_a_default_caused_names_it_and_its_limit_range() {
    let run =
        check(&[range("bounds", "default: {memory: 256Mi}"), pod("a", "requests: {memory: 1Gi}")]);
    run.says(1, "the default 256Mi");
    let finding = &run.json()["objects"][1]["findings"][0];
    assert_eq!((&finding["related"]["name"], &finding["line"]), (&"bounds".into(), &14.into()));

    let own = pod("a", "requests: {memory: 1Gi}, limits: {memory: 256Mi}");
    let run = check(&[range("bounds", "default: {memory: 256Mi}"), own]);
    assert!(run.status == 1 && !run.out.contains("the default"), "{}", run.out);
}

#[test]
fn rival_defaults_refuse_only_what_every_order_refuses() {
    let with =
        |object| check(&[range("a", "default: {cpu: 1}"), range("b", "default: {cpu: 3}"), object]);
    finds(&with(pod("p", "requests: {cpu: 1}")), &[]);
    finds(&with(pod("p", "requests: {cpu: 2}")), &["p advice limit-range/rival-defaults"]);
    finds(&with(workload("Deployment", "w", "requests: {cpu: 2}", "")), &[]);
    assert_eq!(with(pod("p", "requests: {cpu: 4}")).status, 1);

    let mut many: Vec<_> =
        (1..=5).map(|n| range(&format!("r{n}"), &format!("default: {{cpu: {n}}}"))).collect();
    many.extend([quota("limits.cpu: 9"), pod("p", "requests: {cpu: 2}")]);
    finds(&check(&many), &["p advice unchecked/rule"]);
}

#[test]
fn replicas_add_up_in_order_and_the_advice_names_the_others() {
    finds(&check(&[quota("pods: 5"), web("web", 3), web("cart", 2)]), &[]);
    let run = check(&[quota("pods: 4"), web("web", 3), web("cart", 2)]);
    finds(&run, &["cart advice quota/exceeded"]);
    let finding = &run.json()["objects"][2]["findings"][0];
    assert_eq!(finding["field"], "spec.replicas");
    assert_eq!(finding["related"]["name"], "share");
    assert_eq!(
        finding["message"],
        r#"there is room for 1 of its 2 Pods: the ResourceQuota "share" limits "pods" to 4, and they add 2 to the 3 taken by Deployment "web" (3)"#
    );
}

#[test]
fn defaults_count_and_a_workload_takes_only_the_pods_that_fit() {
    let large =
        workload("Deployment", "large", "requests: {cpu: 2}, limits: {cpu: 2}", "replicas: 2");
    let with = |small| {
        check(&[
            quota("cpu: 3"),
            range("r", "default: {cpu: 500m}"),
            large.clone(),
            web("small", small),
        ])
    };
    finds(&with(2), &["large advice quota/exceeded"]);
    finds(&with(3), &["large advice quota/exceeded", "small advice quota/exceeded"]);
}

#[test]
fn what_is_refused_repeated_or_a_hook_takes_nothing() {
    let hook =
        web("hook", 2).replace("  namespace:", "  annotations: {helm.sh/hook: test}\n  namespace:");
    let run = check(&[quota("pods: 2"), web("Bad", 2), hook, web("web", 2), web("web", 2)]);
    assert!(run.status == 1 && !run.out.contains("quota/"), "{}", run.out);
}

#[test]
fn an_object_is_refused_only_where_that_is_certain() {
    finds(&check(&[quota("configmaps: 1"), config("a"), config("b")]), &["b error quota/exceeded"]);
    finds(
        &check(&[config("a"), config("b"), quota("configmaps: 1")]),
        &["b advice quota/exceeded"],
    );
    finds(&check(&[quota("pods: 1"), web("web", 1), pod("p", "")]), &["p advice quota/exceeded"]);
    finds(&check(&[quota("pods: 0"), pod("p", "")]), &["p error quota/exceeded"]);
}

#[test]
fn a_stateful_sets_claims_count_once() {
    let claims = "replicas: 2\n  serviceName: db\n  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]";
    let with = |name| {
        check(&[
            quota("requests.storage: 2Gi"),
            claim(name, "1Gi"),
            workload("StatefulSet", "db", "", claims),
        ])
    };
    finds(&with("data-db-0"), &[]);
    finds(&with("other"), &["db advice quota/exceeded"]);
}

#[test]
fn custom_resources_are_counted_by_their_plural() {
    let definition = "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: mice.example.com}\nspec: {group: example.com, scope: Namespaced, names: {kind: Mouse, plural: mice}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}\n";
    let mouse = |name| manifest("example.com/v1", "Mouse", name, "");
    let run =
        check(&[definition.into(), quota("count/mice.example.com: 1"), mouse("a"), mouse("b")]);
    finds(&run, &["b error quota/exceeded"]);
}

#[test]
fn an_exports_usage_counts_only_against_what_is_known_to_be_new() {
    let full = || used("pods: 4", "pods: 4");
    let state = |others: &[String], manifests: &[String]| beside("--state", others, manifests);
    // The export has no Deployments, so these Pods may be the four.
    finds(&state(&[full()], &[web("web", 4)]), &[]);
    finds(&state(&[full()], &[web("web", 5)]), &["web advice quota/exceeded"]);
    finds(&state(&[full(), web("web", 1)], &[web("web", 1)]), &[]);
    finds(&state(&[full(), web("web", 1)], &[web("web", 2)]), &["web advice quota/exceeded"]);
    finds(&state(&[full(), web("web", 1)], &[web("new", 1)]), &["new advice quota/exceeded"]);
    finds(&state(&[full(), web("web", 2)], &[web("new", 1), web("web", 1)]), &[]);
    // The manifest's limit, and the export's usage.
    finds(&state(&[full(), web("web", 1)], &[quota("pods: 5"), web("web", 2)]), &[]);
    finds(
        &state(&[full(), web("web", 1)], &[quota("pods: 5"), web("web", 3)]),
        &["web advice quota/exceeded"],
    );
}

#[test]
fn what_is_deployed_stays_although_it_would_not_fit_now() {
    let over = || used("requests.storage: 1Gi", "requests.storage: 2Gi");
    for flag in ["--state", "--old"] {
        let deployed = [over(), claim("data", "2Gi")];
        finds(
            &beside(flag, &deployed, &[quota("requests.storage: 1Gi"), claim("data", "2Gi")]),
            &[],
        );
        let more = [quota("requests.storage: 3Gi"), claim("new", "2Gi"), claim("data", "2Gi")];
        finds(&beside(flag, &deployed, &more), &["new error quota/exceeded"]);
    }
}

#[test]
fn a_rollout_stalls_only_if_it_can_neither_start_nor_stop_a_pod() {
    let roll = |hard: u32, replicas| {
        let all =
            |tag| [quota(&format!("pods: {hard}")), web("web", replicas).replace("app:1", tag)];
        beside("--old", &all("app:1"), &all("app:2"))
    };
    finds(&roll(3, 3), &["web advice quota/stalls-rollout"]);
    finds(&roll(4, 3), &[]);
    finds(&roll(4, 4), &[]);

    let spelled = |unavailable: u32| {
        let spec = format!("strategy: {{rollingUpdate: {{maxUnavailable: {unavailable}}}}}");
        check(&[quota("pods: 2"), workload("Deployment", "web", "", &spec), web("later", 1)])
    };
    finds(&spelled(0), &["web advice quota/stalls-rollout"]);
    finds(&spelled(1), &[]);
}

#[test]
fn each_environment_has_its_own_sums_on_top_of_what_they_share() {
    let shared = quota("pods: 4") + &web("agent", 1);
    let files = [
        ("dev/web.yaml", &*web("web", 3)),
        ("prod/web.yaml", &web("web", 4)),
        ("shared/all.yaml", &shared),
    ];
    let run = run(project(&files).path(), "check --output json .");
    finds(&run, &["web advice quota/exceeded"]);
    assert_eq!(run.json()["objects"][1]["findings"][0]["code"], "quota/exceeded");
}

#[test]
fn the_sums_are_the_same_on_any_number_of_threads() {
    // Enough text for the file to be checked in several pieces.
    let padding = format!("#{}\n", "-".repeat(4000));
    let workloads: String =
        (0..60).map(|index| web(&format!("w{index}"), 1 + index % 3) + &padding).collect();
    let folder = project(&[("all.yaml", &(quota("pods: 90") + &workloads))]);
    let [one, many] = ["1", "8"].map(|threads| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
        program.env("RAYON_NUM_THREADS", threads);
        run_program(program, folder.path(), "check --output json all.yaml", b"").out
    });
    assert_eq!(one.matches("quota/exceeded").count(), 15);
    assert_eq!(one, many);
}
