//! Which rules real servers have confirmed.

use crate::model::cluster::{Release, Releases};

/// Whether recorded answers of this release confirm the rules of this kind.
pub(crate) fn is_verified(kind: &str, release: Release) -> bool {
    const EVERY_KIND: Releases = Releases::between(26, 36);
    const SOME_KINDS: Releases = Releases::between(18, 18).and(Releases::between(20, 25));
    const THOSE_KINDS: [&str; 7] = [
        "ClusterCIDR",
        "EndpointSlice",
        "Endpoints",
        "Ingress",
        "PersistentVolume",
        "PersistentVolumeClaim",
        "Service",
    ];
    EVERY_KIND.contains(release) || SOME_KINDS.contains(release) && THOSE_KINDS.contains(&kind)
}
