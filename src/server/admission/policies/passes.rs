//! The Pods that a policy has let pass. Many are alike in the few fields that it reads.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::invocations::Invocation;
use super::params::Param;
use super::reads::Reads;
use crate::model::view::At;

const MOST_KEPT: usize = 1000;

/// Each keeps its param alive, so that no other can get its address.
#[derive(Default)]
pub(super) struct Passes(Mutex<BTreeMap<Likeness, Arc<Param>>>);

/// All that a policy's decision rests on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    pod: String,
    namespace: String,
    param: Option<usize>,
    is_heard: bool,
}

impl Likeness {
    /// None unless that is a small part of a new Pod.
    pub fn of(Invocation { speaker, binding, param }: &Invocation, reads: &Reads) -> Option<Self> {
        let subject = speaker.subject;
        Some(Self {
            pod: subject.is_new_pod().then(|| reads.text_of(At::of(subject.write.object)))??,
            namespace: subject.namespace.into(),
            param: binding.params.as_ref().map(|_| Arc::as_ptr(param).addr()),
            is_heard: binding.denies || binding.warns,
        })
    }
}

impl Passes {
    pub fn has(&self, likeness: &Likeness) -> bool {
        self.all().contains_key(likeness)
    }

    pub fn add(&self, likeness: Likeness, param: &Arc<Param>) {
        let mut all = self.all();
        if all.len() < MOST_KEPT {
            all.insert(likeness, param.clone());
        }
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<Likeness, Arc<Param>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
