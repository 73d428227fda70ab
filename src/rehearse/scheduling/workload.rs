//! The Pods that a workload's controller wants.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::apps_v1::{Deployment, StatefulSet};
use api::batch_v1::{CronJob, Job, JobSpec};
use api::core_v1;

use super::placer::Newcomer;
use super::{Fit, Refusal};
use crate::diagnostic::Check;
use crate::rehearse::Stored;
use crate::rehearse::eviction::scaled;
use crate::rehearse::inventory::node::{self, NO_EXECUTE, NO_SCHEDULE, Toleration};
use crate::rehearse::inventory::storage::Claim;
use crate::rehearse::inventory::{Inventory, Owner, Profile, SiteId};
use crate::rehearse::selector::Labels;
use crate::rehearse::step::some_of;
use crate::rehearse::stored::Origin;
use crate::server::controllers::{self, build};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, Objects, Server};

/// The labels by which a controller tells the revisions of its template apart.
const REVISION_LABELS: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];
const POD_NAME_LABEL: &str = "statefulset.kubernetes.io/pod-name";

pub(super) struct Workload {
    pub profile: Arc<Profile>,
    /// A DaemonSet's controller chooses Nodes by this, before admission has added anything.
    pub template: Profile,
    pub node_name: Option<String>,
    /// Why the default scheduler leaves these Pods alone, if it does.
    pub bypass: Option<String>,
    owner: Option<Arc<Owner>>,
    claims: Vec<ClaimName>,
}

/// A claim's name may have the Pod's own in it.
enum ClaimName {
    Shared(String),
    BeforePod(String, Claim),
    AfterPod(String, Claim),
}

/// How many Pods run at once. None for a DaemonSet, where the Nodes decide.
pub(super) fn replicas(object: &Stored) -> Option<u64> {
    let at_once = |job: At<JobSpec>| {
        let wanted = job.parallelism().opt().unwrap_or(1);
        wanted.min(job.completions().opt().unwrap_or(wanted)) * i64::from(!job.suspend().get())
    };
    let (job, cron_job) = (object.view::<Job>(), object.view::<CronJob>());
    let has_ended = |status: At<api::batch_v1::JobStatus>| {
        let mut held = status.conditions().iter().filter(|it| it.status() == "True");
        held.any(|it| matches!(it.type_().get(), "Complete" | "Failed"))
    };
    let count = match object.kind() {
        "DaemonSet" => return None,
        "Pod" => 1,
        "Job" if has_ended(job.status()) => 0,
        "Job" => at_once(job.spec()),
        "CronJob" if cron_job.spec().suspend().get() => 0,
        "CronJob" => at_once(cron_job.spec().job_template().spec()),
        _ => object.view::<Deployment>().spec().replicas().get(),
    };
    Some(count.max(0).unsigned_abs())
}

pub(super) fn first_ordinal(object: &Stored) -> u64 {
    object.view::<StatefulSet>().spec().ordinals().start().get().unsigned_abs()
}

pub(super) fn has_same_template(object: &Stored, earlier: &Stored) -> bool {
    build::template_of(*object.view::<Deployment>())
        .same_as(build::template_of(*earlier.view::<Deployment>()))
}

/// Whether a rollout removes no old Pod before a new one is ready.
pub(super) fn surges_first(object: &Stored) -> bool {
    let spec = object.view::<Deployment>().spec();
    let Some(rolling) = spec.strategy().rolling_update().if_set() else { return false };
    let count =
        |field: At<IntOrString>, rounds_up| scaled(field.get(), spec.replicas().get(), rounds_up);
    count(rolling.max_unavailable(), false) == 0 && count(rolling.max_surge(), true) > 0
}

impl Workload {
    /// `siblings` are the labels of Pods that it already has from the same template.
    pub fn new(
        inventory: &mut Inventory,
        object: &Stored,
        siblings: Option<&Labels>,
        advice: &mut Vec<String>,
    ) -> Result<Self, Refusal> {
        let own = || At::of(object.view::<core_v1::Pod>().detached_copy());
        let workload = *object.view::<Deployment>();
        let made =
            build::pod(workload).inspect(|&pod| _ = controllers::marks::give_owner(pod, workload));
        let pod = made.unwrap_or_else(own);
        let (spec, namespace) = (pod.spec(), &object.key.namespace);
        let mut template = Profile::of(pod, namespace);
        // A Pod of the rehearsal's own has been through the server.
        if object.kind() != "Pod" || object.origin == Origin::Snapshot {
            pod.metadata().namespace().set(namespace);
            create(pod, siblings, inventory).map_err(|cause| Refusal::new(Fit::Refused, cause))?;
        }
        advice.extend(unknown_classes(spec, inventory));
        let mut profile = Profile::of(pod, namespace);
        Refusal::unless_within(&inventory.work)?;
        if object.kind() == "DaemonSet" {
            let offline = spec.host_network().get().then_some(node::NO_NETWORK);
            let keys = node::PRESSURES.map(|(_, key)| key).into_iter().chain([node::CORDON]);
            let tolerations =
                keys.chain(offline).map(|key| Toleration::any_value(key, NO_SCHEDULE));
            let unready = [node::NOT_READY, node::UNREACHABLE]
                .map(|key| Toleration::any_value(key, NO_EXECUTE));
            template.tolerations.extend(tolerations.chain(unready));
            profile.tolerations.extend_from_slice(&template.tolerations);
        }
        if spec.resource_claims().is_set() {
            advice.push("is rehearsed without its resourceClaims: devices are not modelled".into());
        }
        let owner = match object.kind() {
            "Pod" => Owner::of(object.metadata()),
            kind => Some(Owner::new(kind, &object.key.name)),
        };
        Ok(Self {
            profile: inventory.share(profile),
            template,
            node_name: spec.node_name().opt().map(String::from),
            bypass: bypass(spec),
            owner: owner.map(Arc::new),
            claims: claims(object, spec),
        })
    }

