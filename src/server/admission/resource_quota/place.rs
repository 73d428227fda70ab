//! The line to edit when an object takes too much.

use api::core_v1::{PersistentVolumeClaim, Pod, Service};
use api::resource_v1::ResourceClaim;

use crate::server::rules::core::pod::footprint::{self, Side};
use crate::server::rules::prelude::*;

/// What makes the object use a quota's `resource`. Its name, where that is the object itself.
pub(crate) fn place<'a>(object: Cursor<'a>, resource: &str) -> Cursor<'a> {
    let kind = object.child("kind").map_or("", Cursor::text);
    let own = match (kind, resource.split_once('.')) {
        ("Pod", Some(("limits", name))) => footprint::largest(At::of(object), Side::Limit, name),
        ("Pod", Some(("requests", name))) => {
            footprint::largest(At::of(object), Side::Request, name)
        }
        ("Pod", _) => footprint::largest(At::<Pod>::of(object), Side::Request, resource),
        ("Service", Some(("services", _))) => Some(*At::<Service>::of(object).spec().type_()),
        ("PersistentVolumeClaim", _) if resource.ends_with("requests.storage") => {
            let claim = At::<PersistentVolumeClaim>::of(object);
            claim.spec().resources().requests().find("storage").map(Cursor::from)
        }
        ("ResourceClaim", _) if resource.ends_with("/devices") => {
            Some(*At::<ResourceClaim>::of(object).spec().devices().requests())
        }
        _ => None,
    };
    own.or_else(|| object.child("metadata")?.child("name")).unwrap_or(object)
}
