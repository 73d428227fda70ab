//! Tells which object a document holds from a look at its lines, so that few need parsing twice.

use crate::model::Object;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Glance<'t> {
    pub api_version: &'t str,
    pub kind: &'t str,
    pub namespace: &'t str,
    pub name: &'t str,
    /// How many lines stand before the object's first.
    pub lines_before: usize,
}

impl<'t> Glance<'t> {
    pub fn of(object: &'t Object) -> Self {
        let (api_version, kind) = (object.api_version(), object.kind());
        Self {
            api_version,
            kind,
            namespace: object.namespace(),
            name: object.name(),
            lines_before: 0,
        }
    }
}

/// None unless the document is one object in plain block style.
pub(super) fn at(document: &str) -> Option<Glance<'_>> {
    let (mut api_version, mut kind, mut namespace, mut name) = (None, None, None, None);
    let mut lines_before = None;
    // Inside the metadata: the indentation of its keys, once that is known.
    let mut metadata: Option<Option<usize>> = None;
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', document.as_bytes()).chain([document.len()]);
    for (number, end) in ends.enumerate() {
        let line = document.get(std::mem::replace(&mut start, end + 1)..end)?;
        if metadata.is_none() && line.starts_with([' ', '-']) {
            continue;
        }
        let content = line.trim_ascii_start();
        let indent = line.len() - content.len();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        lines_before.get_or_insert(number);
        let is_in_metadata =
            indent > 0 && metadata.as_mut().is_some_and(|own| *own.get_or_insert(indent) == indent);
        let slot = match content.split_once(':') {
            Some(("metadata", rest)) if indent == 0 => {
                plain(rest).filter(|rest| rest.is_empty())?;
                metadata = Some(None);
                continue;
            }
            Some(("items" | "<<", _)) | None if indent == 0 => return None,
            Some((key, rest)) if indent == 0 => {
                metadata = None;
                match key {
                    "apiVersion" => Some((&mut api_version, rest)),
                    _ => (key == "kind").then_some((&mut kind, rest)),
                }
            }
            Some(("name", rest)) if is_in_metadata => Some((&mut name, rest)),
            Some(("namespace", rest)) if is_in_metadata => Some((&mut namespace, rest)),
            _ => None,
        };
        if let Some((slot, rest)) = slot {
            *slot = Some(plain(rest).filter(|word| !word.is_empty())?);
        }
    }
    let [api_version, namespace] = [api_version, namespace].map(Option::unwrap_or_default);
    Some(Glance { api_version, kind: kind?, namespace, name: name?, lines_before: lines_before? })
}

/// The word after a key, without its quotes and comment.
fn plain(rest: &str) -> Option<&str> {
    let word = rest.split(" #").next()?.trim_ascii().trim_matches(['"', '\'']);
    word.bytes().all(|it| it.is_ascii_alphanumeric() || b"-.:_/".contains(&it)).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_objects_own_keys_count() {
        let text = "# a\n\nsubjects:\n- kind: User\n  name: a\nmetadata: # own\r\n    labels:\n      name: b\n\n    name: 'web' # c\nkind: Role\nspec:\n    namespace: d";
        let (kind, name) = ("Role", "web");
        let glance = Glance { api_version: "", kind, namespace: "", name, lines_before: 2 };
        assert_eq!(at(text), Some(glance));
    }

    #[test]
    fn anything_else_is_left_to_the_parser() {
        for text in [
            "kind: Role\nmetadata: {name: web}",
            "kind: *kind\nmetadata:\n  name: web",
            "kind:\n  Role\nmetadata:\n  name: web",
            "kind: List\nmetadata:\n  name: web\nitems: []",
            "{\"kind\": \"Role\", \"metadata\": {\"name\": \"web\"}}",
        ] {
            assert_eq!(at(text), None, "{text}");
        }
    }
}
