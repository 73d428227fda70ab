//! ValidatingAdmissionPolicy: what each validation says, and what its binding makes of that.

use std::collections::{BTreeMap, BTreeSet};

use super::bindings::Bound;
use super::findings::{Speaker, about, on_one_line, shown};
use super::invocations::{self, Invocation};
use super::passes::Likeness;
use super::programs::{COST_OF_A_POLICY, Programs, Validation};
use super::scene::Scene;
use super::subject::Subject;
use crate::cel::language::policy::{Evaluator, Expression, Failure, Inputs, Work};
use crate::diagnostic::secrecy::HIDDEN;
use crate::server::rules::prelude::*;

const LONGEST_MESSAGE: usize = 5 << 10;
const MADE_UP: &str = "it depends on the random part of a name that is generated later";

/// An expression that did not simply hold.
struct Objection<'p> {
    kind: Kind<'p>,
    way: Vec<String>,
}

enum Kind<'p> {
    Broken(&'p Validation),
    /// An audit annotation that fails is a refusal, whatever the binding's actions are.
    Failed {
        why: String,
        is_annotation: bool,
    },
    Unknown {
        why: String,
        is_annotation: bool,
    },
}

#[derive(Default)]
struct Decision<'p> {
    objections: Vec<Objection<'p>>,
    /// Why it is unknown whether the conditions hold.
    doubt: Option<String>,
    met_placeholder: bool,
}

pub(super) fn run(subject: &Subject, bound: &[Bound], check: &mut Check) {
    let work = Work::new(check.cluster.release, check.enabled(Gate::StrictCostEnforcementForVAP));
    let (mut scenes, mut said) = (BTreeMap::new(), BTreeSet::new());
    for own in bound {
        for invocation in invocations::of(own, subject, &work, check) {
            let (programs, api_version) =
                (Programs::of(own, check.cluster), own.matched.api_version);
            let likeness = Likeness::of(&invocation, &programs.reads);
            if likeness.as_ref().is_some_and(|it| programs.passes.has(it)) {
                continue;
            }
            let scene = scenes.entry(api_version).or_insert_with(|| {
                let in_use = bound.iter().filter(|it| !it.bindings.is_empty());
                let all = Vec::from_iter(in_use.map(|it| Programs::of(it, check.cluster)));
                Scene::new(subject, api_version, &Vec::from_iter(all.iter().map(|it| &it.reads)))
            });
            let fails = !own.policy.ignores_failures;
            let run = Run { invocation, programs: &programs, scene, work: &work, fails };
            let decision = run.decide(scene.inputs(&run.invocation.param.input));
            if decision.met_placeholder || !decision.objections.is_empty() {
                run.report(&decision, &mut said, check);
            } else if let Some(likeness) = likeness {
                programs.passes.add(likeness, &run.invocation.param);
            }
        }
    }
}

struct Run<'a> {
    invocation: Invocation<'a>,
    programs: &'a Programs,
    scene: &'a Scene,
    work: &'a Work,
    /// Whether an error counts as a broken rule.
    fails: bool,
}

impl<'a> Run<'a> {
    /// The server gives each warning once, so `said` has the binding and text of those so far.
    fn report(
        &self,
        decision: &Decision,
        said: &mut BTreeSet<(String, String)>,
        check: &mut Check,
    ) {
        let Invocation { speaker, binding, param } = &self.invocation;
        let renamed =
            decision.met_placeholder.then(|| self.scene.renamed(speaker.subject, &param.input));
        let other = renamed.flatten().map(|inputs| self.decide(inputs));
        let speaker =
            Speaker { doubt: speaker.doubt.clone().or(decision.doubt.clone()), ..speaker.clone() };
        let others = other.as_ref().map(Decision::identities);
        if others.as_ref().is_some_and(|others| *others != decision.identities()) {
            speaker.leave_unchecked(&[], MADE_UP, check);
        }
        for objection in &decision.objections {
            let way = &objection.way;
            let (code, reason, what, always_denies) = match &objection.kind {
                _ if others.as_ref().is_some_and(|it| !it.contains(&objection.identity())) => {
                    continue;
                }
                Kind::Broken(validation) => {
                    (Code::POLICY_VIOLATED, validation.reason, self.message(validation), false)
                }
                Kind::Failed { why, is_annotation } => (
                    Code::POLICY_FAILED,
                    Reason::Invalid,
                    format!("fails, as {why}"),
                    *is_annotation,
                ),
                Kind::Unknown { why, .. } => {
                    speaker.leave_unchecked(way, why, check);
                    continue;
                }
            };
            if !said.insert((binding.name.clone(), what.clone())) {
                continue;
            } else if binding.denies || always_denies {
                speaker.refuse(code, reason, way, &what, check);
            } else {
                speaker.warn(code, way, &what, check);
            }
        }
    }

