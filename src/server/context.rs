//! What surrounds a request: the server's settings, and the cluster's other objects.

use super::admission::{PLUGINS, Plugin};
use super::custom::Definitions;
use super::{Objects, Request, Review, Settings, from_cluster, stages};
use crate::model::cluster::{Cluster, ObjectSource};

/// The cluster to which a request is sent.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) objects: Option<&'a dyn Objects>,
    /// Set only with the objects, so that a program that has none does not link the plugins.
    pub(super) plugins: &'static [Plugin],
}

impl<'a> Context<'a> {
    /// A server that holds nothing and runs no admission plugins.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, objects: None, plugins: &[] }
    }

    /// The same server in a cluster that holds `objects`, with its admission plugins.
    #[must_use]
    pub fn among(self, objects: &'a dyn Objects) -> Self {
        Self { objects: Some(objects), plugins: PLUGINS, ..self }
    }
}

/// The context of one target.
#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    pub cluster: &'a Cluster,
    pub(super) definitions: &'a Definitions,
    pub objects: Option<&'a dyn Objects>,
    pub(super) plugins: &'static [Plugin],
}

impl<'a> Server<'a> {
    /// The only server of the settings, or the first target's with the shared definitions.
    pub fn first_of(Context { settings, objects, plugins }: Context<'a>) -> Self {
        Self { cluster: &settings.cluster, definitions: &settings.definitions, objects, plugins }
    }

    /// One without definitions.
    #[cfg(feature = "rehearse")]
    pub fn among(cluster: &'a Cluster, objects: &'a dyn Objects) -> Self {
        Self { cluster, definitions: Definitions::none(), objects: Some(objects), plugins: PLUGINS }
    }

    pub fn answer(self, request: Request) -> Review<'a> {
        match self.cluster.object_source {
            ObjectSource::Manifest => stages::judge(self, request),
            ObjectSource::Cluster => from_cluster::judge(self, request),
        }
    }
}
