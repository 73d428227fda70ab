//! A volume has one source: which of several counts, and which are deprecated.

use api::core_v1::{PersistentVolumeSpec as Persistent, Volume};

use crate::model::view::FieldId;
use crate::server::rules::prelude::*;

/// The fields of `holder` that are set and among `order`, in that order.
pub(super) fn all<'a>(holder: Cursor<'a>, order: &[FieldId]) -> Vec<Cursor<'a>> {
    let rank = |child: &Cursor| order.iter().position(|&field| child.schema_field() == Some(field));
    let mut sources: Vec<_> =
        holder.children().filter(|child| rank(child).is_some() && child.is_set()).collect();
    sources.sort_by_key(rank);
    sources
}

/// The source that the server validates: the first in its own `order`. It refuses the others.
pub(super) fn choose<'a>(
    holder: Cursor<'a>,
    order: &[FieldId],
    check: &mut Check,
) -> Option<Cursor<'a>> {
    let mut sources = all(holder, order).into_iter();
    let Some(first) = sources.next() else {
        check
            .missing(holder, "needs a source of storage, such as csi, nfs or hostPath")
            .coded(Code::VOLUME_INVALID_SOURCE);
        return None;
    };
    for extra in sources {
        let name = match extra.schema_field() {
            // The server forgets to refuse this one as a second source.
            Some(Persistent::FLEX_VOLUME) => continue,
            Some(Volume::CEPHFS | Persistent::CEPHFS) => "cephFS",
            Some(Volume::DOWNWARD_API) => "downwarAPI",
            _ => extra.entry_key(),
        };
        let kept = first.entry_key();
        check
            .forbidden(
                Code::VOLUME_INVALID_SOURCE,
                extra,
                format_args!("a volume has one source, and this one also has {kept}; keep one"),
            )
            .reported_under(holder, name);
    }
    Some(first)
}

/// A deprecated source, the releases that warn of it, and the release whose nodes lost its driver.
const REMOVED: &[(FieldId, Releases, &str)] = &[
    (Volume::PHOTON_PERSISTENT_DISK, Releases::since(22), "1.16"),
    (Volume::SCALE_IO, Releases::since(22), "1.22"),
    (Volume::FLOCKER, Releases::since(22), "1.25"),
    (Volume::STORAGEOS, Releases::since(22), "1.25"),
    (Volume::QUOBYTE, Releases::since(22), "1.25"),
    (Volume::GIT_REPO, Releases::since(22), "1.33"),
    (Volume::GLUSTERFS, Releases::since(25), "1.26"),
    (Volume::CEPHFS, Releases::since(28), "1.31"),
    (Volume::RBD, Releases::since(28), "1.31"),
    (Persistent::PHOTON_PERSISTENT_DISK, Releases::since(28), "1.16"),
    (Persistent::SCALE_IO, Releases::since(28), "1.22"),
    (Persistent::STORAGEOS, Releases::since(28), "1.25"),
    (Persistent::GLUSTERFS, Releases::since(28), "1.26"),
    (Persistent::CEPHFS, Releases::since(28), "1.31"),
    (Persistent::RBD, Releases::since(28), "1.31"),
];

pub(super) fn warn_if_deprecated(holder: Cursor, check: &mut Check) {
    for source in holder.children().filter(|source| source.is_set()) {
        let row = REMOVED.iter().find(|(field, ..)| source.schema_field() == Some(*field));
        let Some(&(field, _, since)) = row.filter(|(_, warns, _)| check.release_in(*warns)) else {
            continue;
        };
        let instead = match field {
            Volume::GIT_REPO => "clone into an emptyDir from an init container",
            _ => "use a CSI driver",
        };
        let message =
            format_args!("is deprecated, and nodes stop mounting it in {since}; {instead}");
        let found = check.warn(Code::DEPRECATED_VOLUME_SOURCE, source, message);
        if matches!(field, Volume::STORAGEOS | Persistent::STORAGEOS) {
            found.reported_under(holder, "storageOS");
        }
    }
}
