//! The steps of a drain.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Rehearsal;
use crate::diagnostic::Code;
use crate::model::Key;
use crate::model::wording::did_you_mean;
use crate::rehearse::eviction::{self, Eviction};
use crate::rehearse::step::counted;
use crate::rehearse::{Action, Step};

impl Rehearsal {
    pub(super) fn drain(&mut self, node: &str) {
        let (inventory, key) = (&self.inventory, Key::new("", "Node", "", node));
        let pods =
            inventory.find_site(node).map(|site| inventory.bound_to(site)).unwrap_or_default();
        let mut step = Step::new(Action::Cordon, &key);
        match (self.server.has(&key), pods.is_empty()) {
            (true, _) => step
                .events
                .push(format!("takes no new Pods, and has {}", counted(pods.len(), "Pod"))),
            (false, false) => step.advise(
                Code::REHEARSAL_ASSUMED,
                "is not in the snapshot, though Pods are bound to it",
            ),
            (false, true) => {
                let names = inventory.nodes().map(|(_, site, _)| site.name.as_str());
                step.fail(
                    Code::REHEARSAL_NOT_FOUND,
                    format_args!("is not found in the snapshot{}", did_you_mean(node, names)),
                );
            }
        }
        let mut profiles: Vec<_> = pods.iter().map(|&id| &inventory.pod(id).profile).collect();
        profiles.dedup_by(|one, other| Arc::ptr_eq(one, other));
        let budgets = profiles.iter().flat_map(|it| inventory.covering(&it.namespace, &it.labels));
        let mut names = BTreeSet::new();
        budgets.for_each(|name| _ = names.insert(name));
        let budgets = names.into_iter().cloned().collect();
        self.steps.push(step);
        self.review_budgets(budgets);
        let evictions = eviction::drain(&mut self.inventory, node).unwrap_or_default();
        self.steps.extend(evictions.into_iter().map(step_of));
    }
}

fn step_of(eviction: Eviction) -> Step {
    let Eviction { namespace, name, answer, replacement, is_lost } = eviction;
    let mut step = Step::new(Action::Evict, &Key::new("", "Pod", &namespace, &name));
    if answer.blocks() {
        step.fail(Code::EVICTION_REFUSED, &answer.message);
    } else {
        step.events.push(answer.message.clone());
    }
    match replacement {
        Some(Ok(node)) => step.events.push(format!("its replacement fits, for instance on {node}")),
        Some(Err(refusal)) => {
            step.advise(Code::EVICTION_NOT_REPLACED, format!("its replacement is {refusal}"))
        }
        None if is_lost => {
            let message = "has no controller to replace it, so kubectl drain needs --force";
            step.advise(Code::EVICTION_NOT_REPLACED, message);
        }
        None => {}
    }
    Step { eviction: Some(answer), ..step }
}
