//! A rule of a definition, ready to run.

use std::cell::OnceCell;
use std::sync::Arc;

use cel::common::types::{CelBool, CelOptional, CelString};
use cel::common::value::Val;
use cel::{Context, ExecutionError, IdedExpr};

use super::budget::{Budget, Stop, bill, spend};
use super::dialect::Dialect;
use super::library::{self, Special};
use super::metering::{self, Meter};
use super::types::Type;
use super::{Checked, Problem, Types, billing, check_in_rule, tree, value};
use crate::cel::rule::Rule;
use crate::cel::schema::Schema;
use crate::cel::text::pattern::Pattern;
use crate::model::cluster::Release;
use crate::model::document::Cursor;
use crate::model::wording::quoted;

/// The evaluator's frames are large.
const DEEPEST: usize = 112;
/// The effort of starting any program.
const STARTING: usize = 10;
const LONGEST_MESSAGE: usize = 5 << 10;

pub(crate) struct CompiledRule {
    condition: Program,
    message: Option<Program>,
    is_transition: bool,
    optional_old_self: bool,
}

#[derive(Clone)]
pub(crate) enum Outcome {
    Holds,
    /// With the message that `messageExpression` gave.
    Broken(Option<String>),
    /// An error at run time, which the server takes for a refusal.
    Fails(String),
    /// It costs more than the server allows, which is a refusal too.
    TooCostly,
    /// Completes "the rule …".
    Unknown(&'static str),
}

const TOO_MUCH_WORK: Outcome =
    Outcome::Unknown("needs more work than kubeverdict allows, so later rules were skipped too");

impl Outcome {
    /// Of paying for a look at that many rules, whether they then run or not.
    pub fn of_meeting(rules: usize, budget: &mut Budget) -> Self {
        budget.allow(|| spend(rules)).map_or(TOO_MUCH_WORK, |_| Self::Holds)
    }
}

/// `self` and `oldSelf`, converted when a rule first needs them.
pub(crate) struct Operands<'a> {
    sources: [Option<Cursor<'a>>; 2],
    values: [OnceCell<Option<Box<dyn Val>>>; 2],
    schema: &'a Schema,
}

impl<'a> Operands<'a> {
    pub(crate) fn new(new: Cursor<'a>, old: Option<Cursor<'a>>, schema: &'a Schema) -> Self {
        Self { sources: [Some(new), old], values: Default::default(), schema }
    }

    fn get(&self, index: usize) -> Option<Box<dyn Val>> {
        let convert = || Some(value::convert((*self.sources.get(index)?)?, self.schema));
        self.values.get(index)?.get_or_init(convert).clone()
    }
}

impl CompiledRule {
    pub(crate) fn new(rule: &Rule, schema: &Schema) -> Result<Self, Problem> {
        let check = |source, wanted| check_in_rule(source, wanted, rule, schema, Dialect::stored());
        let condition = check(&rule.source, Type::Bool)?;
        Ok(Self {
            is_transition: condition.uses_old_self,
            condition: Program::new(condition)?,
            message: check(&rule.message_source, Type::String).and_then(Program::new).ok(),
            optional_old_self: rule.optional_old_self,
        })
    }

    /// Whether it compares with the old value.
    pub fn is_transition(&self) -> bool {
        self.is_transition
    }

    /// Whether releases may differ in its outcome.
    pub fn needs_release(&self) -> bool {
        self.message.iter().chain([&self.condition]).any(|program| program.needs_release)
    }

