//! The cluster as one object of a project finds it.

use std::cell::Cell;
use std::path::Path;

use super::notes::Entry;
use super::{Index, State};
use crate::diagnostic::Related;
use crate::model::{Key, Object};
use crate::project::{Apply, Project, quotas};
use crate::server::admission::resource_quota::QUOTAS;
use crate::server::{Collection, Lookup, Objects, OtherObject};

/// Each object that asks looks at each candidate. Past this many, the answer is unknown.
pub(super) const MOST_CANDIDATES: usize = 2000;

pub(in crate::project) struct View<'v, 'a> {
    pub project: &'v Project<'a>,
    pub(super) index: &'v Index<'a>,
    pub(super) path: &'v Path,
    pub(super) line: usize,
    /// It is not among its own others.
    pub asker: Key,
    /// Whether it is judged as a new object, even if it has an earlier form.
    is_judged_as_new: bool,
    /// Whether kubectl sends it, which takes objects in their order.
    pub is_sent_in_order: bool,
    /// The Namespace that it needs, if that is applied only after it.
    pub comes_later: Cell<Option<OtherObject>>,
}

#[derive(Default)]
struct Found {
    objects: Vec<OtherObject>,
    /// Whether there may be others, which cannot be told apart or are too many.
    has_doubts: bool,
}

impl<'v, 'a> View<'v, 'a> {
    pub fn new(project: &'v Project<'a>, path: &'v Path, line: usize, asker: &Object) -> Self {
        let (index, asker) = (project.index(), Key::of(asker, project.namespace()));
        Self {
            project,
            index,
            path,
            line,
            asker,
            is_judged_as_new: false,
            is_sent_in_order: project.apply == Some(Apply::Client),
            comes_later: Cell::default(),
        }
    }

    pub fn judging_as_new(self) -> Self {
        Self { is_judged_as_new: true, ..self }
    }

    /// Without the status that a controller would give them.
    pub fn as_written(&self, of: Collection) -> Vec<OtherObject> {
        self.find(of, None).objects
    }

    /// The export's own, even if a manifest replaces it.
    pub fn exported(&self, of: Collection, name: &str) -> Option<OtherObject> {
        let read =
            |all: &[Entry]| all.iter().map(|it| &it.object).rfind(|it| it.is_in(of)).cloned();
        self.state()?.shelves.find(of, Some(name), read)
    }

    pub fn exported_self(&self) -> Option<OtherObject> {
        self.export_covers_self().then(|| self.exported(self.own_collection(), &self.asker.name))?
    }

    pub fn export_covers_self(&self) -> bool {
        self.state().is_some_and(|state| state.covers(self.own_collection()))
    }

    fn own_collection(&self) -> Collection<'_> {
        Collection::of(&self.asker.group, &self.asker.kind).within(&self.asker.namespace)
    }

    /// Whether the other object is in the export, or earlier in the input.
    pub fn comes_after(&self, other: &Related) -> bool {
        let turn = other.file.as_ref().and_then(|file| self.index.turns.get(Path::new(file)));
        (turn, other.line) < (self.index.turns.get(self.path), Some(self.line))
    }

    /// Whether the request would create an object that is already there.
    fn creates_again(&self) -> bool {
        match self.project.earlier.has(&self.asker) {
            true => self.is_judged_as_new,
            false => self.exported_self().is_some(),
        }
    }

    pub(super) fn state(&self) -> Option<&'v State<'a>> {
        self.project.state.as_ref()
    }

    /// A manifest stands above the export's object of the same name.
    fn find(&self, of: Collection, name: Option<&str>) -> Found {
        let is_other = |entry: &&Entry| entry.object.is_in(of) && *entry.object.key() != self.asker;
        let mut exported = self.state().map_or_else(Vec::new, |state| {
            let read =
                |all: &[Entry]| all.iter().filter(is_other).map(|it| it.object.clone()).collect();
            state.shelves.find(of, name, read)
        });
        self.index.shelves.find(of, name, |all| {
            if all.is_empty() || all.len().max(exported.len()) > MOST_CANDIDATES {
                let has_doubts = all.len().max(exported.len()) > MOST_CANDIDATES;
                return Found {
                    objects: if has_doubts { Vec::new() } else { exported },
                    has_doubts,
                };
            }
            let candidates = all
                .iter()
                .filter(is_other)
                .filter(|it| !it.is_homeless || self.may_share_namespace(&it.path));
            let mut met = self.index.environments.meet(self.path, candidates);
            if of == Collection::NAMESPACES && exported.is_empty() {
                met.certain.retain(|namespace| self.is_in_time(namespace));
            } else if of.kind == "PriorityClass" && self.asker.kind == of.kind {
                // Of two that claim to be the default, the first is taken.
                met.certain.retain(|class| self.comes_after(&class.object.related()));
            }
            exported.retain(|other| {
                let own = met.certain.binary_search_by_key(&other.name(), |it| it.object.name());
                own.is_err() && met.doubtful.binary_search(&other.name()).is_err()
            });
            let objects = met.certain.iter().map(|it| it.object.clone()).chain(exported).collect();
            Found { objects, has_doubts: !met.doubtful.is_empty() }
        })
    }

    /// Two folders whose objects name no namespace are mostly each given their own.
    pub(super) fn may_share_namespace(&self, homeless: &Path) -> bool {
        self.project.is_complete
            || self.project.namespace.is_some()
            || homeless.parent().is_some_and(|folder| self.path.starts_with(folder))
    }

    /// kubectl sends objects in their order. Other tools send Namespaces first.
    fn is_in_time(&self, namespace: &Entry) -> bool {
        let turn = |path, line| (self.index.turns.get(path), line);
        let is_late = self.is_sent_in_order
            && self.covers(Collection::NAMESPACES)
            && turn(&*namespace.path, namespace.line) > turn(self.path, self.line)
            && !Collection::NAMESPACES.always_has(namespace.object.name())
            && !self.project.earlier.has(namespace.object.key())
            && !self.export_implies(Collection::NAMESPACES, namespace.object.name());
        if is_late {
            self.comes_later.set(Some(namespace.object.clone()));
        }
        !is_late
    }

    fn export_implies(&self, of: Collection, name: &str) -> bool {
        self.state().is_some_and(|state| state.covered.implies(of, name))
    }

    pub(super) fn covers(&self, of: Collection) -> bool {
        self.project.is_complete || self.state().is_some_and(|state| state.covers(of))
    }
}

