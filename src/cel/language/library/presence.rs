//! The functions that only admission policies have.

use cel::Env;
use cel::common::types::{CelOptional, Kind};
use cel::common::value::Val;

use super::super::value::{size, value_at, whole_number};
use super::{Answer, Operands, boolean, optional, text};

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "@has" / 2 => has,
        "@maybe" / 2 => maybe,
        "jsonpatch.escapeKey" / 1 => |of| text(&of.text(0)?.replace('~', "~0").replace('/', "~1")),
    }
}

/// Without a schema the holder may be null or a scalar, which has no fields and is no error.
fn has<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    match unwrapped(of.at(0)?) {
        Some((map, Kind::Map)) => boolean(map.as_container()?.contains(of.at(1)?).ok()?),
        Some((_, Kind::List)) => None,
        _ => boolean(false),
    }
}

/// `a.?b` or `a[?b]`. The crate's would take any error for a missing field, even that of an unknown.
fn maybe<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let key = of.at(1)?;
    let (holder, is_there) = match unwrapped(of.at(0)?) {
        Some((map, Kind::Map)) => (map, map.as_container()?.contains(key).ok()?),
        Some((list, Kind::List)) => {
            (list, usize::try_from(whole_number(key)?).is_ok_and(|index| index < size(list)))
        }
        _ => return optional(None),
    };
    optional(if is_there { Some(value_at(holder, key)?.into_owned()) } else { None })
}

/// None for an empty optional.
fn unwrapped<'a, 'v>(value: &'a (dyn Val + 'v)) -> Option<(&'a (dyn Val + 'v), Kind)> {
    let inner = value.downcast_ref::<CelOptional>().map_or(Some(value), CelOptional::option)?;
    Some((inner, inner.get_type().kind()))
}
