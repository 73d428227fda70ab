//! Walking and building syntax trees.

use cel::IdedExpr;
use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, ListExpr, LiteralValue, operators,
};

use super::types::Type;
use super::{Types, signatures};

macro_rules! children {
    ($node:expr, $iter:ident, $($borrow:tt)+) => {
        match $($borrow)+ $node.expr {
            Expr::Call(call) => {
                call.target.$iter().map(|target| $($borrow)+ **target).chain(call.args.$iter()).collect()
            }
            Expr::Comprehension(fold) => {
                let ComprehensionExpr { iter_range, accu_init, loop_cond, loop_step, result, .. } = $($borrow)+ **fold;
                vec![iter_range, accu_init, loop_cond, loop_step, result]
            }
            Expr::List(list) => list.elements.$iter().collect(),
            Expr::Map(cel::common::ast::MapExpr { entries }) | Expr::Struct(cel::common::ast::StructExpr { entries, .. }) => entries
                .$iter()
                .flat_map(|entry| match $($borrow)+ entry.expr {
                    EntryExpr::MapEntry(entry) => vec![$($borrow)+ entry.key, $($borrow)+ entry.value],
                    EntryExpr::StructField(field) => vec![$($borrow)+ field.value],
                })
                .collect(),
            Expr::Select(select) => vec![$($borrow)+ *select.operand],
            Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => Vec::new(),
        }
    };
}

pub(super) fn children(node: &IdedExpr) -> Vec<&IdedExpr> {
    children!(node, iter, &)
}

pub(super) fn children_mut(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    children!(node, iter_mut, &mut)
}

/// Does not recurse deeper than `depth`.
pub(super) fn is_within(node: &IdedExpr, depth: usize) -> bool {
    depth > 0 && children(node).into_iter().all(|child| is_within(child, depth - 1))
}

pub(super) fn node_count(node: &IdedExpr) -> usize {
    1 + children(node).into_iter().map(node_count).sum::<usize>()
}

/// `a.b.c`, if the node is nothing but such a name.
pub(super) fn dotted_name(node: &IdedExpr) -> Option<String> {
    match &node.expr {
        Expr::Ident(name) => Some(name.trim_start_matches('.').into()),
        Expr::Select(select) if !select.test => {
            Some(format!("{}.{}", dotted_name(&select.operand)?, select.field))
        }
        _ => None,
    }
}

pub(super) fn literal_text(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

/// `Dyn` for a node that the user did not write.
pub(super) fn type_of<'t, 's>(node: &IdedExpr, types: &'t Types<'s>) -> &'t Type<'s> {
    types.get(&node.id).filter(|_| node.id != 0).unwrap_or(&Type::Dyn)
}

pub(super) fn is_accumulator(node: &IdedExpr) -> bool {
    matches!(&node.expr, Expr::Ident(name) if name == "@result")
}

/// Whether it is `a[b]`, `a[?b]` or `a.?b`.
pub(super) fn looks_up(call: &CallExpr) -> bool {
    matches!(&*call.func_name, operators::INDEX | operators::OPT_INDEX | operators::OPT_SELECT)
}

/// Which of its arguments is a regular expression.
pub(super) fn pattern_place(call: &CallExpr) -> Option<usize> {
    matches!(&*call.func_name, "matches" | "find" | "findAll")
        .then_some(usize::from(call.target.is_none()))
}

/// Makes `sets.contains(…)` one name, and no call on `sets`.
pub(super) fn unqualify(call: &mut CallExpr) {
    let prefix = call.target.as_deref().and_then(dotted_name);
    let name = prefix.map(|prefix| format!("{prefix}.{}", call.func_name));
    if let Some(name) = name.filter(|name| signatures::overloads(name).next().is_some()) {
        (call.func_name, call.target) = (name, None);
    }
}

/// Wraps `value` in a call of a function that returns it. The call keeps its id, and so its type.
pub(super) fn pass_through(function: &str, value: &mut IdedExpr, numbers: &[usize]) {
    let id = value.id;
    let args = [std::mem::take(value)].into_iter().chain(numbers.iter().copied().map(int));
    *value = IdedExpr { id, ..call(function, None, args.collect()) };
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub(super) fn name(name: &str) -> IdedExpr {
    node(Expr::Ident(name.into()))
}

pub(super) fn int(number: usize) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Int((number as i64).into())))
}

pub(super) fn text(text: &str) -> IdedExpr {
    node(Expr::Literal(LiteralValue::String(text.to_owned().into())))
}

pub(super) fn list(items: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::List(ListExpr::new(items)))
}

pub(super) fn call(function: &str, target: Option<IdedExpr>, args: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::Call(CallExpr { func_name: function.into(), target: target.map(Box::new), args }))
}

/// `result`, with `variable` standing for `value`: a fold over nothing.
pub(super) fn bind(variable: &str, value: IdedExpr, result: IdedExpr) -> IdedExpr {
    node(Expr::Comprehension(Box::new(ComprehensionExpr {
        iter_range: list(Vec::new()),
        iter_var: "@unused".into(),
        iter_var2: None,
        accu_var: variable.into(),
        accu_init: value,
        loop_cond: node(Expr::Literal(LiteralValue::Boolean(false.into()))),
        loop_step: name(variable),
        result,
    })))
}
