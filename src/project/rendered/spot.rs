//! A place in a file, and the way from one in an output to one that a person can edit.

use std::sync::Arc;

use super::trail::Trail;
use super::{File, Recipe};
use crate::diagnostic::secrecy::HIDDEN;
use crate::model::document::Span;
use crate::project::Diagnostic;
use crate::project::manifest::Excerpt;

#[derive(Clone)]
pub(crate) struct Spot {
    pub file: Arc<File>,
    span: Span,
    /// The chart's template that it went through.
    pub template: Option<String>,
    /// Whether values that only the cluster has may change what stands here.
    pub is_doubtful: bool,
}

const LONGEST_EXCERPT: usize = 300;

impl Spot {
    pub(crate) fn new(file: &Arc<File>, span: Span) -> Self {
        Self { file: file.clone(), span, template: None, is_doubtful: false }
    }

    pub(super) fn of_bytes(file: &Arc<File>, start: usize, length: usize) -> Self {
        Self::new(file, Span { start: 0, end: length as u32 }.shifted(start))
    }

    /// Up to the end of the line, or its comment.
    pub fn line_from(file: &Arc<File>, start: usize) -> Self {
        let (_, _, rest) = file.line_at(start);
        Self::of_bytes(file, start, rest.split(" #").next().unwrap_or(rest).trim_end().len())
    }

    fn start(&self) -> usize {
        self.span.start as usize
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.file.line_at(self.start()).0
    }

    /// Where the object that starts at this line of an output was written.
    pub fn of_object(output: &Arc<File>, line: usize) -> Self {
        let end = output.offset(line + 1, 1).saturating_sub(1);
        let found = output.head_at(end).zip(output.origins.as_ref()).and_then(|(head, origins)| {
            let Recipe::Manifests(manifests) = &origins.recipe else { return None };
            manifests.object(output, head).filter(Self::leads_anywhere)
        });
        found.unwrap_or_else(|| Self::line_from(output, output.offset(line, 1))).traced("")
    }

    /// Where what a diagnostic marks in an output was written.
    pub fn of_diagnostic(output: &Arc<File>, diagnostic: &Diagnostic) -> Self {
        let offset = output.offset(diagnostic.line, diagnostic.column);
        Self::line_from(output, offset).traced(&diagnostic.finding.field)
    }

    fn leads_anywhere(&self) -> bool {
        self.file.path.is_some() || self.file.origins.is_some()
    }

    /// In a file of the repository. `field` is the path of the finding, if there is one.
    pub fn traced(self, field: &str) -> Self {
        let Some(origins) = &self.file.origins else { return self };
        let trail = || Trail::to(&self.file, self.start(), field);
        let earlier = match &origins.recipe {
            Recipe::Embedded => return self.within(origins.home.clone().traced("")),
            Recipe::Manifests(all) => trail().and_then(|trail| all.node(&self.file, &trail)),
            Recipe::Chart(chart) => chart.trace(&self.file, self.start(), trail().as_ref()),
        };
        let (template, is_doubtful) = match (&earlier, &origins.recipe) {
            (Some(spot), _) => (spot.template.clone(), spot.is_doubtful),
            (None, Recipe::Chart(chart)) => (None, chart.overridden.is_some()),
            _ => (None, false),
        };
        let spot = earlier.filter(Self::leads_anywhere).unwrap_or_else(|| origins.home.clone());
        let spot = spot.traced(field);
        let is_doubtful = is_doubtful || spot.is_doubtful;
        Self { template: template.or(spot.template.clone()), is_doubtful, ..spot }
    }

    /// The same line in the file that holds this text as a string, from `holder` on.
    fn within(&self, holder: Self) -> Self {
        let (_, before, after) = self.file.line_at(self.start());
        let wanted = [before, after].concat();
        let is_same = |(_, line): &(usize, &str)| line.trim() == wanted.trim();
        let own = self.file.lines().take_while(|(start, _)| start + before.len() < self.start());
        let mut later = holder.file.lines().skip(holder.line().saturating_sub(1)).filter(is_same);
        let Some((start, line)) = later.nth(own.filter(is_same).count()) else {
            drop(later);
            return holder;
        };
        let column = line.trim_end().len().saturating_sub(after.trim_end().len());
        let span = Span { start: 0, end: self.span.end.saturating_sub(self.span.start) };
        Self { span: span.shifted(start + column), ..holder.clone() }
    }

    /// Moves a diagnostic here. Its excerpt shows this line's key, and a value only if it showed one.
    pub fn place(&self, diagnostic: &mut Diagnostic) {
        let (line, before, after) = self.file.line_at(self.start());
        let length = self.span.end.saturating_sub(self.span.start) as usize;
        let (marked, rest) = after.split_at(after.floor_char_boundary(length));
        let column = 1 + before.chars().count();
        (diagnostic.line, diagnostic.column) = (line, column);
        diagnostic.end_column = column + marked.chars().count().max(1);
        diagnostic.finding.span = self.span;

        let is_key_part = |it: char| it.is_ascii_alphanumeric() || "-_./".contains(it);
        let key = before.trim_start_matches([' ', '-']);
        let is_plain = key.is_empty()
            || key.trim_end().strip_suffix(':').is_some_and(|key| key.chars().all(is_key_part));
        let shown = diagnostic.excerpt.take();
        let shown = shown.filter(|_| is_plain && before.len() + marked.len() < LONGEST_EXCERPT);
        let bare = |text: &str| text.trim_matches(['"', '\'']).to_owned();
        let is_expression = |text: &str| text.contains("${") || text.starts_with("{{");
        diagnostic.excerpt = shown.and_then(|Excerpt { marked: shown, after, .. }| {
            let marked = match shown.contains(HIDDEN) {
                true => HIDDEN,
                false if bare(&shown) == bare(marked) || is_expression(marked) => marked,
                false => return None,
            };
            let after = match rest.starts_with(':') {
                true if rest.trim_end() == after => after,
                true if rest.trim_end() == ":" => ":".into(),
                true => format!(": {HIDDEN}"),
                false => String::new(),
            };
            Some(Excerpt { before: before.into(), marked: marked.into(), after })
        });
    }
}
