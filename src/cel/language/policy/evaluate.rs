//! Runs a policy's expressions on one set of inputs.
//!
//! The server evaluates a variable when it is first read. Here those that an expression names run
//! before it, so that no evaluation nests in another. Their errors and costs count only once read.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use cel::ExecutionError;
use cel::common::types::{CelBool, CelString};
use cel::common::value::Val;
use serde_json::Value;

use super::input::way_back;
use super::{Expression, Input, Variables, output};
use crate::cel::language::budget::{self, Stop, spend};
use crate::cel::language::library::Special;
use crate::cel::language::shared::{Form, Shared};
use crate::cel::language::trail::{self, Gap, Role, Step, Trail};
use crate::cel::language::value::weight;
use crate::cel::language::{metering, program};
use crate::model::cluster::Release;

/// The effort of handing an expression its inputs.
const PREPARING: usize = 40;

/// Why an expression has no value. Each text completes "the expression …".
#[derive(Clone)]
pub(crate) enum Failure {
    /// It fails on the server too.
    Error(String),
    Unknown(&'static str),
}

/// What all policies together may take of our time, for one object.
pub(crate) struct Work {
    effort: Cell<usize>,
    release: Release,
    /// Whether the server counts the cost of Kubernetes' own functions, as we do.
    bills_libraries: bool,
}

impl Work {
    pub const TOO_MUCH: &str = "needs more work than kubeverdict allows";

    pub fn new(release: Release, bills_libraries: bool) -> Self {
        Self { effort: budget::EFFORT_FOR_ONE_OBJECT.into(), release, bills_libraries }
    }

    /// False from the first time that too little is left.
    pub fn afford(&self, effort: usize) -> bool {
        self.effort.set(self.effort.get().saturating_sub(effort));
        self.effort.get() > 0
    }

