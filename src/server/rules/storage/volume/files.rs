//! The files of Secret, ConfigMap and downward API volumes.

use api::core_v1::{
    ConfigMapVolumeSource, DownwardAPIProjection, DownwardAPIVolumeFile, KeyToPath,
};

use crate::server::rules::core::pod::field_refs;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::paths;

pub(super) fn default_mode(source: At<ConfigMapVolumeSource>) {
    source.default_mode().default_to(0o644);
}

pub(super) fn default_field_refs(files: At<List<DownwardAPIVolumeFile>>) {
    files.iter().for_each(|file| field_refs::defaults(file.field_ref()));
}

pub(super) fn mode(mode: At<Int>, check: &mut Check) {
    let value = mode.get();
    if !(0..=0o777).contains(&value) {
        let hint = match i64::from_str_radix(&value.to_string(), 8) {
            Ok(meant @ 0..=0o777) => format!("; for the permissions 0{value}, write {meant}"),
            _ => String::new(),
        };
        check.invalid(
            Code::VOLUME_FILE_MODE,
            mode,
            format_args!("must be from 0 to 511 (octal 0777), not {value}{hint}"),
        );
    }
}

pub(super) fn path(path: At<Str>, check: &mut Check) {
    check.required_format(path, paths::file_in_volume);
}

/// The mode and items of a ConfigMap's or a Secret's volume.
pub(super) fn keys(source: At<ConfigMapVolumeSource>, check: &mut Check) {
    mode(source.default_mode(), check);
    for item in source.items() {
        key(item, check);
    }
}

pub(super) fn key(item: At<KeyToPath>, check: &mut Check) {
    check.required(item.key());
    path(item.path(), check);
    mode(item.mode(), check);
}

/// The server reports an item's faults as if they were the source's.
pub(super) fn pod_fields(source: At<DownwardAPIProjection>, check: &mut Check) {
    for file in source.items() {
        check.group(|check| pod_field(file, check)).moved(file, source.location());
    }
}

fn pod_field(file: At<DownwardAPIVolumeFile>, check: &mut Check) {
    const HOST_IPS_ARE_GATED: Releases = Releases::between(28, 31);
    path(file.path(), check);
    mode(file.mode(), check);
    let resource = file.resource_field_ref();
    if let Some(field) = file.field_ref().if_set() {
        field_refs::object_field(field, field_refs::VOLUME_FIELDS, check);
        if field.field_path() == "status.hostIPs"
            && check.release_in(HOST_IPS_ARE_GATED)
            && !check.enabled(Gate::PodHostIPs)
        {
            check.forbidden(
                Code::FIELD_NEEDS_GATE,
                field,
                "status.hostIPs needs the feature gate PodHostIPs",
            );
        }
        if resource.is_set() {
            check.invalid(
                Code::FIELD_CONFLICT,
                file,
                "has both fieldRef and resourceFieldRef; keep one",
            );
        }
    } else if resource.is_set() {
        field_refs::resource_field(resource, true, check);
    } else {
        check.missing(file, "needs a fieldRef or a resourceFieldRef");
    }
}
