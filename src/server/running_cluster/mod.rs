//! Whether a running cluster, whose server has accepted a workload, will take its Pods and claims.
//!
//! Its objects change under us: those applied together arrive in any order, and a quota's usage
//! holds the workload's own Pods.

mod known;
mod room;

use std::collections::BTreeSet;

use known::Known;

use super::built_in::BuiltIn;
use super::conclusion::conclude;
use super::controllers::demand::{count_of, is_workload};
use super::rules::prelude::*;
use super::stages::{Strategy, Write};
use super::{Lookups, Objects, Request, Server, allowance, from_cluster};
use crate::diagnostic::Finding;
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::schema::Resource;

/// A request after which Pods are made, and of whose answer somebody will hear.
pub(crate) struct Workload(Request);

#[derive(Default)]
pub(crate) struct Outlook {
    /// What the operator has chosen to refuse.
    pub denied: Vec<Finding>,
    pub advice: Vec<Finding>,
}

impl Workload {
    pub fn of(request: &Request) -> Option<Self> {
        let object = request.object.as_ref().filter(|_| request.subresource.is_empty())?;
        let makes_pods = is_workload(object.kind())
            && Resource::find(object.api_version(), object.kind()).is_some();
        let is_heard = makes_pods
            && from_cluster::excuse(object, request).is_none()
            && !is_part_of_another(object)
            && !has_ended(object);
        is_heard.then(|| Self(request.clone()))
    }

    pub fn namespace(&self) -> &str {
        self.0.object.as_ref().map_or("", Object::namespace)
    }

    /// Costs as much `work` as a target, each time that the Pods are judged.
    pub fn outlook(&self, Lookups { cluster, denied }: &Lookups, objects: &dyn Objects) -> Outlook {
        let Self(Request { object: Some(object), old_object, .. }) = self else {
            return Outlook::default();
        };
        // The audit sends a stored object as if it were new.
        let is_stored = !object.text_at(&["metadata", "resourceVersion"]).is_empty();
        let old = old_object.as_ref().or(is_stored.then_some(object));
        let is_audit = old_object.is_none() && is_stored;
        let judge = |new: &Object, old, known: &Known| match allowance::affords(&self.0) {
            true => faults(cluster, known, (new, old), is_audit),
            false => Vec::new(),
        };

        // What is missing may be on its way, so it must not hide the other faults.
        let patient = Known::new(objects, cluster, object).awaiting_what_is_absent();
        let mut advice = judge(object, old, &patient);
        let is_denied = |fault: &Finding| {
            // Of such a quota, a LimitRange that is on its way would give the amounts.
            denied.contains(&fault.code)
                && fault.code != Code::QUOTA_NEEDS_AMOUNTS
                && fault.related.is_some()
        };
        let mut denied = Vec::new();
        if advice.iter().any(is_denied)
            && !old_object.iter().any(|it| scales_down(object, it, cluster))
        {
            let before = old_object.iter().flat_map(|old| judge(old, Some(old), &patient));
            let mut known = BTreeSet::new();
            known.extend(before.map(|fault| fault.fault()));
            (denied, advice) =
                advice.into_iter().partition(|it| is_denied(it) && !known.contains(&it.fault()));
        }
        if patient.has_met_absence() {
            let is_new = |it: &Finding| !denied.iter().chain(&advice).any(|known| known == it);
            let mut missing = judge(object, old, &Known::new(objects, cluster, object));
            missing.retain(is_new);
            advice.splice(..0, missing);
        }
        Outlook { denied, advice }
    }
}

/// Those that other objects bring about. The rest is for each target to say.
fn faults(
    cluster: &Cluster,
    known: &Known,
    (object, old): (&Object, Option<&Object>),
    is_audit: bool,
) -> Vec<Finding> {
    let (server, mut check) = (Server::for_pods(cluster, known), Check::new(cluster));
    let (object, old) = (object.clone(), old.cloned());
    let (new, old) = (object.0.root(), old.as_ref().map(|old| old.0.root()));
    let write = Write { old, ..Write::create(new) };
    let Some(kind) = BuiltIn::serving(&object, write, &mut check) else { return Vec::new() };
    kind.decode(new, &mut check);
    if check.has_errors() || !kind.defaults(write, &mut check) {
        return Vec::new();
    }
    kind.follow(server, write, &mut check);
    let mut advice = conclude(check, true, object.kind()).advice;
    advice.retain(|it| it.code != Code::REFERENCE_NEAR_MISS);
    advice.retain(|it| it.plugin.is_some() || it.related.is_some());
    if advice.iter().all(|it| it.code.is_unchecked()) {
        advice.extend(room::shortfall(server, known, (new, old), is_audit));
    }
    advice
}

/// A Deployment's ReplicaSet or a CronJob's Job would only repeat what is said of its owner.
fn is_part_of_another(object: &Object) -> bool {
    let owners = object.0.root().child("metadata").and_then(|it| it.child("ownerReferences"));
    let mut kinds = owners.into_iter().flat_map(Cursor::children).filter_map(|it| it.child("kind"));
    kinds.any(|owner| {
        matches!((owner.text(), object.kind()), ("Deployment", "ReplicaSet") | ("CronJob", "Job"))
    })
}

fn has_ended(object: &Object) -> bool {
    let conditions = object.0.root().child("status").and_then(|it| it.child("conditions"));
    object.kind() == "Job"
        && conditions.into_iter().flat_map(Cursor::children).any(|condition| {
            let text = |key| condition.child(key).map_or("", Cursor::text);
            matches!((text("type"), text("status")), ("Complete" | "Failed", "True"))
        })
}

fn scales_down(new: &Object, old: &Object, cluster: &Cluster) -> bool {
    let count = |object: &Object| {
        let object = object.clone();
        _ = super::read_stored(&object, cluster);
        count_of(object.0.root())
    };
    count(new) < count(old)
}
