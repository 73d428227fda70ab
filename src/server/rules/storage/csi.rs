//! CSI volumes, in a Pod and in a PersistentVolume.

use api::core_v1::{CSIPersistentVolumeSource, CSIVolumeSource, SecretReference};

use crate::diagnostic::Found;
use crate::model::formats::Format;
use crate::server::rules::prelude::*;

pub(crate) fn driver_name<'c>(name: At<Str>, check: &'c mut Check) -> Found<'c> {
    const MISSING_IS_ALSO_INVALID: Releases = Releases::before(35);
    check.group(|check| {
        if name.get().is_empty() {
            check.missing(name, "must name a driver, such as \"example.com\"");
        }
        if !name.get().is_empty() || check.release_in(MISSING_IS_ALSO_INVALID) {
            check.max_length(name, 63);
            check.format(name, caseless_subdomain);
        }
    })
}

pub(crate) fn caseless_subdomain(text: &str) -> Result<(), String> {
    names::dns_subdomain(&names::lowercase(text))
}

pub(super) fn inline(csi: At<CSIVolumeSource>, check: &mut Check) {
    driver_name(csi.driver(), check);
    if let Some(secret) = csi.node_publish_secret_ref().if_set()
        && check.required(secret.name()).passed()
    {
        check.name(secret.name(), names::dns_subdomain).reported_under(csi, "name");
    }
}

pub(super) fn persistent(
    csi: At<CSIPersistentVolumeSource>,
    old: Option<At<CSIPersistentVolumeSource>>,
    check: &mut Check,
) {
    driver_name(csi.driver(), check);
    check.required(csi.volume_handle());
    let name_format = secret_name_format(old, check);
    let secrets = [
        csi.controller_publish_secret_ref(),
        csi.controller_expand_secret_ref(),
        csi.node_publish_secret_ref(),
        csi.node_expand_secret_ref(),
    ];
    for secret in secrets.into_iter().filter_map(At::if_set) {
        secret_part(csi, secret, secret.name(), name_format, check);
        secret_part(csi, secret, secret.namespace(), names::dns_label, check);
    }
}

fn secret_name_format(old: Option<At<CSIPersistentVolumeSource>>, check: &Check) -> Format {
    const TAKES_SUBDOMAINS: Releases = Releases::since(27);
    const KEEPS_SUBDOMAINS: Releases = Releases::since(25);
    let has_subdomain = |csi: At<CSIPersistentVolumeSource>| {
        let secrets = [
            csi.controller_publish_secret_ref(),
            csi.controller_expand_secret_ref(),
            csi.node_publish_secret_ref(),
            csi.node_stage_secret_ref(),
        ];
        let mut given = secrets.into_iter().filter_map(|secret| secret.name().opt());
        given.any(|name| names::dns_label(name).is_err())
    };
    let kept = || check.release_in(KEEPS_SUBDOMAINS) && old.is_some_and(has_subdomain);
    if check.release_in(TAKES_SUBDOMAINS) || kept() {
        names::dns_subdomain
    } else {
        names::dns_label
    }
}

fn secret_part(
    csi: At<CSIPersistentVolumeSource>,
    secret: At<SecretReference>,
    part: At<Str>,
    format: Format,
    check: &mut Check,
) {
    const PATH_SKIPS_THE_SECRET: Releases = Releases::before(25);
    const PATH_HAS_A_SPACE: Releases = Releases::before(24);
    let skips = part.is_set() && check.release_in(PATH_SKIPS_THE_SECRET);
    let has_space = check.release_in(PATH_HAS_A_SPACE)
        && secret.is_field(CSIPersistentVolumeSource::NODE_PUBLISH_SECRET_REF);
    let found = check.required_format(part, format);
    if skips {
        found.moved(secret, csi.location());
    } else if has_space {
        found.moved(secret, format_args!("{} ", secret.location()));
    }
}
