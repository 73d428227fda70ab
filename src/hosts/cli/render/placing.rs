//! Moves the verdicts on rendered text to the files that a person must edit, and shows each fault once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::complaint;
use super::notes::Notes;
use super::unit::{Scope, Unit};
use super::workspace::Workspace;
use crate::diagnostic::{Code, Finding, Severity};
use crate::hosts::cli::input::Input;
use crate::project::manifest::unknown::{mark, marks_in};
use crate::project::rendered::{File, Spot};
use crate::project::{Diagnostic, Status, Verdict};

const RESTS_ON_UNKNOWN_VALUES: &str =
    "not checked, since values that only the cluster has may change this";

#[derive(Default)]
pub(super) struct Placing {
    units: Vec<Unit>,
    /// The unit and the text of each input.
    outputs: HashMap<PathBuf, (usize, Arc<File>)>,
    /// Under `--since`, for the objects that a change removes.
    pub earlier_outputs: HashMap<PathBuf, Arc<File>>,
    /// The files that the user has named, as they are shown.
    named: HashSet<PathBuf>,
    /// What each mark stands for.
    unknown: HashMap<String, String>,
    /// With the unit of each.
    placed: Vec<(usize, PathBuf, Verdict)>,
}

fn path_of(spot: &Spot) -> PathBuf {
    spot.file.path.clone().unwrap_or_default()
}

impl Placing {
    pub fn new(workspace: &Workspace, units: Vec<Unit>) -> Self {
        let mut placing = Self::default();
        workspace.planning(&workspace.survey, |planner| {
            for (number, unit) in units.iter().enumerate() {
                let outputs = unit.rendered().iter();
                placing.outputs.extend(
                    outputs.map(|it| (workspace.place_of(unit, it), (number, it.file.clone()))),
                );
                placing
                    .unknown
                    .extend(unit.unknown.iter().map(|name| (mark(name), format!("${{{name}}}"))));
                let named = unit.files().into_iter().filter(|(path, _)| (planner.is_named)(path));
                placing.named.extend(named.filter_map(|(_, file)| file.path.clone()));
            }
        });
        Self { units, ..placing }
    }

    pub fn add(&mut self, input: &Input, mut verdict: Verdict) {
        if let Some(output) =
            self.earlier_outputs.get(&input.path).filter(|_| input.rendering.is_none())
        {
            let spot = Spot::of_object(output, verdict.line);
            verdict.line = spot.line();
            verdict.diagnostics.iter_mut().for_each(|diagnostic| spot.place(diagnostic));
            return self.placed.push((usize::MAX, path_of(&spot), verdict));
        }
        let Some((number, output)) = self.outputs.get(&input.path) else { return };
        let Some(unit) = self.units.get(*number).filter(|unit| unit.scope != Scope::Nothing) else {
            return;
        };
        let object = Spot::of_object(output, verdict.line);
        let mut diagnostics = Vec::new();
        let (mut doubted, is_refused) = (None, verdict.status == Status::Refused);
        for mut diagnostic in std::mem::take(&mut verdict.diagnostics) {
            let is_of_object = diagnostic.severity == Severity::Unchecked
                || diagnostic.finding.field.is_empty() && diagnostic.line == verdict.line;
            let spot = match diagnostic.line {
                0 => unit.home.clone().traced(""),
                _ if is_of_object => object.clone(),
                _ => Spot::of_diagnostic(output, &diagnostic),
            };
            spot.place(&mut diagnostic);
            self.reword(&mut diagnostic.finding);
            if !spot.is_doubtful || diagnostic.severity == Severity::Unchecked {
                diagnostics.push((path_of(&spot), diagnostic));
            } else if diagnostic.stops() {
                doubted.get_or_insert((
                    path_of(&spot),
                    not_rendered(RESTS_ON_UNKNOWN_VALUES, &diagnostic),
                ));
            }
        }
        if (is_refused || verdict.status == Status::Unreadable)
            && !diagnostics.iter().any(|(_, it)| it.stops())
        {
            diagnostics.extend(doubted.inspect(|_| verdict.status = Status::Unchecked));
        }
        let mut paths = diagnostics.iter().map(|(path, _)| path).chain(&object.file.path);
        if unit.scope == Scope::NamedFiles && !paths.any(|path| self.named.contains(path)) {
            return;
        }
        let first = diagnostics.first().map_or_else(|| path_of(&object), |(path, _)| path.clone());
        verdict.template = object.template.clone().filter(|template| Path::new(template) != first);
        verdict.units = vec![self.named_in_full(&unit.name)];
        verdict.unknown = verdict.unknown.iter().map(|it| self.named_in_full(it)).collect();
        if let Some(identity) = &mut verdict.identity {
            (identity.name, identity.namespace) =
                (self.named_in_full(&identity.name), self.named_in_full(&identity.namespace));
        }
        let mut by_file = vec![(first, verdict)];
        for (path, diagnostic) in diagnostics {
            if let (None, Some((_, first))) =
                (by_file.iter().find(|(own, _)| *own == path), by_file.first())
            {
                by_file.push((path.clone(), first.continued()));
            }
            if let Some((_, own)) = by_file.iter_mut().find(|(own, _)| *own == path) {
                own.diagnostics.push(diagnostic);
            }
        }
        for (path, mut verdict) in by_file {
            let own = verdict.diagnostics.first().filter(|_| path != path_of(&object));
            verdict.line = own.map_or_else(|| object.line(), |diagnostic| diagnostic.line);
            self.placed.push((*number, path, verdict));
        }
    }

