//! Adds up what the objects of a project take of each quota, once for the run.
//!
//! The sources are read again, so that no object is kept. What several environments share comes
//! first, then each environment's own. Within each, what is deployed comes before what is added.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use super::digest;
use super::entry::{Entry, id_of};
use super::shortfall::Shortfall;
use super::tally::{Basis, Tallies};
use crate::diagnostic::Report;
use crate::model::{Key, Object};
use crate::project::Project;
use crate::project::index::each_object_in;
use crate::server::admission::resource_quota::{self, Millis};
use crate::server::controllers::demand::{Batch, Part, surge, total};
use crate::server::controllers::shortfall::Cause;

/// The objects for which there is no room.
#[derive(Default)]
pub(in crate::project) struct Ledger(HashMap<u64, Shortfall>);

#[derive(Default)]
struct Books {
    tallies: Tallies,
    shortfalls: HashMap<u64, Shortfall>,
    /// What is asked for once all else is there.
    later: Vec<(u64, Ask)>,
}

/// A request for room, which may be met in part.
struct Ask {
    cause: Cause,
    /// In how many equal steps it is taken.
    steps: i64,
    /// By the place of their tally.
    amounts: Box<[(usize, Millis)]>,
}

/// What a part of an object takes of one tally.
struct Posting {
    place: usize,
    basis: Basis,
    old: Millis,
    new: Millis,
}

impl Ledger {
    pub fn of(project: &Project) -> Self {
        if project.given.cluster.admission_plugins.get(resource_quota::NAME) == Some(&false) {
            return Self::default();
        }
        let mut books = Books::default();
        for depth in project.index().environment_depths() {
            if project.state.is_some() || !project.earlier.is_empty() {
                each_entry(project, depth, true, &mut |entry, within| books.keep(&entry, within));
            }
            each_entry(project, depth, false, &mut |entry, within| books.add(&entry, within));
        }
        for (id, ask) in std::mem::take(&mut books.later) {
            if let Some(shortfall) = books.shortfall(&ask) {
                books.shortfalls.entry(id).or_insert(shortfall);
            }
        }
        Self(books.shortfalls)
    }

    /// Adds to the report on an accepted object, unless the plugin has had its say.
    pub fn report(
        &self,
        (path, line, key): (&Path, usize, &Key),
        object: &Object,
        report: &mut Report,
    ) {
        let is_said = report.advice.iter().any(|it| it.plugin == Some(resource_quota::NAME));
        if let Some(shortfall) = self.0.get(&id_of(path, line, key)).filter(|_| !is_said) {
            shortfall.report(object.0.root(), report);
        }
    }
}

/// Those that stand in so many environments, each with the names of these.
fn each_entry(
    project: &Project,
    depth: usize,
    only_deployed: bool,
    each: &mut dyn FnMut(Entry, &[&OsStr]),
) {
    let mut seen = HashSet::new();
    (project.each_source)(&mut |source| {
        let (path, default) = (source.short_path(), project.namespace());
        let environment = project.index().environment_of(path);
        if environment.len() != depth {
            return;
        }
        each_object_in(
            source,
            default,
            &|namespace| project.has_quotas(namespace),
            &mut |object, line| {
                // An object that stands twice is there once.
                let identity = digest((Key::of(&object, default), &environment));
                if (object.name().is_empty() || seen.insert(identity))
                    && let Some(entry) =
                        Entry::read(project, (source.path, path, line), object, only_deployed)
                {
                    each(entry, &environment);
                }
            },
        );
    });
}

impl Books {
    /// Enters what stays of a deployed object, and frees what it gives up.
    fn keep(&mut self, entry: &Entry, environment: &[&OsStr]) {
        for part in
            Part::ALL.into_iter().filter(|&part| part == Part::Itself || !entry.is_scheduled)
        {
            let batches = [entry.old.part(part), entry.new.part(part)];
            for Posting { place, basis, old, new } in self.postings(entry, batches, environment) {
                self.tallies.change(place, |tally| {
                    tally.deployed = match basis {
                        Basis::Input => tally.deployed.saturating_add(old.min(new)),
                        Basis::Export => tally.deployed.saturating_sub((old - new).max(0)).max(0),
                    };
                });
            }
        }
    }