impl Objects for View<'_, '_> {
    fn list(&self, of: Collection<'_>) -> Vec<OtherObject> {
        let mut all = self.as_written(of);
        for quota in all.iter_mut().filter(|_| of == QUOTAS.within(of.namespace)) {
            let (cluster, kind) = (&self.project.given.cluster, &self.asker.kind);
            *quota = quotas::as_counted(quota, cluster, kind, &|| self.creates_again());
        }
        all
    }

    fn is_complete(&self, of: Collection<'_>) -> bool {
        self.covers(of) && !self.find(of, None).has_doubts
    }

    /// In any environment.
    fn may_have(&self, of: Collection<'_>, test: &dyn Fn(&OtherObject) -> bool) -> bool {
        let read =
            |all: &[Entry]| all.len() <= MOST_CANDIDATES && all.iter().any(|it| test(&it.object));
        self.index.shelves.find(of, None, read)
            || self.state().is_some_and(|state| state.shelves.find(of, None, read))
    }

    fn names_where(&self, of: Collection<'_>, test: &dyn Fn(&str) -> bool) -> Vec<String> {
        let read = |all: &[Entry]| {
            let all = if all.len() > MOST_CANDIDATES { &[] } else { all };
            let passed =
                all.iter().map(|it| &it.object).filter(|it| test(it.name()) && it.is_in(of));
            Vec::from_iter(passed.map(|it| it.name().to_owned()))
        };
        let mut names = self.index.shelves.find(of, None, read);
        names.extend(self.state().into_iter().flat_map(|state| state.shelves.find(of, None, read)));
        names.dedup();
        names
    }

    fn get(&self, of: Collection<'_>, name: &str) -> Lookup<OtherObject> {
        let Found { mut objects, has_doubts } = self.find(of, Some(name));
        match objects.pop() {
            Some(found) => Lookup::Found(found),
            _ if has_doubts || !self.covers(of) => Lookup::Unknown,
            _ if of == Collection::NAMESPACES && of.always_has(name) => {
                let plain = format!(
                    r#"{{"apiVersion":"v1","kind":"Namespace","metadata":{{"name":"{name}"}}}}"#
                );
                let plain = Object::from_json(&plain).ok().filter(|_| self.project.is_complete);
                plain.map_or(Lookup::Unknown, |plain| Lookup::Found(OtherObject::new(&plain)))
            }
            _ if of.always_has(name) => Lookup::Unknown,
            _ if self.export_implies(of, name) => Lookup::Unknown,
            _ if of == Collection::NAMESPACES
                && self
                    .project
                    .created_namespaces
                    .as_ref()
                    .is_some_and(|all| all.contains(name)) =>
            {
                Lookup::Unknown
            }
            _ if of.namespace == "kube-system" && self.project.is_complete => Lookup::Unknown,
            _ => Lookup::Absent,
        }
    }
}
