//! A rule of a definition, ready to run.

use std::cell::OnceCell;
use std::sync::Arc;

use cel::common::types::{CelBool, CelOptional, CelString};
use cel::common::value::Val;
use cel::{Context, ExecutionError, IdedExpr};

use super::budget::{Budget, spend};
use super::dialect::Dialect;
use super::library::{self, Special};
use super::types::Type;
use super::{Checked, Problem, check_in_rule, metering, tree, value};
use crate::custom::rule::Rule;
use crate::custom::schema::Schema;
use crate::custom::text::pattern::Pattern;
use crate::document::Cursor;
use crate::wording::quoted;

/// The evaluator's frames are large.
const DEEPEST: usize = 96;
const LONGEST_MESSAGE: usize = 5 << 10;

pub(crate) struct CompiledRule {
    condition: Program,
    message: Option<Program>,
    is_transition: bool,
    optional_old_self: bool,
}

pub(crate) enum Outcome {
    Holds,
    /// With the message that `messageExpression` gave.
    Broken(Option<String>),
    /// An error at run time, which the server takes for a refusal.
    Fails(String),
    /// Completes "the rule …".
    Unknown(&'static str),
}

/// `self` and `oldSelf`, converted when a rule first needs them.
pub(crate) struct Operands<'a> {
    sources: [Option<Cursor<'a>>; 2],
    values: [OnceCell<Option<Box<dyn Val>>>; 2],
    schema: &'a Schema,
}

impl<'a> Operands<'a> {
    pub(in crate::custom) fn new(
        new: Cursor<'a>,
        old: Option<Cursor<'a>>,
        schema: &'a Schema,
    ) -> Self {
        Self { sources: [Some(new), old], values: Default::default(), schema }
    }

    fn get(&self, index: usize) -> Option<Box<dyn Val>> {
        let convert = || Some(value::convert((*self.sources.get(index)?)?, self.schema));
        self.values.get(index)?.get_or_init(convert).clone()
    }
}

impl CompiledRule {
    pub(in crate::custom) fn new(rule: &Rule, schema: &Schema) -> Result<Self, Problem> {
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

    pub fn evaluate(&self, operands: &Operands, budget: &mut Budget) -> Outcome {
        let run = |program: &Program, budget: &mut Budget| {
            let old = program.uses_old_self.then(|| operands.get(1)).flatten();
            let old = if self.optional_old_self {
                Some(Box::new(CelOptional::from(old)) as Box<dyn Val>)
            } else {
                old
            };
            budget.allow(|| program.run([("self", operands.get(0)), ("oldSelf", old)]))
        };
        match run(&self.condition, budget) {
            None => Outcome::Unknown(
                "needs more work than the budget allows, so later rules were skipped too",
            ),
            Some(Err(ExecutionError::UndeclaredReference(_))) => {
                Outcome::Unknown("uses a function that only a server can run")
            }
            Some(Err(error)) => Outcome::Fails(explain(&error)),
            Some(Ok(result)) if result.equals(&CelBool::from(true)) => Outcome::Holds,
            Some(Ok(_)) => {
                let computed = self.message.as_ref().and_then(|message| run(message, budget)?.ok());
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

struct Program {
    tree: IdedExpr,
    size: usize,
    patterns: Vec<Arc<Pattern>>,
    uses_old_self: bool,
}

impl Program {
    fn new(checked: Checked) -> Result<Self, Problem> {
        let Checked { mut tree, uses_old_self, types, .. } = checked;
        metering::add_zeros(&mut tree, &types)?;
        let (size, mut patterns) = (tree::node_count(&tree), Vec::new());
        metering::meter(&mut tree, &mut patterns)?;
        let fits = tree::is_within(&tree, DEEPEST);
        fits.then_some(Self { tree, size, patterns, uses_old_self }).ok_or(Problem::TooComplex)
    }

    fn run(
        &self,
        variables: [(&str, Option<Box<dyn Val>>); 2],
    ) -> Result<Box<dyn Val>, ExecutionError> {
        spend(self.size)?;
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
fn explain(error: &ExecutionError) -> String {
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
