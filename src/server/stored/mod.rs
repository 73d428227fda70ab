//! An object as the server writes it, at each point of its way into storage and back.
//!
//! The stages do only what a verdict needs. The rest is done here, on a copy, when someone asks.

mod autoscaler;
mod defaults;
mod encode;
mod generation;
mod initial;
mod made_up;
mod versions;

use std::fmt;

use api::core_v1::Pod;
use api::meta_v1::ObjectMeta;

use self::encode::{Empty, Encoder};
use super::Server;
use super::custom::Definitions;
use super::decode::decode;
use super::rules::prelude::*;
use super::rules::{self, Stages};
#[cfg(feature = "crds")]
use super::stages::Write;
use crate::model::cluster::Cluster;
use crate::model::document::Document;
use crate::model::schema::{Resource, group_of};
use crate::model::{DEFAULT_NAMESPACE, Object};

/// Who accepted an object, and in place of what.
pub(super) struct Origin<'a> {
    pub server: Server<'a>,
    /// Decoded and defaulted.
    pub old: Option<Object>,
    pub update: Update,
}

/// What the two objects of an update do not show.
#[derive(Clone, Copy, Default)]
pub(super) struct Update {
    pub is_of_status: bool,
    /// Whether the server has dropped a field that it knows.
    pub has_dropped: bool,
}

impl fmt::Debug for Origin<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Origin").field("old", &self.old).finish_non_exhaustive()
    }
}

impl Origin<'_> {
    /// The server's reply, for the object that the stages have left. None if they never ran.
    pub fn reply(&self, object: &Object) -> Option<Object> {
        let Server { cluster, definitions, objects, .. } = self.server;
        let held = || Definitions::held_by(objects?, object, cluster);
        let held = definitions.find(object).is_none().then(held).flatten();
        let old = self.old.as_ref().map(|old| old.0.root());
        let Some(definition) = held.as_deref().unwrap_or(definitions).find(object) else {
            return Some(match old {
                None => as_returned(object, cluster),
                Some(_) => Draft::of(object.clone(), cluster).returned(old, self.update),
            });
        };
        let draft = Draft { object: object.clone(), built_in: None, cluster };
        // A view finds the name only in decoded metadata.
        draft.metadata().name().if_set()?;
        if definition.namespaced {
            draft.metadata().namespace().default_to(DEFAULT_NAMESPACE);
        }
        draft.prepare(old, self.update);
        definition.read_back(draft.root(), cluster);
        made_up::remove_metadata(draft.metadata(), draft.object.kind(), old.is_none());
        Some(draft.encoded(Empty::Kept))
    }
}

/// The reply to the creation of an object that has passed the stages.
pub(crate) fn as_returned(object: &Object, cluster: &Cluster) -> Object {
    Draft::of(object.clone(), cluster).returned(None, Update::default())
}

/// A decoded and defaulted object as a mutating plugin sees it. It may be a detached copy.
#[cfg(any(feature = "crds", feature = "yaml"))]
pub(crate) fn as_decoded(object: Cursor, cluster: &Cluster) -> Object {
    let draft = Draft::copy_of(object, cluster);
    draft.kind().inspect(|kind| defaults::fill_what_a_write_resets(draft.root(), kind));
    draft.encoded(Empty::Kept)
}

/// A valid object as a validating plugin sees it: with its generation and first status, but
/// without what reading it back from storage adds. It may be a detached copy.
#[cfg(feature = "crds")]
pub(crate) fn as_validated(write: Write, cluster: &Cluster) -> Object {
    let draft = Draft::copy_of(write.object, cluster);
    let is_of_status = write.status_of().is_some();
    draft.prepare(write.old, Update { is_of_status, has_dropped: false });
    draft.encoded(Empty::Kept)
}

/// A copy to finish, in the form that the rules read.
struct Draft<'a> {
    object: Object,
    /// None for a custom resource.
    built_in: Option<(&'static Resource, &'static dyn Stages)>,
    cluster: &'a Cluster,
}

