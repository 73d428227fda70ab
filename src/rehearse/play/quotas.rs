//! Adds up what a rehearsal's objects and their Pods take of each ResourceQuota.

use std::collections::BTreeMap;

use super::Rehearsal;
use crate::diagnostic::{Finding, Severity};
use crate::model::Key;
use crate::rehearse::stored::Origin;
use crate::rehearse::{Step, Stored};
use crate::server::admission::resource_quota::{self, Millis, QUOTAS, Quota, place, spelled};
use crate::server::controllers::demand::{Demand, Part, total};
use crate::server::rules::prelude::*;
use crate::server::{Context, Objects, Server};

/// By namespace, and then by the quota's name and the resource.
#[derive(Default)]
pub(super) struct Used(BTreeMap<String, BTreeMap<(String, String), Millis>>);

impl Used {
    pub fn observe(&mut self, object: &Stored) {
        if object.kind() == QUOTAS.kind && object.origin == Origin::Snapshot {
            let used = object.view::<api::core_v1::ResourceQuota>().status().used().iter();
            let used = used
                .map(|it| ((object.key.name.clone(), it.entry_key().into()), it.get().millis()));
            self.0.entry(object.key.namespace.clone()).or_default().extend(used);
        }
    }

    /// What the object took is not known, so the sums of its namespace start again.
    pub fn delete(&mut self, key: &Key) {
        self.0.remove(&key.namespace);
    }
}

impl Rehearsal {
    /// Takes the room for an accepted object. Returns the first part of it for which there is none.
    pub(super) fn charge(
        &mut self,
        new: &Stored,
        old: Option<&Stored>,
        step: &mut Step,
    ) -> Option<Part> {
        let (others, namespace) = (&self.inventory.others, &new.key.namespace);
        let server = Server::first_of(Context::new(&self.server.settings).among(others));
        let is_on = server.cluster.admission_plugins.get(resource_quota::NAME) != Some(&false);
        let quotas = others.list(QUOTAS.within(namespace));
        if !is_on || namespace.is_empty() || quotas.is_empty() {
            return None;
        }
        let root = new.object.0.root();
        let (now, before) = Demand::of(server, root, old.map(|old| old.object.0.root()));
        let used = self.used.0.entry(namespace.clone()).or_default();
        Part::ALL.into_iter().find(|&part| {
            let mut sums = Vec::new();
            for other in &quotas {
                let quota = Quota::of(other, server.cluster);
                let (wanted, freed) = (total(now.part(part), &quota), total(before.part(part), &quota));
                for (resource, &hard) in &quota.hard {
                    let of = |amounts: &BTreeMap<&str, Millis>| amounts.get(&**resource).copied().unwrap_or(0);
                    let (slot, growth) = ((other.name().into(), resource.clone()), of(&wanted) - of(&freed));
                    let taken = used.get(&slot).copied().unwrap_or(0);
                    if growth > 0 && taken.saturating_add(growth) > hard {
                        let [hard, growth, taken] = [hard, growth, taken].map(|it| spelled(resource, it));
                        let subject = if part == Part::Pods { "its Pods add" } else { "this adds" };
                        let (title, name) = (&quota.title, quoted(resource));
                        let message = format!("{title} limits {name} to {hard}, and {subject} {growth} to the {taken} in use");
                        let finding = Finding::at(Code::QUOTA_EXCEEDED, place(root, resource), message);
                        let (plugin, related) = (Some(resource_quota::NAME), Some(Box::new(other.related())));
                        step.add(Severity::Error, Finding { plugin, related, ..finding });
                        return true;
                    }
                    sums.push((slot, taken.saturating_add(growth).max(0)));
                }
            }
            // A CronJob's Jobs come and go, so they are only tried.
            if part == Part::Itself || new.kind() != "CronJob" {
                used.extend(sums);
            }
            false
        })
    }
}
