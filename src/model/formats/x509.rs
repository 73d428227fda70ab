//! The outline of X.509 keys, requests and certificates.

use crate::model::formats::der::{BOOLEAN, Der, INTEGER, OBJECT_ID, OCTET_STRING, SEQUENCE};

const RSA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";
const ECDSA: &[u8] = b"\x2a\x86\x48\xce\x3d\x02\x01";
const ED25519: &[u8] = b"\x2b\x65\x70";
const BASIC_CONSTRAINTS: &[u8] = b"\x55\x1d\x13";
/// RSA with SHA-1, PSS or a long SHA-2; ECDSA with the same hashes; Ed25519.
const SIGNATURES: [&[u8]; 10] = [
    b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x05",
    b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0a",
    b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b",
    b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0c",
    b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0d",
    b"\x2a\x86\x48\xce\x3d\x04\x01",
    b"\x2a\x86\x48\xce\x3d\x04\x03\x02",
    b"\x2a\x86\x48\xce\x3d\x04\x03\x03",
    b"\x2a\x86\x48\xce\x3d\x04\x03\x04",
    ED25519,
];
/// Old tools have a name of their own for RSA with SHA-1.
const OLD_SHA1_WITH_RSA: &[u8] = b"\x2b\x0e\x03\x02\x1d";
/// The NIST curves, and their bits.
const CURVES: [(&[u8], usize); 4] = [
    (b"\x2b\x81\x04\x00\x21", 224),
    (b"\x2a\x86\x48\xce\x3d\x03\x01\x07", 256),
    (b"\x2b\x81\x04\x00\x22", 384),
    (b"\x2b\x81\x04\x00\x23", 521),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    /// The modulus, rounded up to whole bytes.
    Rsa {
        bits: usize,
    },
    Ecdsa {
        bits: usize,
    },
    Ed25519,
    /// An algorithm whose signatures the server cannot verify.
    Other,
}

impl Key {
    pub fn parse(pkix: &[u8]) -> Option<Self> {
        Self::read(Der::whole_sequence(pkix)?)
    }

    fn read(mut info: Der) -> Option<Self> {
        let (mut algorithm, key) = (info.take(SEQUENCE)?, info.take_bits()?);
        match algorithm.take(OBJECT_ID)?.0 {
            RSA => {
                let modulus = Der(key).take(SEQUENCE)?.take(INTEGER)?.0;
                Some(Self::Rsa { bits: 8 * modulus.strip_prefix(&[0]).unwrap_or(modulus).len() })
            }
            ECDSA => {
                let curve = algorithm.take(OBJECT_ID)?.0;
                let (_, bits) = CURVES.into_iter().find(|(known, _)| *known == curve)?;
                let is_uncompressed = key.len() == 1 + 2 * bits.div_ceil(8);
                is_uncompressed.then_some(Self::Ecdsa { bits })
            }
            ED25519 => (key.len() == 32).then_some(Self::Ed25519),
            _ => Some(Self::Other),
        }
    }

    /// Whether `signature` has the form of those that this key makes.
    pub fn could_sign(self, signature: &[u8]) -> bool {
        match self {
            Self::Rsa { bits } => signature.len() * 8 == bits,
            Self::Ecdsa { .. } => Der::whole_sequence(signature)
                .is_some_and(|mut pair| pair.take(INTEGER).and(pair.take(INTEGER)).is_some()),
            Self::Ed25519 => signature.len() == 64,
            Self::Other => false,
        }
    }
}

/// What requests and certificates share: a body, and a signature of it.
struct Signed<'a> {
    body: Der<'a>,
    algorithm: &'a [u8],
    signature: &'a [u8],
}

impl<'a> Signed<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut parts = Der::whole_sequence(bytes)?;
        let body = parts.take(SEQUENCE)?;
        let algorithm = parts.take(SEQUENCE)?.take(OBJECT_ID)?.0;
        Some(Self { body, algorithm, signature: parts.take_bits()? })
    }
}

