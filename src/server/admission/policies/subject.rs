//! A request, as the rules and selectors of a policy or a webhook see it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::served::Served;
use crate::cel::schema::text_of;
use crate::model::DEFAULT_NAMESPACE;
use crate::model::cluster::Cluster;
use crate::model::document::Raw;
use crate::model::schema::group_of;
use crate::server::rules::prelude::*;
use crate::server::stages::Write;
use crate::server::{Collection, Lookup, Objects, OtherObject, Server};

pub(super) struct Labels(pub BTreeMap<String, String>);

impl Labels {
    fn of(object: Cursor) -> Self {
        let labels = object.child("metadata").and_then(|metadata| metadata.child("labels"));
        let labels = labels.into_iter().flat_map(Cursor::children);
        Self(labels.map(|label| (label.entry_key().into(), label.text().into())).collect())
    }

    pub fn of_other(other: &OtherObject, cluster: &Cluster) -> Arc<Self> {
        other.summary(cluster, |object| Self::of(object.0.root()))
    }
}

pub(super) struct Subject<'a> {
    pub server: Server<'a>,
    pub objects: &'a dyn Objects,
    pub write: Write<'a>,
    pub served: Served<'a>,
    /// Whether the mutating plugins have it, and the server has not yet filled anything in.
    pub is_mutable: bool,
    /// Empty until the server has generated one.
    pub name: &'a str,
    /// For a Namespace it is its own name.
    pub namespace: &'a str,
    labels: OnceCell<Vec<Labels>>,
    home: OnceCell<Option<OtherObject>>,
    versions: OnceCell<Vec<String>>,
}

impl<'a> Subject<'a> {
    pub fn new(server: Server<'a>, write: Write<'a>, is_mutable: bool) -> Option<Self> {
        let (objects, object) = (server.objects?, write.object);
        let (api_version, kind) = (text_of(object, "apiVersion"), text_of(object, "kind"));
        let Lookup::Found(served) = Served::find(server, objects, api_version, kind) else {
            return None;
        };
        let text = |key| object.child("metadata").map_or("", |metadata| text_of(metadata, key));
        // A workload's Pod has been built with a stand-in for its name.
        let is_generated = object.parent().is_some() && text("name").ends_with("xxxxx");
        let name = if is_mutable && is_generated { "" } else { text("name") };
        let namespace = match text("namespace") {
            _ if (api_version, kind) == ("v1", "Namespace") => name,
            _ if !served.is_namespaced() => "",
            "" => DEFAULT_NAMESPACE,
            own => own,
        };
        let (labels, home, versions) = Default::default();
        Some(Self {
            server,
            objects,
            write,
            served,
            is_mutable,
            name,
            namespace,
            labels,
            home,
            versions,
        })
    }

    pub fn operation(&self) -> &'static str {
        if self.write.old.is_some() { "UPDATE" } else { "CREATE" }
    }

    /// As the validating policies see it.
    #[cfg(feature = "crds")]
    pub fn is_new_pod(&self) -> bool {
        !self.is_mutable && self.write.old.is_none() && self.is("", "Pod")
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.served.kind == kind && group_of(self.served.api_version) == group
    }

    /// Those of the new object, and of the old one.
    pub fn labels(&self) -> &[Labels] {
        let objects = [self.write.object].into_iter().chain(self.write.old);
        self.labels.get_or_init(|| objects.map(Labels::of).collect())
    }

    /// The Namespace that it is in, if that is known.
    pub fn home(&self) -> Option<&OtherObject> {
        let find = || match self.objects.get(Collection::NAMESPACES, self.namespace) {
            Lookup::Found(namespace) => Some(namespace),
            Lookup::Absent | Lookup::Unknown => None,
        };
        self.home.get_or_init(find).as_ref()
    }

    pub fn versions(&self) -> &[String] {
        self.versions.get_or_init(|| self.served.versions(self.server.cluster))
    }

    /// As far along these keys and indexes as the object goes.
    pub fn place(&self, way: &[String]) -> Cursor<'a> {
        let root = self.write.object;
        let steps = way.iter().scan(root, |holder, key| {
            *holder = match holder.raw() {
                Raw::List => holder.children().nth(key.parse().ok()?)?,
                _ => holder.child(key)?,
            };
            Some(*holder)
        });
        // Every policy for several kinds looks at the kind, and none is about it.
        let found = steps.last().filter(|_| way != ["kind"]);
        found
            .or_else(|| root.child("metadata")?.child("name").filter(|_| root.parent().is_none()))
            .unwrap_or(root)
    }
}
