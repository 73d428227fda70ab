//! Rewrites a checked expression for the `cel` crate to run: work is paid for before it is done,
//! and the calls whose meaning differs in Kubernetes go to our own functions.

use std::mem::take;
use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::types::Type;
use super::{Problem, Types, library, macros, parse, tree};
use crate::cel::text::pattern::Pattern;

/// These take time for all that a list holds. For others, a shared list costs nothing to pass.
const READS_ALL: &str = "_+_ flatten format reverse slice unwrapOpt @keys @merge";
/// The time or the result of these grows with the product of their operands.
const MULTIPLIES: &str = "indexOf join lastIndexOf replace";
/// Ours take the place of the crate's.
const REPLACED: &str = "bool contains duration format string timestamp";
/// Of a policy's other inputs, only parts can be.
const MAY_BE_UNKNOWN: &str = "authorizer params";
const MAYBE: &str = "@maybe";
/// The variable that holds the server's release.
pub(super) const RELEASE: &str = "@release";
/// These do nothing with their operands but test them or pass one on.
const PASSES: [&str; 5] = [
    operators::CONDITIONAL,
    operators::LOGICAL_AND,
    operators::LOGICAL_OR,
    operators::LOGICAL_NOT,
    operators::NOT_STRICTLY_FALSE,
];

pub(super) struct Meter<'t> {
    pub types: &'t Types<'t>,
    /// The constant regular expressions, which become variables.
    pub patterns: Vec<Arc<Pattern>>,
    /// Whether it has a function that differs between releases.
    pub needs_release: bool,
    /// Whether its inputs have no schema, and may be unknown.
    pub is_policy: bool,
}