/// The key of a PKCS #10 request, or the request's flaw.
pub(crate) fn request_key(bytes: &[u8]) -> Result<Key, &'static str> {
    const MALFORMED: &str = "is not a PKCS #10 request with an RSA, NIST-curve or Ed25519 key";
    let Signed { mut body, algorithm, signature } = Signed::parse(bytes).ok_or(MALFORMED)?;
    let _version_and_subject = body.take(INTEGER).and(body.take(SEQUENCE)).ok_or(MALFORMED)?;
    let key = body.take(SEQUENCE).and_then(Key::read).filter(|&key| key != Key::Other);
    let key = key.ok_or(MALFORMED)?;
    if !SIGNATURES.contains(&algorithm) && algorithm != OLD_SHA1_WITH_RSA {
        return Err("is signed with a hash that the server refuses; use SHA-256");
    }
    if key.could_sign(signature) { Ok(key) } else { Err("is not signed by its own key") }
}

/// The organizations in the subject of a PKCS #10 request, which Kubernetes takes as groups.
pub(crate) fn request_organizations(bytes: &[u8]) -> Vec<&[u8]> {
    const SET: u8 = 0x31;
    const ORGANIZATION: &[u8] = b"\x55\x04\x0a";
    /// UTF-8, printable, teletex and IA5, which all spell ASCII alike.
    const STRINGS: [u8; 4] = [0x0c, 0x13, 0x14, 0x16];
    let body = Signed::parse(bytes).map(|request| request.body);
    let subject = body.and_then(|mut body| body.take(INTEGER).and(body.take(SEQUENCE)));
    let (mut subject, mut all) = (subject.unwrap_or(Der(&[])), Vec::new());
    while let Some(mut part) = subject.take(SET) {
        while let Some(mut pair) = part.take(SEQUENCE) {
            if pair.take(OBJECT_ID).is_some_and(|name| name.0 == ORGANIZATION) {
                all.extend(STRINGS.into_iter().find_map(|tag| pair.take(tag)).map(|text| text.0));
            }
        }
    }
    all
}

pub(crate) struct Certificate<'a> {
    pub key: Key,
    /// The key's own bits, without its algorithm.
    pub key_bytes: &'a [u8],
    pub has_negative_serial: bool,
    pub is_authority: bool,
}

impl<'a> Certificate<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        const VERSION: u8 = 0xa0;
        const UNIQUE_IDS: [u8; 2] = [0x81, 0x82];
        const EXTENSIONS: u8 = 0xa3;
        let mut body = Signed::parse(bytes)?.body;
        body.take(VERSION);
        let has_negative_serial = *body.take(INTEGER)?.0.first()? >= 0x80;
        // The algorithm, issuer, validity and subject.
        for _ in 0..4 {
            body.take(SEQUENCE)?;
        }
        let mut key_info = body.take(SEQUENCE)?;
        let key = Key::read(Der(key_info.0))?;
        let key_bytes = key_info.take(SEQUENCE).and_then(|_| key_info.take_bits())?;
        for tag in UNIQUE_IDS {
            body.take(tag);
        }
        let is_authority = body.take(EXTENSIONS).map_or(Some(false), has_authority_flag)?;
        Some(Self { key, key_bytes, has_negative_serial, is_authority })
    }
}

fn has_authority_flag(mut extensions: Der) -> Option<bool> {
    let mut extensions = extensions.take(SEQUENCE)?;
    while let Some(mut extension) = extensions.take(SEQUENCE) {
        if extension.take(OBJECT_ID)?.0 == BASIC_CONSTRAINTS {
            let _is_critical = extension.take(BOOLEAN);
            let mut constraints = extension.take(OCTET_STRING)?.take(SEQUENCE)?;
            return Some(constraints.take(BOOLEAN).is_some_and(|flag| flag.0 == [0xff]));
        }
    }
    Some(false)
}
