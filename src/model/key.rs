//! What tells one object of a cluster from all others.

use std::fmt;

use super::Object;
use super::schema::{Resource, group_of};

/// Sorted by name first, since a person may give no more than that.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub name: String,
    /// Empty for a built-in kind that has none.
    pub namespace: String,
    pub kind: String,
    pub group: String,
}

impl Key {
    /// `namespace` is for an object that needs one and names none.
    pub fn of(object: &Object, namespace: &str) -> Self {
        let resource = Resource::find(object.api_version(), object.kind());
        let namespace = match object.namespace() {
            _ if resource.is_some_and(|resource| !resource.namespaced) => "",
            "" => namespace,
            own => own,
        };
        Self::new(group_of(object.api_version()), object.kind(), namespace, object.name())
    }

    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        Self {
            name: name.into(),
            namespace: namespace.into(),
            kind: kind.into(),
            group: group.into(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, namespace, name, .. } = self;
        write!(out, "{kind} {namespace}{}{name}", if namespace.is_empty() { "" } else { "/" })
    }
}