    /// Enters what an object adds, as far as there is room for it.
    fn add(&mut self, entry: &Entry, environment: &[&OsStr]) {
        for part in Part::ALL {
            let is_later = entry.is_scheduled && part != Part::Itself;
            let old = if is_later { &[] } else { entry.old.part(part) };
            let postings = self.postings(entry, [old, entry.new.part(part)], environment);
            let growth = postings.iter().filter(|it| it.new > it.old);
            let amounts = growth.map(|it| (it.place, it.new - it.old)).collect();
            let (cause, steps) = Cause::of(part, &entry.old, &entry.new);
            let ask = Ask { cause, steps, amounts };
            if is_later {
                self.put_off(entry, ask);
            } else if !self.take(entry, &ask) {
                return;
            }
        }
        if entry.surges {
            let ask = self.surge(entry, environment);
            self.put_off(entry, ask);
        }
    }

    fn put_off(&mut self, entry: &Entry, ask: Ask) {
        if !ask.amounts.is_empty() {
            self.later.push((entry.id, ask));
        }
    }

    /// Whether there was room for all of it.
    fn take(&mut self, entry: &Entry, ask: &Ask) -> bool {
        let shortfall = self.shortfall(ask).map(|mut shortfall| {
            if ask.cause == Cause::Itself && is_surely_refused(entry, &shortfall) {
                shortfall.cause = Cause::Refusal;
            }
            shortfall
        });
        let steps = shortfall.as_ref().map_or(ask.steps, |shortfall| shortfall.fitting);
        for &(place, amount) in ask.amounts.iter().filter(|_| steps > 0) {
            let share = amount.saturating_mul(steps.into()) / Millis::from(ask.steps);
            self.tallies
                .change(place, |it| it.add(&entry.title, share, ask.cause != Cause::Itself));
        }
        shortfall.map(|shortfall| self.shortfalls.insert(entry.id, shortfall)).is_none()
    }

    /// Of the tally that has room for the fewest steps.
    fn shortfall(&self, ask: &Ask) -> Option<Shortfall> {
        let short = ask.amounts.iter().filter_map(|&(place, amount)| {
            let tally = self.tallies.get(place).filter(|tally| amount > tally.room())?;
            let fitting = tally.room().saturating_mul(ask.steps.into()) / amount;
            Some((i64::try_from(fitting).unwrap_or(0), tally, amount))
        });
        let (fitting, tally, amount) =
            short.min_by_key(|(fitting, tally, _)| (*fitting, tally.by_controllers))?;
        Some(Shortfall {
            cause: ask.cause,
            tally: tally.clone(),
            amount,
            fitting,
            steps: ask.steps,
        })
    }

    fn surge(&mut self, entry: &Entry, environment: &[&OsStr]) -> Ask {
        let [old, new] =
            [&entry.old, &entry.new].map(|it| it.part(Part::Pods).get(..1).unwrap_or_default());
        let (old, count) =
            (if entry.old.pod_count() > 0 { old } else { new }, entry.new.pod_count());
        let old_count = old.first().map_or(1, |pods| pods.count);
        let postings = self.postings(entry, [old, new], environment);
        let taking = postings.iter().filter(|it| it.new > 0);
        let above = taking.map(|it| (it.place, surge((it.old, old_count), (it.new, count))));
        Ask { cause: Cause::Surge, steps: 1, amounts: above.filter(|(_, it)| *it > 0).collect() }
    }

    fn postings(
        &mut self,
        entry: &Entry,
        forms: [&[Batch]; 2],
        environment: &[&OsStr],
    ) -> Vec<Posting> {
        let mut postings = Vec::new();
        let bases = [Basis::Export, Basis::Input].into_iter();
        let bases = bases.filter(|&basis| basis == Basis::Input || entry.is_accounted_for);
        for met in &entry.quotas {
            let [old, new] = forms.map(|batches| total(batches, &met.quota));
            for resource in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                let [old, new] = [&old, &new].map(|sums| sums.get(resource).copied().unwrap_or(0));
                postings.extend(bases.clone().filter_map(|basis| {
                    let place = self.tallies.open(met, resource, basis, environment)?;
                    Some(Posting { place, basis, old, new })
                }));
            }
        }
        postings
    }
}

/// Controllers may be slower than kubectl, and a quota stops nothing that was sent before it.
fn is_surely_refused(entry: &Entry, Shortfall { tally, amount, .. }: &Shortfall) -> bool {
    let is_in_force = entry.quotas.iter().any(|it| it.is_in_force && it.object == tally.quota);
    let sent = tally.taken().saturating_sub(tally.by_controllers);
    is_in_force && sent.saturating_add(*amount) > tally.hard
}
