//! The name of a signer, such as `example.com/serving`, and the annotations that a Pod sends it.

use crate::server::rules::prelude::*;

const LONGEST_DOMAIN: usize = 253;
const LONGEST_NAME: usize = 571;

pub(crate) fn name(name: At<Str>, check: &mut Check) {
    if name.get().is_empty() {
        check.missing(name, "must name a signer, as in \"example.com/signer\"");
        return;
    }
    let text = quoted(name.get());
    let Some((domain, path)) = name.get().split_once('/').filter(|(_, path)| !path.contains('/'))
    else {
        check.invalid(
            Code::NAME_INVALID,
            name,
            format_args!("{text} needs one '/', as in \"example.com/signer\""),
        );
        return;
    };
    if let Err(flaw) = names::max_length(domain, LONGEST_DOMAIN) {
        check.too_long(name, format_args!("has a domain that {flaw}"));
    }
    if let Err(flaw) = domain.split('.').try_for_each(names::dns_label) {
        check.invalid(
            Code::NAME_INVALID,
            name,
            format_args!("{text} has a part of its domain that {flaw}"),
        );
    } else if !domain.contains('.') {
        check.invalid(
            Code::NAME_INVALID,
            name,
            format_args!("{text} needs a domain with a dot, such as example.com"),
        );
    }
    if let Err(flaw) = path.split('.').try_for_each(names::dns_subdomain) {
        check.invalid(
            Code::NAME_INVALID,
            name,
            format_args!("{text} has a part, after the '/', that {flaw}"),
        );
    }
    check.max_length(name, LONGEST_NAME);
}

pub(crate) fn is_built_in(name: &str) -> bool {
    let domain = name.split_once('/').map_or(name, |(domain, _)| domain);
    domain == "kubernetes.io" || domain.ends_with(".kubernetes.io")
}

pub(crate) fn user_annotations(annotations: At<Map<Str>>, check: &mut Check) {
    let faults = check.group(|check| {
        for entry in annotations.iter().filter(|entry| !entry.entry_key().contains('/')) {
            let key = entry.entry_key();
            let reason = if key.is_empty() { Reason::Required } else { Reason::Invalid };
            let message = format_args!("{} needs a domain, as in \"example.com/key\"", quoted(key));
            check.refuse(Code::ANNOTATION_INVALID, entry, reason, message).at_key(entry);
        }
    });
    if faults.reported_at(annotations).passed() {
        meta::annotations(annotations, check);
    }
}
