//! Schemas over HTTP, from servers of the tests' own.

use std::fs;
use std::io::Write;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, SystemTime};

use assert_cmd::Command;
use tempfile::TempDir;

use super::server::{Server, reply};
use super::{TEMPLATE, definition, kiln, kiln_schema};
use crate::{GOOD, Run, WIDGET, object, project, run_program, write};

fn hot_kiln() -> TempDir {
    project(&[("a.yaml", &kiln("spec: {heat: 2001}"))])
}

/// With no variable of the machine's, so with no proxy and a cache of its own.
fn isolated(folder: &TempDir, arguments: &str, variables: &[(&str, &str)]) -> Run {
    let mut program = Command::new(env!("CARGO_BIN_EXE_kubeverdict"));
    program.env_clear().envs(std::env::var("SYSTEMROOT").map(|it| ("SYSTEMROOT", it)));
    for name in ["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"] {
        program.env(name, folder.path());
    }
    program.envs(variables.iter().copied());
    run_program(program, folder.path(), arguments, b"")
}

fn check(folder: &TempDir, server: &Server, flags: &str) -> Run {
    let location = format!("http://{}/{TEMPLATE}", server.host);
    isolated(folder, &format!("check --schema-location {location} {flags} a.yaml"), &[])
}

fn catalog() -> Server {
    Server::new(|target, _| match target.contains("/kiln_v1.json") {
        true => reply("200 OK", kiln_schema()),
        false => reply("404 Not Found", ""),
    })
}

fn cached(folder: &TempDir, cache: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder.path().join(cache)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_schema_is_downloaded_once_a_day_and_offline_never() {
    let (folder, server) = (hot_kiln(), catalog());
    let requests_after = |flags, status, words| {
        check(&folder, &server, flags).says(status, words);
        server.targets().len()
    };
    assert_eq!(requests_after("--offline", 0, "not in the cache are unchecked"), 0);
    let source = format!("(by the schema http://{}/s/example.com/kiln_v1.json)", server.host);
    assert_eq!(requests_after("", 1, &source), 1);
    assert_eq!(requests_after("", 1, &source), 1);

    let [file] = &cached(&folder, "kubeverdict/schemas-v1")[..] else { panic!("not one file") };
    let yesterday = SystemTime::now() - Duration::from_secs(25 * 60 * 60);
    fs::File::options().write(true).open(file).unwrap().set_modified(yesterday).unwrap();
    assert_eq!(requests_after("--offline", 1, &source), 1);
    assert_eq!(requests_after("", 1, &source), 2);
    fs::write(file, "{\"dama").unwrap();
    assert_eq!(requests_after("", 1, &source), 3);
    assert_eq!(requests_after("--schema-cache a.yaml/c", 1, "cannot keep schemas in a.yaml"), 4);
}

#[test]
fn only_kinds_that_nothing_else_defines_are_asked_for() {
    let odd = object("a.b@127.0.0.2/v1", "Kiln", "") + "---\n" + &object("a.b/v1", "K?x", "");
    let manifests = [&kiln(""), &definition(), GOOD, WIDGET, &odd].join("\n---\n");
    let (folder, server) = (project(&[("a.yaml", &manifests)]), catalog());
    check(&folder, &server, "--schema-cache c").says(0, "3 accepted");
    assert_eq!(server.targets(), ["/s/example.com/widget_v1.json"]);
    assert!(cached(&folder, "c").is_empty());
}

#[test]
fn requests_are_made_side_by_side() {
    const KINDS: usize = 8;
    static ARRIVED: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());
    let server = Server::new(|_, _| {
        let mut count = ARRIVED.0.lock().unwrap();
        *count += 1;
        ARRIVED.1.notify_all();
        let waited = ARRIVED.1.wait_timeout_while(count, Duration::from_secs(8), |it| *it < KINDS);
        reply(if waited.unwrap().1.timed_out() { "400 Alone" } else { "200 OK" }, kiln_schema())
    });
    let kinds = Vec::from_iter((0..KINDS).map(|n| object("example.com/v1", &format!("K{n}"), "")));
    check(&project(&[("a.yaml", &kinds.join("---\n"))]), &server, "").says(0, "8 accepted");
    assert_eq!(server.targets().len(), KINDS);
}

