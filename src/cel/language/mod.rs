//! CEL as Kubernetes has it. The `cel` crate parses and evaluates. Types, Kubernetes' libraries
//! and the limits on work are here.
//!
//! parse → expand macros → check types → add billing and metering → evaluate

mod billing;
mod budget;
mod checker;
mod constants;
pub(crate) mod cost;
pub(crate) mod dialect;
mod library;
mod macros;
mod metering;
mod parse;
pub(crate) mod policy;
mod program;
mod shared;
mod signatures;
mod trail;
mod tree;
pub(crate) mod types;
mod value;

use std::collections::BTreeMap;
use std::fmt;

pub(crate) use budget::Budget;
use cel::IdedExpr;
pub(crate) use checker::Environment;
use dialect::Dialect;
pub(crate) use program::{CompiledRule, Operands, Outcome};
use types::Type;

use super::rule::Rule;
use super::schema::Schema;
use crate::model::work;

/// Why an expression has no program. Each completes "the expression …".
#[derive(Clone, Debug)]
pub(crate) enum Problem {
    /// The server refuses it.
    Wrong(String),
    /// The server refuses it too, but only when it makes a program of it.
    Unbuildable(String),
    /// The server may well take it.
    TooComplex,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Wrong(message) | Self::Unbuildable(message) => message,
            Self::TooComplex => "is longer or nests deeper than kubeverdict reads",
        })
    }
}

/// The type of each node that the user wrote, by its id.
type Types<'s> = BTreeMap<u64, Type<'s>>;

/// An expression whose types fit together.
pub(crate) struct Checked<'s> {
    tree: IdedExpr,
    pub result: Type<'s>,
    pub uses_old_self: bool,
    /// Whether the server knows a type in it that we do not.
    has_unknown_part: bool,
    types: Types<'s>,
}

/// The `work` of checking any expression, and that for each of its bytes. `parse` pays for its tokens.
const CHECKING: usize = 10_000;
const CHECKING_A_BYTE: usize = 200;

/// The result must plainly be of one of the `wanted` types, if there are any.
pub(crate) fn check<'s>(
    source: &str,
    wanted: &[Type],
    environment: &Environment<'s>,
) -> Result<Checked<'s>, Problem> {
    if !work::afford(1, CHECKING) || !work::afford(source.len(), CHECKING_A_BYTE) {
        return Err(Problem::TooComplex);
    }
    let mut tree = parse::parse(source)?;
    macros::expand(&mut tree, environment.dialect)?;
    parse::limit_depth(&tree)?;
    let checked = checker::check(tree, environment).map_err(Problem::Wrong)?.giving(wanted)?;
    constants::check_late(&checked.tree, environment.dialect.release)
        .map_err(Problem::Unbuildable)?;
    Ok(checked)
}

impl Checked<'_> {
    fn giving(mut self, wanted: &[Type]) -> Result<Self, Problem> {
        if matches!(self.result, Type::Open) && !self.has_unknown_part {
            self.result = Type::Dyn;
        }
        if wanted.is_empty() || wanted.iter().any(|wanted| self.result.is_exactly(wanted)) {
            return Ok(self);
        }
        let found = match self.result {
            Type::Dyn if wanted.iter().any(|wanted| matches!(wanted, Type::Bool)) => {
                "its type is known only when it runs; add \"== true\"".into()
            }
            Type::Dyn => {
                "its type is known only when it runs; convert it, as with string(…)".into()
            }
            other => format!("gives {other}"),
        };
        Err(Problem::Wrong(format!(
            "must give {}, but {found}",
            crate::model::wording::listed(wanted, "or")
        )))
    }
}

/// Checks the `rule` or the `messageExpression` of a rule about values of `schema`.
pub(crate) fn check_in_rule<'s>(
    source: &str,
    wanted: Type,
    rule: &Rule,
    schema: &'s Schema,
    dialect: Dialect,
) -> Result<Checked<'s>, Problem> {
    let own = Type::of_schema(schema)
        .ok_or_else(|| Problem::Wrong("is about a field that has no type".into()))?;
    let old = if rule.optional_old_self { Type::optional(own.clone()) } else { own.clone() };
    let environment =
        Environment { names: vec![("self", own), ("oldSelf", old)], variables: &[], dialect };
    check(source, &[wanted], &environment).map_err(|problem| match problem {
        // Only built-in kinds tell the two apart.
        Problem::Unbuildable(message) => Problem::Wrong(message),
        other => other,
    })
}
