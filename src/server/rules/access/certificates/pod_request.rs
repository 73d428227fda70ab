//! PodCertificateRequest.

use api::certificates_v1beta1::{PodCertificateRequest, PodCertificateRequestSpec as Spec};

use super::{SIGNATURE_UNVERIFIED, signer};
use crate::model::formats::x509::{self, Key};
use crate::server::rules::prelude::*;

const HOUR: i64 = 60 * 60;
const DAY: i64 = 24 * HOUR;
const LONGEST_UID: usize = 128;
const MOST_KEY_BYTES: usize = 10 * 1024;

impl Kind for PodCertificateRequest {
    const SERVED_WITH: &'static [Gate] = &[Gate::PodCertificateRequest];

    fn defaults(request: At<Self>, _check: &mut Check) {
        request.spec().max_expiration_seconds().default_to(DAY);
    }

    fn validate(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = request.spec();
        meta::finalizers_have_domains(request.metadata(), check);
        if let Some(old) = old {
            check.immutable(spec, old.spec());
            return;
        }
        meta::validate(request.metadata(), names::dns_subdomain, check);
        signer::name(spec.signer_name(), check);
        signer::user_annotations(spec.unverified_user_annotations(), check);
        identity(spec, check);
        let longest = if signer::is_built_in(spec.signer_name().get()) { DAY } else { 91 * DAY };
        check.in_range(spec.max_expiration_seconds(), HOUR..=longest);
        key(spec, check);
    }

    fn warn(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let spec = request.spec();
        if old.is_none() {
            let signed = spec.stub_pkcs10_request().if_set().unwrap_or(spec.proof_of_possession());
            check.advise(Code::UNCHECKED_DETAIL, signed, SIGNATURE_UNVERIFIED);
        }
    }
}

fn identity(spec: At<Spec>, check: &mut Check) {
    for (name, uid) in [
        (spec.pod_name(), spec.pod_uid()),
        (spec.service_account_name(), spec.service_account_uid()),
        (spec.node_name(), spec.node_uid()),
    ] {
        check.name(name, names::dns_subdomain);
        check.required(uid).with_reason(Reason::Invalid);
        check.max_length(uid, LONGEST_UID);
    }
}

fn key(spec: At<Spec>, check: &mut Check) {
    const TAKES_STUB_REQUEST: Releases = Releases::since(36);
    let (stub, key, proof) =
        (spec.stub_pkcs10_request(), spec.pkix_public_key(), spec.proof_of_possession());
    match (stub.is_set(), key.is_set(), proof.is_set()) {
        (true, false, false) => stub_request(stub, check),
        (false, true, true) => key_with_proof(key, proof, check),
        _ if !check.release_in(TAKES_STUB_REQUEST) => key_with_proof(key, proof, check),
        _ => {
            check.invalid(
                Code::FIELD_CONFLICT,
                spec,
                "needs either stubPKCS10Request, or both pkixPublicKey and proofOfPossession",
            );
        }
    }
}

fn stub_request(stub: At<Bytes>, check: &mut Check) {
    let Some(bytes) = small_enough(stub, check) else { return };
    if let Err(flaw) = x509::request_key(&bytes).map_err(String::from).and_then(supported) {
        check.invalid(Code::CERTIFICATE_INVALID, stub, flaw);
    }
}

fn key_with_proof(key: At<Bytes>, proof: At<Bytes>, check: &mut Check) {
    let Some(key_bytes) = small_enough(key, check) else { return };
    let Some(signature) = small_enough(proof, check) else { return };
    let parsed = Key::parse(&key_bytes).ok_or_else(|| "must be a PKIX public key, as DER".into());
    match parsed.and_then(supported) {
        Err(flaw) => check.invalid(Code::CERTIFICATE_INVALID, key, flaw),
        Ok(key) if key.could_sign(&signature) => return,
        Ok(_) => check.invalid(
            Code::CERTIFICATE_INVALID,
            proof,
            "must be a signature of podUID by the key in pkixPublicKey",
        ),
    };
}

fn small_enough(field: At<Bytes>, check: &mut Check) -> Option<Vec<u8>> {
    let bytes = field.get();
    if bytes.len() > MOST_KEY_BYTES {
        check.too_long(
            field,
            format_args!("is {} bytes; the limit is {MOST_KEY_BYTES}", bytes.len()),
        );
        return None;
    }
    Some(bytes)
}

fn supported(key: Key) -> Result<Key, String> {
    match key {
        Key::Rsa { bits: 3072 | 4096 } | Key::Ecdsa { bits: 256.. } | Key::Ed25519 => Ok(key),
        Key::Rsa { bits } => Err(format!("has an RSA key of {bits} bits; use 3072 or 4096")),
        Key::Ecdsa { bits } => Err(format!("has a P-{bits} key; use P-256, P-384 or P-521")),
        Key::Other => Err("has an unknown type of key; use RSA, ECDSA or Ed25519".into()),
    }
}