    fn past(&self, limit: usize, calls_library: bool) -> Failure {
        match self.bills_libraries || !calls_library {
            true => Failure::Error(format!("takes the cost past the limit of {limit}")),
            false => Failure::Unknown("may cost more than this release allows"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub object: &'a Input,
    pub old_object: &'a Input,
    pub request: &'a Input,
    pub namespace: &'a Input,
    pub params: &'a Input,
}

pub(crate) struct Evaluation<T> {
    pub result: Result<T, Failure>,
    place: Option<Place>,
    cost: usize,
    /// The variables that it read.
    read: Vec<usize>,
    met_placeholder: bool,
}

#[derive(Clone, Copy)]
struct Place {
    step: Step,
    /// The item in which it lies need not be the one that mattered.
    is_blurred: bool,
}

pub(crate) struct Evaluator<'a> {
    variables: &'a Variables,
    inputs: Inputs<'a>,
    work: &'a Work,
    values: BTreeMap<usize, Evaluation<Box<dyn Val>>>,
    billed: BTreeSet<usize>,
    cost: usize,
    calls_library: bool,
    /// Whether any expression has read a text with a `PLACEHOLDER`.
    pub met_placeholder: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a Variables, inputs: Inputs<'a>, work: &'a Work) -> Self {
        let (values, billed, cost, calls_library, met_placeholder) = Default::default();
        Self { variables, inputs, work, values, billed, cost, calls_library, met_placeholder }
    }

    pub fn condition(&mut self, expression: &Expression) -> Evaluation<bool> {
        self.evaluate(expression, |value| Ok(value.equals(&CelBool::from(true))))
    }

    /// Empty for null.
    pub fn text(&mut self, expression: &Expression) -> Evaluation<String> {
        self.evaluate(expression, |value| {
            Ok(value.downcast_ref::<CelString>().map_or("", CelString::inner).trim().into())
        })
    }

    /// None for a patch that the server drops the connection over.
    pub fn json(&mut self, expression: &Expression) -> Evaluation<Option<Value>> {
        self.evaluate(expression, |value| output::to_json(output::bounded(value)?.as_ref()))
    }

    /// Fails if all that has run, since the last call, has cost more than `limit`.
    pub fn settle(&mut self, limit: usize) -> Result<(), Failure> {
        if std::mem::take(&mut self.cost) > limit {
            Err(self.work.past(limit, self.calls_library))
        } else {
            Ok(())
        }
    }

    /// Whether the server would have stopped by now.
    pub fn is_past(&self, limit: usize) -> bool {
        self.cost > limit
    }

    /// The keys and indexes that lead to the part of the object that decided, as far as is known.
    pub fn place_of<T>(&self, evaluation: &Evaluation<T>) -> Vec<String> {
        let object = self.inputs.object.0.as_ref();
        let place = evaluation.place.filter(|_| self.work.afford(weight(object, true) / 10));
        let Some(Place { step, is_blurred }) = place else { return Vec::new() };
        let way = way_back(object, step).unwrap_or_default().into_iter().rev();
        way.take_while(|key| !is_blurred || key.parse::<usize>().is_err()).collect()
    }

    fn evaluate<T>(
        &mut self,
        expression: &Expression,
        read: impl FnOnce(Box<dyn Val>) -> Result<T, Failure>,
    ) -> Evaluation<T> {
        let (mut needed, mut named) = (BTreeMap::new(), vec![expression]);
        while let Some(user) = named.pop() {
            self.calls_library |= user.traits.calls_library;
            for index in user.traits.needs.values().filter(|it| !self.values.contains_key(it)) {
                let variable = self.variables.0.get(*index);
                named.extend(variable.filter(|it| needed.insert(*index, *it).is_none()));
            }
        }
        for (index, variable) in needed {
            let value = self.run(variable, output::bounded);
            self.values.insert(index, value);
        }
        let evaluation = self.run(expression, read);
        let mut unbilled = evaluation.read.clone();
        self.cost = self.cost.saturating_add(evaluation.cost);
        self.met_placeholder |= evaluation.met_placeholder;
        while let Some(index) = unbilled.pop() {
            if let Some(variable) = self.values.get(&index).filter(|_| self.billed.insert(index)) {
                self.cost = self.cost.saturating_add(variable.cost);
                self.met_placeholder |= variable.met_placeholder;
                unbilled.extend(&variable.read);
            }
        }
        evaluation
    }

    fn run<T>(
        &self,
        expression: &Expression,
        read: impl FnOnce(Box<dyn Val>) -> Result<T, Failure>,
    ) -> Evaluation<T> {
        let program = match &expression.program {
            Ok(program) => program,
            Err(why) => {
                let (place, cost, read, met_placeholder) = Default::default();
                let result = Err(Failure::Unknown(why));
                return Evaluation { result, place, cost, read, met_placeholder };
            }
        };
        let Inputs { object, old_object, request, namespace, params } = self.inputs;
        let task = || {
            spend(PREPARING)?;
            let value = program.run([
                ("object", Some(object.0.clone())),
                ("oldObject", Some(old_object.0.clone())),
                ("request", Some(request.0.clone())),
                ("namespaceObject", Some(namespace.0.clone())),
                ("params", Some(params.0.clone())),
                ("authorizer", Some(Input::unknown("depends on the authorizer").0)),
                ("variables", Some(self.variables_of(expression)?)),
                (metering::RELEASE, Some(Box::new(Special::Release(self.work.release)))),
            ]);
            value.map(read)
        };
        let ((outcome, cost), trail) = trail::follow(|| budget::measure(&self.work.effort, task));
        self.conclude(expression, outcome, cost, &trail)
    }

    fn variables_of(&self, expression: &Expression) -> Result<Box<dyn Val>, ExecutionError> {
        let (mut keys, mut values) = (Vec::new(), Vec::<Box<dyn Val>>::new());
        for (name, index) in &expression.traits.needs {
            keys.push(CelString::from(name.clone()));
            values.push(match self.values.get(index).map(|variable| &variable.result) {
                Some(Ok(value)) => {
                    spend(1 + weight(value.as_ref(), false)).map(|()| value.clone())?
                }
                Some(Err(Failure::Unknown(why))) => {
                    Box::new(Special::Unknown(Gap { why, is_there: true }))
                }
                Some(Err(Failure::Error(_))) | None => Box::new(Special::Unreadable),
            });
        }
        Ok(Box::new(Shared::new(Form::Map, keys, values, None).in_role(Role::Variables)))
    }

    fn conclude<T>(
        &self,
        expression: &Expression,
        outcome: Result<Result<Result<T, Failure>, ExecutionError>, Stop>,
        cost: usize,
        trail: &Trail,
    ) -> Evaluation<T> {
        let named: Vec<usize> = expression.traits.needs.values().copied().collect();
        let read: Vec<usize> =
            trail.variables.iter().filter_map(|&it| named.get(it).copied()).collect();
        let at = |step: Option<Step>| {
            step.map(|step| Place { step, is_blurred: expression.traits.reads_on })
        };
        let variable = trail.last_variable.and_then(|it| self.values.get(named.get(it)?)?.place);
        let mut place = variable.or(at(trail.last));
        let is_sure = !trail.is_misled && !expression.traits.hides_errors;
        let result = match (outcome, trail.doubt) {
            (Err(Stop::Effort), _) => Err(Failure::Unknown(Work::TOO_MUCH)),
            (Err(Stop::Range), _) => {
                Err(Failure::Unknown("meets a value too large for kubeverdict"))
            }
            (Ok(Ok(Ok(value))), doubt) if is_sure || doubt.is_none() => Ok(value),
            (_, Some(why)) => Err(Failure::Unknown(why)),
            (Err(Stop::Cost), None) => {
                Err(self.work.past(budget::COST_OF_ONE_EXPRESSION, expression.traits.calls_library))
            }
            (Ok(Ok(result)), None) => result,
            (Ok(Err(ExecutionError::UndeclaredReference(_))), None) => {
                Err(Failure::Unknown("uses something that only a server can run"))
            }
            (Ok(Err(error)), None) => {
                let mut variables = read.iter().filter_map(|index| self.values.get(index));
                let failed = variables.find_map(|it| Some((it.result.as_ref().err()?, it.place)));
                match (&error, failed) {
                    (ExecutionError::FunctionError { function, .. }, Some((failure, own)))
                        if function == "CEL" =>
                    {
                        place = own.or(place);
                        Err(failure.clone())
                    }
                    (ExecutionError::NoSuchKey(key), _) => {
                        place =
                            trail.last_miss.map(|step| Place { step, is_blurred: false }).or(place);
                        Err(Failure::Error(missing(key, &expression.source)))
                    }
                    _ => Err(Failure::Error(format!(
                        "meets an object that {}",
                        program::explain(&error)
                    ))),
                }
            }
        };
        Evaluation { result, place, cost, read, met_placeholder: trail.met_placeholder }
    }
}

/// A key that the expression has computed may be a secret.
fn missing(key: &str, source: &str) -> String {
    match source.contains(key) {
        true => format!("reads {}, which is not there", crate::model::wording::quoted(key)),
        false => "reads a key that is not there".into(),
    }
}
