//! A Kubewarden policy that parses its payload, and accepts.

#![cfg(feature = "policy")]

use kubewarden_policy_sdk::wapc_guest::{CallResult, register_function};
use kubewarden_policy_sdk::{accept_request, protocol_version_guest};

#[expect(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.into()));
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    std::hint::black_box(serde_json::from_slice::<serde_json::Value>(payload)?);
    accept_request()
}
