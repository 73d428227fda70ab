//! Which value or line of a chart gave a node of its output. Helm names only the template.

use std::collections::HashMap;
use std::sync::Arc;

use super::trail::Trail;
use super::{File, Part, Spot};
use crate::project::manifest::helm_template;

pub(crate) struct ChartOrigins {
    /// By the path that Helm's `# Source:` gives.
    pub templates: HashMap<String, Arc<File>>,
    /// The one that wins comes last.
    pub values: Vec<Part>,
    /// How many of `values` stand under some that only the cluster has, if it has any.
    pub overridden: Option<usize>,
}

/// A line of a template, or of several documents in one.
#[derive(Clone, Copy)]
struct Line<'t> {
    offset: usize,
    indent: usize,
    key: &'t str,
    value: &'t str,
}

impl ChartOrigins {
    pub(super) fn trace(
        &self,
        output: &File,
        offset: usize,
        trail: Option<&Trail>,
    ) -> Option<Spot> {
        let source = helm_template(output.document_at(offset));
        let template = source.and_then(|source| self.templates.get(source));
        let found = template.zip(trail).and_then(|(file, trail)| line_of(file, trail));
        let is_literal =
            |trail: &Trail| found.is_some_and(|(line, whole)| whole && says(line, trail));
        let code = found.filter(|(_, whole)| *whole).map_or("", |(line, _)| line.value);
        let value = trail
            .filter(|it| !it.steps.is_empty() && !is_literal(it))
            .and_then(|it| self.value(it, code));
        let in_template = || {
            let (file, (line, whole)) = (template?, found.unwrap_or((Line::START, false)));
            let is_value = whole && trail.is_some_and(|it| it.end.is_scalar() && !it.is_at_key);
            Some(line.spot(file, is_value))
        };
        let mut spot = value.as_ref().map(|(_, spot)| spot.clone()).or_else(in_template)?;
        let is_settled = |overridden| {
            trail.is_some_and(is_literal) || value.is_some_and(|(layer, _)| layer >= overridden)
        };
        spot.is_doubtful = self.overridden.is_some_and(|overridden| !is_settled(overridden));
        let shown = template.and_then(|file| file.path.as_ref()).map(|it| it.display().to_string());
        spot.template = shown.or(source.map(String::from));
        Some(spot)
    }

    /// The value that says the same, under keys that end most alike, or that `code` names.
    fn value(&self, trail: &Trail, code: &str) -> Option<(usize, Spot)> {
        let mut best: Option<((usize, usize), Part)> = None;
        for (layer, values) in self.values.iter().enumerate() {
            each_node(values, &mut Vec::new(), &mut |part, keys| {
                let likeness = likeness(trail, part, keys, code);
                if likeness > 0 && best.as_ref().is_none_or(|(own, _)| (likeness, layer) > *own) {
                    best = Some(((likeness, layer), part.clone()));
                }
            });
        }
        best.map(|((_, layer), part)| (layer, trail.spot_at(&part)))
    }
}

fn likeness(trail: &Trail, part: &Part, keys: &[String], code: &str) -> usize {
    let is_same = match trail.end.is_scalar() {
        true => part.is_scalar() && part.scalar() == trail.end.scalar(),
        false => part.is_map() == trail.end.is_map() && !part.is_scalar() && has_same(part, trail),
    };
    if !is_same {
        return 0;
    }
    let shared = keys.iter().rev().zip(trail.keys().rev()).take_while(|(own, key)| own == key);
    let is_named = keys.last().is_some_and(|key| code.contains(&format!(".{key}")));
    // A number such as 1 stands in many places by chance.
    let is_rare = trail.end.scalar().len() > 3 && !trail.end.node.value.is_boolean();
    2 * shared.count() + 4 * usize::from(is_named) + usize::from(is_rare && !trail.is_at_key)
}

fn has_same(part: &Part, trail: &Trail) -> bool {
    let count = part.node.children.len();
    count > 0 && count == trail.end.node.children.len() && part.to_json() == trail.end.to_json()
}

fn each_node(part: &Part, keys: &mut Vec<String>, visit: &mut dyn FnMut(&Part, &[String])) {
    if part.is_scalar() && keys.is_empty() {
        visit(part, keys);
    }
    for child in part.children() {
        let depth = keys.len();
        keys.extend(part.is_map().then(|| child.key().into()));
        visit(&child, keys);
        each_node(&child, keys, visit);
        keys.truncate(depth);
    }
}

/// Whether the template itself has what is at fault.
fn says(line: Line, trail: &Trail) -> bool {
    trail.is_at_key || trail.end.is_scalar() && line.is(&trail.end.scalar())
}

/// The line with the last key of the trail that the template has, and whether that is the last of all.
fn line_of<'t>(template: &'t File, trail: &Trail) -> Option<(Line<'t>, bool)> {
    let lines: Vec<Line> = template.lines().filter_map(Line::of).collect();
    // Each document is taken to start at its `apiVersion`.
    let is_start = |line: &Line| line.indent == 0 && line.key == "apiVersion";
    let documents = lines.chunk_by(|_, next| !is_start(next));
    let is_own = |line: &Line| line.indent == 0 && line.key == "kind" && line.is(&trail.head.kind);
    let own = documents.clone().filter(|lines| lines.iter().any(is_own));
    let keys: Vec<_> = trail.keys().collect();
    let rate = |lines: &[Line<'t>]| {
        let mut best = lines.first().map(|first| ((0, false), *first));
        search(lines, &keys, 0, &mut |depth, line| {
            let rating = (depth, depth == keys.len() && says(line, trail));
            best = best.filter(|(own, _)| *own >= rating).or(Some((rating, line)));
        });
        best
    };
    let best = own.filter_map(rate).rev().max_by_key(|(rating, _)| *rating);
    let best = best.or_else(|| documents.filter_map(rate).rev().max_by_key(|(rating, _)| *rating));
    best.map(|((depth, _), line)| (line, depth == keys.len() && depth > 0))
}

/// Shows `found` each line that continues the keys, with how many of them lead to it.
fn search<'t>(
    lines: &[Line<'t>],
    keys: &[&str],
    depth: usize,
    found: &mut dyn FnMut(usize, Line<'t>),
) {
    let outermost = lines.iter().map(|line| line.indent).min();
    for (at, line) in lines.iter().enumerate() {
        if Some(line.indent) == outermost && keys.get(depth) == Some(&line.key) {
            found(depth + 1, *line);
            let (_, later) = lines.split_at(at + 1);
            let count = later.iter().take_while(|inner| inner.indent > line.indent).count();
            search(later.split_at(count).0, keys, depth + 1, found);
        }
    }
}

impl<'t> Line<'t> {
    const START: Self = Self { offset: 0, indent: 0, key: "", value: "" };

    fn of((start, text): (usize, &'t str)) -> Option<Self> {
        let content = text.trim_start_matches([' ', '-']);
        let (key, value) =
            content.split_once(':').filter(|(key, _)| !key.contains([' ', '{', '#']))?;
        let indent = text.len() - content.len();
        Some(Self { offset: start + indent, indent, key, value })
    }

    fn is(self, text: &str) -> bool {
        self.value.trim().trim_matches(['"', '\'']) == text
    }

    fn spot(self, file: &Arc<File>, is_value: bool) -> Spot {
        let before = self.key.len() + 1 + self.value.len() - self.value.trim_start().len();
        match is_value && !self.value.trim().is_empty() {
            true => Spot::line_from(file, self.offset + before),
            false => Spot::of_bytes(file, self.offset, self.key.len()),
        }
    }
}
