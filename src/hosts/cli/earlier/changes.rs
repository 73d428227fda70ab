//! What a deployment creates, changes and removes, for the end of a run.

use std::fmt;

use serde::Serialize;

use crate::hosts::inert::printable;
use crate::model::Key;
use crate::model::wording::listed;
use crate::project::{Change, Identity, Verdict};

const MOST_NAMED: usize = 20;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::hosts::cli) struct Changes {
    created: usize,
    changed: usize,
    unchanged: usize,
    replaced: usize,
    removed: usize,
    pub(super) removed_objects: Vec<Identity>,
    #[serde(skip)]
    replaced_names: Vec<String>,
    /// Their manifests are gone, but an annotation keeps them in the cluster.
    #[serde(skip)]
    pub(super) kept: Vec<Identity>,
    #[serde(skip)]
    pub(super) remarks: Vec<&'static str>,
}

impl Changes {
    /// Those of another environment.
    pub fn add(&mut self, other: Self) {
        self.created += other.created;
        self.changed += other.changed;
        self.unchanged += other.unchanged;
        self.replaced += other.replaced;
        self.removed += other.removed;
        self.removed_objects.extend(other.removed_objects);
        self.replaced_names.extend(other.replaced_names);
        self.kept.extend(other.kept);
        let news =
            Vec::from_iter(other.remarks.into_iter().filter(|it| !self.remarks.contains(it)));
        self.remarks.extend(news);
    }

    pub(super) fn count(&mut self, verdict: &Verdict) {
        match verdict.change.filter(|_| !verdict.is_continued) {
            Some(Change::Created) => self.created += 1,
            Some(Change::Changed) => self.changed += 1,
            Some(Change::Unchanged) => self.unchanged += 1,
            Some(Change::Replaced) => {
                self.replaced += 1;
                let named = verdict.identity.iter().filter(|_| self.replaced <= MOST_NAMED);
                self.replaced_names.extend(named.map(name));
            }
            Some(Change::Removed) => self.removed += 1,
            None => {}
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let names = |all: &[Identity]| all.iter().take(MOST_NAMED).map(name).collect();
        let lists = [
            ("deleted and created again", self.replaced_names.clone(), self.replaced),
            ("removed", names(&self.removed_objects), self.removed),
            ("left in the cluster without a manifest", names(&self.kept), self.kept.len()),
        ];
        let lists =
            lists.into_iter().filter(|(.., count)| *count > 0).map(|(what, names, count)| {
                let others = (count > MOST_NAMED).then(|| format!("{} more", count - MOST_NAMED));
                format!("{what}: {}", listed(names.into_iter().chain(others), "and"))
            });
        lists.chain(self.remarks.iter().map(ToString::to_string)).collect()
    }
}

fn name(Identity { kind, namespace, name, .. }: &Identity) -> String {
    printable(&Key::new("", kind, namespace, name).to_string()).into()
}

impl fmt::Display for Changes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { created, changed, unchanged, replaced, removed, .. } = self;
        write!(out, "{created} created, {changed} changed, {unchanged} unchanged, ")?;
        write!(out, "{replaced} replaced, {removed} removed")
    }
}
