//! All that an accepted object takes of quotas: itself, and what controllers make of it.

use std::collections::BTreeMap;

use api::apps_v1::{DaemonSet, DaemonSetStatus, Deployment, StatefulSet};
use api::batch_v1::{CronJob, Job, JobSpec};
use api::core_v1::{PersistentVolumeClaim, Pod};

use super::{build, create};
use crate::model::DEFAULT_NAMESPACE;
use crate::model::schema::Resource;
use crate::server::admission::resource_quota::{self, Millis, Quota, Usage};
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, Server};

pub(in crate::server) const CLAIMS: Collection = Collection::of("", "PersistentVolumeClaim");

/// Objects that are alike.
pub(crate) struct Batch {
    pub each: Usage,
    pub count: i64,
}

/// Where one part is refused, the later ones are never made.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Itself,
    /// A Deployment's ReplicaSet, or a CronJob's Job.
    Owner,
    /// With their claims.
    Pods,
}

#[derive(Default)]
pub(crate) struct Demand {
    itself: Vec<Batch>,
    owner: Vec<Batch>,
    /// The Pods themselves come first.
    pods: Vec<Batch>,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Itself, Self::Owner, Self::Pods];
}

impl Demand {
    /// Of an object with its defaults, and of the one that it replaces.
    pub fn of(server: Server, new: Cursor, old: Option<Cursor>) -> (Self, Self) {
        let (count, old_count) = match old {
            Some(old) => counts_in_update(new, old),
            None => (count_of(new), 0),
        };
        if let Some(old) = old.filter(|_| kind(new) == "PersistentVolumeClaim") {
            // The class cannot change, although the default may have.
            let [new, old] = [new, old].map(|it| At::<PersistentVolumeClaim>::of(it).spec());
            old.storage_class_name().if_set().inspect(|&it| new.storage_class_name().assign(it));
            old.storage_class_name().assign(new.storage_class_name());
        }
        // Claims stay when a StatefulSet shrinks.
        let now = Self::with(server, new, (count, count.max(old_count)), Check::has_errors);
        let before = old.map(|old| Self::with(server, old, (old_count, old_count), |_| false));
        (now, before.unwrap_or_default())
    }

    pub fn part(&self, part: Part) -> &[Batch] {
        match part {
            Part::Itself => &self.itself,
            Part::Owner => &self.owner,
            Part::Pods => &self.pods,
        }
    }

    pub fn pod_count(&self) -> i64 {
        self.pods.first().map_or(0, |pods| pods.count)
    }

    fn with<'c>(
        server: Server<'c>,
        object: Cursor,
        (count, with_claims): (i64, i64),
        is_refused: fn(&Check<'c>) -> bool,
    ) -> Self {
        let one = |each| Batch { each, count: 1 };
        let owner = match kind(object) {
            "Deployment" if !is_paused(object) => Some(Usage::one("apps", "replicasets")),
            "CronJob" if !is_paused(object) => Some(Usage::one("batch", "jobs")),
            _ => None,
        };
        let mut check = Check::new(server.cluster);
        let pod = (with_claims > 0).then(|| build::pod(object)).flatten();
        let pods = pod.map(|pod| pods(server, object, pod, (count, with_claims), &mut check));
        Self {
            itself: Usage::of(server, object).map(one).into_iter().collect(),
            owner: owner.map(one).into_iter().collect(),
            pods: pods.filter(|_| !is_refused(&check)).unwrap_or_default(),
        }
    }
}

/// What the batches take of each resource, as far as the quota's scopes cover them.
pub(crate) fn total<'b>(batches: &'b [Batch], quota: &Quota) -> BTreeMap<&'b str, Millis> {
    let mut sums: BTreeMap<&str, Millis> = BTreeMap::new();
    for Batch { each, count } in batches.iter().filter(|batch| quota.covers(&batch.each)) {
        for (resource, amount) in &each.amounts {
            let sum = sums.entry(resource).or_default();
            *sum = sum.saturating_add(amount.saturating_mul((*count).max(0).into()));
        }
    }
    sums
}

/// Whether objects of a kind make Pods.
pub(crate) fn is_workload(kind: &str) -> bool {
    matches!(
        kind,
        "CronJob"
            | "DaemonSet"
            | "Deployment"
            | "Job"
            | "ReplicaSet"
            | "ReplicationController"
            | "StatefulSet"
    )
}

/// Empty for a custom one, whatever it is called.
fn kind(object: Cursor<'_>) -> &str {
    let text = |key| object.child(key).map_or("", Cursor::text);
    Resource::find(text("apiVersion"), text("kind")).map_or("", |resource| resource.kind)
}

fn pods(
    server: Server,
    workload: Cursor,
    pod: At<Pod>,
    (count, with_claims): (i64, i64),
    check: &mut Check,
) -> Vec<Batch> {
    create(server, pod, check);
    let mut batches = Vec::from_iter(Usage::of(server, *pod).map(|each| Batch { each, count }));
    let mut add_claims = |claim: At<PersistentVolumeClaim>, count, stops_pod: bool| {
        let mut own = Check::new(server.cluster);
        create(server, claim, &mut own);
        // Whether it fits is for the sums to say.
        own.errors.retain(|error| error.plugin != Some(resource_quota::NAME));
        match own.has_errors() {
            true => check.errors.extend(own.errors.into_iter().filter(|_| stops_pod)),
            false => batches.extend(Usage::of(server, *claim).map(|each| Batch { each, count })),
        }
    };
    let set = At::<StatefulSet>::of(workload);
    for template in set.spec().volume_claim_templates() {
        let missing = with_claims - existing_claims(server, set, template, with_claims);
        add_claims(build::claim(set, template), missing, true);
    }
    for volume in pod.spec().volumes().iter().filter(|volume| volume.ephemeral().is_set()) {
        add_claims(build::ephemeral_claim(pod, volume), count, false);
    }
    batches
}

