//! Who may do what: RBAC, certificates, and reviews of tokens and access.

mod bindings;
pub(super) mod certificates;
mod reviews;
mod roles;
mod wildcard;

use api::authentication_v1::{SelfSubjectReview, TokenReview};
use api::authorization_v1::{
    LocalSubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview, SubjectAccessReview,
};
use api::certificates_v1::{CertificateSigningRequest, ClusterTrustBundle};
use api::certificates_v1beta1::PodCertificateRequest;
use api::rbac_v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding};

use crate::server::rules::prelude::*;

const RBAC: &str = "rbac.authorization.k8s.io";
const AUTHENTICATION: &str = "authentication.k8s.io";
const AUTHORIZATION: &str = "authorization.k8s.io";
const CERTIFICATES: &str = "certificates.k8s.io";

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<Role>(&[RBAC]),
    Rules::of::<ClusterRole>(&[RBAC]),
    Rules::of::<RoleBinding>(&[RBAC]),
    Rules::of::<ClusterRoleBinding>(&[RBAC]),
    Rules::of::<CertificateSigningRequest>(&[CERTIFICATES]),
    Rules::of::<ClusterTrustBundle>(&[CERTIFICATES]),
    Rules::of::<PodCertificateRequest>(&[CERTIFICATES]),
    Rules::of::<TokenReview>(&[AUTHENTICATION]),
    Rules::of::<SelfSubjectReview>(&[AUTHENTICATION]),
    Rules::of::<SubjectAccessReview>(&[AUTHORIZATION]),
    Rules::of::<LocalSubjectAccessReview>(&[AUTHORIZATION]),
    Rules::of::<SelfSubjectAccessReview>(&[AUTHORIZATION]),
    Rules::of::<SelfSubjectRulesReview>(&[AUTHORIZATION]),
];

/// Roles and bindings take any name that fits in a URL, and hold a prefix to the same rule.
fn rbac_metadata(metadata: At<api::meta_v1::ObjectMeta>, check: &mut Check) {
    meta::standard(metadata, names::path_segment, check);
    check.name(metadata.generate_name(), names::path_segment);
}
