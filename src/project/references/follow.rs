//! A name that must be that of another object.

use std::fmt::Display;

use super::Asker;
use crate::model::document::limits::MOST_FINDINGS;
use crate::model::schema::Resource;
use crate::model::wording::did_you_mean;
use crate::project::index::cards::{Answer, Card, Topic, is_unsettled};
use crate::project::kubelet::MOST_TRIED;
use crate::server::Collection;
use crate::server::near_miss::is_slip;
use crate::server::rules::prelude::*;

pub(super) const CLAIMS: Collection = Collection::of("", "PersistentVolumeClaim");
pub(super) const CONFIG_MAPS: Collection = Collection::of("", "ConfigMap");
pub(super) const SECRETS: Collection = Collection::of("", "Secret");
pub(super) const SERVICES: Collection = Collection::of("", "Service");

#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub of: Collection<'a>,
    pub name: Cursor<'a>,
    /// What happens without the object.
    pub effect: &'a str,
    /// False where much works without the object, so that only a misspelt name is told.
    pub is_needed: bool,
    /// The kinds that are taken for this one.
    pub look_alikes: &'a [Collection<'a>],
}

impl<'a> Reference<'a> {
    pub fn to(of: Collection<'a>, name: impl Into<Cursor<'a>>, effect: &'a str) -> Self {
        Self { of, name: name.into(), effect, is_needed: true, look_alikes: &[] }
    }
}

/// Whether every cluster has it, or its own controllers make it.
fn is_built_in(of: Collection, name: &str) -> bool {
    of.always_has(name)
        || match of.kind {
            "ClusterRole" => {
                name.starts_with("system:")
                    || ["admin", "cluster-admin", "edit", "view"].contains(&name)
            }
            "PriorityLevelConfiguration" => [
                "catch-all",
                "exempt",
                "global-default",
                "leader-election",
                "node-high",
                "system",
                "workload-high",
                "workload-low",
            ]
            .contains(&name),
            "Service" => (of.namespace, name) == ("default", "kubernetes"),
            _ => false,
        }
}

impl<'v> Asker<'v, '_> {
    /// Advises of an absent object, and of an unknown one whose name looks wrong.
    pub fn follow(&mut self, reference: Reference) -> Option<&'v Card> {
        let (of, name) = (reference.of, reference.name.text());
        // A plugin has filled it in, or a tool has yet to.
        if name.is_empty()
            || !reference.name.is_written()
            || [name, of.namespace].iter().any(|it| is_unsettled(it))
        {
            return None;
        }
        match self.view.card(of, name) {
            Answer::Found(card) => return Some(card),
            Answer::Lacking if !is_built_in(of, name) && self.has_room() => self.miss(reference),
            _ => {}
        }
        None
    }

    /// False once further findings would only be counted, so that hints are not worth their time.
    pub fn has_room(&self) -> bool {
        self.check.advice.len() <= MOST_FINDINGS
    }

    fn miss(&mut self, Reference { of, name: at, effect, is_needed, look_alikes }: Reference) {
        let (view, name) = (self.view, at.text());
        let found = |of, name| match view.card(of, name) {
            Answer::Found(card) => Some(card),
            _ => None,
        };
        let known = view.cards(of.kind, Some(of.namespace));
        let is_absent = is_needed && view.knows_all(of) && !self.may_appear(of, name);
        // The name itself may stand in another environment.
        let may_hint = is_absent || known.iter().all(|it| it.name() != name);
        let mut near = known.iter().filter(|it| may_hint && is_slip(name, it.name())).take(10);
        let near = near.find_map(|it| found(of, it.name()));
        let alike = look_alikes
            .iter()
            .filter(|it| may_hint && it.kind != of.kind)
            .find_map(|&it| found(it, name));
        let is_near_admin = of.kind == "ClusterRole" && is_slip(name, "cluster-admin");
        if !is_absent && near.or(alike).is_none() && !is_near_admin
            || view.is_mentioned(of.namespace, name, false)
        {
            return;
        }
        let elsewhere = || {
            view.cards(of.kind, None)
                .into_iter()
                .find(|it| it.name() == name && it.namespace() != of.namespace && view.meets(it))
        };
        let related = alike.or(near).or_else(elsewhere);
        let hint = match (alike, near, related) {
            (Some(other), ..) => format!("; did you mean the {} of that name?", other.kind()),
            (_, Some(other), _) => format!("; did you mean {}?", quoted(other.name())),
            _ if is_near_admin => "; did you mean \"cluster-admin\"?".into(),
            (.., Some(other)) => format!("; there is one in {}", quoted(other.namespace())),
            _ => String::new(),
        };
        let (kind, name) = (of.kind, quoted(name));
        if !is_absent {
            let message = format_args!(
                "no {kind} {name} is among the known objects, and without it {effect}{hint}"
            );
            return self.advise(Code::REFERENCE_NEAR_MISS, at, message, related);
        }
        let place = match of.namespace {
            "" => String::new(),
            namespace => format!(" in the namespace {}", quoted(namespace)),
        };
        let message = format_args!("there is no {kind} {name}{place}, so {effect}{hint}");
        self.advise(Code::REFERENCE_MISSING, at, message, related);
    }

    /// Whether a controller may make it of something in the input.
    fn may_appear(&self, of: Collection, name: &str) -> bool {
        let view = self.view;
        let is_copied =
            |it: &&Card| it.name() == name && it.facts().get(Topic::Field, "copied").is_some();
        let is_of_set = |set: &&Card| name.contains(&format!("-{}-", set.name()));
        let resource = Resource::of_kind(of.kind).find(|it| it.api_version == "v1");
        view.may_be_made(of, name)
            || resource.is_some_and(|it| view.may_be_created(&[it.plural]))
            || view.cards(of.kind, Some(of.namespace)).iter().any(|it| is_unsettled(it.name()))
            || of.kind == SECRETS.kind && view.cards(of.kind, None).iter().any(is_copied)
            || of.kind == CLAIMS.kind
                && view.cards("StatefulSet", Some(of.namespace)).iter().any(is_of_set)
    }

    pub fn advise<'c>(
        &mut self,
        code: Code,
        at: impl Into<Cursor<'c>>,
        message: impl Display,
        other: Option<&Card>,
    ) {
        self.advise_at(code, at.into(), &message, other);
    }

    fn advise_at(&mut self, code: Code, at: Cursor, message: &dyn Display, other: Option<&Card>) {
        let found = self.check.advise(code, at, message);
        if let Some(other) = other {
            found.related(other.related());
        }
    }

    /// `; did you mean "name"?`, or nothing.
    pub fn hint(&self, name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
        did_you_mean(name, known.take(if self.has_room() { MOST_TRIED } else { 0 }))
    }
}

/// Such as `the Secret "web"`.
pub(super) fn title(card: &Card) -> String {
    format!("the {} {}", card.kind(), quoted(card.name()))
}
