//! The constants that the server reads while it compiles: patterns, conversions and format strings.

use cel::common::ast::{CallExpr, Expr, LiteralValue};

use super::types::Type;
use super::{Types, tree};
use crate::custom::text::pattern;
use crate::formats::{duration, time};
use crate::wording::quoted;

/// `name` is as in `signatures`.
pub(super) fn check(name: &str, call: &CallExpr, types: &Types) -> Result<(), String> {
    let Some(argument) = call.args.get(usize::from(name == "matches")) else { return Ok(()) };
    match (name, &argument.expr) {
        (_, Expr::Literal(LiteralValue::String(text))) => match wanted(name, text.inner()) {
            Some(wanted) => Err(format!("has {}, which is not {wanted}", quoted(text.inner()))),
            None => Ok(()),
        },
        ("duration", Expr::Literal(_)) => {
            Err("gives duration a number; write it like '30s'".into())
        }
        (".format", Expr::List(list)) => {
            let given = list.elements.iter().map(|item| types.get(&item.id).unwrap_or(&Type::Dyn));
            let template = call.target.as_deref().and_then(tree::literal_text);
            template.map_or(Ok(()), |template| clauses(template, given))
        }
        _ => Ok(()),
    }
}

/// What `text` should be for this function, unless it is that.
fn wanted(function: &str, text: &str) -> Option<String> {
    Some(match function {
        "matches" | ".matches" | ".find" | ".findAll" => {
            format!("a regular expression: {}", pattern::translate(text).err()?)
        }
        "duration" if duration::parse(text).is_none() => "a duration such as 1h30m".into(),
        "timestamp" if time::parse(text).is_none() => "a time such as 2026-01-31T12:00:00Z".into(),
        "int" if text.parse::<i64>().is_err() => "a whole number".into(),
        "uint" if text.parse::<u64>().is_err() => "a whole number from 0 up".into(),
        // Go also reads hexadecimal, and digits in groups.
        "double" if text.parse::<f64>().is_err() && !text.contains(['_', 'p', 'P']) => {
            "a number".into()
        }
        "bool" if truth(text).is_none() => "true or false".into(),
        _ => return None,
    })
}

pub(super) fn truth(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Each clause of a format string, such as `%d`, needs one value of a type that it can write.
fn clauses<'s>(
    template: &str,
    mut given: impl Iterator<Item = &'s Type<'s>>,
) -> Result<(), String> {
    use Type::{Bool, Bytes, Double, Int, Named, Object, Optional, String, Uint};
    for part in template.split("%%").flat_map(|text| text.split('%').skip(1)) {
        let precise = part.strip_prefix('.');
        let clause =
            precise.map_or(part, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        let own = given.next().ok_or("gives format fewer values than its text has clauses")?;
        let fits = match clause.chars().next() {
            Some('s') => {
                matches!(own, Named("duration" | "timestamp"))
                    || !matches!(own, Named(_) | Object(_) | Optional(_))
            }
            Some('d' | 'o') => matches!(own, Int | Uint),
            Some('f' | 'e') => matches!(own, Double | String),
            Some('b') => matches!(own, Int | Uint | Bool),
            Some('x' | 'X') => matches!(own, Int | Uint | String | Bytes),
            _ => {
                return Err(
                    "has a clause that format lacks; use %s, %d, %f, %e, %b, %o, %x or %%".into()
                );
            }
        };
        if !fits && !own.is_dynamic() {
            return Err(format!("gives {own} to format's %{clause:.1}, which cannot write it"));
        }
    }
    given
        .next()
        .map_or(Ok(()), |_| Err("gives format more values than its text has clauses".into()))
}