    /// Without the objections that only the audit log would show, or that the policy ignores.
    fn decide(&self, inputs: Inputs) -> Decision<'a> {
        let conditions = self.programs.conditions(inputs, self.work);
        let mut decision = Decision {
            met_placeholder: conditions.met_placeholder,
            doubt: conditions.doubt,
            ..Decision::default()
        };
        match conditions.failure {
            _ if conditions.excludes => {}
            Some(why) => decision.objections.push(Objection {
                kind: Kind::Failed { why, is_annotation: false },
                way: Vec::new(),
            }),
            None => {
                let mut evaluator = Evaluator::new(&self.programs.variables, inputs, self.work);
                decision.objections =
                    self.validate(&mut evaluator).unwrap_or_else(|stop| vec![stop]);
                decision.met_placeholder |= evaluator.met_placeholder;
            }
        }
        let is_heard = self.invocation.binding.denies || self.invocation.binding.warns;
        decision.objections.retain(|objection| match objection.kind {
            Kind::Broken(_) | Kind::Unknown { is_annotation: false, .. } => is_heard,
            Kind::Failed { is_annotation, .. } => self.fails && (is_heard || is_annotation),
            Kind::Unknown { .. } => self.fails,
        });
        decision
    }

    /// Past the limit on cost, the server forgets all else that it has found.
    fn validate(&self, evaluator: &mut Evaluator) -> Result<Vec<Objection<'a>>, Objection<'a>> {
        let within_cost = |evaluator: &mut Evaluator, last: &Expression| match evaluator
            .is_past(COST_OF_A_POLICY)
        {
            true => evaluator
                .settle(COST_OF_A_POLICY)
                .map_err(|failure| Objection::of(failure, last, false, Vec::new())),
            false if self.work.afford(1) => Ok(()),
            false => Err(Objection::of(Failure::Unknown(Work::TOO_MUCH), last, false, Vec::new())),
        };
        let mut objections = Vec::new();
        for validation in &self.programs.validations {
            let evaluation = evaluator.condition(&validation.rule);
            if !matches!(evaluation.result, Ok(true)) {
                let way = evaluator.place_of(&evaluation);
                objections.push(match evaluation.result {
                    Ok(_) => Objection { kind: Kind::Broken(validation), way },
                    Err(failure) => Objection::of(failure, &validation.rule, false, way),
                });
            }
            within_cost(evaluator, &validation.rule)?;
        }
        // The annotations have an allowance of their own.
        _ = evaluator.settle(COST_OF_A_POLICY);
        for annotation in &self.programs.annotations {
            let evaluation = evaluator.text(annotation);
            if let Err(failure) = &evaluation.result {
                objections.push(Objection::of(
                    failure.clone(),
                    annotation,
                    true,
                    evaluator.place_of(&evaluation),
                ));
            }
            within_cost(evaluator, annotation)?;
        }
        Ok(objections)
    }

    fn message(&self, validation: &Validation) -> String {
        let computed = validation.computed_message.as_ref().and_then(|it| self.compute(it));
        match computed.as_deref().unwrap_or(&validation.message) {
            "" => format!("requires {}", shown(&validation.rule)),
            words => format!("says: {}", on_one_line(words)),
        }
    }

    /// An expression can reshape a secret past recognition, so what is shown comes from inputs that
    /// have none. Where that changes the text in another way than by hiding, it would mislead.
    fn compute(&self, message: &Expression) -> Option<String> {
        let text = |inputs| {
            Evaluator::new(&self.programs.variables, inputs, self.work).text(message).result.ok()
        };
        let is_usable =
            |text: &String| (1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n');
        let param = &self.invocation.param;
        let real = text(self.scene.inputs(&param.input)).filter(is_usable)?;
        let safe = text(self.scene.without_secrets(param.without_secrets())).filter(is_usable)?;
        (safe == real || safe.contains(HIDDEN)).then_some(safe)
    }
}

impl Objection<'_> {
    fn of(
        failure: Failure,
        expression: &Expression,
        is_annotation: bool,
        way: Vec<String>,
    ) -> Self {
        let kind = match failure {
            Failure::Error(why) => Kind::Failed { why: about(expression, &why), is_annotation },
            Failure::Unknown(why) => Kind::Unknown { why: about(expression, why), is_annotation },
        };
        Self { kind, way }
    }

    /// Equal for the same outcome of the same expression.
    fn identity(&self) -> &str {
        match &self.kind {
            Kind::Broken(validation) => &validation.rule.source,
            Kind::Failed { why, .. } | Kind::Unknown { why, .. } => why,
        }
    }
}

impl Decision<'_> {
    fn identities(&self) -> BTreeSet<&str> {
        self.objections.iter().map(Objection::identity).collect()
    }
}
