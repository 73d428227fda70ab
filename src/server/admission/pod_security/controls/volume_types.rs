//! No volume is a path of the node, or else a driver that is named directly.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_VOLUME_TYPE, since: 0, inspect: baseline };
pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_VOLUME_TYPE, since: 0, inspect: restricted };

const ALLOWS_IMAGES: Releases = Releases::since(33);
const NO_HOST_PATH: &str = "forbids volumes from the node's file system";

fn baseline(pod: &mut Inspection) {
    for path in pod.spec.volumes().iter().map(|volume| volume.host_path()) {
        pod.demand(!path.is_set(), path, NO_HOST_PATH);
    }
}

fn restricted(pod: &mut Inspection) {
    for volume in pod.spec.volumes() {
        let allowed = [
            *volume.config_map(),
            *volume.csi(),
            *volume.downward_api(),
            *volume.empty_dir(),
            *volume.ephemeral(),
            *volume.persistent_volume_claim(),
            *volume.projected(),
            *volume.secret(),
        ];
        let is_allowed = allowed.into_iter().any(Cursor::is_set)
            || volume.image().is_set() && ALLOWS_IMAGES.contains(pod.cluster.release);
        let source = volume.children().find(|field| field.is_set() && field.entry_key() != "name");
        let demand = match volume.host_path().is_set() {
            true => NO_HOST_PATH,
            false => "forbids this type of volume; reach the storage through a claim",
        };
        pod.demand(is_allowed, source.unwrap_or(*volume), demand);
    }
}
