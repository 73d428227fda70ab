//! The formats of host names.

use crate::model::formats::{ip, names};

/// A host name, whose first part may be `*`.
pub(super) fn host_or_wildcard(text: &str) -> Result<(), String> {
    let domain = text.strip_prefix("*.").unwrap_or(text);
    if text == "*" {
        return Err("needs a domain, as in \"*.example.com\"; for any host, leave it out".into());
    }
    if domain.contains('*') {
        return Err("has a '*' that is not the whole first part, as in \"*.example.com\"".into());
    }
    names::max_length(text, 253)?;
    names::dns_subdomain(domain)
}

pub(super) fn not_an_address(text: &str) -> Result<(), String> {
    match ip::parse_address(text) {
        Some(_) => Err("is an IP address; give a DNS name, or leave it out to match any".into()),
        None => Ok(()),
    }
}

/// At least two DNS labels, with or without a final dot.
pub(super) fn fully_qualified(text: &str) -> Result<(), String> {
    let name = text.strip_suffix('.').unwrap_or(text);
    names::dns_subdomain(name)?;
    if !name.contains('.') {
        return Err("has no domain; write it like \"db.example.com\"".into());
    }
    name.split('.').try_for_each(names::dns_label).map_err(|flaw| format!("has a part that {flaw}"))
}
