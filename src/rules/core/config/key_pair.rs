//! Whether a TLS Secret holds a certificate and its key. The server only warns if not.
//!
//! This reads just far enough to compare the public key with the copy in the private key, and
//! does no arithmetic. A flaw never holds a part of either.

use crate::formats::bytes;

const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const OCTET_STRING: u8 = 0x04;
const SEQUENCE: u8 = 0x30;
const CERTIFICATE_VERSION: u8 = 0xa0;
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
    let public = subject_key(&certificate)
        .ok_or(of_certificate("x509", "the first certificate in tls.crt cannot be read"))?;
    match belongs_to(public, &key) {
        Some(true) => Ok(()),
        Some(false) => Err(of_key("tls.key is not the key of the first certificate in tls.crt")),
        None => Err(of_key(
            "tls.key cannot be read; use PKCS #1, PKCS #8 or SEC 1, without a passphrase",
        )),
    }
}

/// The contents of the first well-formed block whose label is `wanted`.
fn pem_block(pem: &[u8], wanted: fn(&str) -> bool) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(pem);
    let (mut open, mut body) = (None, String::new());
    for line in text.lines().map(str::trim_end) {
        let label_after = |start| line.strip_prefix(start)?.strip_suffix("-----");
        if let Some(label) = label_after("-----BEGIN ") {
            open = Some(label).filter(|label| wanted(label));
            body.clear();
        } else if let Some(label) = label_after("-----END ") {
            if open.take() == Some(label)
                && let Ok(der) = bytes::decode(&body)
            {
                return Some(der);
            }
        } else if !line.contains(':') {
            body.extend(line.split([' ', '\t']));
        }
    }
    None
}

/// The tag and contents of each DER value, as far as they can be read.
fn values(mut der: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&[tag, size], rest) = der.split_first_chunk()?;
        let (length, rest) = match size {
            ..0x80 => (size.into(), rest),
            0x81..=0x83 => {
                let (digits, rest) = rest.split_at_checked(usize::from(size - 0x80))?;
                (digits.iter().fold(0, |sum, &digit| sum << 8 | usize::from(digit)), rest)
            }
            _ => return None,
        };
        let (contents, rest) = rest.split_at_checked(length)?;
        der = rest;
        Some((tag, contents))
    })
}

fn first(tag: u8, der: &[u8]) -> Option<&[u8]> {
    values(der).find(|value| value.0 == tag).map(|value| value.1)
}

fn subject_key(certificate: &[u8]) -> Option<&[u8]> {
    let signed = first(SEQUENCE, first(SEQUENCE, certificate)?)?;
    // It follows the serial number, the algorithm, the issuer, the validity and the subject.
    let (_, key_info) = values(signed).filter(|value| value.0 != CERTIFICATE_VERSION).nth(5)?;
    first(BIT_STRING, key_info)
}

/// None if the key cannot be read. A key without a copy of its public part is taken on trust.
fn belongs_to(public: &[u8], key: &[u8]) -> Option<bool> {
    let outer = first(SEQUENCE, key)?;
    let is_pkcs8 = matches!(values(outer).nth(1), Some((SEQUENCE, _)));
    let fields = match is_pkcs8 {
        true => match values(first(OCTET_STRING, outer)?).next()? {
            (SEQUENCE, inner) => inner,
            // Ed25519, whose public key has 32 bytes after the count of unused bits.
            _ => return Some(public.len() == 33),
        },
        false => outer,
    };
    let mut parts = values(fields);
    match (parts.next()?.0, parts.next()?) {
        (INTEGER, (INTEGER, modulus)) => {
            let certified = public.get(1..).and_then(|rsa| first(INTEGER, first(SEQUENCE, rsa)?));
            Some(certified == Some(modulus))
        }
        (INTEGER, (OCTET_STRING, _)) => {
            let point = first(EC_PUBLIC_KEY, fields).and_then(|it| first(BIT_STRING, it));
            Some(point.is_none_or(|point| point == public))
        }
        _ => None,
    }
}
