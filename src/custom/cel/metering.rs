//! Rewrites a checked expression for the `cel` crate to run: work is paid for before it is done,
//! and the calls whose meaning differs in Kubernetes go to our own functions.

use std::mem::take;
use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::types::Type;
use super::{Problem, Types, macros, parse, signatures, tree};
use crate::custom::text::pattern::Pattern;

/// These take time for all that a list holds. For others, a shared list costs nothing to pass.
const READS_ALL: &str = "_+_ flatten format isSorted max min reverse slice sort sum unwrapOpt @keys @merge @sortByAssociatedKeys";
/// The time or the result of these grows with the product of their operands.
const MULTIPLIES: &str = "contains distinct indexOf join lastIndexOf replace";
/// These do nothing with their operands but test them or pass one on.
const PASSES: [&str; 5] = [
    operators::CONDITIONAL,
    operators::LOGICAL_AND,
    operators::LOGICAL_OR,
    operators::LOGICAL_NOT,
    operators::NOT_STRICTLY_FALSE,
];

/// `patterns` gets the constant regular expressions, which become variables.
pub(super) fn meter(node: &mut IdedExpr, patterns: &mut Vec<Arc<Pattern>>) -> Result<(), Problem> {
    if let Expr::Call(call) = &mut node.expr {
        unqualify(call);
        // The crate would evaluate the fallback even where it is not needed.
        match call.func_name.as_str() {
            "or" => macros::rewrite(node, "cel.bind(__t, T, __t.hasValue() ? __t : A)")?,
            "orValue" => {
                macros::rewrite(node, "cel.bind(__t, T, __t.hasValue() ? __t.value() : A)")?
            }
            _ => {}
        }
    }
    let step_size = match &node.expr {
        Expr::Comprehension(fold) => {
            tree::node_count(&fold.loop_step) + tree::node_count(&fold.loop_cond)
        }
        _ => 0,
    };
    for child in tree::children_mut(node) {
        meter(child, patterns)?;
    }
    match &mut node.expr {
        Expr::Call(call) if PASSES.contains(&call.func_name.as_str()) => {}
        Expr::Call(call) => *node = meter_call(take(call), patterns),
        Expr::Comprehension(fold) => meter_fold(fold, step_size),
        // No such function is declared, so a rule that builds a protobuf message is left unchecked.
        Expr::Struct(_) => *node = tree::call("@message", None, Vec::new()),
        Expr::List(_) | Expr::Map(_) => {
            tree::children_mut(node).into_iter().for_each(|item| charge("@copy", item))
        }
        _ => {}
    }
    Ok(())
}

/// Gives each call of `sum` the zero of its type as an argument.
pub(super) fn add_zeros(node: &mut IdedExpr, types: &Types) -> Result<(), Problem> {
    if let Expr::Call(call) = &mut node.expr
        && call.func_name == "sum"
    {
        let zero = match types.get(&node.id) {
            Some(Type::Double) => "0.0",
            Some(Type::Uint) => "0u",
            Some(Type::Named(_)) => "duration('0')",
            _ => "0",
        };
        call.args.push(parse::parse(zero)?);
    }
    tree::children_mut(node).into_iter().try_for_each(|child| add_zeros(child, types))
}

pub(super) fn pattern_name(index: usize) -> String {
    format!("@pattern{index}")
}

/// Makes `sets.contains(…)` one name, and no call on `sets`.
fn unqualify(call: &mut CallExpr) {
    let prefix = call.target.as_deref().and_then(tree::dotted_name);
    let name = prefix.map(|prefix| format!("{prefix}.{}", call.func_name));
    if let Some(name) = name.filter(|name| signatures::overloads(name).next().is_some()) {
        (call.func_name, call.target) = (name, None);
    }
}

/// Passes the value through a function that charges for its size.
fn charge(function: &str, node: &mut IdedExpr) {
    let is_paid_for = match &node.expr {
        Expr::Literal(LiteralValue::Bytes(_)) => false,
        Expr::Literal(_) => {
            function != "@count" && tree::literal_text(node).is_none_or(|text| text.len() < 64)
        }
        Expr::List(_) => function == "@copy",
        // The crate appends in place only to a bare accumulator.
        Expr::Ident(name) => name == "@result",
        _ => false,
    };
    if !is_paid_for {
        *node = tree::call(function, None, vec![take(node)]);
    }
}

fn meter_call(mut call: CallExpr, patterns: &mut Vec<Arc<Pattern>>) -> IdedExpr {
    let name = call.func_name.as_str();
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if is_among("matches find findAll")
        && let Some(argument) = call.args.get_mut(usize::from(call.target.is_none()))
        && let Some(source) = tree::literal_text(argument)
    {
        patterns.push(Pattern::shared(source));
        *argument = tree::name(&pattern_name(patterns.len() - 1));
    }
    let is_member = call.target.is_some();
    let mut operands: Vec<IdedExpr> =
        call.target.map(|target| *target).into_iter().chain(call.args).collect();
    let appends = matches!(operands.first(), Some(IdedExpr { expr: Expr::Ident(first), .. }) if first == "@result");
    let fee = match name {
        "lists.range" => "@count",
        _ if is_among(READS_ALL) && !appends => "@read",
        _ => "@copy",
    };
    // Looking into a list or a map does not copy it.
    let looks_up = matches!(name, operators::INDEX | operators::OPT_INDEX | operators::OPT_SELECT);
    operands.iter_mut().skip(usize::from(looks_up)).for_each(|operand| charge(fee, operand));
    let build = |name: &str, mut operands: Vec<IdedExpr>| {
        let target = (is_member && !operands.is_empty()).then(|| operands.remove(0));
        tree::call(name, target, operands)
    };
    match name {
        operators::EQUALS => build("@equal", operands),
        operators::NOT_EQUALS => {
            tree::call(operators::LOGICAL_NOT, None, vec![build("@equal", operands)])
        }
        operators::IN => build("@among", operands),
        "bool" | "duration" => build(&format!("@{name}"), operands),
        "string" => build(name, vec![tree::call("@spelt", None, operands)]),
        "indexOf" | "lastIndexOf" if operands.len() == 3 => build(&format!("@{name}"), operands),
        // Without a zone, the parts of a time are those of UTC.
        _ if name.starts_with("get") && operands.len() == 1 => {
            build(name, vec![tree::call("@utc", None, operands)])
        }
        _ if is_among(MULTIPLIES) => {
            let each = |index| {
                tree::call(operators::INDEX, None, vec![tree::name("@operands"), tree::int(index)])
            };
            let result = build(name, (0..operands.len()).map(each).collect());
            let fee = if name == "distinct" { "@square" } else { "@product" };
            tree::bind("@operands", tree::call(fee, None, vec![tree::list(operands)]), result)
        }
        _ => build(name, operands),
    }
}

fn meter_fold(fold: &mut ComprehensionExpr, step_size: usize) {
    charge("@copy", &mut fold.accu_init);
    if !matches!(&fold.iter_range.expr, Expr::List(list) if list.elements.is_empty()) {
        fold.iter_range =
            tree::call("@loop", None, vec![take(&mut fold.iter_range), tree::int(step_size)]);
    }
    // `all` and `exists` go on after an error in a step, but not after one in this condition.
    charge("@copy", &mut fold.loop_cond);
}
