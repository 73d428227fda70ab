//! Whether a TLS Secret holds a certificate and its key. The server only warns if not.
//!
//! This reads just far enough to compare the public key with the copy in the private key, and
//! does no arithmetic. A flaw never holds a part of either.

use crate::model::formats::der::{Der, INTEGER, OCTET_STRING, SEQUENCE};
use crate::model::formats::pem;
use crate::model::formats::x509::{Certificate, Key};

const EC_CURVE: u8 = 0xa0;
const EC_PUBLIC_KEY: u8 = 0xa1;

pub(super) struct Flaw {
    /// Whether `tls.key` is at fault, and not `tls.crt`.
    pub in_key: bool,
    /// The word with which the server starts its warning, where others have a path.
    pub reporter: &'static str,
    pub message: &'static str,
}

pub(super) fn check(certificate: &[u8], key: &[u8]) -> Result<(), Flaw> {
    let of_key = |message| Flaw { in_key: true, reporter: "tls", message };
    let of_certificate = |reporter, message| Flaw { in_key: false, reporter, message };
    let certificate = pem_block(certificate, |label| label == "CERTIFICATE")
        .ok_or(of_certificate("tls", "tls.crt holds no certificate in PEM form"))?;
    let key = pem_block(key, |label| label == "PRIVATE KEY" || label.ends_with(" PRIVATE KEY"))
        .ok_or(of_key("tls.key holds no private key in PEM form"))?;
    let certificate = Certificate::parse(&certificate)
        .ok_or(of_certificate("x509", "the first certificate in tls.crt cannot be read"))?;
    if certificate.key == Key::Other {
        return Err(of_certificate("tls", "tls.crt needs an RSA, NIST-curve or Ed25519 key"));
    }
    match belongs_to(certificate.key_bytes, &key) {
        Some(true) => Ok(()),
        Some(false) => Err(of_key("tls.key is not the key of the first certificate in tls.crt")),
        None => Err(of_key(
            "tls.key cannot be read; use PKCS #1, PKCS #8 or SEC 1, without a passphrase",
        )),
    }
}

/// The contents of the first block whose label is `wanted`.
fn pem_block(bytes: &[u8], wanted: fn(&str) -> bool) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(bytes);
    pem::blocks(&text).into_iter().find(|block| wanted(block.label)).map(|block| block.contents)
}

/// None if the key cannot be read. A key without a copy of its public part is taken on trust.
fn belongs_to(public: &[u8], key: &[u8]) -> Option<bool> {
    const ED25519_LENGTH: usize = 32;
    let mut fields = Der(key).take(SEQUENCE)?;
    fields.take(INTEGER)?;
    let is_pkcs8 = fields.take(SEQUENCE).is_some();
    if is_pkcs8 {
        let Some(inner) = fields.take(OCTET_STRING)?.take(SEQUENCE) else {
            return Some(public.len() == ED25519_LENGTH);
        };
        fields = inner;
        fields.take(INTEGER)?;
    }
    if let Some(modulus) = fields.take(INTEGER) {
        let certified = Der::whole_sequence(public).and_then(|mut rsa| rsa.take(INTEGER));
        return Some(certified.is_some_and(|certified| certified.0 == modulus.0));
    }
    fields.take(OCTET_STRING)?;
    fields.take(EC_CURVE);
    let point = fields.take(EC_PUBLIC_KEY).and_then(|mut point| point.take_bits());
    Some(point.is_none_or(|point| point == public))
}
