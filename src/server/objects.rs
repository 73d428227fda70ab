//! The other objects of a cluster, as the server's stages can ask for them.

use super::OtherObject;

/// Every cluster has these.
pub(crate) const BUILT_IN_NAMESPACES: [&str; 4] =
    ["default", "kube-node-lease", "kube-public", "kube-system"];

/// The answer to asking for another object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup<T> {
    /// It is there.
    Found(T),
    /// It is surely not there.
    Absent,
    /// It may or may not be there, which is never a fault.
    Unknown,
}

/// The objects of one kind in one namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Collection<'a> {
    /// Empty for the core group.
    pub group: &'a str,
    /// Such as `LimitRange`.
    pub kind: &'a str,
    /// Empty for a kind that has none.
    pub namespace: &'a str,
}

impl<'a> Collection<'a> {
    pub(crate) const NAMESPACES: Self = Self::of("", "Namespace");
    pub(crate) const DEFINITIONS: Self =
        Self::of("apiextensions.k8s.io", "CustomResourceDefinition");

    /// Of a kind without namespaces.
    pub(crate) const fn of(group: &'a str, kind: &'a str) -> Self {
        Self { group, kind, namespace: "" }
    }

    /// Whether every cluster has one of this name, or its own controllers make it.
    pub(crate) fn always_has(self, name: &str) -> bool {
        match (self.kind, name) {
            ("Namespace", _) => BUILT_IN_NAMESPACES.contains(&name),
            named => {
                matches!(named, ("ServiceAccount", "default") | ("ConfigMap", "kube-root-ca.crt"))
            }
        }
    }

    pub(crate) const fn within(self, namespace: &'a str) -> Self {
        Self { namespace, ..self }
    }
}

/// What is known of the objects in a cluster. A `Vec` of them stands for all that it holds.
pub trait Objects {
    /// Those that are known.
    fn list(&self, collection: Collection<'_>) -> Vec<OtherObject>;

    /// Whether the cluster has no others than those of [`list`](Self::list).
    fn is_complete(&self, collection: Collection<'_>) -> bool;

    /// The one of this name.
    fn get(&self, collection: Collection<'_>, name: &str) -> Lookup<OtherObject> {
        match self.list(collection).into_iter().find(|other| other.name() == name) {
            Some(found) => Lookup::Found(found),
            None if self.is_complete(collection) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    /// False only if none of [`list`](Self::list) passes the test. It may be much quicker than that.
    fn may_have(&self, collection: Collection<'_>, test: &dyn Fn(&OtherObject) -> bool) -> bool {
        self.list(collection).iter().any(test)
    }

    /// The names that pass a test, for a hint. [`get`](Self::get) need not find each of them.
    fn names_where(&self, collection: Collection<'_>, test: &dyn Fn(&str) -> bool) -> Vec<String> {
        let all = self.list(collection);
        all.iter().map(OtherObject::name).filter(|name| test(name)).map(String::from).collect()
    }
}

impl Objects for Vec<OtherObject> {
    fn list(&self, collection: Collection<'_>) -> Vec<OtherObject> {
        self.iter().filter(|other| other.is_in(collection)).cloned().collect()
    }

    fn is_complete(&self, _: Collection<'_>) -> bool {
        true
    }
}