impl<'a> Draft<'a> {
    fn of(object: Object, cluster: &'a Cluster) -> Self {
        let (api_version, kind) = (object.api_version(), object.kind());
        let is_typed = object.0.root().children().any(|child| child.field_name().is_some());
        let built_in = Resource::find(api_version, kind)
            .zip(rules::find(group_of(api_version), kind))
            .filter(|_| is_typed);
        let draft = Self { object, built_in, cluster };
        if let Some((resource, _)) = built_in {
            if resource.namespaced {
                draft.metadata().namespace().default_to(DEFAULT_NAMESPACE);
            }
            defaults::fill(draft.root(), resource.kind, cluster);
        }
        draft
    }

    fn copy_of(object: Cursor, cluster: &'a Cluster) -> Self {
        let copy = Document::new();
        copy.root().copy_from(object);
        Self::of(Object(copy), cluster)
    }

    fn root(&self) -> Cursor<'_> {
        self.object.0.root()
    }

    fn kind(&self) -> Option<&'static str> {
        self.built_in.map(|(resource, _)| resource.kind)
    }

    fn metadata(&self) -> At<'_, ObjectMeta> {
        match self.built_in {
            Some(_) => At::<Pod>::of(self.root()).metadata(),
            None => At::of(self.root().entry_of("metadata")),
        }
    }

    /// What the server sets before it validates, and no rule reads.
    fn prepare(&self, old: Option<Cursor>, update: Update) {
        let Some(old) = old else {
            initial::fill(self);
            return generation::start(self);
        };
        let old = Self::copy_of(old, self.cluster);
        // An earlier manifest stands for the object that was made from it.
        if !old.metadata().resource_version().is_set() {
            initial::fill(self);
            generation::assume(&old);
        }
        generation::advance(self, &old, update);
    }

    fn returned(self, old: Option<Cursor>, update: Update) -> Object {
        self.prepare(old, update);
        made_up::remove_metadata(self.metadata(), self.object.kind(), old.is_none());
        if old.is_none() && self.kind() == Some("CertificateSigningRequest") {
            made_up::remove_requester(At::of(self.root()));
        }
        let is_question = self.built_in.is_some_and(|(_, stages)| !stages.is_stored());
        let reply = self.read_back().encoded(Empty::Kept);
        if is_question {
            // The status of a review is the cluster's answer.
            reply.0.root().entry_of("status").clear();
        }
        made_up::remove_labels(reply.0.root(), old.is_none());
        reply
    }

    /// Even a dry run goes through the codec of the storage, which fills in defaults again.
    fn read_back(self) -> Self {
        let Some((resource, stages)) = self.built_in.filter(|(_, it)| it.is_stored()) else {
            return self;
        };
        let (cluster, stored_as) = (self.cluster, versions::in_storage(resource, self.cluster));
        // Definitions are kept as JSON, and all else as protobuf.
        let is_json = resource.kind == "CustomResourceDefinition";
        let written =
            Self { object: self.object.clone(), built_in: Some((stored_as, stages)), cluster };
        let object = written.encoded(if is_json { Empty::Kept } else { Empty::Nil });
        let mut unheard = Check::new(cluster);
        decode(object.0.root(), stored_as.root, &mut unheard);
        if unheard.has_errors() {
            return self;
        }
        stages.defaults(object.0.root(), &mut unheard);
        let read = Self { built_in: self.built_in, ..Self::of(object, cluster) };
        if stored_as.root != resource.root {
            At::<Pod>::of(read.root()).status().assign(At::<Pod>::of(self.root()).status());
        }
        defaults::fill_what_a_write_resets(read.root(), resource.kind);
        read
    }

    fn encoded(self, empty: Empty) -> Object {
        let (encoder, out) = (Encoder { release: self.cluster.release, empty }, Document::new());
        match self.built_in {
            Some((resource, _)) => {
                versions::convert(self.root(), resource, self.cluster);
                encoder.structure(Some(self.root()), resource.root, out.root());
            }
            None => encoder.untyped(self.root(), out.root()),
        }
        Object(out)
    }
}
