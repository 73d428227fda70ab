//! What surrounds a request: the server's settings, and the cluster's other objects.

use super::admission::{FOR_PODS, PLUGINS, Plugin};
use super::custom::Definitions;
use super::{Objects, Request, Review, Settings, from_cluster, stages};
use crate::model::cluster::{Cluster, ObjectSource, Releases};
use crate::model::document::Cursor;

/// Is shown the object before the mutating plugins run, and then after each, with the plugin's name.
type Watcher<'a> = dyn Fn(Option<&'static str>, Cursor, &Cluster) + 'a;

/// The cluster to which a request is sent.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) objects: Option<&'a dyn Objects>,
    /// Set only with the objects, so that a program that has none does not link the plugins.
    pub(super) plugins: &'static [Plugin],
    pub(crate) watcher: Option<&'a Watcher<'a>>,
    /// The targets of other releases are not asked.
    pub(super) releases: Option<Releases>,
    /// Unlike a real server, to find what an error that is excused would hide.
    pub(crate) goes_past_errors: bool,
}

impl<'a> Context<'a> {
    #[cfg(feature = "yaml")]
    pub(crate) fn only_on(self, releases: Option<Releases>) -> Self {
        Self { releases, ..self }
    }

    /// A server that holds nothing and runs no admission plugins.
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            objects: None,
            plugins: &[],
            watcher: None,
            releases: None,
            goes_past_errors: false,
        }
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
    pub(crate) watcher: Option<&'a Watcher<'a>>,
    pub(super) goes_past_errors: bool,
}

impl<'a> Server<'a> {
    /// The only server of the settings, or the first target's with the shared definitions.
    pub fn first_of(context: Context<'a>) -> Self {
        let Context { settings, objects, plugins, watcher, goes_past_errors, .. } = context;
        let (cluster, definitions) = (&settings.cluster, &settings.definitions);
        Self { cluster, definitions, objects, plugins, watcher, goes_past_errors }
    }

    /// One without definitions, which runs only the plugins that matter to Pods and claims.
    pub fn for_pods(cluster: &'a Cluster, objects: &'a dyn Objects) -> Self {
        let (definitions, objects) = (Definitions::none(), Some(objects));
        Self {
            cluster,
            definitions,
            objects,
            plugins: FOR_PODS,
            watcher: None,
            goes_past_errors: false,
        }
    }

    /// One without definitions.
    #[cfg(feature = "rehearse")]
    pub fn among(cluster: &'a Cluster, objects: &'a dyn Objects) -> Self {
        Self { plugins: PLUGINS, ..Self::for_pods(cluster, objects) }
    }

    pub fn answer(self, request: Request) -> Review<'a> {
        match self.cluster.object_source {
            ObjectSource::Manifest => stages::judge(self, request),
            ObjectSource::Cluster => from_cluster::judge(self, request),
        }
    }
}
