//! The spec of a PersistentVolume, by itself or inline in a VolumeAttachment.

use api::core_v1::PersistentVolumeSpec as Spec;

use super::{VOLUME_MODES, access_modes, csi, drivers, iscsi, paths, positive_size, source};
use crate::model::view::FieldId;
use crate::server::rules::core::pod::{node_selector, resources};
use crate::server::rules::prelude::*;

/// In the order in which the server looks for a source.
pub(super) const SOURCES: &[FieldId] = &[
    Spec::HOST_PATH,
    Spec::GCE_PERSISTENT_DISK,
    Spec::AWS_ELASTIC_BLOCK_STORE,
    Spec::GLUSTERFS,
    Spec::FLOCKER,
    Spec::NFS,
    Spec::RBD,
    Spec::QUOBYTE,
    Spec::CEPHFS,
    Spec::ISCSI,
    Spec::CINDER,
    Spec::FC,
    Spec::FLEX_VOLUME,
    Spec::AZURE_FILE,
    Spec::VSPHERE_VOLUME,
    Spec::PHOTON_PERSISTENT_DISK,
    Spec::PORTWORX_VOLUME,
    Spec::AZURE_DISK,
    Spec::SCALE_IO,
    Spec::LOCAL,
    Spec::STORAGEOS,
    Spec::CSI,
];

pub(super) fn defaults(spec: At<Spec>) {
    resources::round_up(spec.capacity());
    source::all(*spec, SOURCES).into_iter().for_each(drivers::defaults);
}

pub(super) fn validate(spec: At<Spec>, name: &str, old: Option<At<Spec>>, check: &mut Check) {
    const CHECKS_LABEL_VALUES: Releases = Releases::since(33);
    shared(spec, name, old, check);
    capacity(spec.capacity(), check);
    check
        .optional_one_of(spec.persistent_volume_reclaim_policy(), &["Retain", "Delete", "Recycle"]);
    if let Some(affinity) = spec.node_affinity().if_set()
        && check.required(affinity.required()).passed()
    {
        let any_value = !check.release_in(CHECKS_LABEL_VALUES)
            || old.is_some_and(|old| {
                node_selector::has_invalid_value(old.node_affinity().required())
            });
        node_selector::validate(affinity.required(), any_value, check);
    }
    check.optional_name(spec.storage_class_name(), names::dns_subdomain);
    check.optional_one_of(spec.volume_mode(), VOLUME_MODES);
    attributes_class(spec, old, check);
}

pub(super) fn validate_inline(spec: At<Spec>, check: &mut Check) {
    check.required_because(spec.csi(), "an inline volume must be a CSI volume");
    shared(spec, "", None, check);
    let foreign =
        [*spec.claim_ref(), *spec.capacity(), *spec.node_affinity(), *spec.storage_class_name()];
    for field in foreign {
        check.unset_because(field, "cannot be set in an inline volume");
    }
    let fixed =
        [(spec.persistent_volume_reclaim_policy(), "Retain"), (spec.volume_mode(), "Filesystem")];
    for (field, only) in fixed.into_iter().filter(|(field, only)| field != only) {
        check.unset_because(field, format_args!("can only be \"{only}\" in an inline volume"));
    }
}

fn shared(spec: At<Spec>, name: &str, old: Option<At<Spec>>, check: &mut Check) {
    access_modes::validate(spec.access_modes(), old.map(|old| old.access_modes()), check);
    if let Some(source) = source::choose(*spec, SOURCES, check) {
        drivers::validate(source, check);
        persistent_form(spec, source, name, old, check);
    }
    // This one is validated even as a second source.
    if let Some(flex) = spec.flex_volume().if_set() {
        drivers::validate(*flex, check);
    }
    recycling(spec, check);
}

/// What a source needs here, beyond what it needs in a Pod.
fn persistent_form(
    spec: At<Spec>,
    source: Cursor,
    name: &str,
    old: Option<At<Spec>>,
    check: &mut Check,
) {
    match source.schema_field() {
        Some(Spec::CSI) => csi::persistent(spec.csi(), old.map(|old| old.csi()), check),
        Some(Spec::LOCAL) => {
            check.required_format(spec.local().path(), paths::without_backsteps);
            // An inline volume has no affinity that counts.
            if !spec.node_affinity().is_set()
                || !spec.is_field(api::core_v1::PersistentVolume::SPEC)
            {
                check.missing(spec.node_affinity(), "a local volume must say which node holds it");
            }
        }
        Some(Spec::ISCSI) => {
            let iscsi = spec.iscsi();
            if let Err(flaw) = iscsi::interface_name(iscsi.cast(), name) {
                check
                    .invalid(Code::NAME_BREAKS_DERIVED, iscsi.target_portal(), flaw)
                    .reported_under(iscsi, "targetportal");
            }
            if let Some(secret) = iscsi.secret_ref().if_set() {
                check.required(secret.name());
            }
        }
        Some(Spec::CINDER | Spec::STORAGEOS) => {
            let source = At::<api::core_v1::CinderPersistentVolumeSource>::of(source);
            if let Some(secret) = source.secret_ref().if_set() {
                check.required(secret.namespace());
            }
        }
        _ => {}
    }
}

fn capacity(capacity: At<Map<Quantity>>, check: &mut Check) {
    check.required_because(capacity, "needs a size, as in \"storage: 10Gi\"");
    if capacity.len() != 1 || capacity.find("storage").is_none() {
        check.unsupported(capacity, "must have the key \"storage\", and no other");
    }
    for size in capacity {
        positive_size(size, check);
    }
}

fn recycling(spec: At<Spec>, check: &mut Check) {
    let (policy, path) = (spec.persistent_volume_reclaim_policy(), spec.host_path().path().get());
    let depth = path.split('/').fold(0_usize, |depth, part| match part {
        "" | "." => depth,
        ".." => depth.saturating_sub(1),
        _ => depth + 1,
    });
    if policy == "Recycle" && path.starts_with('/') && depth == 0 {
        check.forbidden(
            Code::FIELD_CONFLICT,
            policy,
            "\"Recycle\" would erase the node's root folder; use \"Retain\"",
        );
    }
}

fn attributes_class(spec: At<Spec>, old: Option<At<Spec>>, check: &mut Check) {
    let name = spec.volume_attributes_class_name();
    let counts = check.enabled(Gate::VolumeAttributesClass)
        || old.is_some_and(|old| old.volume_attributes_class_name().is_set());
    if !name.is_set() || !counts {
        return;
    }
    match name.get() {
        "" => check.missing(name, "is empty; name a class, or leave it out"),
        _ => check.name(name, names::dns_subdomain),
    };
    check.required_because(spec.csi(), "only a CSI volume can have a volumeAttributesClassName");
}
