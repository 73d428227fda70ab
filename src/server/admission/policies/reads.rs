//! What a policy's expressions may read of a request, told from their text. Showing a whole Pod to
//! CEL costs several times as much as judging it.

use std::collections::BTreeSet;

use crate::model::document::{Cursor, Document};
use crate::model::generated::views::core_v1::Pod;
use crate::model::view::At;

/// Whatever is not plain counts as a read, even in a string.
#[derive(Default)]
pub(super) struct Reads {
    pub request: bool,
    pub namespace: bool,
    /// The object in any other way than by `fields`.
    whole: bool,
    /// Of the object's `metadata` and `spec`.
    fields: BTreeSet<String>,
}

/// The defaults and gaps of a Pod's form depend on these.
const ALWAYS_SHOWN: [&str; 7] = [
    "name",
    "namespace",
    "priorityClassName",
    "restartPolicy",
    "runtimeClassName",
    "serviceAccount",
    "serviceAccountName",
];

/// These depend on other objects, or on the server's settings.
const FILLED_IN: [&str; 7] = [
    "creationTimestamp",
    "generation",
    "imagePullSecrets",
    "overhead",
    "preemptionPolicy",
    "priority",
    "uid",
];
const LONGEST_TEXT: usize = 2000;

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl Reads {
    pub const ALL: Self =
        Self { request: true, namespace: true, whole: true, fields: BTreeSet::new() };

    /// Of all expressions below a policy's `spec`.
    pub fn of(spec: Cursor) -> Self {
        let mut reads = Self::default();
        spec.visit_descendants(&mut |node| {
            if node.entry_key().ends_with("xpression") {
                reads.note(node.text());
            }
        });
        reads
    }

    fn note(&mut self, expression: &str) {
        self.request |= expression.contains("request");
        self.namespace |= expression.contains("namespaceObject");
        for rest in expression.split("object").skip(1) {
            let inside = rest.strip_prefix(".spec.").or(rest.strip_prefix(".metadata."));
            let inside = inside.unwrap_or_default();
            let (field, after) =
                inside.split_at(inside.find(|it| !is_in_word(it)).unwrap_or(inside.len()));
            // A call is of the whole map, and an escaped name is not the field's own.
            self.whole |= field.is_empty()
                || field.contains("__")
                || after.trim_start().starts_with(['(', '/']);
            self.fields.insert(field.into());
        }
    }

    /// The same for Pods that these expressions cannot tell apart. None if it is long or would not tell.
    pub fn text_of(&self, pod: At<Pod>) -> Option<String> {
        let rests_on_more = FILLED_IN.iter().any(|it| self.fields.contains(*it));
        if self.whole || self.request || self.namespace || rests_on_more {
            return None;
        }
        let is_read = |(key, _): &(&str, Cursor)| {
            self.fields.contains(*key) || *key != "name" && ALWAYS_SHOWN.contains(key)
        };
        let parts = [*pod.metadata(), *pod.spec()].map(|part| {
            Vec::from_iter(part.children().map(|it| (it.entry_key(), it)).filter(is_read))
        });
        serde_json::to_string(&parts).ok().filter(|text| text.len() <= LONGEST_TEXT)
    }

    /// A copy of a Pod without what none of `all` reads. None if they may read anything.
    pub fn narrowed(all: &[&Self], pod: At<Pod>) -> Option<Document> {
        let document = all.iter().all(|reads| !reads.whole).then(Document::new)?;
        let is_read =
            |key: &str| ALWAYS_SHOWN.contains(&key) || all.iter().any(|it| it.fields.contains(key));
        let copy = At::<Pod>::of(document.root());
        copy.api_version().assign(pod.api_version());
        copy.kind().assign(pod.kind());
        for (part, original) in [(*copy.metadata(), *pod.metadata()), (*copy.spec(), *pod.spec())] {
            for field in original.children().filter(|it| is_read(it.entry_key())) {
                part.field_of(field.schema_field()?).copy_from(field);
            }
        }
        Some(document)
    }
}

#[cfg(test)]
mod tests {
    use super::Reads;

    fn of(expression: &str) -> Reads {
        let mut reads = Reads::default();
        reads.note(expression);
        reads
    }

    #[test]
    fn only_a_plain_way_to_a_field_narrows_the_object() {
        let reads = of("has(object.spec.volumes) && object.metadata.labels.all(k, oldObject.x)");
        assert!(!reads.whole && reads.fields.iter().eq(["labels", "volumes"]));
        for expression in [
            "object == a",
            "object.spec.?a",
            "object.spec['a']",
            "object.spec.size ()",
            "object.status.a",
        ] {
            assert!(of(expression).whole, "{expression}");
        }
    }
}
