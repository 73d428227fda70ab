//! Which admission plugin changed an object, and how.

use std::cell::RefCell;

use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::document::Cursor;
use crate::server::stored::as_decoded;

/// One admission plugin's change to an object. Both forms hold the values of a Secret.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mutation {
    /// The server's name for the plugin.
    pub plugin: &'static str,
    /// The object as the plugin got it, with its defaults.
    pub before: Object,
    /// The object as the plugin left it.
    pub after: Object,
}

/// Watches the mutating plugins of one server.
pub(super) struct Recorder<'a> {
    cluster: &'a Cluster,
    /// The plain JSON tells cheaply that nothing has changed.
    last: RefCell<Option<(String, Object)>>,
    pub mutations: RefCell<Vec<Mutation>>,
}

impl<'a> Recorder<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self { cluster, last: RefCell::default(), mutations: RefCell::default() }
    }

    pub fn see(&self, plugin: Option<&'static str>, object: Cursor, cluster: &Cluster) {
        if cluster != self.cluster {
            return;
        }
        let json = serde_json::to_string(&object).unwrap_or_default();
        if self.last.borrow().as_ref().is_some_and(|(last, _)| *last == json) {
            return;
        }
        let after = as_decoded(object, cluster);
        let last = self.last.replace(Some((json, after.clone())));
        if let (Some(plugin), Some((_, before))) = (plugin, last) {
            self.mutations.borrow_mut().push(Mutation { plugin, before, after });
        }
    }
}
