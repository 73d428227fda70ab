//! The names of pools and attributes, and semantic versions.

use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi::caseless_subdomain;

const LONGEST_DOMAIN: usize = 63;
const LONGEST_IDENTIFIER: usize = 32;
pub(super) const LONGEST_ATTRIBUTE: usize = LONGEST_DOMAIN + 1 + LONGEST_IDENTIFIER;

pub(super) fn pool_name(name: At<Str>, check: &mut Check) {
    if name.get().is_empty() {
        check.missing(name, "must name a pool");
    } else {
        pool_parts(name, check);
    }
}

/// Subdomains, joined by slashes.
pub(super) fn pool_parts(name: At<Str>, check: &mut Check) {
    check.max_length(name, 253);
    if let Some(part) = name.get().split('/').find(|part| names::dns_subdomain(part).is_err()) {
        check.text_format(*name, part, names::dns_subdomain);
    }
}

/// `model` or `example.com/model`. The server lets a name with more slashes pass.
pub(super) fn attribute(at: Cursor, name: &str, check: &mut Check) {
    const EMPTY_IS_INVALID: Releases = Releases::since(35);
    let empty = if check.release_in(EMPTY_IS_INVALID) { Reason::Invalid } else { Reason::Required };
    let identifier = match name.split_once('/') {
        Some((_, rest)) if rest.contains('/') => return,
        Some(("", rest)) => {
            check.refuse(
                Code::NAME_INVALID,
                at,
                empty,
                format_args!("{} has no domain before its '/'", quoted(name)),
            );
            rest
        }
        Some((domain, rest)) => {
            part_length(at, domain, LONGEST_DOMAIN, check);
            check.text_format(at, domain, caseless_subdomain);
            rest
        }
        None => name,
    };
    if identifier.is_empty() {
        check.refuse(
            Code::NAME_INVALID,
            at,
            empty,
            format_args!("{} needs a name, as in \"example.com/model\"", quoted(name)),
        );
    } else {
        c_identifier(at, identifier, check);
    }
}

pub(super) fn attribute_with_domain(name: At<Str>, check: &mut Check) {
    const DOMAIN_HAS_OWN_PATH: Releases = Releases::before(32);
    attribute(*name, name.get(), check);
    let own_path = check.release_in(DOMAIN_HAS_OWN_PATH);
    if !name.get().contains('/') && (own_path || !name.get().is_empty()) {
        let given = quoted(name.get());
        let found = check.invalid(
            Code::NAME_INVALID,
            name,
            format_args!("{given} needs a domain, as in \"example.com/model\""),
        );
        if own_path {
            found.with_reason(Reason::Required).reported_under(name, "domain");
        }
    }
}

pub(super) fn lowercase_domain(name: At<Str>, check: &mut Check) {
    if let Some((domain, rest)) = name.get().split_once('/')
        && !rest.contains('/')
        && caseless_subdomain(domain).is_ok()
    {
        check.text_format(*name, domain, names::dns_subdomain);
    }
}

fn part_length(at: Cursor, part: &str, limit: usize, check: &mut Check) {
    if let Err(flaw) = names::max_length(part, limit) {
        check.too_long(at, format_args!("{} {flaw}", quoted(part)));
    }
}

fn c_identifier(at: Cursor, text: &str, check: &mut Check) {
    const FAULT_IS_OF_TYPE: Releases = Releases::before(34);
    let reason =
        if check.release_in(FAULT_IS_OF_TYPE) { Reason::TypeInvalid } else { Reason::Invalid };
    part_length(at, text, LONGEST_IDENTIFIER, check);
    check.text_format(at, text, names::identifier).with_reason(reason);
}

pub(super) fn semantic_version(text: &str) -> Result<(), String> {
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = |part: &str| is_digits(part) && part.len() > 1 && part.starts_with('0');
    let (version, build) = text.split_once('+').unwrap_or((text, "0"));
    let (numbers, pre_release) = version.split_once('-').unwrap_or((version, "0"));
    let valid = numbers.split('.').count() == 3
        && numbers.split('.').all(is_digits)
        && numbers
            .split('.')
            .chain(pre_release.split('.'))
            .all(|part| is_word(part) && !is_padded(part))
        && build.split('.').all(is_word);
    if valid {
        Ok(())
    } else {
        Err("must be a semantic version, such as \"1.2.0\" or \"1.2.0-rc.1\"".into())
    }
}
