//! CertificateSubjectRestriction: nobody may ask for a client certificate that passes all authorization.

use api::certificates_v1::CertificateSigningRequest as Request;

use super::{Attempt, Plugin};
use crate::model::formats::{pem, x509};
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin =
    Plugin { validate, ..Plugin::named("CertificateSubjectRestriction") };

const SIGNER: &str = "kubernetes.io/kube-apiserver-client";
const GROUP: &str = "system:masters";

fn validate(attempt: &Attempt, check: &mut Check) {
    let request = attempt.creates::<Request>("certificates.k8s.io", "CertificateSigningRequest");
    let Some(spec) = request.map(|it| it.spec()).filter(|it| it.signer_name() == SIGNER) else {
        return;
    };
    let text = String::from_utf8_lossy(&spec.request().get()).into_owned();
    let names_group = |block: &pem::Block| {
        x509::request_organizations(&block.contents).contains(&GROUP.as_bytes())
    };
    if pem::blocks(&text).first().is_some_and(names_group) {
        let message = format_args!(
            "the signer {SIGNER} cannot be asked for the organization {GROUP}; name another group, and bind a role to it"
        );
        check.forbidden(Code::CERTIFICATE_FOR_MASTERS, spec.request(), message);
    }
}
