//! The cards as one object of a project finds them.

use std::path::Path;

use super::describe::Sort;
use super::directory::in_file;
use super::makers::DEPLOYERS;
use super::{Card, Directory, Topic};
use crate::model::Key;
use crate::project::index::View;
use crate::project::index::environments::Candidate;
use crate::project::index::view::MOST_CANDIDATES;
use crate::server::Collection;

const POD_KINDS: [&str; 8] = [
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "ReplicaSet",
    "ReplicationController",
    "Job",
    "CronJob",
    "Pod",
];

#[derive(Clone, Copy)]
pub(in crate::project) enum Answer<'v> {
    Found(&'v Card),
    /// It is there, or in some environments, but what it says is not known.
    Doubtful,
    /// It is not among the known objects.
    Lacking,
}

impl<'v> View<'v, '_> {
    fn directories(&self) -> impl Iterator<Item = &'v Directory> + use<'v> {
        [Some(&self.index.directory), self.state().map(|it| &it.directory)].into_iter().flatten()
    }

    /// A manifest stands above the export's object of the same name.
    pub fn card(&self, of: Collection, name: &str) -> Answer<'v> {
        let id = [of.kind, of.namespace, name, of.group];
        let all = self.index.directory.under(&id);
        let own = in_file(all, self.path);
        if let Some(last) = own.last() {
            let agree = own.len() < 10 && own.iter().all(|it| it.agrees_with(last));
            return if agree { Answer::Found(last) } else { Answer::Doubtful };
        } else if all.len() > MOST_CANDIDATES {
            return Answer::Doubtful;
        } else if !all.is_empty() {
            let candidates = all.iter().filter(|it| self.shares_namespace(it));
            let met = self.index.environments.meet(self.path, candidates);
            match met.certain.first() {
                Some(found) => return Answer::Found(found),
                None if !met.doubtful.is_empty() => return Answer::Doubtful,
                None => {}
            }
        }
        let exported = self.state().map_or(&[][..], |it| it.directory.under(&id));
        let exported = exported.iter().rfind(|it| !it.is_made).or(exported.last());
        exported.map_or(Answer::Lacking, Answer::Found)
    }

    /// The cards of one object in the asker's own file, in their order.
    pub fn beside(&self, of: Collection, name: &str) -> &'v [Card] {
        in_file(self.index.directory.under(&[of.kind, of.namespace, name, of.group]), self.path)
    }

    /// Whether the cluster has it before anything is applied, as far as that is known.
    pub fn is_deployed(&self, of: Collection, name: &str) -> bool {
        let id = [of.kind, of.namespace, name, of.group];
        self.state().is_some_and(|state| !state.directory.under(&id).is_empty())
            || self.project.earlier.has(&Key::new(of.group, of.kind, of.namespace, name))
    }

    pub fn is_before(&self, card: &Card) -> bool {
        let turn = |path: &Path| self.index.turns.get(path);
        card.is_exported || (turn(&card.path), card.line) < (turn(self.path), self.line)
    }

    pub fn is_beside(&self, card: &Card) -> bool {
        !card.is_exported && card.path.as_os_str() == self.path.as_os_str()
    }

    pub fn is_in_same_folder(&self, card: &Card) -> bool {
        card.path.parent() == self.path.parent()
    }

    fn shares_namespace(&self, card: &Card) -> bool {
        !card.is_homeless || self.may_share_namespace(&card.path)
    }

    /// Whether it may be deployed with the asker, and no manifest replaces it.
    pub fn meets(&self, card: &Card) -> bool {
        let of = Collection::of(card.group(), card.kind()).within(card.namespace());
        match card.is_exported {
            true => matches!(self.card(of, card.name()), Answer::Found(it) if it.is_exported),
            false => {
                self.shares_namespace(card)
                    && self.index.environments.may_meet(self.path, &card.path)
            }
        }
    }

    /// In any environment, and in any namespace if none is given. None of them if they are too many.
    pub fn cards(&self, kind: &str, namespace: Option<&str>) -> Vec<&'v Card> {
        let id = [kind, namespace.unwrap_or_default()];
        let id = id.get(..1 + usize::from(namespace.is_some())).unwrap_or_default();
        let all = self.directories().map(|directory| directory.under(id));
        all.filter(|cards| cards.len() <= MOST_CANDIDATES).flatten().collect()
    }

    /// Whether `cards` leaves some out.
    pub fn has_too_many(&self, kind: &str, namespace: &str) -> bool {
        self.directories().any(|it| it.under(&[kind, namespace]).len() > MOST_CANDIDATES)
    }

    /// The Pods and workloads of the asker's namespace, in any environment. None if they are too many.
    pub fn workloads(&self) -> Option<Vec<&'v Card>> {
        let mut all = Vec::new();
        for directory in self.directories() {
            for kind in POD_KINDS {
                let cards = directory.under(&[kind, &self.asker.namespace]);
                if all.len() + cards.len() > MOST_CANDIDATES {
                    return None;
                }
                all.extend(cards.iter().filter(|card| card.sort == Sort::Pods));
            }
        }
        Some(all)
    }

    /// Those in the asker's namespace that have the rarest of the facts, in any environment. None if
    /// there are no facts, or too many cards.
    pub fn saying(&self, topic: Topic, facts: &[(&str, &str)]) -> Option<Vec<&'v Card>> {
        let (mut all, namespace) = (Vec::new(), &self.asker.namespace);
        for directory in self.directories() {
            let each =
                facts.iter().map(|(name, value)| directory.saying(topic, namespace, name, value));
            let fewest = each.min_by_key(|it| it.len()).filter(|it| it.len() <= MOST_CANDIDATES)?;
            all.extend(fewest.iter().filter_map(|&place| directory.at(place)));
        }
        Some(all)
    }

    /// Whether the cluster has nothing of a collection but what is known.
    pub fn knows_all(&self, of: Collection) -> bool {
        match self.state().is_some_and(|state| state.covers(of)) {
            true => true,
            false => self.covers(of) && of.namespace != "kube-system",
        }
    }

    /// Whether a Job or custom resource of the input passes `test`, and could make something in
    /// `namespace`. One that names no namespace may be of a kind that has none.
    fn has_maker(&self, namespace: &str, test: &dyn Fn(&Card) -> bool) -> bool {
        let mut makers = self.index.directory.makers();
        let is_other = |card: &Card| card.line != self.line || !self.is_beside(card);
        let reaches = |card: &Card| {
            namespace.is_empty()
                || card.is_homeless
                || card.namespace() == namespace
                || DEPLOYERS.contains(&card.kind())
        };
        makers.len() > MOST_CANDIDATES
            || makers.by_ref().flatten().any(|card| {
                reaches(card)
                    && is_other(card)
                    && test(card)
                    && self.index.environments.may_meet(self.path, &card.path)
            })
    }

    /// Whether a Job, or any maker, is told this name.
    pub fn is_mentioned(&self, namespace: &str, name: &str, by_jobs_only: bool) -> bool {
        self.has_maker(namespace, &|card| {
            (card.sort == Sort::Pods || !by_jobs_only) && card.facts().has(Topic::Word, name, "")
        })
    }

    /// Whether a custom resource has this word as its name, or is told it.
    pub fn is_named_by_operator(&self, word: &str) -> bool {
        self.has_maker(&self.asker.namespace, &|card| {
            card.sort == Sort::Operated
                && (card.name() == word || card.facts().has(Topic::Word, word, ""))
        })
    }

    /// Operators name what they make after the custom resource, or after its kind.
    pub fn may_be_made(&self, of: Collection, name: &str) -> bool {
        let is_after = |card: &Card| {
            DEPLOYERS.contains(&card.kind())
                || name.contains(card.name())
                || name.contains(&card.kind().to_ascii_lowercase())
        };
        self.has_maker(of.namespace, &|card| card.sort == Sort::Operated && is_after(card))
    }

    pub fn may_have_unseen_pods(&self) -> bool {
        self.has_maker(&self.asker.namespace, &|card| card.sort == Sort::Operated)
            || self.may_be_created(&["daemonsets", "deployments", "pods", "statefulsets"])
    }

    /// Whether a role in the asker's own file lets a program create one of these resources.
    pub fn may_be_created(&self, resources: &[&str]) -> bool {
        let roles =
            [self.cards("Role", Some(&self.asker.namespace)), self.cards("ClusterRole", None)];
        let mut own = roles.iter().flatten().filter(|role| self.is_beside(role));
        own.any(|role| {
            resources.iter().chain(&[""]).any(|it| role.facts().has(Topic::Creatable, it, ""))
        })
    }

    /// The asker's own cards in its file that come before it.
    pub fn earlier_selves(&self) -> &'v [Card] {
        let Key { group, kind, namespace, name } = &self.asker;
        let own = self.beside(Collection::of(group, kind).within(namespace), name);
        let count = own.partition_point(|card| card.line <= self.line);
        own.get(..count.saturating_sub(1)).unwrap_or_default()
    }
}
