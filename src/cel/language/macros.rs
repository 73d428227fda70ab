//! The macros that Kubernetes has and the parser lacks, written in those that it has.

use std::mem::take;

use cel::IdedExpr;
use cel::common::ast::Expr;

use super::dialect::{Dialect, Library};
use super::{Problem, parse, tree};

/// `T` stands for the target and `A` to `D` for the arguments. A name that starts with `__` gets an
/// `@` instead, which no user can write.
const MACROS: &[(&str, usize, Library, &str)] = &[
    (
        "optMap",
        2,
        Library::Base,
        "cel.bind(__t, T, __t.hasValue() ? optional.of(cel.bind(A, __t.value(), B)) : optional.none())",
    ),
    (
        "optFlatMap",
        2,
        Library::Base,
        "cel.bind(__t, T, __t.hasValue() ? cel.bind(A, __t.value(), B) : optional.none())",
    ),
    ("sortBy", 2, Library::Lists, "cel.bind(__t, T, __t.__sortByAssociatedKeys(__t.map(A, B)))"),
    (
        "all",
        3,
        Library::TwoVariables,
        "cel.bind(__t, T, __keys(__t).all(A, cel.bind(B, __t[A], C)))",
    ),
    (
        "exists",
        3,
        Library::TwoVariables,
        "cel.bind(__t, T, __keys(__t).exists(A, cel.bind(B, __t[A], C)))",
    ),
    ("exists_one", 3, Library::TwoVariables, EXISTS_ONE),
    ("existsOne", 3, Library::TwoVariables, EXISTS_ONE),
    (
        "transformList",
        3,
        Library::TwoVariables,
        "cel.bind(__t, T, __keys(__t).map(A, cel.bind(B, __t[A], C)))",
    ),
    (
        "transformList",
        4,
        Library::TwoVariables,
        "cel.bind(__t, T, __keys(__t).map(A, cel.bind(B, __t[A], C), cel.bind(B, __t[A], D)))",
    ),
    (
        "transformMap",
        3,
        Library::TwoVariables,
        "cel.bind(__t, T, __merge(__keys(__t).map(A, {A: cel.bind(B, __t[A], C)})))",
    ),
    (
        "transformMap",
        4,
        Library::TwoVariables,
        "cel.bind(__t, T, __merge(__keys(__t).map(A, cel.bind(B, __t[A], C), {A: cel.bind(B, __t[A], D)})))",
    ),
    (
        "transformMapEntry",
        3,
        Library::TwoVariables,
        "cel.bind(__t, T, __merge(__keys(__t).map(A, cel.bind(B, __t[A], C))))",
    ),
    (
        "transformMapEntry",
        4,
        Library::TwoVariables,
        "cel.bind(__t, T, __merge(__keys(__t).map(A, cel.bind(B, __t[A], C), cel.bind(B, __t[A], D))))",
    ),
];
const EXISTS_ONE: &str = "cel.bind(__t, T, __keys(__t).exists_one(A, cel.bind(B, __t[A], C)))";

pub(super) fn expand(node: &mut IdedExpr, dialect: Dialect) -> Result<(), Problem> {
    for child in tree::children_mut(node) {
        expand(child, dialect)?;
    }
    let Expr::Call(call) = &mut node.expr else { return Ok(()) };
    let Some(target) = call.target.as_deref() else { return Ok(()) };
    let function = call.func_name.as_str();
    if let [variable, value, result] = &mut call.args[..]
        && function == "bind"
        && tree::dotted_name(target).as_deref() == Some("cel")
    {
        require("cel.bind", Library::Bindings, dialect)?;
        node.expr = tree::bind(variable_name(variable)?, take(value), take(result)).expr;
    } else if let Some((.., library, template)) =
        MACROS.iter().find(|(name, count, ..)| (*name, *count) == (function, call.args.len()))
    {
        let two = *library == Library::TwoVariables;
        require(
            &format!("{function}{}", if two { " with two variables" } else { "" }),
            *library,
            dialect,
        )?;
        let names: Vec<&str> = call
            .args
            .iter()
            .take(1 + usize::from(two))
            .map(variable_name)
            .collect::<Result<_, _>>()?;
        if matches!(names[..], [one, other] if one == other) {
            return Err(Problem::Wrong(format!(
                "gives both variables of {function} the same name"
            )));
        }
        rewrite(node, template)?;
    }
    Ok(())
}

fn require(name: &str, library: Library, dialect: Dialect) -> Result<(), Problem> {
    if dialect.has(library) {
        Ok(())
    } else {
        Err(Problem::Wrong(Dialect::explain_absence(name, library)))
    }
}

fn variable_name(node: &IdedExpr) -> Result<&str, Problem> {
    match &node.expr {
        Expr::Ident(name) => Ok(name),
        _ => Err(Problem::Wrong(
            "gives a macro something other than a plain name for its variable".into(),
        )),
    }
}

/// Replaces a call on a target by `template`, filled in with its parts.
pub(super) fn rewrite(node: &mut IdedExpr, template: &str) -> Result<(), Problem> {
    let mut filled = parse::parse(template)?;
    expand(&mut filled, Dialect::stored().with(Library::Bindings, true))?;
    let mut parts: Vec<(&str, &mut IdedExpr)> =
        ["T", "A", "B", "C", "D"].into_iter().zip(tree::children_mut(node)).collect();
    fill(&mut filled, &mut parts);
    node.expr = filled.expr;
    Ok(())
}

/// A part that is more than a name stands only once in a template, so it can be moved. Only the
/// parts keep an id.
fn fill(node: &mut IdedExpr, parts: &mut [(&str, &mut IdedExpr)]) {
    tree::children_mut(node).into_iter().for_each(|child| fill(child, parts));
    node.id = 0;
    let names = match &mut node.expr {
        Expr::Ident(name) => vec![name],
        Expr::Call(call) => vec![&mut call.func_name],
        Expr::Comprehension(fold) => vec![&mut fold.iter_var, &mut fold.accu_var],
        _ => return,
    };
    let mut replacement = None;
    for name in names {
        match parts.iter_mut().find(|(placeholder, _)| placeholder == name) {
            Some((_, IdedExpr { expr: Expr::Ident(given), id })) => {
                name.clone_from(given);
                node.id = *id;
            }
            Some((_, part)) => replacement = Some(take(*part)),
            None if name.starts_with("__") => *name = name.replacen("__", "@", 1),
            None => {}
        }
    }
    if let Some(replacement) = replacement {
        *node = replacement;
    }
}
