//! The manifests of a rehearsal: read as `check` reads them, and the steps placed in their text.

use std::mem::take;

use super::{Action, Step};
use crate::diagnostic::secrecy::Withheld;
use crate::diagnostic::{Code, Report, Severity};
use crate::model::Object;
use crate::project::{Diagnostic, Identity, Source, Status, Verdict, manifest};

pub(crate) struct Manifests<'s> {
    sources: &'s [Source<'s>],
    /// A step for each document that kubectl cannot read, or of which it loses something.
    pub flawed: Vec<Placed>,
    pub withheld: Withheld,
}

/// A step, and what it found in the form that `check` gives.
pub(crate) struct Placed {
    pub step: Step,
    /// The index of its source. None for an object that no manifest holds.
    pub source: Option<usize>,
    pub verdict: Verdict,
}

impl<'s> Manifests<'s> {
    /// With their objects, in order.
    pub fn read(sources: &'s [Source<'s>]) -> (Self, Vec<Object>) {
        let (mut objects, mut flawed, mut withheld) = (Vec::new(), Vec::new(), Withheld::default());
        for (index, &source) in sources.iter().enumerate() {
            let verdicts = manifest::examine(source, &mut |object, _| {
                objects.push(object);
                Report::accepted()
            });
            for verdict in verdicts.into_iter().filter(|it| !it.diagnostics.is_empty()) {
                flawed.push(Placed {
                    step: of_text(source, &verdict),
                    source: Some(index),
                    verdict,
                });
            }
            withheld.extend(manifest::withheld_in(source.text));
        }
        (Self { sources, flawed, withheld }, objects)
    }

    /// The flawed documents, and then the `steps` of playing the objects.
    pub fn place(&mut self, mut steps: Vec<Step>) -> Vec<Placed> {
        steps.iter_mut().for_each(|step| conceal(step, &self.withheld));
        let mut applied = steps.iter_mut().filter(|step| step.manifest.is_some());
        let mut verdicts = Vec::new();
        for (index, &source) in self.sources.iter().enumerate() {
            let judge = &mut |_, _: &mut _| applied.next().map_or_else(Report::accepted, report);
            let all = manifest::examine(source, judge);
            let of_objects = all.into_iter().filter(|verdict| verdict.identity.is_some());
            verdicts.extend(of_objects.map(|verdict| (index, verdict)));
        }
        let mut verdicts = verdicts.into_iter();
        let placed =
            steps.into_iter().map(|mut step| match step.manifest.and_then(|_| verdicts.next()) {
                Some((source, mut verdict)) => {
                    verdict.diagnostics.retain(|it| it.finding.code != Code::TEXT_LOST);
                    Placed { step, source: Some(source), verdict }
                }
                None => Placed { verdict: nowhere(&mut step), step, source: None },
            });
        take(&mut self.flawed).into_iter().chain(placed).collect()
    }
}

fn of_text(source: Source, verdict: &Verdict) -> Step {
    let name = source.short_path().to_string_lossy().into();
    let mut step = Step { action: Action::Review, kind: "File".into(), name, ..Step::default() };
    for Diagnostic { severity, finding, line, .. } in &verdict.diagnostics {
        let lines = if *severity == Severity::Error { &mut step.errors } else { &mut step.advice };
        lines.push(format!("line {line}: {finding}"));
    }
    Step { ok: step.errors.is_empty(), ..step }
}

fn report(step: &mut Step) -> Report {
    let mut report = Report { allowed: step.ok, ..Report::accepted() };
    for (severity, finding) in take(&mut step.findings) {
        report.checked &= !finding.code.is_unchecked();
        match severity {
            Severity::Error => report.errors.push(finding),
            Severity::Warning => report.warnings.push(finding),
            Severity::Dropped => report.dropped.push(finding),
            Severity::Advice | Severity::Unchecked => report.advice.push(finding),
        }
    }
    report
}

fn nowhere(step: &mut Step) -> Verdict {
    let [kind, namespace, name] = [&step.kind, &step.namespace, &step.name].map(String::clone);
    let findings = take(&mut step.findings).into_iter();
    Verdict {
        identity: Some(Identity { kind, namespace, name, ..Identity::default() }),
        diagnostics: findings.map(|(severity, it)| Diagnostic::nowhere(severity, it)).collect(),
        ..Verdict::without_object(if step.ok { Status::Accepted } else { Status::Refused }, 0)
    }
}

/// One object's step may name what another's document withholds.
fn conceal(step: &mut Step, withheld: &Withheld) {
    for name in [&mut step.kind, &mut step.namespace, &mut step.name] {
        *name = withheld.name(name);
    }
    for line in [&mut step.errors, &mut step.events, &mut step.advice].into_iter().flatten() {
        *line = withheld.sentence(line);
    }
    step.findings.iter_mut().for_each(|(_, finding)| withheld.conceal(finding));
}
