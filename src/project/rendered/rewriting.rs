//! What a tool does to each object of an output before it sends it.

use super::File;
use super::file::parse;
use crate::model::document::Raw;
use crate::model::schema::Resource;

/// Without what SOPS adds, and with `namespace`, unless that is empty, for the objects that name none.
pub(crate) fn as_sent(text: String, namespace: &str) -> String {
    let text = if text.contains("\nsops:") { without_sops(&text) } else { text };
    if namespace.is_empty() {
        return text;
    }
    let file = File::new(None, text, None);
    let (mut sent, mut done) = (String::with_capacity(file.text.len()), 0);
    for head in file.heads().iter().filter(|head| head.namespace.is_empty()) {
        if Resource::find(&head.api_version, &head.kind).is_some_and(|it| !it.namespaced) {
            continue;
        }
        let document = file.document_at(head.start);
        let start = document.as_ptr().addr().saturating_sub(file.text.as_ptr().addr());
        let edit = with_namespace(document, namespace).filter(|_| start >= done);
        if let Some(edited) = edit {
            sent += file.text.get(done..start).unwrap_or_default();
            sent += &edited;
            done = start + document.len();
        }
    }
    sent + file.text.get(done..).unwrap_or_default()
}

/// Edits the text, so that what kubectl would lose of it is still reported.
fn with_namespace(document: &str, namespace: &str) -> Option<String> {
    let parsed = parse(document).ok()?;
    let metadata = parsed.document.root().child("metadata")?;
    let entry = format!("\"namespace\": {}", serde_json::Value::from(namespace));
    if let Some(empty) = metadata.child("namespace") {
        let (before, rest) = document.split_at_checked(empty.own_key_span().start as usize)?;
        let after = rest.get(rest.find(['\n', ',', '}']).unwrap_or(rest.len())..)?;
        return matches!(empty.raw(), Raw::Null | Raw::Text(""))
            .then(|| [before, &entry, after].concat());
    }
    let first = metadata.children().map(|entry| entry.own_key_span().start as usize).min()?;
    let (before, after) = document.split_at_checked(first)?;
    // An alias or a merge key has its entries elsewhere.
    let between = before.get(metadata.own_key_span().end as usize..)?;
    let separator = match between.trim_end().ends_with('{') {
        true => ", ".into(),
        false => format!("\n{}", between.rsplit_once('\n').filter(|it| it.1.trim().is_empty())?.1),
    };
    Some([before, &entry, &separator, after].concat())
}

fn without_sops(text: &str) -> String {
    let mut is_inside = false;
    let lines = text.split_inclusive('\n').filter(|line| {
        is_inside = line.trim_end() == "sops:" || is_inside && line.starts_with([' ', '\r', '\n']);
        !is_inside
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Object;

    #[test]
    fn every_style_of_metadata_gets_the_namespace() {
        for metadata in [
            "\n  name: a",
            " # own\r\n    name: a\r",
            " {name: a}",
            "\n  namespace:\n  name: a",
            "\n  name: a\n  namespace: \"\"",
            " {namespace: '', name: a}",
        ] {
            let text = format!("---\napiVersion: v1\nkind: Pod\nmetadata:{metadata}\n").repeat(2);
            let objects = Object::from_manifest(&as_sent(text, "shop")).unwrap();
            let names: Vec<_> = objects.iter().map(|it| (it.namespace(), it.name())).collect();
            assert_eq!(names, [("shop", "a"); 2], "{metadata}");
        }
    }
}
