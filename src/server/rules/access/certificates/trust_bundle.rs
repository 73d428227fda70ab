//! ClusterTrustBundle.

use std::collections::BTreeMap;

use api::certificates_v1::ClusterTrustBundle;

use super::signer;
use crate::model::formats::pem::{self, Block};
use crate::model::formats::x509::Certificate;
use crate::server::rules::prelude::*;

const LARGEST_BUNDLE: usize = 1024 * 1024;

impl Kind for ClusterTrustBundle {
    const SERVED_WITH: &'static [Gate] = &[Gate::ClusterTrustBundle];

    fn validate(bundle: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (metadata, spec) = (bundle.metadata(), bundle.spec());
        if spec.signer_name().is_set() {
            signer::name(spec.signer_name(), check);
        }
        meta::standard(metadata, |_| Ok(()), check);
        if let Some(prefix) = metadata.generate_name().opt() {
            let stand_in = prefix.strip_suffix('-').map(|stem| format!("{stem}a"));
            let text = stand_in.as_deref().unwrap_or(prefix);
            name(metadata.generate_name(), text, spec.signer_name(), check);
        }
        if let Some(text) = metadata.name().opt() {
            name(metadata.name(), text, spec.signer_name(), check);
        }
        if let Some(old) = old {
            check.immutable(spec.signer_name(), old.spec().signer_name());
        }
        if !old.is_some_and(|old| spec.trust_bundle().same_as(old.spec().trust_bundle())) {
            anchors(spec.trust_bundle(), check);
        }
    }
}

fn name(at: At<Str>, text: &str, signer: At<Str>, check: &mut Check) {
    let prefix =
        signer.opt().map(|name| format!("{}:", name.replace('/', ":"))).unwrap_or_default();
    match text.strip_prefix(&prefix) {
        Some(_) if prefix.is_empty() && text.contains(':') => {
            check.invalid(Code::NAME_INVALID, at, "can have a ':' only if spec.signerName is set")
        }
        Some(rest) => check.text_format(*at, rest, names::dns_subdomain),
        None => check.invalid(
            Code::NAME_INVALID,
            at,
            format_args!("must start with {}, after its signer", quoted(&prefix)),
        ),
    };
}

fn anchors(bundle: At<Str>, check: &mut Check) {
    const LIMITS_THE_SIZE: Releases = Releases::since(29);
    if check.release_in(LIMITS_THE_SIZE) && check.max_length(bundle, LARGEST_BUNDLE).failed() {
        return;
    }
    let blocks = pem::blocks(bundle.get());
    if blocks.is_empty() {
        check.invalid(
            Code::CERTIFICATE_INVALID,
            bundle,
            "needs at least one CA certificate, as a PEM CERTIFICATE block",
        );
    }
    let mut numbers = BTreeMap::new();
    for (number, block) in (1..).zip(&blocks) {
        let first = *numbers.entry(block.contents.as_slice()).or_insert(number);
        if let Err(flaw) = anchor(block, check) {
            check.invalid(
                Code::CERTIFICATE_INVALID,
                bundle,
                format_args!("PEM block {number} {flaw}"),
            );
        } else if first != number {
            check.invalid(
                Code::CERTIFICATE_INVALID,
                bundle,
                format_args!("PEM block {number} repeats block {first}"),
            );
        }
    }
}

fn anchor(block: &Block, check: &Check) -> Result<(), String> {
    const REFUSES_NEGATIVE_SERIALS: Releases = Releases::since(32);
    if block.label != "CERTIFICATE" {
        return Err(format!("is a {}; only certificates belong here", quoted(block.label)));
    }
    if block.has_headers {
        return Err("has header lines; remove them".into());
    }
    let certificate = Certificate::parse(&block.contents)
        .ok_or("is not an X.509 certificate that the server can read")?;
    if certificate.has_negative_serial && check.release_in(REFUSES_NEGATIVE_SERIALS) {
        return Err("has a negative serial number; issue the certificate again".into());
    }
    if !certificate.is_authority {
        return Err("is not a CA's certificate: its basic constraints lack CA:TRUE".into());
    }
    Ok(())
}
