//! The module in a real policy-server, beside a real control plane.

use std::process::Command;

#[test]
#[ignore = "needs policy-server and kwctl on PATH"]
fn cluster_warns_of_the_pods_that_it_then_refuses() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let status = Command::new(format!("{root}/scripts/python-tool"))
        .args(["python", "conformance/policy/end_to_end.py"])
        .arg(kubeverdict_runner::built("kubeverdict.wasm"))
        .env("PYTHONPATH", "conformance:conformance/rehearse")
        .status();
    assert!(status.unwrap().success());
}
