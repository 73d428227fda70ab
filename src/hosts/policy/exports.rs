//! The waPC functions that Kubewarden calls.
//!
//! The SDK's own parsers are not used, since their errors repeat the whole payload.

use kubewarden_policy_sdk::protocol_version_guest;
use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use kubewarden_policy_sdk::wapc_guest::{CallResult, host_call, register_function};

use super::Reply;

#[expect(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    let host = |operation: &str, request: &[u8]| {
        host_call("kubewarden", "kubernetes", operation, request).map_err(|it| it.to_string())
    };
    let Reply { accepted, code, message, warnings } = super::validate_in(&host, payload);
    Ok(serde_json::to_vec(&ValidationResponse {
        accepted,
        code,
        message,
        warnings,
        mutated_object: None,
        audit_annotations: None,
    })?)
}

fn validate_settings(payload: &[u8]) -> CallResult {
    let message = super::validate_settings(payload).err().map(|error| error.to_string());
    Ok(serde_json::to_vec(&SettingsValidationResponse { valid: message.is_none(), message })?)
}