    pub fn evaluate(&self, operands: &Operands, release: Release, budget: &mut Budget) -> Outcome {
        let run = |program: &Program, budget: &mut Budget| {
            let old = program.uses_old_self.then(|| operands.get(1)).flatten();
            let old = if self.optional_old_self {
                Some(Box::new(CelOptional::from(old)) as Box<dyn Val>)
            } else {
                old
            };
            let release = program.needs_release.then(|| Box::new(Special::Release(release)) as _);
            let variables =
                [("self", operands.get(0)), ("oldSelf", old), (metering::RELEASE, release)];
            budget.allow(|| program.run(variables))
        };
        match run(&self.condition, budget) {
            Err(Stop::Cost) => Outcome::TooCostly,
            Err(Stop::Effort) => TOO_MUCH_WORK,
            Err(Stop::Range) => Outcome::Unknown(
                "meets a value too large for kubeverdict, so later rules were skipped too",
            ),
            Ok(Err(ExecutionError::UndeclaredReference(_))) => {
                Outcome::Unknown("uses something that only a server can run")
            }
            Ok(Err(error)) => Outcome::Fails(explain(&error)),
            Ok(Ok(result)) if result.equals(&CelBool::from(true)) => Outcome::Holds,
            Ok(Ok(_)) => {
                let computed =
                    self.message.as_ref().and_then(|message| run(message, budget).ok()?.ok());
                let text = computed
                    .as_ref()
                    .and_then(|text| text.downcast_ref::<CelString>())
                    .map(|text| text.trim());
                let is_usable = |text: &&str| {
                    (1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains(char::is_control)
                };
                Outcome::Broken(text.filter(is_usable).map(String::from))
            }
        }
    }
}

/// Whether an expression of constants is sure to end in an error.
pub(super) fn fails(tree: IdedExpr) -> bool {
    let Ok(program) = Program::of(tree, &Types::new(), false) else { return false };
    matches!(Budget::default().allow(|| program.run([])), Ok(Err(_)))
}

pub(super) struct Program {
    tree: IdedExpr,
    /// What every run takes.
    cost: usize,
    effort: usize,
    patterns: Vec<Arc<Pattern>>,
    uses_old_self: bool,
    needs_release: bool,
}

impl Program {
    fn new(checked: Checked) -> Result<Self, Problem> {
        Ok(Self {
            uses_old_self: checked.uses_old_self,
            ..Self::of(checked.tree, &checked.types, false)?
        })
    }

    pub fn of_policy(checked: Checked) -> Result<Self, Problem> {
        Self::of(checked.tree, &checked.types, true)
    }

    fn of(mut tree: IdedExpr, types: &Types, is_policy: bool) -> Result<Self, Problem> {
        let cost = billing::add(&mut tree, types);
        metering::add_zeros(&mut tree, types)?;
        let mut meter = Meter { types, patterns: Vec::new(), needs_release: false, is_policy };
        meter.add(&mut tree)?;
        if !tree::is_within(&tree, DEEPEST) {
            return Err(Problem::TooComplex);
        }
        let Meter { patterns, needs_release, .. } = meter;
        let effort = STARTING + tree::node_count(&tree);
        Ok(Self { tree, cost, effort, patterns, uses_old_self: false, needs_release })
    }

    pub fn run<const N: usize>(
        &self,
        variables: [(&str, Option<Box<dyn Val>>); N],
    ) -> Result<Box<dyn Val>, ExecutionError> {
        bill(self.cost)?;
        spend(
            self.effort
                + variables
                    .iter()
                    .flat_map(|(_, value)| value)
                    .map(|own| value::weight(own.as_ref(), false))
                    .sum::<usize>(),
        )?;
        let mut context = Context::with_env(library::environment());
        for (name, value) in variables {
            if let Some(value) = value {
                library::readable(value.as_ref())?;
                context.add_variable_as_val(name, value);
            }
        }
        for (index, pattern) in self.patterns.iter().enumerate() {
            context.add_variable_as_val(
                metering::pattern_name(index),
                Box::new(Special::Pattern(pattern.clone())),
            );
        }
        Ok(cel::Value::resolve_val(&self.tree, &context)?.into_owned())
    }
}

/// The crate's own text would show the values.
pub(super) fn explain(error: &ExecutionError) -> String {
    match error {
        ExecutionError::NoSuchKey(key) => format!("has no {}", quoted(key)),
        ExecutionError::IndexOutOfBounds(_) => "has too few items".into(),
        ExecutionError::FunctionError { function, .. } => {
            format!("has a value that {function} cannot read")
        }
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => {
            "leads to a division by zero".into()
        }
        ExecutionError::Overflow(..) => "leads to a number that is too large".into(),
        _ => "has a value of an unexpected type".into(),
    }
}
