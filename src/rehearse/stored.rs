//! Objects as a server holds them, and their names.

use std::fmt;

use crate::check::Check;
use crate::cluster::{Cluster, FieldValidation};
use crate::generated::views::core_v1::Pod;
use crate::generated::views::meta_v1::ObjectMeta;
use crate::schema::{Resource, decode::decode, group_of};
use crate::view::At;
use crate::{Error, Object, Settings, rules};

pub(super) const DEFAULT_NAMESPACE: &str = "default";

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

/// Sorted by name first, since a deletion may give no more than that.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    pub name: String,
    pub namespace: String,
    pub kind: String,
    pub group: String,
}

impl Stored {
    /// Reads an object of a snapshot. It is not validated, and unknown fields are left out.
    ///
    /// # Errors
    /// If it has no kind or name, or a value of the wrong type.
    pub fn new(settings: &Settings, object: Object) -> Result<Self, Error> {
        Reader::new(&settings.cluster).read(object)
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

    pub(super) fn to_json(&self) -> String {
        to_json(&self.object)
    }
}

pub(super) fn to_json(object: &Object) -> String {
    serde_json::to_string(&object.0.root()).unwrap_or_default()
}

/// Decodes as leniently as a server reads its own storage.
pub(crate) struct Reader(Cluster);

impl Reader {
    pub fn new(cluster: &Cluster) -> Self {
        let mut lenient = cluster.clone();
        lenient.field_validation = FieldValidation::Ignore;
        Self(lenient)
    }

    pub fn read(&self, object: Object) -> Result<Stored, Error> {
        let key = Key::of(&object, DEFAULT_NAMESPACE);
        if object.api_version().is_empty() || key.kind.is_empty() || key.name.is_empty() {
            return Err(Error::Input("an object needs apiVersion, kind and metadata.name".into()));
        }
        if let Some(resource) = Resource::find(object.api_version(), object.kind()) {
            // The snapshot may come from another release than the one that is rehearsed.
            let other = (!resource.available.contains(self.0.release)).then(|| {
                let mut other = self.0.clone();
                other.release = resource.available.iter().next_back().unwrap_or(other.release);
                other
            });
            let mut check = Check::new(other.as_ref().unwrap_or(&self.0));
            decode(object.0.root(), resource.root, &mut check);
            if let Some(error) = check.errors.first() {
                return Err(Error::Input(format!("{key}: {}: {}", error.field, error.message)));
            }
            if let Some(stages) = rules::find(&key.group, &key.kind) {
                stages.defaults(object.0.root(), &mut check);
            }
        }
        Ok(Stored { object, key, origin: Origin::Snapshot })
    }
}

impl Name {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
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

    pub fn full_name(&self) -> Name {
        Name::new(&self.namespace, &self.name)
    }

    pub fn resource(&self) -> Option<&'static Resource> {
        Resource::of_kind(&self.kind).find(|resource| group_of(resource.api_version) == self.group)
    }

    pub fn built_in_kind(&self) -> &'static str {
        self.resource().map_or("", |resource| resource.kind)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(out, "{}{slash}{}", self.namespace, self.name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.kind, self.full_name())
    }
}
