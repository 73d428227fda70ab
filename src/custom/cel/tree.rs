//! Walking and building syntax trees.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, ListExpr, LiteralValue};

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

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub(super) fn name(name: &str) -> IdedExpr {
    node(Expr::Ident(name.into()))
}

pub(super) fn int(number: usize) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Int((number as i64).into())))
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
