//! What a manifest asks to ignore: in comments, and in an annotation.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Codes;
use crate::model::Object;
use crate::model::document::yaml;
use crate::model::wording::quoted;

const ANNOTATION: &str = "kubeverdict/ignore";
/// Of one comment or annotation. Each unknown one costs a search for the nearest.
const MOST_CODES: usize = 100;

/// One comment or annotation. Its ranges are bytes of the source.
pub(super) struct Ignore<'t> {
    pub place: Range<usize>,
    /// It holds for the findings that start here.
    pub scope: Range<usize>,
    list: &'t str,
}

impl<'t> Ignore<'t> {
    /// `start` is that of the object's document.
    pub fn in_annotation(object: &'t Object, start: usize) -> Option<Self> {
        let keys = ["metadata", "annotations", ANNOTATION];
        let value = keys.iter().try_fold(object.0.root(), |holder, key| holder.child(key))?;
        let span = value.span().shifted(start);
        let place = span.start as usize..span.end as usize;
        Some(Self { place, scope: 0..usize::MAX, list: value.text() })
    }

    /// The comments of `document`, and those between `lead` and its start.
    pub fn in_comments(text: &'t str, lead: usize, document: &Range<usize>) -> Vec<Self> {
        let part = |range: Range<usize>| text.get(range).unwrap_or_default();
        if !part(lead..document.end).contains("kubeverdict:") {
            return Vec::new();
        }
        let comments = [lead..document.start, document.clone()].into_iter().flat_map(|range| {
            yaml::comments(part(range.clone())).into_iter().map(move |at| range.start + at)
        });
        let mut ignores: BTreeMap<usize, Self> = comments
            .filter_map(|at| {
                let comment = part(at..document.end).lines().next()?.trim_end();
                let (place, list) = (at..at + comment.len(), list_in(comment)?);
                Some((at, Self { place, scope: 0..usize::MAX, list }))
            })
            .collect();
        narrow(&mut ignores, part(document.clone()), document.start);
        ignores.into_values().collect()
    }

    /// Commas or spaces stand between the codes. The first other word starts the reason.
    pub fn codes(&self) -> Vec<Result<Codes, String>> {
        let (mut codes, mut is_expected) = (Vec::new(), true);
        let is_separator = |mark: char| mark == ',' || mark.is_whitespace();
        for word in self.list.split_inclusive(is_separator) {
            let name = word.trim_end_matches(is_separator).trim_end_matches([':', ';', '.']);
            let is_like_a_code = name.contains('/') && !name.contains([':', '#', '(']);
            if name == "--" || !name.is_empty() && !is_expected && !is_like_a_code {
                break;
            } else if !name.is_empty() && codes.len() == MOST_CODES {
                return vec![Err(format!("this names more than the limit of {MOST_CODES} codes"))];
            } else if !name.is_empty() {
                codes.push(name.parse());
            }
            is_expected = word.ends_with(',') || is_expected && name.is_empty();
        }
        if codes.is_empty() {
            let example = quoted("env/shadowed");
            codes.push(Err(format!("this names no code to ignore; write one, such as {example}")));
        }
        codes
    }
}

/// What follows `# kubeverdict: ignore`.
fn list_in(comment: &str) -> Option<&str> {
    let order = comment.trim_start_matches(['#', ' ', '\t']).strip_prefix("kubeverdict:")?;
    let list = order.trim_start().strip_prefix("ignore")?;
    (!list.starts_with(char::is_alphabetic)).then(|| list.trim_start_matches([':', '=']))
}

/// A field that comments are about, while its lines are read.
struct Field {
    start: usize,
    indent: usize,
    is_item: bool,
    comments: Vec<usize>,
}

/// Limits each comment to its field, apart from those that speak for the whole document.
fn narrow(ignores: &mut BTreeMap<usize, Ignore>, document: &str, mut end: usize) {
    let (mut open, mut closed) = (Vec::<Field>::new(), Vec::new());
    let (mut waiting, mut has_begun) = (Vec::new(), false);
    for line in document.split_inclusive('\n') {
        let (start, content) = (end, line.trim_start());
        end += line.len();
        let indent = line.len() - content.len();
        let own = ignores.range(start..end).next().map(|(&at, _)| at);
        if content.is_empty() || content.starts_with('#') {
            waiting.extend(own.filter(|_| indent > 0 && has_begun));
            continue;
        }
        has_begun = true;
        let is_item = content.strip_prefix('-').is_some_and(|it| it.starts_with([' ', '\r', '\n']));
        // The items of a list may be indented as far as its key.
        let has_ended = |field: &mut Field| {
            indent < field.indent || indent == field.indent && (field.is_item || !is_item)
        };
        closed.extend(std::iter::from_fn(|| open.pop_if(has_ended)).map(|field| (field, start)));
        let names_object = ["apiVersion:", "kind:"].iter().any(|key| line.starts_with(key));
        waiting.extend(own.filter(|_| !names_object));
        if !waiting.is_empty() {
            open.push(Field { start, indent, is_item, comments: std::mem::take(&mut waiting) });
        }
    }
    for (field, end) in closed.into_iter().chain(open.into_iter().map(|field| (field, end))) {
        for at in field.comments {
            ignores.entry(at).and_modify(|ignore| ignore.scope = field.start..end);
        }
    }
}
