//! A policy's expressions. They are compiled when the first request matches, and kept for the run.

use std::sync::Arc;

use api::admissionregistration_v1::{MutatingAdmissionPolicy, ValidatingAdmissionPolicy};

use super::bindings::Bound;
use super::findings::about;
use super::passes::Passes;
use super::reads::Reads;
use crate::cel::language::policy::{
    Compiler, Evaluator, Expression, Failure, Gives, Input, Inputs, Variables, Work,
};
use crate::model::Object;
use crate::model::cluster::{Cluster, Release};
use crate::server::rules::prelude::*;

/// The server's limits on the cost of one run of a policy, and of its conditions.
pub(super) const COST_OF_A_POLICY: usize = 10_000_000;
const COST_OF_CONDITIONS: usize = 2_500_000;

pub(super) struct Programs {
    pub variables: Variables,
    conditions: Vec<Expression>,
    pub validations: Vec<Validation>,
    pub annotations: Vec<Expression>,
    pub mutations: Vec<(Gives, Expression)>,
    pub is_reinvoked: bool,
    pub reads: Reads,
    pub passes: Passes,
}

pub(super) struct Validation {
    pub rule: Expression,
    pub message: String,
    pub computed_message: Option<Expression>,
    pub reason: Reason,
}

/// What a policy's `matchConditions` say.
#[derive(Default, PartialEq)]
pub(super) struct Conditions {
    /// One is false, whatever the others are.
    pub excludes: bool,
    pub failure: Option<String>,
    pub doubt: Option<String>,
    pub met_placeholder: bool,
}

impl Programs {
    pub fn of(bound: &Bound, cluster: &Cluster) -> Arc<Self> {
        bound.source.summary(cluster, |policy| Self::read(&policy, cluster.release))
    }

    fn read(policy: &Object, release: Release) -> Self {
        let spec = At::<ValidatingAdmissionPolicy>::of(policy.0.root()).spec();
        let mutating = At::<MutatingAdmissionPolicy>::of(policy.0.root()).spec();
        let mut compiler = Compiler::new(spec.param_kind().is_set(), release);
        for variable in spec.variables() {
            compiler.define(variable.name().get(), variable.expression().get());
        }
        let compile = |source: At<Str>, gives| compiler.compile(source.get(), gives);
        let validations = spec.validations().iter().map(|validation| Validation {
            rule: compile(validation.expression(), Gives::Bool),
            message: validation.message().get().trim().into(),
            computed_message: validation
                .message_expression()
                .if_set()
                .map(|it| compile(it, Gives::TextOrNull)),
            reason: match validation.reason().get() {
                "Forbidden" | "Unauthorized" => Reason::Forbidden,
                "RequestEntityTooLarge" => Reason::TooLong,
                _ => Reason::Invalid,
            },
        });
        let mutations = mutating.mutations().iter().map(|mutation| {
            let (gives, source) = match mutation.patch_type().get() {
                "JSONPatch" => (Gives::JsonPatch, mutation.json_patch().expression()),
                _ => (Gives::ApplyConfiguration, mutation.apply_configuration().expression()),
            };
            (gives, compile(source, gives))
        });
        Self {
            conditions: spec
                .match_conditions()
                .iter()
                .map(|it| compile(it.expression(), Gives::Bool))
                .collect(),
            validations: validations.collect(),
            annotations: spec
                .audit_annotations()
                .iter()
                .map(|it| compile(it.value_expression(), Gives::TextOrNull))
                .collect(),
            mutations: mutations.collect(),
            is_reinvoked: mutating.reinvocation_policy() == "IfNeeded",
            variables: compiler.finish(),
            reads: Reads::of(*spec),
            passes: Passes::default(),
        }
    }

    /// To conditions, `namespaceObject` is null.
    pub fn conditions(&self, inputs: Inputs, work: &Work) -> Conditions {
        let (null, mut found) = (Input::null(), Conditions::default());
        let mut evaluator =
            Evaluator::new(&self.variables, Inputs { namespace: &null, ..inputs }, work);
        for condition in &self.conditions {
            let mut result = evaluator.condition(condition).result;
            let is_stopped = evaluator.is_past(COST_OF_CONDITIONS);
            if is_stopped {
                found = Conditions::default();
                result = evaluator.settle(COST_OF_CONDITIONS).and(result);
            }
            match result {
                Ok(holds) => found.excludes |= !holds,
                Err(Failure::Error(why)) => {
                    _ = found.failure.get_or_insert_with(|| about(condition, &why))
                }
                Err(Failure::Unknown(why)) => {
                    _ = found.doubt.get_or_insert_with(|| about(condition, why))
                }
            }
            if is_stopped {
                break;
            }
        }
        Conditions { met_placeholder: evaluator.met_placeholder, ..found }
    }
}
