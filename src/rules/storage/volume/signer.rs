//! The names of certificate signers, and the annotations that a Pod sends them.

use crate::formats::Format;
use crate::rules::prelude::*;

pub(super) fn name(signer: At<Str>, check: &mut Check) {
    if check.required(signer).failed() {
        return;
    }
    let text = signer.get();
    let Some((domain, path)) = text.split_once('/').filter(|(_, path)| !path.contains('/')) else {
        check.invalid(
            signer,
            format_args!("{} must have the form \"example.com/signer\"", quoted(text)),
        );
        return;
    };
    if let Err(flaw) = names::max_length(domain, 253) {
        check.too_long(signer, format_args!("its domain {flaw}"));
    }
    if !domain.contains('.') {
        check
            .invalid(signer, format_args!("{} needs a dot, as in \"example.com\"", quoted(domain)));
    }
    for (parts, format) in [(domain, names::dns_label as Format), (path, names::dns_subdomain)] {
        if let Some(part) = parts.split('.').find(|part| format(part).is_err()) {
            check.text_format(*signer, part, format);
        }
    }
    check.max_length(signer, 571);
}

pub(super) fn is_built_in(signer: &str) -> bool {
    let domain = signer.split('/').next().unwrap_or(signer);
    domain == "kubernetes.io" || domain.ends_with(".kubernetes.io")
}

pub(super) fn user_annotations(annotations: At<Map<Str>>, check: &mut Check) {
    meta::annotations(annotations, check);
    for entry in annotations.iter().filter(|entry| !entry.entry_key().contains('/')) {
        let key = quoted(entry.entry_key());
        let reason = if entry.entry_key().is_empty() { Reason::Required } else { Reason::Invalid };
        check
            .refuse(entry, reason, format_args!("{key} needs a domain, as in \"example.com/key\""))
            .reported_at(annotations)
            .at_key(entry);
    }
}