    pub fn pod(&self, name: String, only: Option<SiteId>) -> Newcomer<'_> {
        let claims = self.claims.iter().map(|claim| match claim {
            ClaimName::Shared(claim) => (claim.clone(), None),
            ClaimName::BeforePod(start, template) => (format!("{start}-{name}"), Some(template)),
            ClaimName::AfterPod(end, template) => (format!("{name}-{end}"), Some(template)),
        });
        Newcomer { claims: claims.collect(), name, owner: self.owner.clone(), only }
    }
}

/// Makes the Pod what the server would store, or gives its errors.
fn create(
    pod: At<core_v1::Pod>,
    siblings: Option<&Labels>,
    inventory: &Inventory,
) -> Result<(), String> {
    let (labels, others) = (pod.metadata().labels(), &inventory.others);
    labels.entry(POD_NAME_LABEL).clear();
    for (key, revision) in REVISION_LABELS.iter().filter_map(|&key| siblings?.get_key_value(key)) {
        labels.entry(key).set(revision);
    }
    let mut check = Check::new(&inventory.cluster);
    let containers = parts::own_containers(pod.spec()).count();
    if inventory.work.afford_pairs(others.around(pod.metadata().namespace().get()), containers) {
        controllers::create(Server::among(&inventory.cluster, others), pod, &mut check);
    }
    if check.has_errors() { Err(some_of(&check.errors)) } else { Ok(()) }
}

/// A snapshot without any class of a kind does not show that the Pod's own is missing.
fn unknown_classes(spec: At<core_v1::PodSpec>, inventory: &Inventory) -> Vec<String> {
    let classes = [
        (
            Collection::of("scheduling.k8s.io", "PriorityClass"),
            spec.priority_class_name(),
            *spec.priority(),
        ),
        (
            Collection::of("node.k8s.io", "RuntimeClass"),
            spec.runtime_class_name(),
            *spec.overhead(),
        ),
    ];
    let unknown = classes.into_iter().filter(|(of, name, effect)| {
        name.is_set()
            && !effect.is_set()
            && inventory.others.get(*of, name.get()) == Lookup::Unknown
    });
    let words = |(of, name, _): (Collection, At<Str>, _)| {
        format!(
            "is rehearsed without its {} {}, as the snapshot has none",
            of.kind,
            quoted(name.get())
        )
    };
    unknown.map(words).collect()
}

fn bypass(spec: At<core_v1::PodSpec>) -> Option<String> {
    let (gates, scheduler) = (spec.scheduling_gates(), spec.scheduler_name());
    if gates.is_set() {
        Some(format!(
            "the scheduling gates hold them back: {}",
            some_of(gates.iter().map(|it| it.name().get()))
        ))
    } else {
        let is_foreign = scheduler != "default-scheduler" && !spec.node_name().is_set();
        is_foreign.then(|| format!("they are for the scheduler {}", quoted(scheduler.get())))
    }
}

fn claims(object: &Stored, spec: At<core_v1::PodSpec>) -> Vec<ClaimName> {
    let templates = object.view::<StatefulSet>().spec().volume_claim_templates();
    let mut by_name = BTreeMap::new();
    templates.iter().for_each(|it| _ = by_name.entry(it.metadata().name().get()).or_insert(it));
    let claims = spec.volumes().iter().filter_map(|volume| {
        let name = volume.name().get();
        if let Some(&template) = by_name.get(name) {
            let claim = Claim { phase: String::new(), ..Claim::of(template) };
            Some(ClaimName::BeforePod(name.into(), claim))
        } else if let Some(template) = volume.ephemeral().volume_claim_template().if_set() {
            Some(ClaimName::AfterPod(name.into(), Claim::of(template.cast())))
        } else {
            Some(ClaimName::Shared(volume.persistent_volume_claim().claim_name().opt()?.into()))
        }
    });
    claims.collect()
}
