//! Objects that are too large to send, or to keep in the last-applied annotation.

use super::Apply;
use super::plan::{Method, Plan};
use super::stored::LAST_APPLIED;
use crate::diagnostic::{Check, Code};
use crate::model::Object;
use crate::model::document::Cursor;

const LARGEST_REQUEST: usize = 3 << 20;
const LARGEST_ANNOTATIONS: usize = 256 << 10;
/// The most that a byte takes in Go's JSON, as in `\u003c`.
const LONGEST_ESCAPE: usize = 6;
/// The most that a number and a node's punctuation take.
const LONGEST_FRAME: usize = 30;

/// Reports either limit.
pub(super) fn fits_a_request(object: &Object, plan: Plan, check: &mut Check) -> bool {
    let longest = |node: Cursor| LONGEST_FRAME + LONGEST_ESCAPE * node.text_size();
    if object.0.ever_held().map(longest).sum::<usize>() < LARGEST_ANNOTATIONS / 2 {
        return true;
    }
    let root = object.0.root();
    let size = json_size(root);
    if size > LARGEST_REQUEST {
        let message = format_args!(
            "the object takes {size} bytes as JSON, and a server's limit for a request is {} MiB",
            LARGEST_REQUEST >> 20
        );
        check.too_long(root, message);
    } else if let Some(metadata) = root.child("metadata")
        && matches!(plan.method, Method::Unknown | Method::ClientApply)
    {
        last_applied(metadata, size, plan, check);
    }
    size <= LARGEST_REQUEST
}

fn last_applied(metadata: Cursor, size: usize, plan: Plan, check: &mut Check) {
    let annotations = metadata.child("annotations");
    let earlier = annotations.and_then(|map| map.child(LAST_APPLIED));
    let earlier = earlier.map_or(0, |entry| LAST_APPLIED.len() + json_size(entry));
    let others: usize = (annotations.into_iter().flat_map(Cursor::children))
        .filter(|entry| entry.entry_key() != LAST_APPLIED)
        .map(|entry| entry.entry_key().len() + entry.text().len())
        .sum();
    let filled_in =
        [("annotations", r#""annotations":{},"#), ("namespace", r#","namespace":"default""#)];
    let filled_in = filled_in.iter().filter(|(key, _)| metadata.child(key).is_none());
    let copy = size - earlier + filled_in.map(|(_, text)| text.len()).sum::<usize>() + "\n".len();
    let total = others + LAST_APPLIED.len() + copy;
    if total <= LARGEST_ANNOTATIONS {
        return;
    }
    let way_out = match plan.tool() {
        Apply::Argo => "the sync option ServerSideApply=true",
        _ => "kubectl apply --server-side",
    };
    let message = format_args!(
        "{} copies the whole object into an annotation, which makes {total} bytes where the limit \
         is {LARGEST_ANNOTATIONS}; use {way_out}",
        plan.tool().title()
    );
    let found = match plan.method {
        Method::Unknown => check.advise(Code::APPLY_TOO_LARGE, metadata, message),
        _ => check.too_long(metadata, message).coded(Code::APPLY_TOO_LARGE),
    };
    found.reported_under(metadata, "annotations");
}

fn json_size(node: Cursor) -> usize {
    let json = serde_json::to_string(&node).unwrap_or_default();
    let escaped = json.bytes().filter(|byte| matches!(byte, b'<' | b'>' | b'&')).count();
    json.len() + escaped * (LONGEST_ESCAPE - 1)
}
