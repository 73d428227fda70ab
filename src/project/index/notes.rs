//! What is kept of one source for the index.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::Coverage;
use super::cards::{self, Card, Filing};
use super::environments::Candidate;
use super::glance::{self, Glance};
use crate::model::{DEFAULT_NAMESPACE, Object};
use crate::project::apply::drop_nulls;
use crate::project::source::Reading;
use crate::project::{NonManifest, Source, manifest};
use crate::server::OtherObject;

/// What most objects make the plugins ask for. Any other kind is looked for once it is asked for.
pub(crate) const USUAL_KINDS: [&str; 14] = [
    "IngressClass",
    "LimitRange",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PriorityClass",
    "ResourceQuota",
    "RuntimeClass",
    "ServiceAccount",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
];

pub(crate) struct Notes {
    pub(super) path: Arc<Path>,
    pub(super) kept: Vec<Entry>,
    pub(super) cards: Vec<Card>,
    /// One for each object, kept or not.
    pub(super) identities: Vec<Identity>,
    pub(super) coverage: Coverage,
    pub reading: Reading,
}

pub(super) struct Entry {
    pub object: OtherObject,
    pub path: Arc<Path>,
    pub line: usize,
    /// It needs a namespace and names none.
    pub is_homeless: bool,
}

impl Candidate for Entry {
    fn path(&self) -> &Path {
        &self.path
    }

    fn name(&self) -> &str {
        self.object.name()
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

/// A digest of an object's kind, namespace and name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    digest: u64,
    pub is_namespace: bool,
}

impl Notes {
    /// Of a manifest. `namespace` is for the objects that name none.
    pub fn of_manifest(source: Source, namespace: &str) -> Self {
        Self::read(&USUAL_KINDS, source, namespace, true)
    }

    /// Of an export, which is parsed whole, since what is missing from it would change the answers.
    pub fn of_export(source: Source) -> Self {
        let mut notes = Self::empty(source);
        let path = notes.path.clone();
        let filing = Filing { path: &path, namespace: DEFAULT_NAMESPACE, is_export: true };
        notes.reading = source.each_object(&mut |object, line| {
            filing.object(&object, line, &mut notes.cards);
            notes.coverage.observe(&object);
            if USUAL_KINDS.contains(&object.kind()) {
                notes.keep(&object, line, DEFAULT_NAMESPACE);
            }
        });
        if notes.coverage.is_too_new {
            notes.reading.problem = Some("a later kubeverdict wrote this snapshot".into());
        }
        notes
    }

    pub(super) fn keeping(kinds: &[&str], source: Source, namespace: &str) -> Self {
        Self::read(kinds, source, namespace, false)
    }

    fn read(kinds: &[&str], source: Source, namespace: &str, makes_cards: bool) -> Self {
        let mut notes = Self::empty(source);
        let path = notes.path.clone();
        let filing = Filing { path: &path, namespace, is_export: false };
        for (lines, text) in manifest::documents(source.text) {
            let first_line = source.first_line + lines;
            let needs_no_parsing = |glance: &Glance| {
                !kinds.contains(&glance.kind)
                    && (!makes_cards || cards::can_wait(glance, text, source.first_line == 1))
            };
            match glance::at(text).filter(needs_no_parsing) {
                Some(glance) => {
                    notes.identities.push(Identity::of(&glance, namespace));
                    let line = first_line + glance.lines_before;
                    notes
                        .cards
                        .extend(makes_cards.then(|| filing.text(glance, text, line)).flatten());
                }
                None => {
                    Source { text, first_line, ..source }.each_object(&mut |object, line| {
                        let (glance, non_manifest) =
                            (Glance::of(&object), NonManifest::of_object(&object));
                        // It is decrypted before it is sent.
                        if makes_cards && non_manifest.is_none_or(|it| it == NonManifest::Encrypted)
                        {
                            filing.object(&object, line, &mut notes.cards);
                        }
                        if glance.name.is_empty() || non_manifest.is_some() {
                            return;
                        }
                        notes.identities.push(Identity::of(&glance, namespace));
                        if kinds.contains(&glance.kind) {
                            notes.keep(&object, line, namespace);
                        }
                    });
                }
            }
        }
        notes
    }

    fn empty(source: Source) -> Self {
        let (kept, cards, identities, coverage, reading) = Default::default();
        Self { path: source.short_path().into(), kept, cards, identities, coverage, reading }
    }

    fn keep(&mut self, object: &Object, line: usize, namespace: &str) {
        drop_nulls(object);
        let other = OtherObject::placed(object, namespace, Some((self.path.clone(), line)));
        let is_homeless =
            object.namespace() != other.key().namespace && object.namespace().is_empty();
        self.kept.push(Entry { object: other, path: self.path.clone(), line, is_homeless });
    }
}

/// Gives each object of the `wanted` namespaces with its line, and parses few others.
pub(in crate::project) fn each_object_in(
    source: Source,
    default: &str,
    wanted: &dyn Fn(&str) -> bool,
    each: &mut dyn FnMut(Object, usize),
) {
    let is_wanted =
        |namespace: &str| wanted(if namespace.is_empty() { default } else { namespace });
    for (lines, text) in manifest::documents(source.text) {
        if glance::at(text).is_none_or(|glance| is_wanted(glance.namespace)) {
            let document = Source { text, first_line: source.first_line + lines, ..source };
            document.each_object(&mut |object, line| {
                if is_wanted(object.namespace()) && NonManifest::of_object(&object).is_none() {
                    each(object, line);
                }
            });
        }
    }
}

impl Identity {
    fn of(&Glance { kind, namespace, name, .. }: &Glance, otherwise: &str) -> Self {
        let mut digest = DefaultHasher::new();
        (kind, if namespace.is_empty() { otherwise } else { namespace }, name).hash(&mut digest);
        Self { digest: digest.finish(), is_namespace: kind == "Namespace" }
    }
}
