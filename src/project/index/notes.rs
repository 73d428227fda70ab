//! What is kept of one source for the index.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::Coverage;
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

/// A digest of an object's kind, namespace and name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    digest: u64,
    pub is_namespace: bool,
}

impl Notes {
    /// Of a manifest. `namespace` is for the objects that name none.
    pub fn of_manifest(source: Source, namespace: &str) -> Self {
        Self::keeping(&USUAL_KINDS, source, namespace)
    }

    /// Of an export, which is parsed whole, since what is missing from it would change the answers.
    pub fn of_export(source: Source) -> Self {
        let mut notes = Self::empty(source);
        notes.reading = source.each_object(&mut |object, line| {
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
        let mut notes = Self::empty(source);
        for (lines, text) in manifest::documents(source.text) {
            match glance::at(text).filter(|glance| !kinds.contains(&glance.kind)) {
                Some(glance) => notes.identities.push(Identity::of(&glance, namespace)),
                None => {
                    let document = Source { text, first_line: source.first_line + lines, ..source };
                    document.each_object(&mut |object, line| {
                        let (kind, name) = (object.kind(), object.name());
                        if name.is_empty() || NonManifest::of_object(&object).is_some() {
                            return;
                        }
                        let glance = Glance { kind, namespace: object.namespace(), name };
                        notes.identities.push(Identity::of(&glance, namespace));
                        if kinds.contains(&kind) {
                            notes.keep(&object, line, namespace);
                        }
                    });
                }
            }
        }
        notes
    }

    fn empty(source: Source) -> Self {
        let (kept, identities, coverage, reading) = Default::default();
        Self { path: source.short_path().into(), kept, identities, coverage, reading }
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
    fn of(&Glance { kind, namespace, name }: &Glance, otherwise: &str) -> Self {
        let mut digest = DefaultHasher::new();
        (kind, if namespace.is_empty() { otherwise } else { namespace }, name).hash(&mut digest);
        Self { digest: digest.finish(), is_namespace: kind == "Namespace" }
    }
}
