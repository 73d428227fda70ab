//! Volumes, claims and the storage.k8s.io group.

mod access_modes;
mod attachment;
mod attributes_class;
mod capacity;
pub(crate) mod claim;
mod class;
pub(crate) mod csi;
mod csi_driver;
mod csi_node;
mod drivers;
mod iscsi;
pub(crate) mod paths;
mod persistent_volume;
mod source;
pub(crate) mod volume;
mod volume_spec;

use api::core_v1::{PersistentVolume, PersistentVolumeClaim};
use api::meta_v1::{LabelSelector, ObjectMeta};
use api::storage_v1::{
    CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment, VolumeAttributesClass,
};

use crate::diagnostic::Found;
use crate::model::formats::quantity::Amount;
use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<PersistentVolume>(&[""]),
    Rules::of::<PersistentVolumeClaim>(&[""]),
    Rules::of::<CSIDriver>(GROUP),
    Rules::of::<CSINode>(GROUP),
    Rules::of::<CSIStorageCapacity>(GROUP),
    Rules::of::<StorageClass>(GROUP),
    Rules::of::<VolumeAttachment>(GROUP),
    Rules::of::<VolumeAttributesClass>(GROUP),
];

const GROUP: &[&str] = &["storage.k8s.io"];
const TOKEN_SECONDS: std::ops::RangeInclusive<i64> = 600..=1 << 32;
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const VOLUME_MODES: &[&str] = &["Filesystem", "Block"];

pub(super) fn positive_size<'c>(size: At<Quantity>, check: &'c mut Check) -> Found<'c> {
    check.group(|check| {
        if size.get() <= Amount::ZERO {
            check.invalid(
                Code::FIELD_OUT_OF_RANGE,
                size,
                format_args!("must be more than 0, not {}", quoted(size.text())),
            );
        }
    })
}

/// A stored selector that is invalid excuses the values of its successor.
fn is_invalid_selector(selector: At<LabelSelector>, check: &Check) -> bool {
    meta::selector(selector, false, &mut Check::new(check.cluster)).failed()
}

fn warn_of_class_annotation(metadata: At<ObjectMeta>, check: &mut Check) {
    const WARNS: Releases = Releases::since(28);
    if check.release_in(WARNS)
        && let Some(class) = metadata.annotations().find(CLASS_ANNOTATION)
    {
        check
            .warn(Code::DEPRECATED_ANNOTATION, class, "is deprecated; use spec.storageClassName")
            .at_key(class);
    }
}

/// The metadata of a claim's template, which can have only labels and annotations.
pub(crate) fn template_metadata(metadata: At<ObjectMeta>, check: &mut Check) {
    meta::annotations(metadata.annotations(), check);
    meta::labels(metadata.labels(), check);
    for field in metadata.children() {
        let name = match field.schema_field() {
            Some(ObjectMeta::LABELS | ObjectMeta::ANNOTATIONS) => continue,
            Some(ObjectMeta::UID) => "uID",
            _ => field.entry_key(),
        };
        // Here the server can tell an empty list from none.
        if field.is_set() || field.raw() == crate::model::document::Raw::List {
            check
                .forbidden(
                    Code::FIELD_CONFLICT,
                    field,
                    "a claim's template can have only labels and annotations",
                )
                .reported_under(metadata, name);
        }
    }
}
