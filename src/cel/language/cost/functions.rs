//! What each function adds to the cost of its operands, and the size of its result.

use cel::IdedExpr;
use cel::common::ast::{Expr, LiteralValue};

use super::{ENDLESS, Estimate, NEW_LIST, Origin, sizes};
use crate::cel::language::tree;
use crate::cel::language::types::Type;

const LONGEST_FORMAT_NAME: u64 = 64;

/// Names are as in `signatures`. `arguments` are the operands without the target.
pub(super) fn estimate<'s>(
    name: &str,
    operands: &[Estimate],
    arguments: &[IdedExpr],
) -> Estimate<'s> {
    let [first, second, third] =
        [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(Estimate::sized(0, 0)));
    let (size, other) = (first.size(), second.size());
    let both = |fits: fn(&Type) -> bool| {
        [first, second].iter().all(|part| part.own.is_dynamic() || fits(part.own))
    };
    let copied = |size| Estimate::sized(size, scan(size));
    let matching = || scan(size.saturating_add(1)).saturating_mul(other.div_ceil(4));
    Estimate::costing(match name {
        "_&&_" | "_||_" => 0,
        "dyn" => {
            let Estimate { known_size, item_size, .. } = first;
            return Estimate { known_size, item_size, ..Estimate::costing(1) };
        }
        "_+_" if both(is_text) => return copied(size.saturating_add(other)),
        "_+_" if both(is_list) => {
            let item_size = first.item_size.zip(second.item_size).map(|(a, b)| a.max(b));
            return Estimate { item_size, ..Estimate::sized(size.saturating_add(other), 1) };
        }
        "_==_" if matches!(first.own, Type::Named("URL")) => scan(second.known_size.unwrap_or(1)),
        "_==_" if matches!(first.own, Type::Named("Format")) => scan(LONGEST_FORMAT_NAME),
        "_==_" if matches!(first.own, Type::Named(name) if name.starts_with(char::is_uppercase)) => {
            1
        }
        "_==_" | "_!=_" => scan(size.min(other)),
        "_<_" | "_<=_" | "_>_" | "_>=_" if both(is_text) => scan(size.min(other)),
        "@in" if second.own.is_dynamic() || is_list(second.own) => other,

        "bytes" if !matches!(first.own, Type::Bytes) => {
            return Estimate::sized(size.saturating_mul(4), scan(size));
        }
        "string" if first.own.is_dynamic() || matches!(first.own, Type::Bytes) => {
            return copied(size);
        }
        "strings.quote" => {
            return Estimate::sized(size.saturating_add(1).saturating_mul(2), scan(size));
        }
        "url" | ".lowerAscii" | ".upperAscii" | ".substring" | ".trim" => return copied(size),
        ".startsWith" | ".endsWith" => scan(other),
        ".contains" => scan(size).saturating_mul(scan(other)),
        ".matches" => matching(),
        ".find" | ".findAll" => return Estimate::sized(size, matching()),
        ".split" => {
            return Estimate::sized(constant(arguments.get(1)).unwrap_or(size), size.div_ceil(5));
        }
        ".replace" => {
            return Estimate::sized(
                replaced(size, arguments.first().map_or(0, shortest), third.size()),
                size.div_ceil(5),
            );
        }
        ".join" => {
            let separators = other.saturating_mul(size.saturating_sub(1));
            let items = if is_list(first.own) { size.saturating_mul(item_size(first)) } else { 0 };
            return copied(items.saturating_add(separators));
        }
        ".format" | "ip" | "isIP" | "cidr" | "isCIDR" | "quantity" | "isQuantity" | "semver"
        | "isSemver" => scan(size),
        "ip.isCanonical" => size.div_ceil(5),
        ".containsIP" | ".containsCIDR" => {
            let parsing = if matches!(second.own, Type::Named(_)) { 0 } else { scan(other) };
            parsing + if name == ".containsIP" { 4 } else { 7 }
        }
        ".validate" => scan(other).saturating_mul(32),

        ".isSorted" | ".sum" | ".min" | ".max" | ".indexOf" | ".lastIndexOf" => match first.own {
            Type::List(item) if is_text(item) => size.saturating_mul(1 + scan(item_size(first))),
            Type::List(_) => size,
            _ => scan(size),
        },
        "sets.contains" | "sets.intersects" => size.saturating_mul(other).saturating_add(1),
        "sets.equivalent" => size.saturating_mul(other).saturating_mul(2).saturating_add(1),
        ".reverse" | ".flatten" => return new_list(size, 1),
        ".distinct" | ".sort" => return new_list(size.saturating_mul(size), 2),
        ".slice" => {
            let (start, end) = (constant(arguments.first()), constant(arguments.get(1)));
            return new_list(end.unwrap_or(size).saturating_sub(start.unwrap_or(0)), 1);
        }
        "lists.range" => return new_list(constant(arguments.first()).unwrap_or(ENDLESS), 1),
        _ => 1,
    })
}

/// The cost of reading a text once.
fn scan(size: u64) -> u64 {
    size.div_ceil(10)
}

fn is_text(own: &Type) -> bool {
    matches!(own, Type::String | Type::Bytes)
}

fn is_list(own: &Type) -> bool {
    matches!(own, Type::List(_))
}

fn new_list<'s>(size: u64, cost_of_item: u64) -> Estimate<'s> {
    Estimate::sized(size, size.saturating_mul(cost_of_item).saturating_add(NEW_LIST + 1))
}

fn constant(argument: Option<&IdedExpr>) -> Option<u64> {
    match &argument?.expr {
        Expr::Literal(LiteralValue::Int(number)) => {
            Some(u64::try_from(*number.inner()).unwrap_or(0))
        }
        _ => None,
    }
}

/// Kubernetes' own functions know the size of an item only from a schema.
fn item_size(list: Estimate) -> u64 {
    match list.origin {
        Origin::Field(schema) => schema.items.as_deref().map_or(ENDLESS, sizes::largest),
        _ => ENDLESS,
    }
}

/// The least size that the server knows a text to have.
fn shortest(text: &IdedExpr) -> u64 {
    let parts = || tree::children(text).into_iter().map(shortest);
    match &text.expr {
        Expr::Call(call) => match call.func_name.as_str() {
            "_+_" => parts().sum(),
            "_?_:_" => parts().skip(1).min().unwrap_or(0),
            "dyn" | "lowerAscii" | "upperAscii" | "substring" | "trim" => {
                parts().next().unwrap_or(0)
            }
            _ => 0,
        },
        _ => tree::literal_text(text).map_or(0, |text| text.chars().count() as u64),
    }
}

/// The longest that a text of `size` can be, once parts of at least `wanted` are replaced.
fn replaced(size: u64, wanted: u64, replacement: u64) -> u64 {
    match wanted {
        0 => size.saturating_add(1).saturating_mul(replacement).saturating_add(size),
        _ if wanted < replacement => size.div_ceil(wanted).saturating_mul(replacement),
        _ => size,
    }
}
