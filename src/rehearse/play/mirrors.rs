//! Keeps the mirrored EndpointSlices in step with Services and Endpoints.

use std::collections::{BTreeSet, HashMap};

use super::Rehearsal;
use crate::model::Key;
use crate::model::Object;
use crate::model::schema::Resource;
use crate::rehearse::mirroring::{self, Change, Mirror, Slice, Verb};
use crate::rehearse::step::some_of;
use crate::rehearse::stored::Name;
use crate::rehearse::work::Work;
use crate::rehearse::{Action, Step, Stored};
use crate::server::rules::prelude::*;
use crate::server::{Request, admit};

const HAS_MIRRORING: Releases = Releases::since(19);

#[derive(Default)]
pub(super) struct Mirrors {
    /// Whether each Service has a selector.
    selects: HashMap<Name, bool>,
    /// By their Service's name. Of two with one name, the later counts.
    slices: HashMap<Name, Vec<Slice>>,
    work: Work,
}

impl Mirrors {
    pub fn observe(&mut self, object: &Stored) {
        self.work.earn();
        if object.kind() == "Service" {
            self.selects.insert(object.name(), mirroring::has_selector(object));
        } else if let Some(slice) = Slice::read(object) {
            self.slices.entry(slice.service()).or_default().push(slice);
        }
    }

    fn take(&mut self, service: &Name) -> Vec<Slice> {
        let (mut slices, mut names) =
            (self.slices.remove(service).unwrap_or_default(), BTreeSet::new());
        slices.reverse();
        slices.retain(|slice| names.insert(slice.name().to_owned()));
        slices.reverse();
        slices
    }

    pub fn delete(&mut self, key: &Key) {
        if key.built_in_kind() == "Service" {
            self.selects.remove(&key.full_name());
        }
    }
}

fn endpoints_key(name: &Name) -> Key {
    Key::new("", "Endpoints", &name.namespace, &name.name)
}

fn has_slices(key: &Key) -> bool {
    matches!(key.built_in_kind(), "Service" | "Endpoints")
}

impl Rehearsal {
    /// Before a change: a snapshot may leave out the slices that its Endpoints surely have.
    pub(super) fn assume_mirrored(&mut self, key: &Key) {
        if has_slices(key) && !self.mirrors.slices.contains_key(&key.full_name()) {
            self.mirror(&key.full_name(), &mut Step::default());
        }
    }

    /// After a change. For a Service whose slices change with it, returns a step for its Endpoints.
    pub(super) fn mirror_after(&mut self, key: &Key, step: &mut Step) -> Option<Step> {
        let name = has_slices(key).then(|| key.full_name())?;
        if key.kind == "Endpoints" {
            self.mirror(&name, step);
            return None;
        }
        let mut follower = Step::new(Action::Mirror, &endpoints_key(&name));
        self.mirror(&name, &mut follower);
        if follower.mirror.is_none() && !follower.ok {
            return Some(follower);
        }
        let changes = &follower.mirror.as_ref()?.changes;
        let described =
            changes.iter().map(|it| format!("{} EndpointSlice {}", it.verb, it.slice.name()));
        changes.first()?;
        step.events.push(format!("makes the mirroring controller {}", some_of(described)));
        Some(follower)
    }

    pub(super) fn review_mirrors(&mut self) {
        let all = self.server.keys().filter(|key| key.built_in_kind() == "Endpoints");
        let is_hand_written = |name: &Name| self.mirrors.selects.get(name) != Some(&true);
        let names: BTreeSet<Name> = all.map(Key::full_name).filter(is_hand_written).collect();
        for name in names {
            let mut step = Step::new(Action::Review, &endpoints_key(&name));
            self.mirror(&name, &mut step);
            self.steps.push(step);
        }
    }

    fn mirror(&mut self, name: &Name, step: &mut Step) {
        if !HAS_MIRRORING.contains(self.inventory.cluster.release) {
            return;
        }
        let (key, selects) = (endpoints_key(name), self.mirrors.selects.get(name).copied());
        let existing = self.mirrors.take(name);
        let work = &self.mirrors.work;
        let bytes = self.server.size(&key) + existing.iter().map(Slice::bytes).sum::<usize>();
        let endpoints = work.afford_bytes(bytes).then(|| self.server.get(&key)).flatten();
        let mut mirror = mirroring::plan_for(endpoints.as_ref(), selects, existing.clone(), work);
        if let Err(failure) = work.check()
            && bytes > 0
        {
            return step.fail(Code::REHEARSAL_TOO_MUCH_WORK, failure);
        }
        if let Err(error) = mirror.write(|change| self.validate_slice(change)) {
            step.fail(Code::MIRRORING_REFUSED, error);
        }
        let done = || mirror.changes.iter().filter(|change| change.done);
        let replaced: BTreeSet<&str> = done().map(|change| change.slice.name()).collect();
        let kept = existing.into_iter().filter(|slice| !replaced.contains(slice.name()));
        let written = done().filter(|it| it.verb != Verb::Delete).map(|it| it.slice.clone());
        self.mirrors.slices.insert(name.clone(), kept.chain(written).collect());
        step.events.extend(events(&mirror));
        mirror.warnings.iter().for_each(|warning| step.advise(Code::MIRRORING_LEFT_OUT, warning));
        step.mirror = Some(mirror);
    }

    fn validate_slice(&self, Change { verb, slice, .. }: &Change) -> Result<(), String> {
        let resource = Resource::find(mirroring::API_VERSION, "EndpointSlice");
        if *verb == Verb::Delete || !resource.is_some_and(|it| self.inventory.cluster.serves(it)) {
            return Ok(());
        }
        let errors = match Object::from_json(&serde_json::to_string(slice).unwrap_or_default()) {
            Ok(object) => some_of(admit(&self.server.settings, Request::create(object)).errors),
            Err(error) => error.to_string(),
        };
        if errors.is_empty() {
            return Ok(());
        }
        Err(format!(
            "the server refuses to {verb} EndpointSlice {}, which stops all later changes: {errors}",
            slice.name()
        ))
    }
}

fn events(mirror: &Mirror) -> impl Iterator<Item = String> {
    let skipped = mirror.skipped.iter().map(|why| format!("is skipped, and not mirrored: {why}"));
    let unchanged = mirror.unchanged.iter().map(|slice| format!("keeps {}", slice.describe()));
    let changes = mirror.changes.iter().map(|Change { verb, slice, done }| match (done, verb) {
        (false, _) => format!("does not {verb} EndpointSlice {}", slice.name()),
        (true, Verb::Delete) => format!("deletes EndpointSlice {}", slice.name()),
        (true, _) => format!("{verb}s {}", slice.describe()),
    });
    skipped.chain(unchanged).chain(changes)
}