/// How many of the first Pods find their claim among the other objects, where it is counted.
fn existing_claims(
    server: Server,
    set: At<StatefulSet>,
    template: At<PersistentVolumeClaim>,
    most: i64,
) -> i64 {
    let (metadata, first) = (set.metadata(), set.spec().ordinals().start().get());
    let claims = CLAIMS.within(metadata.namespace().opt().unwrap_or(DEFAULT_NAMESPACE));
    let exists = |index: i64| {
        let name = format!(
            "{}-{}-{}",
            template.metadata().name().get(),
            metadata.name().get(),
            first + index
        );
        server.objects.is_some_and(|objects| matches!(objects.get(claims, &name), Lookup::Found(_)))
    };
    (0..most).find(|&index| !exists(index)).unwrap_or(most)
}

fn is_paused(workload: Cursor) -> bool {
    At::<Deployment>::of(workload).spec().paused().get()
        || At::<Job>::of(workload).spec().suspend().get()
}

/// The field that says how many Pods run at once. A DaemonSet's is never set.
pub(crate) fn count_field(workload: Cursor<'_>) -> At<'_, Int> {
    job_spec(workload)
        .map_or(At::<Deployment>::of(workload).spec().replicas(), At::<JobSpec>::parallelism)
}

fn job_spec(workload: Cursor<'_>) -> Option<At<'_, JobSpec>> {
    match kind(workload) {
        "Job" => Some(At::<Job>::of(workload).spec()),
        "CronJob" => Some(At::<CronJob>::of(workload).spec().job_template().spec()),
        _ => None,
    }
}

/// How many Pods its author wants at once.
pub(crate) fn count_of(workload: Cursor) -> i64 {
    if !is_workload(kind(workload)) || is_paused(workload) {
        return 0;
    }
    let most = job_spec(workload).and_then(|job| match job.suspend().get() {
        true => Some(0),
        false => job.completions().opt(),
    });
    count_field(workload).opt().unwrap_or(1).min(most.unwrap_or(i64::MAX)).max(0)
}

/// The new and the old number of Pods. An export says how many there really are.
fn counts_in_update(new: Cursor, old: Cursor) -> (i64, i64) {
    if !is_workload(kind(new)) || kind(new) == "Job" || is_paused(new) {
        // A Job that was sent before may be over, and a paused rollout changes no Pod.
        return (0, 0);
    }
    let status = At::<Deployment>::of(old).status();
    let nodes = status.cast::<DaemonSetStatus>();
    match kind(new) {
        "CronJob" => (count_of(new), 0),
        _ if !status.observed_generation().is_set() => (count_of(new), count_of(old)),
        "DaemonSet" => {
            (nodes.desired_number_scheduled().get(), nodes.current_number_scheduled().get())
        }
        // An autoscaler keeps the number that a manifest leaves out.
        _ if !count_field(new).is_written() => (count_field(old).get(), status.replicas().get()),
        _ => (count_of(new), status.replicas().get()),
    }
}

/// A rollout's `maxUnavailable`, if no Pod of `count` may stop before its successor runs.
pub(crate) fn surges_first(workload: Cursor<'_>, count: i64) -> Option<Cursor<'_>> {
    let rolling = match kind(workload) {
        "Deployment" => At::<Deployment>::of(workload).spec().strategy().rolling_update(),
        "DaemonSet" => {
            At::<DaemonSet>::of(workload).spec().update_strategy().rolling_update().cast()
        }
        _ => return None,
    };
    let hundredths = |share: At<IntOrString>| match share.get() {
        IntOrStr::Int(number) => number.saturating_mul(100),
        IntOrStr::Str(text) => {
            text.trim_end_matches('%').parse().unwrap_or(0i64).saturating_mul(count)
        }
    };
    // A Deployment rounds what may be unavailable down, and a DaemonSet up.
    let least = if kind(workload) == "Deployment" { 100 } else { 1 };
    let must_surge =
        hundredths(rolling.max_unavailable()) < least && hundredths(rolling.max_surge()) > 0;
    (must_surge && count > 0).then(|| *rolling.max_unavailable())
}

/// How far a rollout rises above its end: by the last old Pod, or at its start if Pods shrink.
/// Each side is what all its Pods take, and their number.
pub(crate) fn surge((old, old_count): (Millis, i64), (all, count): (Millis, i64)) -> Millis {
    let (old, new) = (old / Millis::from(old_count.max(1)), all / Millis::from(count.max(1)));
    let first = old.saturating_mul(old_count.min(count).into()).saturating_add(new);
    old.max(first - all)
}

/// Whether applying `new` replaces the Pods of `old`. Others may have added labels and annotations.
pub(crate) fn replaces_pods(new: Cursor, old: Cursor) -> bool {
    let (new, old) = (build::template_of(new), build::template_of(old));
    let differs = |new: At<Map<Str>>, old: At<Map<Str>>| {
        let old = old.by_key();
        new.iter().any(|entry| old.get(entry.entry_key()).is_none_or(|it| *it != entry.get()))
    };
    !new.spec().same_as(old.spec())
        || differs(new.metadata().labels(), old.metadata().labels())
        || differs(new.metadata().annotations(), old.metadata().annotations())
}
