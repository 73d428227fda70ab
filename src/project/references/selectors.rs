//! Selectors that match no Pod.

use api::meta_v1::{LabelSelector, LabelSelectorRequirement};

use super::Asker;
use super::follow::title;
use crate::project::index::cards::{Card, Topic, is_unsettled};
use crate::project::kubelet::MOST_TRIED;
use crate::server::Collection;
use crate::server::near_miss::is_slip;
use crate::server::rules::prelude::*;

const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";

/// The starts of the keys that controllers, meshes and well-known programs put on running Pods.
const ADDED_LATER: [&str; 19] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/",
    "consul-",
    "controller-revision-hash",
    "controller-uid",
    "isMaster",
    "job-name",
    "linkerd.io/",
    "openbao-",
    "pod-template-",
    "redis-role",
    "rollouts-pod-template-hash",
    "security.istio.io/",
    "service.istio.io/",
    "spilo-role",
    POD_NAME,
    "topology.istio.io/",
    "topology.kubernetes.io/",
    "vault-",
];

pub(super) struct Selector<'v> {
    at: Cursor<'v>,
    labels: Vec<At<'v, Str>>,
    expressions: Vec<At<'v, LabelSelectorRequirement>>,
    /// What happens if it matches nothing.
    effect: &'static str,
    /// False where that is harmless, so that only a slip is told.
    is_needed: bool,
}

fn is_added_later(key: &str) -> bool {
    ADDED_LATER.iter().any(|start| key.starts_with(start))
}

/// Whether the Pods of `card` have the label, or may get it.
fn has_label(card: &Card, topic: Topic, key: &str, value: &str) -> bool {
    match card.facts().get(topic, key) {
        Some(own) => own == value || is_unsettled(own),
        None if key == POD_NAME => {
            let (set, ordinal) = value.rsplit_once('-').unwrap_or_default();
            card.kind() == "StatefulSet" && card.name() == set && ordinal.parse::<u32>().is_ok()
        }
        None if key.ends_with("job-name") && is_added_later(key) => {
            card.kind().ends_with("Job") && value.starts_with(card.name())
        }
        None => is_added_later(key),
    }
}

impl<'v> Selector<'v> {
    /// A Service's.
    pub fn exactly(labels: At<'v, Map<Str>>, effect: &'static str) -> Self {
        let (at, labels) = (*labels, labels.iter().collect());
        Self { at, labels, expressions: Vec::new(), effect, is_needed: true }
    }

    pub fn of(selector: At<'v, LabelSelector>, effect: &'static str, is_needed: bool) -> Self {
        let (labels, expressions) = (
            selector.match_labels().iter().collect(),
            selector.match_expressions().iter().collect(),
        );
        Self { at: *selector, labels, expressions, effect, is_needed }
    }

