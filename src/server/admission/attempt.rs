//! What a plugin is asked about.

use super::policies::Mutations;
use crate::model::DEFAULT_NAMESPACE;
use crate::model::cluster::ObjectSource;
use crate::model::document::Cursor;
use crate::model::schema::group_of;
use crate::model::view::At;
use crate::server::stages::{Strategy, Write};
use crate::server::{Objects, Server};

/// A decoded and defaulted write, in a cluster whose other objects can be asked for.
pub(crate) struct Attempt<'a> {
    pub server: Server<'a>,
    pub objects: &'a dyn Objects,
    pub write: Write<'a>,
    #[cfg_attr(
        not(feature = "crds"),
        expect(dead_code, reason = "only a mutating policy reads the object again")
    )]
    pub strategy: &'a dyn Strategy,
    pub api_version: &'a str,
    pub kind: &'a str,
    /// Empty for a kind that has none.
    pub namespace: &'a str,
    pub(super) mutations: Mutations,
}

impl<'a> Attempt<'a> {
    /// None for a server that runs no plugins.
    pub fn new(server: Server<'a>, strategy: &'a dyn Strategy, write: Write<'a>) -> Option<Self> {
        let objects = server.objects?;
        let text = |holder: Option<Cursor<'a>>, key| Some(holder?.child(key)?.text());
        let namespace = match text(write.object.child("metadata"), "namespace") {
            _ if !strategy.is_namespaced() => "",
            None | Some("") => DEFAULT_NAMESPACE,
            Some(own) => own,
        };
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| text(Some(write.object), key).unwrap_or_default());
        let mutations = Mutations::default();
        Some(Self { server, objects, write, strategy, api_version, kind, namespace, mutations })
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && group_of(self.api_version) == group
    }

    /// The object, if this is the creation of one of that kind.
    pub fn creates<T>(&self, group: &str, kind: &str) -> Option<At<'a, T>> {
        (self.write.old.is_none() && self.is(group, kind)).then(|| self.object())
    }

    /// False if another server's plugins have filled it in, which is then no fault of its author.
    pub fn is_as_written(&self) -> bool {
        self.server.cluster.object_source == ObjectSource::Manifest || self.is_foreseen()
    }

    /// Whether a controller sends it, having made it from a part of the request's own object.
    pub fn is_foreseen(&self) -> bool {
        self.write.object.parent().is_some()
    }

    /// The new object, if it is of a built-in kind.
    pub fn object<T>(&self) -> At<'a, T> {
        At::of(self.write.object)
    }

    pub fn old<T>(&self) -> Option<At<'a, T>> {
        self.write.old.map(At::of)
    }
}
