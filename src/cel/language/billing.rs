//! Rewrites a checked expression to count its cost as the server counts it while it runs.
//!
//! What is known beforehand is summed, and billed once for each stretch that runs as a whole. What
//! depends on a value is billed by a function of `library::fees`, or by the function itself.

use std::mem::take;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, operators};

use super::types::Type;
use super::{Types, constants, tree};

const NEW_LIST: usize = 10;
const NEW_MAP: usize = 30;

/// Returns what every run of the expression costs, which is for the caller to bill.
pub(super) fn add(node: &mut IdedExpr, types: &Types) -> usize {
    Biller { types }.whole(node)
}

/// The fixed cost of a node.
#[derive(Clone, Copy, Default)]
struct Fixed {
    cost: usize,
    /// For a path such as `a.b[0]`, the fee for its start. The server waives it for a path that is
    /// a branch of `?:`, or an index.
    start: Option<usize>,
}

impl Fixed {
    fn of(cost: usize) -> Self {
        Self { cost, start: None }
    }
}

struct Biller<'t> {
    types: &'t Types<'t>,
}

impl Biller<'_> {
    fn type_of(&self, node: &IdedExpr) -> &Type<'_> {
        tree::type_of(node, self.types)
    }

    fn whole(&self, node: &mut IdedExpr) -> usize {
        let fixed = self.fixed(node);
        fixed.cost + fixed.start.unwrap_or(0)
    }

    fn children(&self, node: &mut IdedExpr) -> usize {
        tree::children_mut(node).into_iter().map(|child| self.whole(child)).sum()
    }

    fn fixed(&self, node: &mut IdedExpr) -> Fixed {
        let own = self.type_of(node);
        let is_type_name = matches!(own, Type::Meta) && tree::dotted_name(node).is_some();
        if is_type_name || constants::is_constant(node) {
            return Fixed::default();
        }
        // What only our own macros build has no id, and no cost on the server.
        let is_written = usize::from(node.id != 0);
        // The server bills an optional step only where it finds something.
        let step = is_written * usize::from(!matches!(own, Type::Optional(_)));
        match &mut node.expr {
            Expr::Ident(name) => Fixed { cost: 0, start: Some(usize::from(name != "@t")) },
            Expr::Select(select) => {
                let holder = self.fixed(&mut select.operand);
                let (cost, start) = (holder.cost + step, holder.start.unwrap_or(1));
                match select.test {
                    true => Fixed { cost: (cost + start).saturating_sub(1), start: Some(0) },
                    false => Fixed { cost, start: Some(start) },
                }
            }
            Expr::Call(call) if tree::looks_up(call) => {
                let mut parts = call.args.iter_mut().map(|part| self.fixed(part));
                let (holder, index) = parts.next().zip(parts.next()).unwrap_or_default();
                Fixed { cost: holder.cost + index.cost + step, start: holder.start.or(Some(1)) }
            }
            Expr::Call(_) => self.call(node),
            Expr::Comprehension(fold) => Fixed::of(self.fold(fold)),
            Expr::List(_) => Fixed::of(self.children(node) + is_written * NEW_LIST),
            Expr::Map(_) => Fixed::of(self.children(node) + is_written * NEW_MAP),
            _ => Fixed::default(),
        }
    }

    fn call(&self, node: &mut IdedExpr) -> Fixed {
        let Expr::Call(call) = &mut node.expr else { return Fixed::default() };
        tree::unqualify(call);
        match (call.func_name.as_str(), call.target.as_deref_mut(), &mut call.args[..]) {
            (operators::CONDITIONAL, _, [test, one, other]) => {
                for branch in [one, other] {
                    let cost = self.fixed(branch).cost;
                    bill_when_run(branch, cost);
                }
                Fixed { cost: self.whole(test), start: Some(0) }
            }
            // A loop's condition has already seen to it that the second operand runs.
            (operators::LOGICAL_AND | operators::LOGICAL_OR, _, [first, _])
                if tree::is_accumulator(first) =>
            {
                Fixed::of(self.children(node))
            }
            (operators::LOGICAL_AND | operators::LOGICAL_OR, _, [first, second])
            | ("or" | "orValue", Some(first), [second]) => {
                let cost = self.whole(second);
                bill_when_run(second, cost);
                Fixed::of(self.whole(first))
            }
            _ => Fixed::of(self.children(node) + self.function(node)),
        }
    }

    /// The function's own fixed cost. One that depends on a value is added to the tree.
    fn function(&self, node: &mut IdedExpr) -> usize {
        let gives_text = is_text(self.type_of(node));
        let Expr::Call(call) = &mut node.expr else { return 0 };
        let CallExpr { func_name, target, args } = call;
        let is_member = target.is_some();
        let mut operands = target.as_deref_mut().into_iter().chain(args);
        let (Some(first), second) = (operands.next(), operands.next()) else { return 1 };
        let (own, other) = (self.type_of(first), second.as_deref().map(|part| self.type_of(part)));
        let are_texts = is_text(own) && other.is_some_and(is_text);
        match (func_name.as_str(), second) {
            // These bill for themselves.
            ("_==_" | "_!=_" | "contains" | "find" | "findAll", _) => {}
            ("sets.contains" | "sets.equivalent" | "sets.intersects", _) => {}
            ("matches", _) if is_member => {}
            ("@keys" | "@merge", _) => {}
            ("_<_" | "_<=_" | "_>_" | "_>=_", Some(second)) if are_texts => {
                let pair = vec![take(first), std::mem::replace(second, tree::int(0))];
                *first = tree::call("@order", None, pair);
            }
            // The server makes a set of a constant list.
            (operators::IN, Some(list)) if matches!(other, Some(Type::List(_))) => {
                if !constants::is_constant(list) {
                    tree::pass_through("@scan", list, &[10]);
                }
            }
            ("_+_", _) if gives_text => tree::pass_through("@scan", node, &[1]),
            ("join", _) => tree::pass_through("@scan", node, &[2]),
            ("bytes", _) if matches!(own, Type::String) => tree::pass_through("@scan", first, &[1]),
            ("string", _) if matches!(own, Type::Bytes) => tree::pass_through("@scan", first, &[1]),
            ("ip", _) if is_member => return 1,
            (
                "startsWith" | "endsWith" | "format" | "strings.quote" | "lowerAscii"
                | "upperAscii" | "substring" | "trim" | "url" | "ip" | "isIP" | "cidr" | "isCIDR"
                | "quantity" | "isQuantity" | "semver" | "isSemver",
                _,
            ) => tree::pass_through("@scan", first, &[1]),
            ("replace" | "split" | "ip.isCanonical", _) => tree::pass_through("@scan", first, &[2]),
            ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", _) => {
                tree::pass_through("@traverse", first, &[]);
            }
            ("distinct" | "sort" | "@sortByAssociatedKeys", _) => {
                tree::pass_through("@pairs", first, &[]);
                return NEW_LIST + 1;
            }
            ("lists.range" | "reverse" | "slice", _) => {
                tree::pass_through("@scan", node, &[10]);
                return NEW_LIST + 1;
            }
            _ => return 1,
        }
        0
    }

    /// A loop gets `@loop` around its range if it meets every item, and else `@step` around its
    /// condition. `metering` adds the effort to either.
    fn fold(&self, fold: &mut ComprehensionExpr) -> usize {
        let is_binding =
            matches!(&fold.iter_range.expr, Expr::List(list) if list.elements.is_empty());
        let once = [&mut fold.iter_range, &mut fold.accu_init, &mut fold.result];
        let once = once.into_iter().map(|part| self.whole(part)).sum();
        let (condition, step) = (self.whole(&mut fold.loop_cond), self.whole(&mut fold.loop_step));
        match fold.loop_cond.expr {
            _ if is_binding => {}
            Expr::Literal(_) => tree::pass_through("@loop", &mut fold.iter_range, &[step]),
            _ => tree::pass_through("@step", &mut fold.loop_cond, &[condition, step]),
        }
        once
    }
}

fn is_text(own: &Type) -> bool {
    matches!(own, Type::String | Type::Bytes)
}

fn bill_when_run(node: &mut IdedExpr, cost: usize) {
    // The crate appends in place only while a step looks like `@result + [item]`.
    if let Expr::Call(call) = &mut node.expr
        && let [first, IdedExpr { expr: Expr::List(list), .. }] = &mut call.args[..]
        && let Some(item) = list.elements.first_mut().filter(|_| tree::is_accumulator(first))
    {
        return bill_when_run(item, cost);
    }
    if cost > 0 {
        tree::pass_through("@bill", node, &[cost]);
    }
}
