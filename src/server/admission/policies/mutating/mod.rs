//! MutatingAdmissionPolicy: each mutation changes the object's JSON, which is then read again.

mod apply;
mod json_patch;
mod write_back;

use serde_json::Value;

use super::bindings::Bound;
use super::findings::{Speaker, about};
use super::invocations::{self, Invocation};
use super::programs::{COST_OF_A_POLICY, Programs};
use super::reads::Reads;
use super::scene::Scene;
use super::subject::Subject;
use crate::cel::language::policy::{Evaluator, Expression, Failure, Gives, Work};
use crate::server::admission::Attempt;
use crate::server::layout::Layout;
use crate::server::rules::prelude::*;

/// The effort of taking one byte of the object through a mutation.
const REWRITING: usize = 2;

/// Why a mutation was not made. Each text completes "the expression …".
enum Fault {
    /// The policy's `failurePolicy` says whether that is a refusal.
    Failed(String),
    /// It is one in any case. The server may name a field.
    Fatal(String, Option<String>),
    Unknown(&'static str),
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Error(why) => Self::Failed(why),
            Failure::Unknown(why) => Self::Unknown(why),
        }
    }
}

pub(super) fn run(attempt: &Attempt, subject: &Subject, bound: &[Bound], check: &mut Check) {
    let work = Work::new(check.cluster.release, true);
    let mut round = Round { attempt, subject, work: &work, scene: None };
    let was_complete = std::mem::replace(&mut check.complete, true);
    for own in bound {
        for invocation in invocations::of(own, subject, &work, check) {
            round.invoke(own, &invocation, check);
        }
    }
    attempt.mutations.is_doubtful.update(|doubt| doubt || !check.complete);
    check.complete &= was_complete;
}

struct Round<'a> {
    attempt: &'a Attempt<'a>,
    subject: &'a Subject<'a>,
    work: &'a Work,
    /// With its `apiVersion`, until the object changes.
    scene: Option<(String, Scene)>,
}

