//! Admission policies among the checked files: what no recording of a server can show.

use super::*;

const POLICY_GROUP: &str = "apiVersion: admissionregistration.k8s.io/v1";
const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: app:latest
        env: [{name: PASSWORD, value: hunter2-hunter2}]
      - name: proxy
        image: proxy:1
";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: key, namespace: shop}\nstringData: {token: hunter2-hunter2}\n";

fn rules(resources: &str) -> String {
    format!(
        "[{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: [{resources}]}}]"
    )
}

/// `spec` and `binding` are the further fields of each, in flow style.
fn policy(family: &str, resources: &str, spec: &str, binding: &str) -> String {
    let (name, rules) = (family.to_lowercase(), rules(resources));
    format!(
        "---\n{POLICY_GROUP}\nkind: {family}AdmissionPolicy\nmetadata: {{name: {name}}}\n\
         spec: {{matchConstraints: {{resourceRules: {rules}}}, {spec}}}\n---\n\
         {POLICY_GROUP}\nkind: {family}AdmissionPolicyBinding\nmetadata: {{name: {name}}}\n\
         spec: {{policyName: {name}, {binding}}}\n"
    )
}

fn denying(resources: &str, spec: &str, binding: &str) -> String {
    policy("Validating", resources, spec, &format!("validationActions: [Deny], {binding}"))
}

fn requiring(resources: &str, expression: &str) -> String {
    denying(resources, &format!("validations: [{{expression: \"{expression}\"}}]"), "")
}

fn check(object: &str, others: &str, flags: &str) -> Run {
    let folder = project(&[("a.yaml", object), ("others.yaml", others)]);
    run(folder.path(), &format!("check {flags} a.yaml others.yaml"))
}

/// The first object's status, and each finding as `CODE@LINE`.
fn outcome(object: &str, others: &str, flags: &str) -> String {
    let all = check(object, others, &format!("-o json {flags}")).json();
    let (first, rest) = all["objects"].as_array().unwrap().split_first().unwrap();
    assert!(rest.iter().all(|other| other["status"] == "accepted"), "{all:#}");
    let findings = first["findings"].as_array().unwrap().iter();
    let findings = findings.map(|it| format!(" {}@{}", it["code"].as_str().unwrap(), it["line"]));
    first["status"].as_str().unwrap().to_owned() + &findings.collect::<String>()
}

#[test]
fn a_finding_stands_at_the_field_that_decided_and_points_at_the_policy() {
    let rule = "object.spec.template.spec.containers.all(c, !c.image.endsWith(':latest'))";
    let policy = requiring("deployments", rule);
    assert_eq!(outcome(DEPLOYMENT, &policy, ""), "refused policy/violated@11");
    check(DEPLOYMENT, &policy, "")
        .says(1, "see ValidatingAdmissionPolicy validating, at others.yaml:2");
    let filtered = "object.spec.template.spec.containers.filter(c, c.name == 'app').size() == 0";
    assert_eq!(
        outcome(DEPLOYMENT, &requiring("deployments", filtered), ""),
        "refused policy/violated@9"
    );
    let missing = "object.spec.template.spec.containers.all(c, c.env.size() > 0)";
    assert_eq!(
        outcome(DEPLOYMENT, &requiring("deployments", missing), ""),
        "refused policy/failed@13"
    );
}

#[test]
fn only_what_depends_on_an_unknown_is_unchecked() {
    for unknown in [
        "request.userInfo.username == 'ada'",
        "'admins' in request.userInfo.groups",
        "request.?userInfo.?username.orValue('') == 'ada'",
        "authorizer.group('').resource('pods').check('create').allowed()",
        "authorizer.requestResource.check('approve').allowed()",
        "has(namespaceObject.metadata.annotations)",
        "object.metadata.uid == 'a'",
    ] {
        let status = |rule: String| outcome(SECRET, &requiring("secrets", &rule), "");
        assert!(status(unknown.into()).starts_with("unchecked unchecked/rule"), "{unknown}");
        assert!(status(format!("!({unknown})")).starts_with("unchecked"), "{unknown}");
        assert_eq!(status(format!("{unknown} || object.kind == 'Secret'")), "accepted");
        assert!(status(format!("{unknown} && object.kind == 'Pod'")).starts_with("refused"));
    }
}

