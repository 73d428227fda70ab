//! The EndpointSlices that the controller manager makes from hand-written Endpoints.

mod slice;
mod subsets;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

use serde::Serialize;
pub(super) use slice::API_VERSION;
pub use slice::Slice;

use super::Stored;
use super::work::Work;
use crate::model::generated::views::core_v1::Service;

const SKIP_LABEL: &str = "endpointslice.kubernetes.io/skip-mirror";
const LEADER_ANNOTATION: &str = "control-plane.alpha.kubernetes.io/leader";

/// What the controller does about the Endpoints of one name.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Mirror {
    /// Why there should be no slices, if there should be none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// The slices that are right as they are.
    pub unchanged: Vec<Slice>,
    /// Creations, then updates, then deletions.
    pub changes: Vec<Change>,
    /// The controller's events about addresses that it leaves out.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One write to the server.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What is done to the slice.
    pub verb: Verb,
    /// The slice as it is written, or as it was before its deletion.
    pub slice: Slice,
    /// Whether [`Mirror::write`] has made it.
    pub done: bool,
}

/// In the order in which changes are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verb {
    /// A new slice.
    Create,
    /// Other contents for a slice, which may be one that was due for deletion.
    Update,
    /// A slice that is not needed.
    Delete,
}

impl fmt::Display for Verb {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Plans the way from the `existing` slices to those of the Endpoints. The Service has their name.
/// Past the limit on work nothing is planned, and `skipped` says so.
pub fn plan(endpoints: Option<&Stored>, service: Option<&Stored>, existing: Vec<Slice>) -> Mirror {
    plan_for(endpoints, service.map(has_selector), existing, &Work::default())
}

pub(super) fn has_selector(service: &Stored) -> bool {
    service.view::<Service>().spec().selector().is_set()
}

/// `selects` is None without a Service, and otherwise says whether it has a selector.
pub(super) fn plan_for(
    endpoints: Option<&Stored>,
    selects: Option<bool>,
    existing: Vec<Slice>,
    work: &Work,
) -> Mirror {
    let mut mirror = Mirror { skipped: why_skipped(endpoints, selects), ..Mirror::default() };
    match endpoints.filter(|_| mirror.skipped.is_none()) {
        Some(endpoints) => mirror.reconcile(endpoints, existing, work),
        None => existing.into_iter().for_each(|slice| mirror.push(Verb::Delete, slice)),
    }
    if let Err(failure) = work.check() {
        return Mirror { skipped: Some(format!("it {failure}")), ..Mirror::default() };
    }
    mirror.changes.sort_by_key(|change| change.verb);
    mirror
}

fn why_skipped(endpoints: Option<&Stored>, selects: Option<bool>) -> Option<String> {
    let Some(metadata) = endpoints.map(Stored::metadata) else {
        return Some("the Endpoints are gone".into());
    };
    match selects {
        _ if metadata.labels().entry(SKIP_LABEL) == "true" => {
            Some(format!("the label {SKIP_LABEL} is true"))
        }
        _ if metadata.annotations().find(LEADER_ANNOTATION).is_some() => {
            Some(format!("the annotation {LEADER_ANNOTATION} marks a leader election"))
        }
        None => Some("there is no Service of the same name".into()),
        Some(true) => Some("the Service has a selector, so its slices follow its Pods".into()),
        Some(false) => None,
    }
}

impl Mirror {
    /// Makes the changes in order, so that nothing is deleted after a creation or update that fails.
    ///
    /// # Errors
    /// The first one of `send`.
    pub fn write<E>(&mut self, mut send: impl FnMut(&Change) -> Result<(), E>) -> Result<(), E> {
        for change in self.changes.iter_mut().filter(|change| !change.done) {
            send(change)?;
            change.done = true;
        }
        Ok(())
    }

    fn push(&mut self, verb: Verb, slice: Slice) {
        self.changes.push(Change { verb, slice, done: false });
    }

    fn reconcile(&mut self, endpoints: &Stored, existing: Vec<Slice>, work: &Work) {
        let (wanted, warnings) = subsets::slices(endpoints, work);
        self.warnings = warnings;
        let used: BTreeSet<String> = existing.iter().map(|slice| slice.name().into()).collect();
        let names = (1..).map(|number| format!("{}-new{number}", endpoints.key.name));
        let mut names = names.filter(|name| !used.contains(name));

        let mut by_shape: BTreeMap<_, VecDeque<Slice>> = BTreeMap::new();
        let shape = |slice: &Slice| (slice.address_type.clone(), slice.ports.clone());
        existing.into_iter().for_each(|it| by_shape.entry(shape(&it)).or_default().push_back(it));
        let mut missing = Vec::new();
        for slice in wanted {
            match by_shape.get_mut(&shape(&slice)).and_then(VecDeque::pop_front) {
                Some(old) if old.has_contents_of(&slice) => self.unchanged.push(old),
                Some(old) => self.push(Verb::Update, named(slice, old.metadata.name)),
                None => missing.push(slice),
            }
        }

        let mut spare: Vec<Slice> = by_shape.into_values().flatten().collect();
        for slice in missing.into_iter().take_while(|_| !work.is_spent()) {
            work.afford(spare.len() / 8);
            // A slice's address type cannot change.
            match spare.iter().rposition(|old| old.address_type == slice.address_type) {
                Some(index) => {
                    self.push(Verb::Update, named(slice, spare.remove(index).metadata.name))
                }
                None if endpoints.metadata().deletion_timestamp().is_set() => {
                    self.skipped =
                        Some("Endpoints that are being deleted get no new slices".into());
                }
                None => self.push(Verb::Create, named(slice, names.next().unwrap_or_default())),
            }
        }
        spare.into_iter().for_each(|slice| self.push(Verb::Delete, slice));
    }
}

fn named(mut slice: Slice, name: String) -> Slice {
    slice.metadata.name = name;
    slice
}