    /// With a name for each mark.
    fn named_in_full(&self, text: &str) -> String {
        let known = marks_in(text).filter_map(|mark| self.unknown.get_key_value(mark));
        known.fold(text.into(), |text, (mark, name)| text.replace(mark, name))
    }

    fn reword(&self, finding: &mut Finding) {
        finding.field = self.named_in_full(&finding.field);
        let Some(related) = finding.related.as_deref_mut() else { return };
        related.name = self.named_in_full(&related.name);
        let output = related.file.as_ref().and_then(|file| self.outputs.get(&PathBuf::from(file)));
        if let Some(((_, output), line)) = output.zip(related.line) {
            let spot = Spot::of_object(output, line);
            (related.file, related.line) =
                (Some(path_of(&spot).display().to_string()), Some(spot.line()));
        }
    }

    pub fn finish(mut self, notes: &mut Notes) -> Vec<(PathBuf, Verdict)> {
        let mut placed = std::mem::take(&mut self.placed);
        for (number, unit) in
            self.units.iter().enumerate().filter(|(_, it)| it.scope != Scope::Nothing)
        {
            for obstacle in unit.obstacles().into_iter().filter(|_| !unit.is_provisional) {
                let (path, mut verdict) = complaint::verdict_on(unit, obstacle);
                verdict
                    .diagnostics
                    .iter_mut()
                    .for_each(|it| it.finding.message = self.named_in_full(&it.finding.message));
                verdict.units = vec![self.named_in_full(&unit.name)];
                let message = verdict.diagnostics.first().map_or("", |it| &it.finding.message);
                notes.count_obstacle(obstacle.cause, &self.named_in_full(&unit.name), message);
                placed.push((number, path, verdict));
            }
        }
        placed.sort_by_key(|(number, ..)| *number);
        once_each(placed.into_iter().map(|(_, path, verdict)| (path, verdict)))
    }

    /// The names of those whose objects an overlay would still change.
    pub fn provisional_units(&self) -> HashSet<String> {
        self.units.iter().filter(|unit| unit.is_provisional).map(|unit| unit.name.clone()).collect()
    }
}

/// Takes the place of a finding that may not hold.
pub(super) fn not_rendered(message: &str, at: &Diagnostic) -> Diagnostic {
    let finding = Finding {
        field: at.finding.field.clone(),
        ..Finding::new(Code::UNCHECKED_NOT_RENDERED, message)
    };
    Diagnostic {
        line: at.line,
        column: at.column,
        end_column: at.end_column,
        ..Diagnostic::nowhere(Severity::Unchecked, finding)
    }
}

/// A finding that several units share stays with the first, which then names them all.
fn once_each(placed: impl Iterator<Item = (PathBuf, Verdict)>) -> Vec<(PathBuf, Verdict)> {
    let (mut kept, mut firsts) = (Vec::<(PathBuf, Verdict)>::new(), BTreeMap::new());
    let mut is_object_shown = false;
    for (path, mut verdict) in placed {
        let kind = verdict.identity.as_ref().map(|it| it.kind.clone());
        let (count, units, has_object) =
            (verdict.diagnostics.len(), verdict.units.clone(), kind.is_some());
        verdict.diagnostics.retain(|Diagnostic { severity, finding, line, column, .. }| {
            let detail =
                (finding.related.is_some() || !has_object).then(|| finding.message.clone());
            let key = (
                path.clone(),
                *line,
                *column,
                kind.clone(),
                finding.fault(),
                detail,
                finding.targets.clone(),
                finding.standing.is_behind,
            );
            let first = *firsts.entry(key).or_insert(kept.len());
            let earlier =
                kept.get_mut(first).filter(|_| *severity != Severity::Unchecked || !has_object);
            let Some((_, earlier)) = earlier else { return true };
            if earlier.units.last() != units.first() {
                earlier.units.extend(units.iter().cloned());
            }
            false
        });
        // Of a refused object, nothing is left to say.
        let is_repeat = count > 0
            && verdict.diagnostics.is_empty()
            && (!matches!(verdict.status, Status::Accepted | Status::Empty)
                || verdict.is_continued);
        is_object_shown &= verdict.is_continued;
        if !is_repeat {
            verdict.is_continued = std::mem::replace(&mut is_object_shown, true);
            kept.push((path, verdict));
        }
    }
    kept
}