#[test]
fn an_optional_variable_does_not_hide_an_unknown() {
    let spec = "variables: [{name: user, expression: 'request.?userInfo'}], \
        validations: [{expression: \"variables.user.username.orValue('') == 'ada'\"}]";
    assert_eq!(outcome(SECRET, &denying("secrets", spec, ""), ""), "unchecked unchecked/rule@3");
}

#[test]
fn a_policy_that_may_not_apply_refuses_nothing() {
    let (broken, kept) =
        ("validations: [{expression: 'false'}]", "validations: [{expression: 'true'}]");
    let by_label = "matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}";
    let by_user =
        "matchConditions: [{name: a, expression: \"request.userInfo.username != 'ada'\"}]";
    let namespace =
        "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {tier: prod}}\n";
    for (others, wanted) in [
        (denying("secrets", broken, by_label), "unchecked unchecked/rule@3"),
        (denying("secrets", kept, by_label), "accepted"),
        (denying("secrets", broken, by_label) + namespace, "refused policy/violated@3"),
        (denying("secrets", &format!("{broken}, {by_user}"), ""), "unchecked unchecked/rule@3"),
        (denying("secrets", &format!("{kept}, {by_user}"), ""), "accepted"),
        (
            denying("secrets", broken, "").replace("policyName: validating", "policyName: other"),
            "accepted",
        ),
    ] {
        assert_eq!(outcome(SECRET, &others, ""), wanted, "{others}");
    }
}

#[test]
fn params_are_missing_only_where_all_is_known() {
    let spec = "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'has(params.data)'}]";
    let others =
        denying("secrets", spec, "paramRef: {name: limits, parameterNotFoundAction: Deny}")
            + "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n";
    assert_eq!(outcome(SECRET, &others, ""), "unchecked unchecked/rule@3");
    assert_eq!(outcome(SECRET, &others, "--complete"), "refused policy/params-missing@3");
    let custom = others.replace("v1, kind: ConfigMap", "example.com/v1, kind: Limits");
    assert_eq!(outcome(SECRET, &custom, ""), "unchecked unchecked/rule@3");
    assert_eq!(outcome(SECRET, &custom, "--complete"), "refused policy/misconfigured@3");
}

#[test]
fn a_secret_from_a_snapshot_has_keys_but_no_values() {
    let blanked = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: limits, namespace: shop}\ndata: {most: ''}\n";
    for (rule, wanted) in [
        ("has(params.data.most)", "accepted"),
        ("params.data.most != \"\"", "unchecked unchecked/rule@3"),
    ] {
        let spec = format!(
            "paramKind: {{apiVersion: v1, kind: Secret}}, validations: [{{expression: '{rule}'}}]"
        );
        let others = denying(
            "deployments",
            &spec,
            "paramRef: {name: limits, parameterNotFoundAction: Deny}",
        );
        assert_eq!(outcome(DEPLOYMENT, &(others + blanked), ""), wanted);
    }
}

#[test]
fn what_an_unknown_class_would_fill_in_is_unknown() {
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";
    let policy = requiring("persistentvolumeclaims", "has(object.spec.storageClassName)");
    assert_eq!(outcome(claim, &policy, ""), "unchecked unchecked/rule@4");
    assert!(outcome(claim, &policy, "--complete").starts_with("refused policy/violated@4"));
}

#[test]
fn no_secret_gets_out_through_a_message() {
    let env = "object.spec.template.spec.containers[0].env[0]";
    for (object, message, wanted) in [
        (SECRET, "'is ' + object.data.token".into(), "says: is <hidden>"),
        (SECRET, "'is ' + object.data.token.substring(1, 7)".into(), "says: plain"),
        (DEPLOYMENT, format!("{env}.name + ' is ' + {env}.value"), "says: PASSWORD is <hidden>"),
        (DEPLOYMENT, format!("'is ' + {env}.value.upperAscii()"), "says: plain"),
    ] {
        let spec = format!(
            "validations: [{{expression: 'false', message: plain, messageExpression: \"{message}\"}}]"
        );
        check(object, &denying("secrets, deployments", &spec, ""), "").says(1, wanted);
    }
    let as_key = requiring("deployments", &format!("object.metadata[{env}.value] == 'a'"));
    let run = check(DEPLOYMENT, &as_key, "");
    run.says(1, "reads a key that is not there");
    assert!(!run.out.contains("hunter2"), "{}", run.out);
}

