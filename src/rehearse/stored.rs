//! Objects as a server holds them, and their names.

use std::fmt;

use crate::model::cluster::Cluster;
use crate::model::generated::views::core_v1::Pod;
use crate::model::generated::views::meta_v1::ObjectMeta;
use crate::model::schema::{Resource, group_of};
use crate::model::view::At;
use crate::model::{DEFAULT_NAMESPACE, Error, Key, Object};
use crate::server::{Settings, read_stored};

/// An object as a server holds it: decoded, and with its defaults.
#[derive(Debug)]
pub struct Stored {
    pub(super) object: Object,
    pub(super) key: Key,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Snapshot,
    Created,
    Updated,
}

/// The namespace is empty for a kind that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Name {
    pub namespace: String,
    pub name: String,
}

impl Stored {
    /// Reads an object of a snapshot. It is not validated, and unknown fields are left out.
    ///
    /// # Errors
    /// If it has no kind or name, or a value of the wrong type.
    pub fn new(settings: &Settings, object: Object) -> Result<Self, Error> {
        Self::read(&settings.cluster, object)
    }

    pub(super) fn read(cluster: &Cluster, object: Object) -> Result<Self, Error> {
        let key = Key::of(&object, DEFAULT_NAMESPACE);
        if object.api_version().is_empty() || key.kind.is_empty() || key.name.is_empty() {
            return Err(Error::Input("an object needs apiVersion, kind and metadata.name".into()));
        }
        read_stored(&object, cluster)
            .map_err(|error| Error::Input(format!("{key}: {}: {}", error.field, error.message)))?;
        Ok(Self { object, key, origin: Origin::Snapshot })
    }

    /// Empty for a custom resource, which may have the same kind as a built-in one.
    pub(super) fn kind(&self) -> &str {
        self.key.built_in_kind()
    }

    pub(super) fn name(&self) -> Name {
        self.key.full_name()
    }

    pub(super) fn view<T>(&self) -> At<'_, T> {
        At::of(self.object.0.root())
    }

    pub(super) fn metadata(&self) -> At<'_, ObjectMeta> {
        self.view::<Pod>().metadata()
    }
}

impl Name {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

impl Key {
    pub(super) fn full_name(&self) -> Name {
        Name::new(&self.namespace, &self.name)
    }

    pub(super) fn resource(&self) -> Option<&'static Resource> {
        Resource::of_kind(&self.kind).find(|resource| group_of(resource.api_version) == self.group)
    }

    pub(super) fn built_in_kind(&self) -> &'static str {
        self.resource().map_or("", |resource| resource.kind)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(out, "{}{slash}{}", self.namespace, self.name)
    }
}