impl Round<'_> {
    fn scene(&mut self, api_version: &str) -> &Scene {
        self.scene.take_if(|(own, _)| own != api_version);
        &self
            .scene
            .get_or_insert_with(|| {
                (api_version.into(), Scene::new(self.subject, api_version, &[&Reads::ALL]))
            })
            .1
    }

    fn invoke(&mut self, bound: &Bound, invocation: &Invocation, check: &mut Check) {
        let Invocation { speaker, binding, param } = invocation;
        let (programs, history, work) =
            (Programs::of(bound, check.cluster), &self.attempt.mutations, self.work);
        if !work.afford(1) {
            return speaker.leave_unchecked(&[], &format!("it {}", Work::TOO_MUCH), check);
        }
        let conditions =
            programs.conditions(self.scene(bound.matched.api_version).inputs(&param.input), work);
        let mut speaker =
            Speaker { doubt: speaker.doubt.clone().or(conditions.doubt), ..speaker.clone() };
        let (fails, key) =
            (!bound.policy.ignores_failures, (binding.name.clone(), param.name.clone()));
        let refuse = |speaker: &Speaker, way: &[String], why: &str, check: &mut Check| {
            // An earlier policy may have mended what this one stumbles over.
            let doubt =
                (!check.complete).then(|| "another policy may have changed the object".into());
            let speaker = Speaker { doubt: speaker.doubt.clone().or(doubt), ..speaker.clone() };
            speaker.refuse(
                Code::POLICY_FAILED,
                Reason::Invalid,
                way,
                &format!("fails, as {why}"),
                check,
            );
        };
        match conditions.failure {
            _ if conditions.excludes => return,
            Some(why) if fails => return refuse(&speaker, &[], &why, check),
            Some(_) => return,
            None if history.is_second_round.get() && !history.repeated.borrow().contains(&key) => {
                return;
            }
            None => history.repeated.borrow_mut().extend(programs.is_reinvoked.then_some(key)),
        }
        for (gives, mutation) in &programs.mutations {
            let scene = self.scene(bound.matched.api_version);
            let mut evaluator =
                Evaluator::new(&programs.variables, scene.inputs(&param.input), work);
            let evaluation = evaluator.json(mutation);
            let way = if evaluation.result.is_err() {
                evaluator.place_of(&evaluation)
            } else {
                Vec::new()
            };
            let patch =
                evaluator.settle(COST_OF_A_POLICY).and(evaluation.result).map_err(Fault::from);
            let crash = "gives a list or a map of Objects as a value, which crashes the request; use plain maps";
            let patch = patch.and_then(|patch| patch.ok_or(Fault::Fatal(crash.into(), None)));
            match patch
                .and_then(|patch| self.mutate(bound, *gives, patch, &speaker, mutation, check))
            {
                Ok(()) => {}
                Err(Fault::Failed(_)) if !fails => {}
                Err(Fault::Failed(why)) => refuse(&speaker, &way, &about(mutation, &why), check),
                Err(Fault::Fatal(why, field)) => {
                    let found =
                        check.group(|check| refuse(&speaker, &way, &about(mutation, &why), check));
                    if let Some(field) = field {
                        found.reported_as(field);
                    }
                }
                Err(Fault::Unknown(why)) => {
                    speaker.leave_unchecked(&way, &about(mutation, why), check);
                    speaker.doubt = Some(about(mutation, why));
                }
            }
        }
    }

    /// One that is in doubt changes nothing, and is worth a word only if it would.
    fn mutate(
        &mut self,
        bound: &Bound,
        gives: Gives,
        patch: Value,
        speaker: &Speaker,
        mutation: &Expression,
        check: &mut Check,
    ) -> Result<(), Fault> {
        let (subject, work, api_version) = (self.subject, self.work, bound.matched.api_version);
        let served = &subject.served;
        if api_version != served.api_version && served.built_in.is_some() {
            return Err(Fault::Failed(format!(
                "changes the object as {api_version}, which the server cannot convert back"
            )));
        } else if api_version != served.api_version
            && served.definition().is_some_and(|it| it.converts_by_webhook)
        {
            return Err(Fault::Unknown("changes the object in another API version"));
        }
        let before = &self.scene(api_version).object.value;
        if !work.afford(before.to_string().len().saturating_mul(REWRITING)) {
            return Err(Fault::Unknown(Work::TOO_MUCH));
        }
        let mut after = match gives {
            Gives::JsonPatch => json_patch::apply(before, patch, &mutation.source, work)?,
            _ => apply::apply(
                before,
                patch,
                Layout::of(
                    served.built_in,
                    served.definition(),
                    api_version,
                    check.cluster.release,
                ),
                &mutation.source,
                check,
            )?,
        };
        let is_same = |path| before.pointer(path) == after.pointer(path);
        if !["/apiVersion", "/kind", "/metadata/namespace"].into_iter().all(is_same) {
            return Err(Fault::Unknown("changes the object's kind or namespace"));
        }
        let is_changed = *before != after;
        after.get_mut("apiVersion").into_iter().for_each(|own| *own = served.api_version.into());
        if is_changed && let Some((flaw, field)) = write_back::flaw(&after, served, check.cluster) {
            return Err(if gives == Gives::JsonPatch {
                Fault::Fatal(
                    flaw,
                    field.filter(|path| {
                        path.rsplit('.').next().is_some_and(|name| mutation.source.contains(name))
                    }),
                )
            } else {
                Fault::Failed(flaw)
            });
        }
        match &speaker.doubt {
            Some(doubt) if is_changed => speaker.leave_unchecked(
                &[],
                &format!("{doubt}; if it applies, it changes the object"),
                check,
            ),
            Some(_) => {}
            None => {
                self.attempt.mutations.has_run.set(true);
                if is_changed {
                    write_back::store(&after, self.attempt, served);
                    self.scene = None;
                }
            }
        }
        Ok(())
    }
}

/// A key or a path that the expression has computed may be a secret.
fn named(what: &str, name: &str, source: &str) -> String {
    if source.contains(name) { format!("the {what} {}", quoted(name)) } else { format!("a {what}") }
}