#[test]
fn a_workloads_pods_meet_the_policies_as_its_controller_sends_them() {
    for (rule, wanted) in [
        (
            "object.spec.containers.all(c, !c.image.endsWith(':latest'))",
            "accepted policy/violated@11",
        ),
        (
            "object.metadata.ownerReferences.exists(o, o.kind == 'ReplicaSet' && o.controller)",
            "accepted",
        ),
        ("object.metadata.name.startsWith(object.metadata.generateName)", "accepted"),
        ("'pod-template-hash' in object.metadata.labels", "accepted"),
        ("!object.metadata.name.contains('xx')", "unchecked unchecked/rule@6"),
        ("object.metadata.name.matches('^[a-z-]+$')", "unchecked unchecked/rule@6"),
        ("request.userInfo.username.startsWith('system:')", "unchecked unchecked/rule@6"),
    ] {
        assert_eq!(outcome(DEPLOYMENT, &requiring("pods", rule), ""), wanted, "{rule}");
    }
}

#[test]
fn a_pod_that_passes_excuses_no_other() {
    let other = |old, new| DEPLOYMENT.replace("name: web", "name: cart").replace(old, new);
    for (rule, other) in [
        (
            "!has(object.spec.hostPID)",
            other("      containers:", "      hostPID: true\n      containers:"),
        ),
        ("object.metadata.namespace == 'shop'", other("namespace: shop", "namespace: bank")),
        ("object.metadata.name.startsWith('web')", other("", "")),
        ("object.spec.containers[1].image == 'proxy:1'", other("proxy:1", "proxy:2")),
    ] {
        let both = format!("{DEPLOYMENT}---\n{other}");
        let checked = check(&both, &requiring("pods", rule), "--deny-warnings");
        checked.says(1, "/cart");
        assert!(!checked.out.contains("/web"), "{}", checked.out);
    }
}

#[test]
fn a_mutation_counts_for_later_policies_and_keeps_the_lines() {
    let adding = |name: &str| {
        let step = format!(
            "JSONPatch{{op: 'add', path: '/spec/containers/0', value: {{'name': {name}, 'image': 'mesh:1'}}}}"
        );
        let spec = format!(
            "reinvocationPolicy: Never, mutations: [{{patchType: JSONPatch, jsonPatch: {{expression: \"[{step}]\"}}}}]"
        );
        policy("Mutating", "pods", &spec, "")
    };
    let needs_mesh = requiring("pods", "object.spec.containers.exists(c, c.name == 'mesh')");
    assert_eq!(outcome(DEPLOYMENT, &(adding("'mesh'") + &needs_mesh), ""), "accepted");
    let unknown = outcome(DEPLOYMENT, &(adding("request.userInfo.username") + &needs_mesh), "");
    assert_eq!(unknown, "unchecked unchecked/rule@6 unchecked/rule@13");
    let no_proxy = requiring("pods", "object.spec.containers.all(c, c.image != 'proxy:1')");
    assert_eq!(
        outcome(DEPLOYMENT, &(adding("'mesh'") + &no_proxy), ""),
        "accepted policy/violated@14"
    );
}

#[test]
fn variables_that_double_or_nest_without_end_are_left_unchecked() {
    for (step, count) in [("dyn([@, @])", 80), ("dyn([[[[@]]]])", 300)] {
        let next = |index: usize| {
            let earlier = format!("variables.v{}", index - 1);
            format!(", {{name: v{index}, expression: '{}'}}", step.replace('@', &earlier))
        };
        let variables: String = (1..=count).map(next).collect();
        let spec = format!(
            "variables: [{{name: v0, expression: object}}{variables}], \
             validations: [{{expression: 'size(variables.v{count}) == 0'}}]"
        );
        assert_eq!(
            outcome(SECRET, &denying("secrets", &spec, ""), ""),
            "unchecked unchecked/rule@3"
        );
    }
}

#[test]
fn a_webhook_that_matches_is_mentioned_only_when_verbose() {
    let webhooks = format!(
        "{POLICY_GROUP}\nkind: ValidatingWebhookConfiguration\nmetadata: {{name: guard}}\nwebhooks:\n\
         - {{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], \
         clientConfig: {{service: {{namespace: guard, name: guard}}}}, rules: {}}}\n",
        rules("secrets")
    );
    let mention = "not run: ValidatingWebhookConfiguration guard, at others.yaml:1";
    check(SECRET, &webhooks, "-v --deny-warnings --deny-unchecked").says(0, mention);
    assert!(!check(SECRET, &webhooks, "").out.contains("not run"));
    assert!(!check(DEPLOYMENT, &webhooks, "-v").out.contains("not run"));
}