    /// The labels that the Pods of `card` lack.
    fn unmet(&self, card: &Card, topic: Topic) -> impl Iterator<Item = At<'v, Str>> {
        self.labels
            .iter()
            .copied()
            .filter(move |it| !has_label(card, topic, it.entry_key(), it.get()))
    }

    fn matches(&self, card: &Card) -> bool {
        let holds = |term: &At<LabelSelectorRequirement>| {
            let own = card.facts().get(Topic::Label, term.key().get());
            let operator = term.operator().get();
            let has_it =
                own.is_some_and(|own| !operator.ends_with("In") || term.values().contains(own));
            has_it == matches!(operator, "In" | "Exists")
                || own.is_none() && is_added_later(term.key().get())
        };
        self.unmet(card, Topic::Label).next().is_none() && self.expressions.iter().all(holds)
    }

    /// Whether a custom resource is told one of its values, and so may make Pods that have it.
    pub fn is_mentioned(&self, asker: &Asker) -> bool {
        self.labels.iter().any(|it| asker.view.is_named_by_operator(it.get()))
    }

    /// The workloads that it selects. It advises where there are none.
    pub fn follow<'w>(&self, asker: &mut Asker<'w, '_>) -> Vec<&'w Card> {
        let (view, size) = (
            asker.view,
            self.labels.len()
                + self.expressions.iter().map(|it| 1 + it.values().len()).sum::<usize>(),
        );
        if size == 0 || size > MOST_TRIED / 2 {
            return Vec::new();
        }
        let labels = self.labels.iter().map(|it| (it.entry_key(), it.get()));
        let written = Vec::from_iter(labels.filter(|(key, _)| !is_added_later(key)));
        let candidates =
            if written.is_empty() { view.workloads() } else { view.saying(Topic::Label, &written) };
        let Some(mut selected) = candidates else { return Vec::new() };
        let is_own = |card: &&Card| view.is_beside(card) && self.matches(card);
        let own = Vec::from_iter(selected.iter().copied().filter(is_own));
        if !own.is_empty() {
            return own;
        }
        selected.retain(|card| self.matches(card));
        let is_in_any_environment = !selected.is_empty();
        selected.retain(|card| view.meets(card));
        if selected.is_empty() {
            self.miss(asker, is_in_any_environment);
        }
        selected
    }

    fn miss(&self, asker: &mut Asker, is_in_any_environment: bool) {
        let (view, effect) = (asker.view, self.effect);
        let is_absent = self.is_needed
            && view.knows_all(Collection::of("", "Pod").within(asker.namespace))
            && !view.may_have_unseen_pods();
        if is_in_any_environment && !is_absent {
            return;
        }
        let mut known = view.workloads().unwrap_or_default();
        if known.len() > MOST_TRIED {
            known.retain(|card| view.is_beside(card));
            known.truncate(MOST_TRIED);
        }
        // A variable may stand for the value.
        if known.iter().any(|card| self.matches(card) && view.meets(card)) {
            return;
        }
        let near = known.iter().find_map(|&card| {
            Some((self.near_miss(asker, card, is_absent)?, card)).filter(|_| view.meets(card))
        });
        if near.is_none() && !is_absent || self.is_mentioned(asker) {
            return;
        }
        let ((at, hint), other) =
            near.map_or(((self.at, String::new()), None), |(hint, card)| (hint, Some(card)));
        let pods = if is_absent { "Pod in its namespace" } else { "known Pod" };
        let labels = self.labels.iter().map(|it| format!("{}={}", it.entry_key(), it.get()));
        let wanted = if self.expressions.is_empty() {
            listed(labels.take(10), "and")
        } else {
            "the selector".into()
        };
        asker.advise(
            Code::REFERENCE_NO_PODS,
            at,
            format_args!("no {pods} matches {wanted}, so {effect}{hint}"),
            other,
        );
    }

    /// The label to change and how, if `card` is plainly what was meant.
    fn near_miss(
        &self,
        asker: &Asker,
        card: &Card,
        is_absent: bool,
    ) -> Option<(Cursor<'v>, String)> {
        let mut unmet = self.unmet(card, Topic::Label);
        let (label, is_only) = (unmet.next()?, unmet.next().is_none());
        let (key, value, facts) = (label.entry_key(), label.get(), card.facts());
        let is_near =
            |one: &str, other: &str| is_slip(one, other) || one.eq_ignore_ascii_case(other);
        let has =
            |(key, value): (&str, &str)| format!("; those of {} have {key}={value}", title(card));
        let own = facts.get(Topic::Label, key).map(|own| (key, own));
        let mut labels = facts.all(Topic::Label).take(MOST_TRIED);
        let is_its_own = asker.view.is_beside(card) && self.is_needed;
        // Databases move such a label among their Pods.
        let is_partly_met = self.labels.len() > 1 && (own.is_some() || !key.ends_with("role"));
        let hint = match own {
            Some(own) if is_only && is_near(value, own.1) => has(own),
            None if is_only
                && let Some(own) = labels.find(|own| own.1 == value && is_near(key, own.0)) =>
            {
                has(own)
            }
            _ if is_its_own && self.unmet(card, Topic::OwnLabel).next().is_none() => {
                format!(
                    "; {} has {key}={value}, but the template of its Pods does not",
                    title(card)
                )
            }
            _ if is_only
                && (is_partly_met && is_absent
                    || (is_partly_met || is_absent)
                        && is_its_own
                        && card.name() == asker.view.asker.name) =>
            {
                own.map_or_else(|| format!("; those of {} lack the label {key}", title(card)), has)
            }
            _ => return None,
        };
        Some((*label, hint))
    }
}