#[test]
fn a_passing_failure_is_tried_again() {
    let cut_off = b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{".to_vec();
    let moved = reply("302 Found\r\nlocation: /elsewhere", "");
    for first in
        [reply("503 Busy", ""), reply("429 Slow\r\nretry-after: 0", ""), cut_off, vec![], moved]
    {
        let server = Server::new(move |_, earlier| match earlier {
            0 => first.clone(),
            _ => reply("200 OK", kiln_schema()),
        });
        check(&hot_kiln(), &server, "").says(1, "at most 2000");
    }
}

#[test]
fn any_other_failure_is_status_2_and_is_not_kept() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&vec![b' '; 33 << 20]).unwrap();
    let bomb = reply("200 OK\r\ncontent-encoding: gzip", packed.finish().unwrap());
    for (answer, words, requests) in [
        (reply("403 Forbidden", ""), "the server answers 403", 1),
        (reply("500 Oops\r\nretry-after: 0", ""), "the server answers 500", 3),
        (reply("429 Slow\r\nretry-after: 9999", ""), "the server answers 429", 1),
        (reply("200 OK", "<html>"), "is not JSON", 1),
        (reply("302 Found\r\nlocation: /again", ""), "too many redirects", 11),
        (bomb, "is past the limit", 1),
    ] {
        let (folder, server) = (hot_kiln(), Server::new(move |_, _| answer.clone()));
        check(&folder, &server, "--schema-cache c").says(2, words);
        assert_eq!((server.targets().len(), cached(&folder, "c").len()), (requests, 0), "{words}");
    }
}

#[test]
fn a_server_that_stalls_is_given_up_on() {
    let server = Server::new(|_, _| {
        loop {
            std::thread::park();
        }
    });
    check(&hot_kiln(), &server, "--schema-timeout 1").says(2, "timeout");
}

#[test]
fn the_proxy_of_the_urls_scheme_is_used_unless_the_host_is_exempt() {
    let (server, proxy) = (catalog(), Server::new(|_, _| reply("403 Forbidden", "")));
    let check = |scheme, variables: &[(&str, &str)]| {
        let flags = format!("check --schema-location {scheme}://{}/{TEMPLATE} a.yaml", server.host);
        isolated(&hot_kiln(), &format!("{flags} --schema-timeout 2"), variables)
    };
    let through = format!("through the proxy {}", proxy.host);
    check("http", &[("HTTPS_PROXY", &proxy.host)]).says(1, "at most");
    check("http", &[("HTTP_PROXY", &proxy.host), ("NO_PROXY", "127.0.0.1")]).says(1, "at most");
    assert!(proxy.targets().is_empty());
    check("http", &[("http_proxy", &proxy.host)]).says(2, &through);
    check("https", &[("HTTPS_PROXY", &proxy.host)]).says(2, &through);
    assert_eq!((server.targets().len(), proxy.targets().last()), (2, Some(&server.host)));
}

#[test]
fn a_token_in_the_url_is_never_shown() {
    for server in [catalog(), Server::new(|_, _| reply("401 No", ""))] {
        let location = format!("http://me:hunter2@{}/{TEMPLATE}?token=hunter2", server.host);
        let checked =
            isolated(&hot_kiln(), &format!("check --schema-location {location} a.yaml"), &[]);
        let all = checked.out + &checked.errors;
        assert!(all.contains("kiln_v1.json") && !all.contains("hunter2"), "{all}");
        assert!(server.targets()[0].ends_with(".json?token=hunter2"));
    }
}

#[test]
fn a_reference_leads_to_no_other_host_and_from_no_file_to_the_network() {
    let other = catalog();
    let referring = format!(r#"{{"$ref": "http://{}/kiln_v1.json"}}"#, other.host);
    let folder = hot_kiln();
    write(folder.path(), &[("kiln.json", &referring)]);
    let server = Server::new(move |_, _| reply("200 OK", &referring));
    check(&folder, &server, "").says(0, "no $ref is followed to another folder or host");
    isolated(&folder, "check --schema-location kiln.json a.yaml", &[]).says(0, "1 unchecked");
    assert!(other.targets().is_empty());
}

#[test]
fn kubeconform_keeps_schemas_only_in_the_cache_that_it_is_given() {
    let (folder, server) = (hot_kiln(), catalog());
    fs::create_dir(folder.path().join("c")).unwrap();
    for (flags, requests) in [("", 1), ("", 2), ("-cache c", 3), ("-cache c", 3)] {
        let location = format!("-schema-location http://{}/{TEMPLATE}", server.host);
        isolated(&folder, &format!("kubeconform {location} {flags} a.yaml"), &[])
            .says(1, "at most");
        assert_eq!(server.targets().len(), requests);
    }
}
