//! Ways into an object that need not be decoded, and may be of a custom kind.

use crate::model::document::Cursor;

/// The nodes at a path such as `spec.ports.*.name`. It may end in `metadata@KEY`, for an annotation.
pub(in crate::project) fn all_at<'a>(node: Cursor<'a>, path: &str) -> Vec<Cursor<'a>> {
    fn walk<'a>(node: Cursor<'a>, path: &str, found: &mut Vec<Cursor<'a>>) {
        match (path.strip_prefix("metadata@"), path.split_once('.').unwrap_or((path, ""))) {
            (Some(key), _) => found.extend(annotation(node, key)),
            (_, ("", _)) => found.extend(Some(node).filter(|node| node.is_present())),
            (_, ("*", rest)) => node.children().for_each(|child| walk(child, rest, found)),
            (_, (key, rest)) => _ = node.child(key).inspect(|&child| walk(child, rest, found)),
        }
    }
    let mut found = Vec::new();
    walk(node, path, &mut found);
    found
}

/// Empty unless a string stands at this path, which has no `*`.
pub(in crate::project) fn text_at<'a>(node: Cursor<'a>, path: &str) -> &'a str {
    path.split('.').try_fold(node, Cursor::child).map_or("", Cursor::text)
}

pub(in crate::project) fn annotation<'a>(object: Cursor<'a>, key: &str) -> Option<Cursor<'a>> {
    object.child("metadata")?.child("annotations")?.child(key)
}

/// What has the `metadata` and `spec` of the Pods, in a Pod or a workload.
pub(in crate::project) fn pod_template(object: Cursor<'_>) -> Option<Cursor<'_>> {
    let path = match text_at(object, "kind") {
        "Pod" => return Some(object),
        "CronJob" => "spec.jobTemplate.spec.template",
        _ => "spec.template",
    };
    path.split('.').try_fold(object, Cursor::child)
}
