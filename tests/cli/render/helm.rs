use super::*;

#[test]
fn a_finding_is_placed_at_its_value_or_else_in_the_template() {
    let run = render_chart(&[("web/ci/open-values.yaml", "type: NodePort\nnodePort: 8080\n")]);
    run.finds(&["web/ci/open-values.yaml:2 service/cannot-allocate"]);
    run.says(1, r#""template":"web/templates/service.yaml""#);
    render_chart(&[("web/values.yaml", "type: NodePort\nother: 0\nport: 0\n")])
        .finds(&["web/values.yaml:3 port/invalid"]);
    let misspelt = CHART[2].1.replace("  type:", "  typ:");
    render_chart(&[(CHART[2].0, &misspelt)]).finds(&["web/templates/service.yaml:6 field/unknown"]);
}

#[test]
fn values_come_by_flag() {
    let folder = project(&[&CHART[..], &[("prod.yaml", "port: 70000\n")]].concat());
    run(&folder, "check --render -o json --values prod.yaml web")
        .finds(&["prod.yaml:1 port/invalid"]);
    commit(folder.path());
    write(folder.path(), &[("prod.yaml", "port: 70001\n")]);
    run(&folder, "check --render --since HEAD --values prod.yaml web").says(1, "70001");
}

#[test]
fn each_release_gets_what_it_serves() {
    let budget = "apiVersion: {{ ternary \"policy/v1beta1\" \"policy/v1\" \
                  (.Capabilities.APIVersions.Has \"policy/v1beta1\") }}\n\
                  kind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1}\n";
    let folder = project(&[&CHART[..], &[("web/templates/budget.yaml", budget)]].concat());
    let run = run(&folder, "check --render -o json --kubernetes-version 1.20,1.34 .");
    run.finds(&[]);
    run.says(0, r#""apiVersion":"policy/v1beta1""#);
    run.says(0, r#""apiVersion":"policy/v1""#);
}

#[test]
fn a_chart_that_demands_values_is_unchecked_and_a_broken_one_fails() {
    let template = |text| render_chart(&[("web/templates/more.yaml", text)]);
    template("\n{{ required \"give a host\" .Values.host }}")
        .finds(&["web/templates/more.yaml:2 unchecked/not-rendered"]);
    template("\n\n{{ .Values.a.b }}").finds(&["web/templates/more.yaml:3 render/failed"]);
}

#[test]
fn a_dependency_is_taken_from_the_repository_and_never_fetched_unasked() {
    let parent = |address: &str| {
        let chart = format!(
            "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n\
             - {{name: web, version: 1.0.0, repository: '{address}'}}\n"
        );
        render_chart(&[("shop/Chart.yaml", &chart), ("shop/values.yaml", "web:\n  port: 70000\n")])
    };
    parent("file://../web").finds(&["shop/values.yaml:2 port/invalid"]);
    parent("https://charts.example.com").finds(&["shop/Chart.yaml:5 unchecked/not-rendered"]);
}

#[test]
fn the_definitions_of_a_chart_are_known() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
        metadata: {name: widgets.example.com}\nspec:\n  group: example.com\n  scope: Cluster\n  \
        names: {kind: Widget, plural: widgets}\n  versions:\n  - {name: v1, served: true, storage: true, \
        schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: 10}}}}}\n";
    render_chart(&[
        ("web/crds/widget.yaml", definition),
        ("web/templates/widget.yaml", crate::WIDGET),
    ])
    .says(1, r#""file":"web/templates/widget.yaml""#);
}

#[test]
fn values_that_do_not_parse_fail_their_unit() {
    render_chart(&[("web/ci/open-values.yaml", "a: b\nc: d: e\n")])
        .finds(&["web/ci/open-values.yaml:2 render/failed"]);
}
