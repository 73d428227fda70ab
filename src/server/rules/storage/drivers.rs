//! The in-tree volume drivers. Their form in a PersistentVolume is read as their form in a Pod.

use api::core_v1::{
    AWSElasticBlockStoreVolumeSource, AzureDiskVolumeSource, AzureFilePersistentVolumeSource,
    CephFSVolumeSource, CinderVolumeSource, FCVolumeSource, FlexVolumeSource, FlockerVolumeSource,
    GCEPersistentDiskVolumeSource, GlusterfsPersistentVolumeSource, HostPathVolumeSource,
    ISCSIVolumeSource, NFSVolumeSource, PersistentVolumeSpec as Persistent,
    PhotonPersistentDiskVolumeSource, PortworxVolumeSource, QuobyteVolumeSource, RBDVolumeSource,
    ScaleIOVolumeSource, StorageOSVolumeSource, Volume, VsphereVirtualDiskVolumeSource,
};

use super::{iscsi, paths};
use crate::server::rules::prelude::*;

pub(super) fn defaults(source: Cursor) {
    match source.schema_field() {
        Some(Volume::HOST_PATH | Persistent::HOST_PATH) => {
            At::<HostPathVolumeSource>::of(source).type_().default_to("");
        }
        Some(Volume::ISCSI | Persistent::ISCSI) => {
            At::<ISCSIVolumeSource>::of(source).iscsi_interface().default_to("default");
        }
        Some(Volume::RBD | Persistent::RBD) => {
            let rbd = At::<RBDVolumeSource>::of(source);
            rbd.pool().default_to("rbd");
            rbd.user().default_to("admin");
            rbd.keyring().default_to("/etc/ceph/keyring");
        }
        Some(Volume::AZURE_DISK | Persistent::AZURE_DISK) => {
            let disk = At::<AzureDiskVolumeSource>::of(source);
            disk.caching_mode().default_to("ReadWrite");
            disk.fs_type().default_to("ext4");
            disk.read_only().default_to(false);
            disk.kind().default_to("Shared");
        }
        Some(Volume::SCALE_IO | Persistent::SCALE_IO) => {
            let scale_io = At::<ScaleIOVolumeSource>::of(source);
            scale_io.storage_mode().default_to("ThinProvisioned");
            scale_io.fs_type().default_to("xfs");
        }
        _ => {}
    }
}

/// The rules that both forms of a source share. Other sources pass.
pub(super) fn validate(source: Cursor, check: &mut Check) {
    let Some(field) = source.schema_field() else { return };
    match field {
        Volume::AWS_ELASTIC_BLOCK_STORE | Persistent::AWS_ELASTIC_BLOCK_STORE => {
            aws_disk(At::of(source), check);
        }
        Volume::AZURE_DISK | Persistent::AZURE_DISK => azure_disk(At::of(source), check),
        Volume::AZURE_FILE | Persistent::AZURE_FILE => azure_file(At::of(source), check),
        Volume::CEPHFS | Persistent::CEPHFS => {
            check.required(At::<CephFSVolumeSource>::of(source).monitors());
        }
        Volume::CINDER | Persistent::CINDER => cinder(At::of(source), check),
        Volume::FC | Persistent::FC => fibre_channel(At::of(source), check),
        Volume::FLEX_VOLUME | Persistent::FLEX_VOLUME => flex_volume(At::of(source), check),
        Volume::FLOCKER | Persistent::FLOCKER => flocker(At::of(source), check),
        Volume::GCE_PERSISTENT_DISK | Persistent::GCE_PERSISTENT_DISK => {
            gce_disk(At::of(source), check);
        }
        Volume::GLUSTERFS | Persistent::GLUSTERFS => glusterfs(At::of(source), check),
        Volume::HOST_PATH | Persistent::HOST_PATH => host_path(At::of(source), check),
        Volume::ISCSI | Persistent::ISCSI => iscsi::validate(At::of(source), check),
        Volume::NFS | Persistent::NFS => nfs(At::of(source), check),
        Volume::PHOTON_PERSISTENT_DISK | Persistent::PHOTON_PERSISTENT_DISK => {
            check.required(At::<PhotonPersistentDiskVolumeSource>::of(source).pd_id());
        }
        Volume::PORTWORX_VOLUME | Persistent::PORTWORX_VOLUME => {
            check.required(At::<PortworxVolumeSource>::of(source).volume_id());
        }
        Volume::QUOBYTE | Persistent::QUOBYTE => quobyte(At::of(source), check),
        Volume::RBD | Persistent::RBD => rbd(At::of(source), check),
        Volume::SCALE_IO | Persistent::SCALE_IO => scale_io(At::of(source), check),
        Volume::STORAGEOS | Persistent::STORAGEOS => storageos(At::of(source), check),
        Volume::VSPHERE_VOLUME | Persistent::VSPHERE_VOLUME => {
            check.required(At::<VsphereVirtualDiskVolumeSource>::of(source).volume_path());
        }
        _ => {}
    }
}

fn aws_disk(disk: At<AWSElasticBlockStoreVolumeSource>, check: &mut Check) {
    check.required(disk.volume_id());
    check.in_range(disk.partition(), 0..=255);
}