impl Meter<'_> {
    /// `node` has been through `billing`.
    pub fn add(&mut self, node: &mut IdedExpr) -> Result<(), Problem> {
        if let Expr::Call(call) = &node.expr {
            // The crate would evaluate the fallback even where it is not needed.
            match call.func_name.as_str() {
                "or" => macros::rewrite(node, "cel.bind(__t, T, __t.hasValue() ? __t : A)")?,
                "orValue" => {
                    macros::rewrite(node, "cel.bind(__t, T, __t.hasValue() ? __t.value() : A)")?
                }
                _ => {}
            }
        }
        for child in tree::children_mut(node) {
            self.add(child)?;
        }
        let has_odd_keys = match tree::type_of(node, self.types) {
            Type::Map(key, _) => !is_key(key),
            _ => false,
        };
        match &mut node.expr {
            Expr::Call(call) if PASSES.contains(&call.func_name.as_str()) => {}
            Expr::Call(call) if library::is_fee(&call.func_name) => {}
            Expr::Call(call) => node.expr = self.call(take(call)).expr,
            Expr::Comprehension(fold) => self.fold(fold),
            Expr::Select(select)
                if self.is_policy && (select.test || self.is_optional(&select.operand)) =>
            {
                let function = if select.test { "@has" } else { MAYBE };
                let operands = vec![take(&mut *select.operand), tree::text(&select.field)];
                node.expr = tree::call(function, None, operands).expr;
            }
            Expr::Ident(name)
                if self.is_policy && is_among(MAY_BE_UNKNOWN, name.trim_start_matches('.')) =>
            {
                tree::pass_through("@known", node, &[]);
            }
            // No such function is declared, so a rule that builds these is left unchecked.
            Expr::Struct(_) => *node = tree::call("@message", None, Vec::new()),
            Expr::Map(_) if has_odd_keys => *node = tree::call("@map", None, Vec::new()),
            Expr::List(_) | Expr::Map(_) => {
                tree::children_mut(node).into_iter().for_each(|item| self.charge("@copy", item));
                if matches!(node.expr, Expr::Map(_)) {
                    tree::pass_through("@hash", node, &[]);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Passes the value through a function that charges for its size.
    fn charge(&self, function: &str, node: &mut IdedExpr) {
        let is_paid_for = match &node.expr {
            _ if function == "@count" => false,
            Expr::Literal(LiteralValue::Bytes(_)) => false,
            Expr::Literal(_) => tree::literal_text(node).is_none_or(|text| text.len() < 64),
            Expr::List(_) => function == "@copy",
            // The crate appends in place only to a bare accumulator.
            _ => tree::is_accumulator(node) || tree::type_of(node, self.types).is_scalar(),
        };
        if !is_paid_for {
            tree::pass_through(function, node, &[]);
        }
    }

    fn call(&mut self, mut call: CallExpr) -> IdedExpr {
        if let Some(argument) =
            tree::pattern_place(&call).and_then(|place| call.args.get_mut(place))
            && let Some(source) = tree::literal_text(argument)
        {
            self.patterns.push(Pattern::shared(source));
            *argument = tree::name(&pattern_name(self.patterns.len() - 1));
        }
        let (is_member, looks_up) = (call.target.is_some(), tree::looks_up(&call));
        let name = call.func_name.as_str();
        let mut operands: Vec<IdedExpr> =
            call.target.map(|target| *target).into_iter().chain(call.args).collect();
        let appends = operands.first().is_some_and(tree::is_accumulator);
        let fee = match name {
            "lists.range" => "@count",
            _ if is_among(READS_ALL, name) && !appends => "@read",
            _ => "@copy",
        };
        // Looking into a list or a map does not copy it, and a comparison pays for itself.
        if !matches!(name, operators::EQUALS | operators::NOT_EQUALS) {
            operands.iter_mut().skip(looks_up.into()).for_each(|operand| self.charge(fee, operand));
        }
        if matches!(name, "url" | "isURL") {
            self.needs_release = true;
            operands.push(tree::name(RELEASE));
        }
        match (name, &mut operands[..]) {
            _ if !self.is_policy => {}
            (_, [holder, _])
                if looks_up && (name != operators::INDEX || self.is_optional(holder)) =>
            {
                return tree::call(MAYBE, None, operands);
            }
            // The crate would add the keys of a map to a list.
            (operators::ADD, [_, other])
                if !appends && tree::type_of(other, self.types).is_dynamic() =>
            {
                tree::pass_through("@addend", other, &[]);
            }
            _ => {}
        }
        redirect(name, is_member, operands)
    }

    fn is_optional(&self, node: &IdedExpr) -> bool {
        matches!(tree::type_of(node, self.types), Type::Optional(_))
            || matches!(&node.expr, Expr::Call(call) if call.func_name == MAYBE)
    }

    fn fold(&self, fold: &mut ComprehensionExpr) {
        self.charge("@copy", &mut fold.accu_init);
        let effort = tree::node_count(&fold.loop_step) + tree::node_count(&fold.loop_cond);
        // `all` and `exists` go on after an error in a step, but not after one in the condition.
        for (part, fee) in [(&mut fold.iter_range, "@loop"), (&mut fold.loop_cond, "@step")] {
            if let Expr::Call(call) = &mut part.expr
                && call.func_name == fee
            {
                call.args.push(tree::int(effort));
            }
        }
        // Each item is copied.
        if !matches!(fold.iter_range.expr, Expr::List(_)) {
            tree::pass_through("@items", &mut fold.iter_range, &[]);
        }
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// The crate's maps take no other keys.
fn is_key(own: &Type) -> bool {
    own.is_dynamic() || matches!(own, Type::Bool | Type::Int | Type::Uint | Type::String)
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

/// The call, of our own function where the crate's would not do.
fn redirect(name: &str, is_member: bool, mut operands: Vec<IdedExpr>) -> IdedExpr {
    let build = |name: &str, mut operands: Vec<IdedExpr>| {
        let target = (is_member && !operands.is_empty()).then(|| operands.remove(0));
        tree::call(name, target, operands)
    };
    let ours = format!("@{name}");
    match (name, &mut operands[..]) {
        (operators::EQUALS, _) => build("@equal", operands),
        (operators::NOT_EQUALS, _) => build("@unequal", operands),
        (operators::IN, _) => build("@among", operands),
        _ if is_among(REPLACED, name) => build(&ours, operands),
        ("double" | "uint", _) => build(name, vec![build(&ours, operands)]),
        ("indexOf" | "lastIndexOf", [_, _, _]) => build(&ours, operands),
        // Without a zone, the parts of a time are those of UTC.
        (_, [time]) if name.starts_with("get") => {
            tree::pass_through("@utc", time, &[]);
            build(name, operands)
        }
        (_, [_, zone]) if name.starts_with("get") => {
            tree::pass_through("@zone", zone, &[]);
            build(name, operands)
        }
        _ if is_among(MULTIPLIES, name) => {
            let each = |index| {
                tree::call(operators::INDEX, None, vec![tree::name("@operands"), tree::int(index)])
            };
            let result = build(name, (0..operands.len()).map(each).collect());
            tree::bind(
                "@operands",
                tree::call("@product", None, vec![tree::list(operands)]),
                result,
            )
        }
        _ => build(name, operands),
    }
}
