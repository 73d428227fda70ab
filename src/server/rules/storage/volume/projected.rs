//! Projected volumes, which merge the files of several sources.

use api::core_v1::{
    ClusterTrustBundleProjection, ConfigMapProjection, PodCertificateProjection, PodSpec,
    ProjectedVolumeSource, ServiceAccountTokenProjection, VolumeProjection,
};

use super::{Context, files};
use crate::server::rules::access::certificates::signer;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::{TOKEN_SECONDS, paths};

const HOUR: i64 = 3600;

pub(super) fn defaults(projected: At<ProjectedVolumeSource>) {
    files::default_mode(projected.cast());
    for source in projected.sources() {
        files::default_field_refs(source.downward_api().items());
        if let Some(token) = source.service_account_token().if_set() {
            token.expiration_seconds().default_to(HOUR);
        }
    }
}

pub(super) fn has_stray_token_path(spec: At<PodSpec>) -> bool {
    let mut sources = spec.volumes().iter().flat_map(|volume| volume.projected().sources());
    sources
        .any(|source| paths::file_in_volume(source.service_account_token().path().get()).is_err())
}

pub(super) fn validate(projected: At<ProjectedVolumeSource>, context: &Context, check: &mut Check) {
    files::mode(projected.default_mode(), check);
    for source in projected.sources() {
        for keys in [source.secret().cast(), source.config_map()] {
            if keys.is_set() {
                object_keys(keys, check);
            }
        }
        files::pod_fields(source.downward_api(), check);
        if let Some(token) = source.service_account_token().if_set() {
            service_account_token(token, projected, context, check);
        }
        if let Some(bundle) = source.cluster_trust_bundle().if_set() {
            trust_bundle(bundle, source, check);
        }
        if let Some(certificate) = source.pod_certificate().if_set() {
            pod_certificate(certificate, check);
        }
        let kinds = source.children().filter(|kind| kind.is_set()).map(Cursor::entry_key);
        if kinds.clone().count() > 1 {
            let kinds = listed(kinds, "and");
            check.forbidden(
                Code::VOLUME_INVALID_SOURCE,
                source,
                format_args!("has {kinds}; give each an item of its own"),
            );
        }
    }
    distinct_paths(projected, check);
}

/// The paths of the files that a source writes, but for a token's.
pub(super) fn file_paths(source: At<VolumeProjection>) -> impl Iterator<Item = At<Str>> {
    let keys = source.secret().items().iter().chain(source.config_map().items());
    let bundle = source.cluster_trust_bundle().if_set().map(|bundle| bundle.path());
    let certificate = source.pod_certificate().if_set().into_iter().flat_map(certificate_paths);
    keys.map(|item| item.path())
        .chain(source.downward_api().items().iter().map(|file| file.path()))
        .chain(certificate)
        .filter(|path| path.is_set())
        .chain(bundle)
}

fn certificate_paths(certificate: At<PodCertificateProjection>) -> [At<Str>; 3] {
    [
        certificate.certificate_chain_path(),
        certificate.key_path(),
        certificate.credential_bundle_path(),
    ]
}

fn distinct_paths(projected: At<ProjectedVolumeSource>, check: &mut Check) {
    let mut seen = Seen::default();
    for path in projected.sources().iter().flat_map(file_paths) {
        check.unique(path, &mut seen).with_reason(Reason::Invalid).reported_at(projected);
    }
}

fn object_keys(source: At<ConfigMapProjection>, check: &mut Check) {
    check.required(source.name());
    for item in source.items() {
        files::key(item, check);
    }
}

fn service_account_token(
    token: At<ServiceAccountTokenProjection>,
    projected: At<ProjectedVolumeSource>,
    context: &Context,
    check: &mut Check,
) {
    const CHECKS_PATH: Releases = Releases::since(30);
    check.in_range(token.expiration_seconds(), TOKEN_SECONDS);
    let found = match check.release_in(CHECKS_PATH) && !context.any_token_path {
        true => check.required_format(token.path(), paths::file_in_volume),
        false => check.required(token.path()),
    };
    found.reported_under(projected, "path");
}

fn trust_bundle(
    bundle: At<ClusterTrustBundleProjection>,
    source: At<VolumeProjection>,
    check: &mut Check,
) {
    const PATH_ENDS_IN_PEM: Releases = Releases::before(31);
    let renamed = check.release_in(PATH_ENDS_IN_PEM);
    let found = check.group(|check| {
        bundle_choice(bundle, check);
        files::path(bundle.path(), check);
    });
    if renamed {
        found.moved(bundle, format_args!("{}.clusterTrustBundlePEM", source.location()));
    }
}

fn bundle_choice(bundle: At<ClusterTrustBundleProjection>, check: &mut Check) {
    let (name, signer, selector) = (bundle.name(), bundle.signer_name(), bundle.label_selector());
    match (name.is_set(), signer.is_set()) {
        (true, true) => {
            check.invalid(
                Code::VOLUME_INVALID_SOURCE,
                bundle,
                "has both name and signerName; keep one",
            );
        }
        (true, false) => {
            if name.get().is_empty() {
                check.missing(name, "is empty; name a ClusterTrustBundle, or use signerName");
            }
            check.format(name, bundle_name);
            check
                .unset_because(selector, "goes with signerName, not with name")
                .with_reason(Reason::Invalid);
        }
        (false, true) => {
            signer::name(signer, check);
            meta::selector(selector, false, check);
        }
        (false, false) => {
            check.missing(bundle, "needs a name or a signerName");
        }
    }
}

/// A bundle's name may start with its signer's, with colons for slashes.
fn bundle_name(name: &str) -> Result<(), String> {
    match name.rsplit_once(':') {
        Some((signer, _)) if signer.is_empty() || signer.contains('/') => {
            Err("must have the form \"example.com:signer:name\", or no ':'".into())
        }
        Some((_, own)) => names::dns_subdomain(own),
        None => names::dns_subdomain(name),
    }
}

fn pod_certificate(certificate: At<PodCertificateProjection>, check: &mut Check) {
    const KEY_TYPES: &[&str] =
        &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];
    signer::name(certificate.signer_name(), check);
    signer::user_annotations(certificate.user_annotations(), check);
    check.one_of(certificate.key_type(), KEY_TYPES);
    if let Some(lifetime) = certificate.max_expiration_seconds().if_set() {
        let days = if signer::is_built_in(certificate.signer_name().get()) { 1 } else { 91 };
        check.in_range(lifetime, HOUR..=days * 24 * HOUR);
    }
    let paths = certificate_paths(certificate);
    for path in paths {
        check.optional_format(path, paths::file_in_volume);
    }
    if !paths.iter().any(|path| path.is_set()) {
        check.missing(certificate, "needs a credentialBundlePath, keyPath or certificateChainPath");
    }
}
