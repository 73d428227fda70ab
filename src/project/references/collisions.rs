//! Two objects that cannot both be in a cluster.

use super::Asker;
use super::follow::title;
use crate::project::index::cards::{Card, Topic, allocations as wanted_by, annotation};
use crate::server::rules::prelude::*;

const HOOKS: [&str; 2] = ["helm.sh/hook", "argocd.argoproj.io/hook"];

/// A hook is created anew for each of its occasions, and may stand in for the ordinary object.
pub(super) fn same_object(asker: &mut Asker) {
    let (object, key) = (asker.object, &asker.view.asker);
    let mut earlier = asker.view.earlier_selves().iter().rev().take(10);
    if !key.name.is_empty()
        && let Some(first) = earlier.find(|it| !it.is_made && !it.may_be_hook)
        && HOOKS.iter().all(|hook| annotation(object, hook).is_none())
    {
        let message = format_args!(
            "{} is defined twice; kubectl apply keeps only this one, and Helm and kustomize refuse the pair",
            title(first)
        );
        let name = object.child("metadata").and_then(|metadata| metadata.child("name"));
        asker.advise(Code::COLLISION_SAME_OBJECT, name.unwrap_or(object), message, Some(first));
    }
}

/// The Service that comes later is refused.
pub(super) fn allocations(asker: &mut Asker) {
    let (view, key) = (asker.view, &asker.view.asker);
    let mut told = Vec::new();
    for (field, wanted) in wanted_by(asker.object) {
        let is_rival = |card: &&Card| {
            (card.namespace(), card.name()) != (&key.namespace, &key.name)
                && card.facts().has(Topic::Allocation, &wanted, "")
                && view.is_before(card)
                && (card.is_exported || view.project.is_complete || view.is_in_same_folder(card))
                && view.meets(card)
        };
        let rivals = view.saying(Topic::Allocation, &[(&wanted, "")]).unwrap_or_default();
        // Files of one folder may be alternatives, such as examples.
        let is_certain =
            |card: &Card| card.is_exported || view.project.is_complete || view.is_beside(card);
        let rival = rivals.into_iter().filter(is_rival).min_by_key(|card| !is_certain(card));
        let Some(rival) = rival.filter(|_| told.len() < 100 && !told.contains(&wanted)) else {
            continue;
        };
        let (code, what) = match wanted.contains(['.', ':']) {
            true => (Code::COLLISION_ADDRESS, "address"),
            false => (Code::COLLISION_NODE_PORT, "node port"),
        };
        let fault = format!("{} has the {what} {wanted} too", title(rival));
        let found = match is_certain(rival) {
            true => asker.check.invalid(
                code,
                field,
                format_args!("{fault}; choose another, or leave it to the cluster"),
            ),
            false => asker.check.advise(
                code,
                field,
                format_args!("{fault}, so the server refuses whichever is sent later"),
            ),
        };
        found.related(rival.related());
        told.push(wanted);
    }
}