fn azure_disk(disk: At<AzureDiskVolumeSource>, check: &mut Check) {
    let (kind, uri) = (disk.kind(), disk.disk_uri());
    check.required(disk.disk_name());
    check.required(uri);
    check.optional_one_of(disk.caching_mode(), &["None", "ReadOnly", "ReadWrite"]);
    check.optional_one_of(kind, &["Shared", "Dedicated", "Managed"]);
    let start = if kind == "Managed" { "/subscriptions/" } else { "https://" };
    if kind.is_set() && !uri.get().starts_with(start) {
        let kind = quoted(kind.get());
        check
            .unsupported(uri, format_args!("must start with \"{start}\" when kind is {kind}"))
            .coded(Code::VOLUME_INVALID_SOURCE);
    }
}

fn azure_file(file: At<AzureFilePersistentVolumeSource>, check: &mut Check) {
    check.required(file.secret_name());
    check.required(file.share_name());
    if file.secret_namespace().opt() == Some("") {
        check.missing(file.secret_namespace(), "is empty; name a namespace, or leave it out");
    }
}

fn cinder(cinder: At<CinderVolumeSource>, check: &mut Check) {
    check.required(cinder.volume_id());
    if let Some(secret) = cinder.secret_ref().if_set() {
        check.required(secret.name());
    }
}

fn fibre_channel(disk: At<FCVolumeSource>, check: &mut Check) {
    let targets = disk.target_wwns();
    if !disk.wwids().is_set() {
        check.required_because(targets, "set either targetWWNs or wwids");
    } else if targets.is_set() {
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            targets,
            "cannot be set together with wwids; keep one",
        );
    }
    if targets.is_set() && check.required_because(disk.lun(), "targetWWNs needs a lun").passed() {
        check.in_range(disk.lun(), 0..=255);
    }
}

fn flex_volume(flex: At<FlexVolumeSource>, check: &mut Check) {
    check.required(flex.driver());
    for option in flex.options() {
        check.key_format(option, |key| {
            let domain = format!(".{}", names::lowercase(key.split('/').next().unwrap_or(key)));
            match domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") {
                true => Err("is under kubernetes.io or k8s.io, which are reserved".into()),
                false => Ok(()),
            }
        });
    }
}

fn flocker(flocker: At<FlockerVolumeSource>, check: &mut Check) {
    let name = flocker.dataset_name();
    if !name.is_set() && !flocker.dataset_uuid().is_set() {
        check.missing(flocker, "set either datasetName or datasetUUID");
    } else if name.is_set() && flocker.dataset_uuid().is_set() {
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            flocker,
            "has both datasetName and datasetUUID; keep one",
        );
    }
    if name.get().contains('/') {
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            name,
            format_args!("{} cannot have a '/'", quoted(name.get())),
        );
    }
}

fn gce_disk(disk: At<GCEPersistentDiskVolumeSource>, check: &mut Check) {
    let found = check.group(|check| {
        check.required(disk.pd_name());
        check.in_range(disk.partition(), 0..=255);
    });
    if let Some(holder) = disk.parent() {
        found.moved(disk, format_args!("{}.persistentDisk", holder.location()));
    }
}

fn glusterfs(glusterfs: At<GlusterfsPersistentVolumeSource>, check: &mut Check) {
    check.required(glusterfs.endpoints());
    check.required(glusterfs.path());
    check.optional_name(glusterfs.endpoints_namespace(), names::dns_label);
}

fn host_path(host_path: At<HostPathVolumeSource>, check: &mut Check) {
    const TYPES: &[&str] = &[
        "",
        "DirectoryOrCreate",
        "Directory",
        "FileOrCreate",
        "File",
        "Socket",
        "CharDevice",
        "BlockDevice",
    ];
    if check.required(host_path.path()).passed() {
        check.format(host_path.path(), paths::without_backsteps);
        check.one_of(host_path.type_(), TYPES);
    }
}

fn nfs(nfs: At<NFSVolumeSource>, check: &mut Check) {
    check.required(nfs.server());
    check.required(nfs.path());
    if !nfs.path().get().starts_with('/') {
        let path = quoted(nfs.path().get());
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            nfs.path(),
            format_args!("{path} must be absolute, starting with '/'"),
        );
    }
}

fn quobyte(quobyte: At<QuobyteVolumeSource>, check: &mut Check) {
    let registry = quobyte.registry();
    // The server gives a tenant that is too long as a missing one.
    if check.required(registry).passed()
        && check.max_length(quobyte.tenant(), 64).with_reason(Reason::Required).passed()
        && let Some(part) = registry.get().split(',').find(|part| !is_host_and_port(part))
    {
        let part = quoted(part);
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            registry,
            format_args!("{part} must be host:port; join several by commas"),
        );
    }
    check.required(quobyte.volume());
}

/// Only the shape counts: either part may be empty.
fn is_host_and_port(text: &str) -> bool {
    let Some((host, port)) = text.rsplit_once(':') else { return false };
    let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    let host_fits = match bracketed {
        Some(address) => !address.contains(['[', ']']),
        None => !host.contains(['[', ']', ':']),
    };
    host_fits && !port.contains(['[', ']'])
}

fn rbd(rbd: At<RBDVolumeSource>, check: &mut Check) {
    check.required(rbd.monitors());
    check.required(rbd.image());
}

fn scale_io(scale_io: At<ScaleIOVolumeSource>, check: &mut Check) {
    for part in [scale_io.gateway(), scale_io.system(), scale_io.volume_name()] {
        check.required(part);
    }
}

fn storageos(storageos: At<StorageOSVolumeSource>, check: &mut Check) {
    check.required_name(storageos.volume_name(), names::dns_label);
    check.optional_name(storageos.volume_namespace(), names::dns_label);
    if let Some(secret) = storageos.secret_ref().if_set() {
        check.required(secret.name());
    }
}
