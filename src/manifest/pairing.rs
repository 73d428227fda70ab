//! Which two objects are the earlier and the later form of one.

use crate::Object;
use crate::schema::{Resource, group_of};

/// Group, kind, namespace and name.
pub(crate) type Key = [String; 4];

pub(crate) fn key(object: &Object) -> Option<Key> {
    let resource = Resource::find(object.api_version(), object.kind());
    let namespace = match object.namespace() {
        _ if resource.is_some_and(|resource| !resource.namespaced) => "",
        "default" => "",
        other => other,
    };
    let parts = [group_of(object.api_version()), object.kind(), namespace, object.name()];
    (!object.name().is_empty()).then(|| parts.map(String::from))
}
