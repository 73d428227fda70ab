//! What extends the server: webhooks, admission policies and aggregated APIs.

mod api_service;
mod bindings;
pub(crate) mod endpoint;
mod expressions;
mod matching;
mod policies;
mod storage_version;
mod webhooks;

use api::admissionregistration_v1::{
    MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding, MutatingWebhookConfiguration,
    ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, ValidatingWebhookConfiguration,
};
use api::apiregistration_v1::APIService;
use api::apiserverinternal_v1alpha1::StorageVersion;
use api::meta_v1::ObjectMeta;
use api::storagemigration_v1::StorageVersionMigration;

use crate::server::rules::prelude::*;

const GROUP: &[&str] = &["admissionregistration.k8s.io"];

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<ValidatingWebhookConfiguration>(GROUP),
    Rules::of::<MutatingWebhookConfiguration>(GROUP),
    Rules::of::<ValidatingAdmissionPolicy>(GROUP),
    Rules::of::<MutatingAdmissionPolicy>(GROUP),
    Rules::of::<ValidatingAdmissionPolicyBinding>(GROUP),
    Rules::of::<MutatingAdmissionPolicyBinding>(GROUP),
    Rules::of::<APIService>(&["apiregistration.k8s.io"]),
    Rules::of::<StorageVersion>(&["internal.apiserver.k8s.io"]),
    Rules::of::<StorageVersionMigration>(&["storagemigration.k8s.io"]),
];

const FAILURE_POLICIES: &[&str] = &["Fail", "Ignore"];
const REINVOCATION_POLICIES: &[&str] = &["Never", "IfNeeded"];
const STATIC_NAMES: &[Gated] =
    &[Gated::rule(Gate::ManifestBasedAdmissionControlConfig, ObjectMeta::NAME)];

/// The metadata of a webhook configuration, a policy or a binding.
fn metadata(metadata: At<ObjectMeta>, is_create: bool, check: &mut Check) {
    const RESERVES_STATIC_NAMES: Releases = Releases::since(36);
    const RESERVED: &str = "ends in \".static.k8s.io\", which is reserved for what the server loads from its own files";
    meta::validate(metadata, names::dns_subdomain, check);
    let name = metadata.name();
    if name.get().ends_with(".static.k8s.io") && check.release_in(RESERVES_STATIC_NAMES) {
        if is_create && check.enabled(Gate::ManifestBasedAdmissionControlConfig) {
            check.invalid(Code::NAME_RESERVED, name, RESERVED);
        } else {
            check.warn(Code::NAME_RESERVED, name, RESERVED);
        }
    }
}
