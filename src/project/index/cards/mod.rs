//! A small card for every object, by which others find it. Its facts are read once one asks for them.

mod describe;
mod directory;
mod facts;
mod finding;
mod makers;
mod paths;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(in crate::project) use describe::allocations;
pub(super) use directory::Directory;
pub(in crate::project) use facts::{Facts, Topic, is_unsettled};
pub(in crate::project) use finding::Answer;
pub(in crate::project) use paths::{all_at, annotation, pod_template, text_at};

use super::environments::Candidate;
use super::glance::Glance;
use crate::diagnostic::Related;
use crate::model::Object;
use crate::model::document::yaml;
use crate::model::schema::{Resource, group_of};
use describe::Sort;

/// No server takes a longer kind, namespace or name.
const LONGEST_PART: usize = 253;
/// How the annotation of a hook ends.
const HOOK: &str = "/hook";

pub(in crate::project) struct Card {
    /// The kind, namespace, name and group, each with a NUL after it, so that it sorts by them.
    id: Box<str>,
    /// Where the first three of them end.
    ends: [u16; 3],
    sort: Sort,
    /// It needs a namespace and names none.
    pub is_homeless: bool,
    /// An operator will make it, as the object at this place asks.
    pub is_made: bool,
    pub is_exported: bool,
    /// Of Helm or Argo CD.
    pub may_be_hook: bool,
    path: Arc<Path>,
    line: usize,
    /// Its document, unless the facts were read at once.
    text: Box<str>,
    facts: OnceLock<Box<Facts>>,
}

/// Makes the cards of one source.
pub(super) struct Filing<'f> {
    pub path: &'f Arc<Path>,
    /// For the objects that name none.
    pub namespace: &'f str,
    pub is_export: bool,
}

/// Whether the document need not be parsed until somebody asks. Its text is kept till then, so in a
/// long file that holds only for what is as small as its facts.
pub(super) fn can_wait(glance: &Glance, text: &str, is_first_piece: bool) -> bool {
    let longest = if is_first_piece { 64 << 10 } else { 200 };
    !makers::may_make(glance.kind, text)
        && (text.len() <= longest || sort_of(glance) == Sort::Plain)
}

fn sort_of(glance: &Glance) -> Sort {
    Sort::of(group_of(glance.api_version), glance.kind)
}

impl Filing<'_> {
    pub fn text(&self, glance: Glance, text: &str, line: usize) -> Option<Card> {
        let card = Card { may_be_hook: text.contains(HOOK), ..self.card(glance, line)? };
        Some(if card.sort == Sort::Plain { card } else { Card { text: text.into(), ..card } })
    }

    /// Its own card, and those of what it makes.
    pub fn object(&self, object: &Object, line: usize, cards: &mut Vec<Card>) {
        let glance = Glance::of(object);
        let Some(mut own) = self.card(glance, line) else { return };
        let annotations = all_at(object.0.root(), "metadata.annotations.*");
        own.may_be_hook = annotations.iter().any(|it| it.entry_key().ends_with(HOOK));
        // What it makes is in the export too.
        if self.is_export && own.sort == Sort::Operated {
            own.sort = Sort::Plain;
        }
        if own.sort != Sort::Plain {
            own.facts = Box::new(describe::facts(own.sort, object)).into();
        }
        cards.push(own);
        makers::each_made(object, &mut |kind, name, facts| {
            let card = self.card(Glance { api_version: "v1", kind, name, ..glance }, line);
            let facts = Box::new(facts).into();
            cards.extend(card.map(|card| Card { is_made: true, facts, ..card }));
        });
    }

    fn card(&self, glance: Glance, line: usize) -> Option<Card> {
        let Glance { api_version, kind, name, .. } = glance;
        let built_in = Resource::find(api_version, kind);
        let is_namespaced = built_in.map_or(kind != "GatewayClass", |it| it.namespaced);
        let is_homeless = is_namespaced && glance.namespace.is_empty();
        let namespace = if is_homeless { self.namespace } else { glance.namespace };
        let parts = [kind, if is_namespaced { namespace } else { "" }, name, group_of(api_version)];
        let is_word =
            |it: &&str| it.len() <= LONGEST_PART && !it.bytes().any(|it| it <= b' ' || it == b'=');
        if !parts.iter().all(is_word) {
            return None;
        }
        let mut end = 0;
        let [kind, namespace, name, _] = parts.map(|part| {
            end += part.len() as u16 + 1;
            end - 1
        });
        Some(Card {
            id: directory::prefix(&parts).into(),
            ends: [kind, namespace, name],
            sort: sort_of(&glance),
            is_homeless,
            is_made: false,
            may_be_hook: false,
            is_exported: self.is_export,
            path: self.path.clone(),
            line,
            text: Box::default(),
            facts: OnceLock::new(),
        })
    }
}

impl Card {
    fn part(&self, start: u16, end: u16) -> &str {
        self.id.get(start.into()..end.into()).unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.part(0, self.ends[0])
    }

    pub fn namespace(&self) -> &str {
        self.part(self.ends[0] + 1, self.ends[1])
    }

    pub fn name(&self) -> &str {
        self.part(self.ends[1] + 1, self.ends[2])
    }

    pub fn group(&self) -> &str {
        self.part(self.ends[2] + 1, self.id.len() as u16 - 1)
    }

    pub fn facts(&self) -> &Facts {
        static NONE: Facts = Facts::NONE;
        if self.sort == Sort::Plain {
            return &NONE;
        }
        self.facts.get_or_init(|| {
            Box::new(match yaml::parse(&self.text) {
                Ok(parsed) => describe::facts(self.sort, &Object(parsed.document)),
                Err(_) => Facts::of(&|facts| facts.add(Topic::Partial, "", "")),
            })
        })
    }

    /// The object that a person must look at.
    pub fn related(&self) -> Related {
        let maker = self.is_made.then(|| self.facts().all(Topic::Maker).next()).flatten();
        let (kind, name) = maker.unwrap_or((self.kind(), self.name()));
        let (file, line) = (Some(self.path.to_string_lossy().into()), Some(self.line));
        let namespace = self.namespace().into();
        Related { kind: kind.into(), namespace, name: name.into(), file, line }
    }
}

impl Candidate for Card {
    fn path(&self) -> &Path {
        &self.path
    }

    fn name(&self) -> &str {
        self.name()
    }

    fn agrees_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.facts() == other.facts()
    }
}
