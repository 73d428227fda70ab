//! The parts together: deletions, then manifests in order, then the drain.

mod applying;
mod budgets;
mod deleting;
mod draining;
mod mirrors;
mod quotas;
mod server;

use std::mem::take;

use super::node_ranges::{ClusterCidr, HAS_CLUSTER_CIDRS, NodeRanges};
use super::services::{self, Allocator};
use super::{Action, Inventory, Step, Stored, kubelet};
use crate::diagnostic::Code;
use crate::model::document::Raw;
use crate::model::{DEFAULT_NAMESPACE, Key};
use crate::model::{Error, Object};
use crate::server::Settings;
use mirrors::Mirrors;
use server::Server;

/// What to do to the cluster. A plan that does nothing reviews the snapshot's Nodes, budgets and
/// hand-written Endpoints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// Each as `KIND/NAME` or `KIND/NAMESPACE/NAME`.
    pub deletions: Vec<String>,
    /// Applied in this order.
    pub manifests: Vec<Object>,
    /// The name of a Node.
    pub drain: Option<String>,
    /// For manifests and deletions that name none. Without it, `default`.
    pub namespace: Option<String>,
    /// The controller manager's range for Nodes.
    pub cluster_cidr: Option<ClusterCidr>,
    /// How the server chooses a Node's address.
    pub kubelet: kubelet::Preferences,
}

/// A plan, and the snapshot to play it against. Of settings with targets, the first one counts.
pub struct Rehearsal {
    plan: Plan,
    server: Server,
    inventory: Inventory,
    services: Allocator,
    node_ranges: NodeRanges,
    mirrors: Mirrors,
    used: quotas::Used,
    /// Services of the snapshot that get their values once all fixed ones are known.
    incomplete: Vec<Stored>,
    steps: Vec<Step>,
}

impl Plan {
    fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)
    }

    fn does_nothing(&self) -> bool {
        self.deletions.is_empty() && self.manifests.is_empty() && self.drain.is_none()
    }
}

impl Rehearsal {
    /// With an empty snapshot. The plan comes first, so that only what it needs of a snapshot is kept.
    pub fn new(settings: &Settings, plan: Plan) -> Self {
        let (mut server, mut services) = (Server::new(settings), Allocator::new(settings));
        for (index, manifest) in plan.manifests.iter().enumerate() {
            generate_name(manifest, index);
            server.awaited.insert(Key::of(manifest, plan.namespace()));
            services.spare(manifest);
        }
        Self {
            server,
            inventory: Inventory::new(settings),
            services,
            node_ranges: NodeRanges::new(settings, plan.cluster_cidr.as_ref()),
            mirrors: Mirrors::default(),
            used: quotas::Used::default(),
            incomplete: Vec::new(),
            steps: Vec::new(),
            plan,
        }
    }

    /// Adds an object to the snapshot, in any order.
    ///
    /// # Errors
    /// As for [`Stored::new`].
    pub fn observe(&mut self, object: Object) -> Result<(), Error> {
        Stored::read(&self.inventory.cluster, object).map(|stored| self.observe_stored(stored))
    }

    pub(crate) fn observe_stored(&mut self, object: Stored) {
        self.server.store(&object, None);
        self.inventory.observe(&object);
        self.services.observe(&object);
        self.node_ranges.observe(&object);
        self.mirrors.observe(&object);
        self.used.observe(&object);
        let release = self.inventory.cluster.release;
        match object.kind() {
            "Service" if services::is_incomplete(&object) => self.incomplete.push(object),
            "ClusterCIDR" if !HAS_CLUSTER_CIDRS.contains(release) => {
                let mut step = Step::new(Action::Review, &object.key);
                step.advise(
                    Code::REHEARSAL_ASSUMED,
                    format!("is ignored: only 1.25 to 1.28 have this kind, and this is {release}"),
                );
                self.steps.push(step);
            }
            "Node" if self.plan.does_nothing() => {
                let mut step = Step::new(Action::Review, &object.key);
                self.reach_kubelet(&object, &mut step);
                self.steps.push(step);
            }
            _ => {}
        }
    }

    /// Plays the plan. It fails if any step does.
    pub fn play(mut self) -> Vec<Step> {
        for mut service in take(&mut self.incomplete) {
            if let Err(failure) = self.services.allocate(&mut service) {
                let mut step = Step::new(Action::Review, &service.key);
                step.advise(
                    Code::ALLOCATION_FAILED,
                    format!("is in the snapshot without all its values, and {failure}"),
                );
                self.steps.push(step);
            }
            self.server.store(&service, None);
        }
        if self.plan.does_nothing() {
            self.review_mirrors();
            self.review_budgets(self.inventory.budgets.names().cloned().collect());
        }
        take(&mut self.plan.deletions).iter().for_each(|target| self.delete(target));
        let manifests = take(&mut self.plan.manifests).into_iter().enumerate();
        let applied = manifests.filter_map(|(index, it)| self.apply(index, it)).collect();
        self.advise_on_budgets(applied);
        self.plan.drain.take().inspect(|node| self.drain(node));
        self.steps
    }
}

/// Objects that leave their names to the server must not be taken for one another.
fn generate_name(manifest: &Object, index: usize) {
    let prefix = manifest.text_at(&["metadata", "generateName"]);
    if manifest.name().is_empty() && !prefix.is_empty() {
        let (kept, _) = prefix.split_at(prefix.floor_char_boundary(58));
        let name = manifest.0.root().entry_of("metadata").entry_of("name");
        name.set_raw(Raw::Text(&format!("{kept}x{index:04}")));
    }
}
