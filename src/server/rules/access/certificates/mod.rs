//! Requests for certificates, and bundles of trust anchors.
//!
//! Keys, requests and certificates are read for their structure. No signature is verified, since
//! that would put RSA and four curves into the wasm module; the report says so as advice.

mod pod_request;
pub(crate) mod signer;
mod signing_request;
mod trust_bundle;

const SIGNATURE_UNVERIFIED: &str =
    "has a signature that the server will verify; kubeverdict checks only its form";
