//! IP addresses and CIDRs in the fields that are older than strict validation.

use std::collections::BTreeSet;

use super::prelude::*;
use crate::diagnostic::Found;
use crate::model::formats::{Format, ip};

/// Before this, a mapped address or a CIDR with host bits passed without a warning.
const WARNS_OF_EVERY_AMBIGUITY: Releases = Releases::since(33);
const SKIPS_STORED_VALUES: Releases = Releases::since(33);

/// Values that the old object has. They stay allowed when validation becomes strict.
pub(crate) type Stored<'a> = BTreeSet<&'a str>;

pub(crate) fn address<'c>(at: At<Str>, stored: &Stored, check: &'c mut Check) -> Found<'c> {
    legacy_value(*at, at.get(), stored, [ip::lenient_address, ip::strict_address], check)
}

/// `text` is the value at `at`, or a part of it.
pub(crate) fn cidr<'c>(
    at: At<Str>,
    text: &str,
    stored: &Stored,
    check: &'c mut Check,
) -> Found<'c> {
    legacy_value(*at, text, stored, [ip::lenient_cidr, ip::strict_cidr], check)
}

fn legacy_value<'c>(
    at: Cursor,
    text: &str,
    stored: &Stored,
    [lenient, strict]: [Format; 2],
    check: &'c mut Check,
) -> Found<'c> {
    if stored.contains(text) && check.release_in(SKIPS_STORED_VALUES) {
        return check.group(|_| {});
    }
    let format = if check.enabled(Gate::StrictIPCIDRValidation) { strict } else { lenient };
    check.text_format(at, text, format).coded(Code::ADDRESS_INVALID)
}

/// Warns of an accepted address that is not in its canonical form.
pub(crate) fn warn_of_address<'c>(at: At<Str>, check: &'c mut Check) -> Found<'c> {
    let text = at.get();
    let flaw = match ip::parse_address(text) {
        _ if check.release_in(WARNS_OF_EVERY_AMBIGUITY) => {
            ip::parse_address(text).and_then(|address| address.deviation(text))
        }
        Some(address) if address.mapped && text == format!("::ffff:{}", address.value) => None,
        _ => ip::canonical_address(text).err(),
    };
    match flaw {
        Some(flaw) => {
            check.warn(Code::ADDRESS_AMBIGUOUS, at, format_args!("{} {flaw}", quoted(text)))
        }
        None => check.group(|_| {}),
    }
}

/// Warns of an accepted CIDR that is ambiguous or not in its canonical form.
pub(crate) fn warn_of_cidr(at: At<Str>, check: &mut Check) {
    let text = at.get();
    let flaws = match ip::parse_cidr(text) {
        None if check.release_in(WARNS_OF_EVERY_AMBIGUITY) => [None, None],
        None => [ip::lenient_cidr(text).err(), None],
        Some(range) if !check.release_in(WARNS_OF_EVERY_AMBIGUITY) => {
            [range.deviation(text).filter(|_| range.leading_zeros || !range.mapped), None]
        }
        Some(range) if range.host_bits().is_some() => [range.host_bits(), range.ambiguity()],
        Some(range) => [range.deviation(text), None],
    };
    for flaw in flaws.into_iter().flatten() {
        check.warn(Code::ADDRESS_AMBIGUOUS, at, format_args!("{} {flaw}", quoted(text)));
    }
}
