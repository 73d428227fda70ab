//! ControllerRevision.

use api::apps_v1::ControllerRevision;

use crate::model::document::Raw;
use crate::server::rules::prelude::*;

const DATA_MUST_BE_A_MAP: Releases = Releases::since(31);

impl Kind for ControllerRevision {
    fn validate(revision: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (data, wants_map) = (revision.data(), check.release_in(DATA_MUST_BE_A_MAP));
        meta::standard(revision.metadata(), names::dns_subdomain, check);
        check.non_negative(revision.revision());
        if old.is_none() || !wants_map {
            check.required(data);
        }
        match old {
            Some(old) => _ = check.immutable(data, old.data()),
            None if wants_map && data.is_set() && data.raw() != Raw::Map => {
                check.missing(data, "must be a map");
            }
            None => {}
        }
    }
}
