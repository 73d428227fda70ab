//! One Pod: where it is, how it is, and whose it is.

use std::sync::Arc;

use api::core_v1;
use api::meta_v1::ObjectMeta;

use super::{Profile, SiteId};
use crate::rehearse::stored::Name;
use crate::server::rules::prelude::*;

const MIRROR_ANNOTATION: &str = "kubernetes.io/config.mirror";

pub(in crate::rehearse) struct Pod {
    pub name: Arc<str>,
    pub profile: Arc<Profile>,
    pub owner: Option<Arc<Owner>>,
    /// The names of its PersistentVolumeClaims.
    pub claims: Vec<String>,
    pub site: Option<SiteId>,
    pub phase: Phase,
    pub is_ready: bool,
    pub is_terminating: bool,
    /// The image of a static Pod, which its kubelet runs from a file.
    pub is_mirror: bool,
    /// Whether the rehearsal made it, or changed it.
    pub is_new: bool,
    /// Whether the rehearsal removed it.
    pub is_gone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rehearse) enum Phase {
    Pending,
    /// Or Unknown, which counts the same.
    Running,
    Succeeded,
    Failed,
}

/// A controller in its Pod's namespace.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::rehearse) struct Owner {
    pub kind: String,
    pub name: String,
}

impl Owner {
    pub fn new(kind: &str, name: &str) -> Self {
        Self { kind: kind.into(), name: name.into() }
    }

    pub fn of(metadata: At<ObjectMeta>) -> Option<Self> {
        let owner = metadata.owner_references().iter().find(|owner| owner.controller().get())?;
        Some(Self::new(owner.kind().get(), owner.name().get()))
    }
}

impl Pod {
    /// A Pod that is placed is taken to start, and to become ready.
    pub fn running(name: &str, profile: Arc<Profile>, site: Option<SiteId>) -> Self {
        Self {
            name: name.into(),
            profile,
            owner: None,
            claims: Vec::new(),
            site,
            phase: if site.is_some() { Phase::Running } else { Phase::Pending },
            is_ready: site.is_some(),
            is_terminating: false,
            is_mirror: false,
            is_new: true,
            is_gone: false,
        }
    }

    /// Adds what only a stored Pod can say. One without any status stays as it is.
    pub fn with_stored_state(mut self, pod: At<core_v1::Pod>) -> Self {
        let (metadata, status) = (pod.metadata(), pod.status());
        if status.is_set() {
            self.phase = match status.phase().get() {
                "Pending" => Phase::Pending,
                "Succeeded" => Phase::Succeeded,
                "Failed" => Phase::Failed,
                _ => Phase::Running,
            };
            self.is_ready =
                status.conditions().iter().any(|it| it.type_() == "Ready" && it.status() == "True");
        }
        let claim_of = |volume: At<core_v1::Volume>| {
            let named = volume.persistent_volume_claim().claim_name().opt().map(String::from);
            let own = || format!("{}-{}", self.name, volume.name().get());
            named.or_else(|| volume.ephemeral().is_set().then(own))
        };
        Self {
            claims: pod.spec().volumes().iter().filter_map(claim_of).collect(),
            owner: Owner::of(metadata).map(Arc::new),
            is_terminating: metadata.deletion_timestamp().is_set(),
            is_mirror: metadata.annotations().find(MIRROR_ANNOTATION).is_some(),
            ..self
        }
    }

    pub fn full_name(&self) -> Name {
        Name::new(&self.profile.namespace, &self.name)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    pub fn claim_names(&self) -> impl Iterator<Item = Name> {
        self.claims.iter().map(|claim| Name::new(&self.profile.namespace, claim))
    }
}
