//! What a render must not do, whatever the repository says.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use super::*;

/// The address of a server that has these files, and the paths that it is asked for.
fn serve(files: Vec<(&'static str, Vec<u8>)>) -> (String, Receiver<String>) {
    let (listener, (sender, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let (_, body) = files.iter().find(|(own, _)| *own == path).unwrap();
            sender.send(path.to_owned()).unwrap();
            write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(body).unwrap();
        }
    });
    (address, asked)
}

#[test]
fn remote_bases_and_charts_are_fetched_only_when_asked_for() {
    let chart = project(&CHART);
    assert!(
        Command::new("helm")
            .current_dir(&chart)
            .args(["package", "web"])
            .output()
            .unwrap()
            .status
            .success()
    );
    let index = "apiVersion: v1\nentries:\n  web: [{apiVersion: v2, name: web, version: 1.0.0, urls: [web.tgz]}]\n";
    let (address, asked) = serve(vec![
        ("/web.yaml", WEB.replace("80", "70000").into()),
        ("/index.yaml", index.into()),
        ("/web.tgz", std::fs::read(chart.path().join("web-1.0.0.tgz")).unwrap()),
    ]);
    let application = format!(
        "spec:\n  source: {{repoURL: '{address}', chart: web, targetRevision: 1.0.0,\n    \
         helm: {{valuesObject: {{nodePort: 8080}}}}}}"
    );
    let folder = project(&[
        ("app/kustomization.yaml", &format!("resources: [{address}/web.yaml]\n")),
        ("argo.yaml", &crate::object("argoproj.io/v1alpha1", "Application", &application)),
    ]);
    run(&folder, "check --render .").says(0, "--render-remote");
    assert!(asked.try_recv().is_err());
    run(&folder, "check --render --render-remote -o json .")
        .finds(&["argo.yaml:7 service/cannot-allocate", "app/kustomization.yaml:1 port/invalid"]);
}

#[test]
#[cfg(unix)]
fn no_name_leads_out_of_the_repository() {
    let outside = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Outside}\n";
    let mut files = vec![
        ("outside/a.yaml", outside),
        ("repo/a/kustomization.yaml", "resources: [../../outside/a.yaml]\n"),
        ("repo/b/kustomization.yaml", "Resources: [link.txt]\n"),
        ("repo/web/Chart.yaml", CHART[0].1),
    ];
    let child = flux("../outside", "");
    files.push(("repo/flux.yaml", &child));
    let folder = project(&files);
    let link = |to: &str, at: &str| {
        std::os::unix::fs::symlink(folder.path().join(to), folder.path().join(at)).unwrap()
    };
    link("outside/a.yaml", "repo/b/link.txt");
    link("outside", "repo/web/templates");
    let run = run(folder.path().join("repo"), "check --render -o json .");
    assert_eq!((run.status, run.out.matches("leads out of").count()), (0, 4), "{}", run.out);
    assert!(!run.out.contains("Outside"));
}

#[test]
fn no_name_becomes_a_flag() {
    let release = "spec:\n  releaseName: --help\n  chart: {spec: {chart: web, sourceRef: {kind: GitRepository, name: flux-system}}}";
    render_chart(&[(
        "release.yaml",
        &crate::object("helm.toolkit.fluxcd.io/v2", "HelmRelease", release),
    )])
    .says(1, "cannot be the name of a release");
    let kustomization =
        "helmGlobals: {chartHome: .}\nhelmCharts: [{name: web, releaseName: --help}]\n";
    render_chart(&[("kustomization.yaml", kustomization)]).says(0, "not safe to hand to helm");
}

#[test]
fn no_secret_is_shown() {
    let variables = crate::object("v1", "Secret", "stringData: {PORT: hush-hush}");
    let parent = flux("./apps", "  postBuild: {substituteFrom: [{kind: Secret, name: demo}]}");
    let secret = crate::object("v1", "Secret", "data:\n  key: {{ .Values.password }}");
    let folder = project(&[
        ("flux.yaml", &format!("{parent}---\n{variables}")),
        ("apps/web.yaml", &WEB.replace("80", "${PORT}")),
        ("own/kustomization.yaml", "secretGenerator: [{name: a, literals: [hush-hush]}]\n"),
        CHART[0],
        ("web/values.yaml", "password: hush-hush\n"),
        ("web/templates/secret.yaml", &secret),
    ]);
    let run = run(&folder, "check --render .");
    run.says(1, "web/values.yaml:1");
    run.says(1, "render/failed");
    assert!(!run.out.contains("hush"), "{}", run.out);
}

#[test]
fn a_missing_program_is_named() {
    let without = |files: &[(&str, &str)]| {
        let mut program = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
        let folder = project(files);
        program.env("PATH", folder.path());
        crate::run_program(program, folder.path(), "check --render .", b"")
    };
    without(&CHART).says(2, "--render needs helm");
    without(&[("kustomization.yaml", "resources: []\n")]).says(2, "needs kustomize or kubectl");
}

#[test]
fn circles_end() {
    render(&[
        ("a/kustomization.yaml", "resources: [../b]\n"),
        ("b/kustomization.yaml", "resources: [../a]\n"),
    ])
    .says(1, "cycle");
    render(&[
        ("a/b.yaml", &flux("./b", "")),
        ("b/c.yaml", &flux("./c", "")),
        ("c/a.yaml", &flux("./a", "")),
    ])
    .finds(&[]);
}
