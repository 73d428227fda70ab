//! Base64 as Go reads it: padded, with line breaks ignored.

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};

const GO: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// The flaw names no part of the text, which is often a secret.
pub(crate) fn decode(text: &str) -> Result<Vec<u8>, &'static str> {
    let unwrapped: Vec<u8> = text.bytes().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect();
    GO.decode(unwrapped).map_err(|error| match error {
        DecodeError::InvalidByte(_, b' ') => {
            "is not base64: it has a space; encode the value, on one line"
        }
        DecodeError::InvalidByte(..) => {
            "is not base64: it has a character that base64 does not use; encode the value"
        }
        _ => "is not base64: its length or its \"=\" padding is wrong; encode the value",
    })
}

pub(crate) fn encode(bytes: &[u8]) -> String {
    GO.encode(bytes)
}
