//! The constants that the server reads while it compiles: patterns, conversions and format strings.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue};

use super::types::Type;
use super::{Types, library, program, tree};
use crate::cel::text::pattern;
use crate::model::cluster::Release;
use crate::model::wording::quoted;

/// Each with what its operand must be.
const CONVERSIONS: [(&str, &str); 10] = [
    ("bool", "true or false"),
    ("bytes", "a string"),
    ("double", "a number"),
    ("duration", "a duration such as 1h30m"),
    ("dyn", "a value"),
    ("int", "a whole number that fits in 64 bits"),
    ("string", "UTF-8 text"),
    ("timestamp", "a time such as 2026-01-31T12:00:00Z, in the years 1 to 9999"),
    ("type", "a value"),
    ("uint", "a whole number from 0 up that fits in 64 bits"),
];

/// Whether the server works the value out once, before the expression runs.
pub(super) fn is_constant(node: &IdedExpr) -> bool {
    let is_folded = match &node.expr {
        Expr::Literal(_) | Expr::List(_) | Expr::Map(_) => true,
        Expr::Call(call) => wanted_by(call).is_some(),
        _ => false,
    };
    is_folded && tree::children(node).into_iter().all(is_constant)
}

fn wanted_by(conversion: &CallExpr) -> Option<&'static str> {
    let found = CONVERSIONS.iter().find(|(name, _)| *name == conversion.func_name);
    found.filter(|_| conversion.target.is_none()).map(|(_, wanted)| *wanted)
}

/// The faults that the server finds along with those of types. `name` is as in `signatures`.
pub(super) fn check(
    name: &str,
    call: &CallExpr,
    types: &Types,
    release: Release,
) -> Result<(), String> {
    let Some(argument) = call.args.first() else { return Ok(()) };
    match (name, &argument.expr) {
        // Of `matches(text, pattern)` the server tries the text, and the pattern only later.
        ("matches" | ".matches", _) => regular_expression(argument, release),
        ("duration", Expr::Literal(LiteralValue::Int(_))) => {
            Err("gives duration a number; write it like '30s'".into())
        }
        ("duration" | "timestamp", Expr::Literal(_)) => conversion(call),
        (".format", Expr::List(list)) => {
            let template = call.target.as_deref().and_then(tree::literal_text);
            template.map_or(Ok(()), |template| clauses(template, &list.elements, types))
        }
        _ => Ok(()),
    }
}

/// The faults that the server finds when it makes a program of a checked expression.
pub(super) fn check_late(node: &IdedExpr, release: Release) -> Result<(), String> {
    if let Expr::Call(call) = &node.expr {
        if is_constant(node) {
            return conversion(call);
        }
        if let Some(pattern) = tree::pattern_place(call).and_then(|place| call.args.get(place)) {
            regular_expression(pattern, release)?;
        }
    }
    tree::children(node).into_iter().try_for_each(|child| check_late(child, release))
}

fn regular_expression(node: &IdedExpr, release: Release) -> Result<(), String> {
    let Some(source) = tree::literal_text(node) else { return Ok(()) };
    pattern::flaw(source, release).map_or(Ok(()), |flaw| {
        Err(format!("has {}, which is not a regular expression: {flaw}", quoted(source)))
    })
}

fn conversion(call: &CallExpr) -> Result<(), String> {
    if !program::fails(tree::call(&call.func_name, None, call.args.clone())) {
        return Ok(());
    }
    let wanted = wanted_by(call).unwrap_or_default();
    Err(match call.args.first().and_then(tree::literal_text) {
        Some(text) => format!("has {}, which is not {wanted}", quoted(text)),
        None => format!("gives {} a constant that is not {wanted}", call.func_name),
    })
}

/// Each clause of a format string, such as `%d`, needs one value of a type that it can write.
fn clauses(mut template: &str, values: &[IdedExpr], types: &Types) -> Result<(), String> {
    use Type::{Bool, Bytes, Double, Int, String, Uint};
    const UNKNOWN: &str = "has a clause that format lacks; use %s, %d, %f, %e, %b, %o, %x or %%";
    let mut values = values.iter();
    while let Some((_, rest)) = template.split_once('%') {
        let (precision, verb);
        (precision, verb, template) = library::clause(rest).ok_or(UNKNOWN)?;
        if (verb, precision) == ('%', None) {
            continue;
        }
        let value = values.next().ok_or("gives format fewer values than its text has clauses")?;
        let own = tree::type_of(value, types);
        let fits = match verb {
            's' => can_be_written(value, types),
            'd' | 'o' => matches!(own, Int | Uint),
            'f' | 'e' => matches!(own, Double | String),
            'b' => matches!(own, Int | Uint | Bool),
            'x' | 'X' => matches!(own, Int | Uint | String | Bytes),
            _ => return Err(UNKNOWN.into()),
        };
        if !fits && !own.is_dynamic() {
            return Err(format!("gives {own} to format's %{verb}, which cannot write it"));
        }
    }
    values
        .next()
        .map_or(Ok(()), |_| Err("gives format more values than its text has clauses".into()))
}

/// The server looks into the lists and maps that are written out.
fn can_be_written(value: &IdedExpr, types: &Types) -> bool {
    match (tree::type_of(value, types), &value.expr) {
        (Type::Named(name), _) => matches!(*name, "duration" | "timestamp"),
        (Type::Object(_) | Type::Optional(_), _) => false,
        (_, Expr::List(_) | Expr::Map(_)) => {
            tree::children(value).into_iter().all(|part| can_be_written(part, types))
        }
        _ => true,
    }
}
