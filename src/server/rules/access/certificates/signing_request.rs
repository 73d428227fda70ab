//! CertificateSigningRequest.

use api::certificates_v1::{CertificateSigningRequest, CertificateSigningRequestSpec as Spec};

use super::{SIGNATURE_UNVERIFIED, signer};
use crate::model::cluster::ObjectSource;
use crate::model::formats::pem;
use crate::model::formats::x509::{self, Key};
use crate::server::rules::prelude::*;

const LEGACY_SIGNER: &str = "kubernetes.io/legacy-unknown";
const SHORTEST_LIFE_SECONDS: i64 = 600;
const USAGES: &[&str] = &[
    "signing",
    "digital signature",
    "content commitment",
    "key encipherment",
    "key agreement",
    "data encipherment",
    "cert sign",
    "crl sign",
    "encipher only",
    "decipher only",
    "any",
    "server auth",
    "client auth",
    "code signing",
    "email protection",
    "s/mime",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "timestamping",
    "ocsp signing",
    "microsoft sgc",
    "netscape sgc",
];

impl Kind for CertificateSigningRequest {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::field(Gate::CSRDuration, Spec::EXPIRATION_SECONDS)]];

    fn defaults(request: At<Self>, _check: &mut Check) {
        let spec = request.spec();
        if is_beta(request) {
            // The server recognises a kubelet's request and names its signer. Either name is valid.
            spec.signer_name().default_to(LEGACY_SIGNER);
            if !spec.usages().is_present() {
                spec.usages().push().set("digital signature");
                spec.usages().push().set("key encipherment");
            }
        }
    }

    fn prepare(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        match old {
            Some(old) => keep_spec(request.spec(), old.spec(), check),
            None if check.cluster.object_source == ObjectSource::Manifest => {
                forget_requester(request.spec(), check);
            }
            None => {}
        }
    }

    fn validate(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(request.metadata(), |_| Ok(()), check);
        // An update has the stored spec.
        if old.is_none() {
            spec(request.spec(), is_beta(request), check);
        }
    }

    fn warn(request: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if old.is_none() {
            check.advise(Code::UNCHECKED_DETAIL, request.spec().request(), SIGNATURE_UNVERIFIED);
        }
    }
}

fn is_beta(request: At<CertificateSigningRequest>) -> bool {
    request.api_version().get().ends_with("/v1beta1")
}

fn forget_requester(spec: At<Spec>, check: &mut Check) {
    const WHY: &str = "is replaced by what the server knows of whoever sends the request";
    check.discard(Code::FIELD_IGNORED, spec.extra(), WHY);
    for field in [*spec.username(), *spec.uid(), *spec.groups()] {
        if field.is_set() {
            check.advise(Code::FIELD_IGNORED, field, WHY);
        }
    }
}

fn keep_spec(spec: At<Spec>, old: At<Spec>, check: &mut Check) {
    const WHY: &str = "is ignored, because the spec of a request cannot change; create a new one";
    for field in spec.children().filter(|field| field.is_set()) {
        match old.child(field.entry_key()).filter(|stored| stored.is_set()) {
            None => check.discard(Code::FIELD_IGNORED, field, WHY),
            Some(stored) if !field.same_as(stored) => {
                check.advise(Code::FIELD_IGNORED, field, WHY);
            }
            Some(_) => {}
        }
    }
    spec.assign(old);
}

fn spec(spec: At<Spec>, is_beta: bool, check: &mut Check) {
    if let Err(flaw) = request(&spec.request().get(), check) {
        check.invalid(Code::CERTIFICATE_INVALID, spec.request(), flaw);
    }
    check.required_because(spec.usages(), "needs at least one usage, such as \"client auth\"");
    if !is_beta {
        let mut seen = Seen::default();
        for usage in spec.usages() {
            check.one_of(usage, USAGES);
            check.unique(usage, &mut seen);
        }
        if spec.signer_name() == LEGACY_SIGNER {
            check.invalid(
                Code::NAME_RESERVED,
                spec.signer_name(),
                "new requests cannot use the legacy signer; name another, \
                 such as \"kubernetes.io/kube-apiserver-client\"",
            );
        }
    }
    signer::name(spec.signer_name(), check);
    if spec.expiration_seconds().is_set() {
        check.at_least(spec.expiration_seconds(), SHORTEST_LIFE_SECONDS);
    }
}

fn request(pem_text: &[u8], check: &Check) -> Result<(), String> {
    const LABEL: &str = "CERTIFICATE REQUEST";
    const REFUSES_SHORT_RSA_KEYS: Releases = Releases::since(33);
    let text = String::from_utf8_lossy(pem_text);
    let Some(block) = pem::blocks(&text).into_iter().next() else {
        return Err(format!("must be a whole PEM file with a {LABEL}, encoded as base64"));
    };
    if block.label != LABEL {
        return Err(format!("starts with a {} block; it must be a {LABEL}", quoted(block.label)));
    }
    match x509::request_key(&block.contents)? {
        Key::Rsa { bits: bits @ ..1024 } if check.release_in(REFUSES_SHORT_RSA_KEYS) => {
            Err(format!("has an RSA key of {bits} bits; the least is 1024"))
        }
        _ => Ok(()),
    }
}
