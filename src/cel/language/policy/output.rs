//! What an expression gives, as JSON.

use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelInt, CelNull, CelOptional, CelString, CelUInt, Kind,
};
use cel::common::value::Val;
use serde_json::Value;

use super::Failure;
use crate::cel::language::budget::spend;
use crate::cel::language::shared::Shared;
use crate::cel::language::value::{items, value_at, weight};
use crate::model::formats::bytes;

/// Under this key, the map that stands for an `Object{…}` has the name of its type.
pub(super) const TYPE_KEY: &str = "\0type";
/// Each variable can wrap the one before it, and values are copied by recursion.
const DEEPEST: usize = 160;
const UNWRITABLE: Failure = Failure::Unknown("gives a value that kubeverdict cannot write as JSON");

/// Pays for keeping the value.
pub(super) fn bounded(value: Box<dyn Val>) -> Result<Box<dyn Val>, Failure> {
    if spend(weight(value.as_ref(), true)).is_ok() && is_within(value.as_ref(), DEEPEST) {
        Ok(value)
    } else {
        Err(Failure::Unknown("gives a value that nests deeper than kubeverdict reads"))
    }
}

fn is_within(value: &dyn Val, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    if let Some(shared) = value.downcast_ref::<Shared>() {
        return shared.0.values.iter().all(|inner| is_within(inner.as_ref(), depth));
    }
    match value.get_type().kind() {
        Kind::List => items(value).all(|item| is_within(item, depth)),
        Kind::Map => items(value)
            .filter_map(|key| value_at(value, key))
            .all(|inner| is_within(inner.as_ref(), depth)),
        _ => {
            let inner = value.downcast_ref::<CelOptional>().and_then(CelOptional::option);
            inner.is_none_or(|inner| is_within(inner, depth))
        }
    }
}

/// Where a value stands in a mutation. The server converts less of it the deeper that is.
#[derive(Clone, Copy, PartialEq)]
enum Spot {
    /// The whole result, or one of its `JSONPatch{…}`.
    Top,
    /// A `JSONPatch`'s value.
    Value,
    InsideValue,
    /// A field of an `Object{…}`.
    Field,
    InsideField,
}

/// None for a patch that the server drops the connection over.
pub(super) fn to_json(value: &dyn Val) -> Result<Option<Value>, Failure> {
    let mut writer = Writer { is_patch: value.get_type().kind() == Kind::List, crashes: false };
    let json = writer.write(value, Spot::Top, None)?;
    Ok((!writer.crashes).then_some(json))
}

struct Writer {
    is_patch: bool,
    crashes: bool,
}

impl Writer {
    /// An `Object.a.b{…}` may stand only under `a.b`. `type_name` is what one must be named here.
    fn write(
        &mut self,
        value: &dyn Val,
        spot: Spot,
        type_name: Option<&str>,
    ) -> Result<Value, Failure> {
        let refuse = |what: &str| {
            Err(Failure::Error(format!(
                "puts {what} in an Object, which the server cannot convert"
            )))
        };
        let (kind, is_built) = (value.get_type().kind(), value.downcast_ref::<Shared>().is_none());
        let own =
            (kind == Kind::Map).then(|| value_at(value, &CelString::from(TYPE_KEY))).flatten();
        let own =
            own.as_deref().and_then(|name| name.downcast_ref::<CelString>()).map(CelString::inner);
        if let Some((own, wanted)) = own.zip(type_name).filter(|(own, wanted)| own != wanted) {
            return Err(Failure::Error(format!("builds {own} where {wanted} belongs")));
        }
        self.crashes |= own.is_some() && spot == Spot::InsideValue;
        let is_in_object = matches!(spot, Spot::Field | Spot::InsideField);
        let below = match (own, spot) {
            (Some("JSONPatch"), _) => Spot::Value,
            (Some(_), _) => Spot::Field,
            (None, Spot::Top) => Spot::Top,
            (None, Spot::Field) if is_built => Spot::InsideField,
            (None, _) => Spot::InsideValue,
        };
        match kind {
            Kind::List | Kind::Map if spot == Spot::InsideField && is_built && own.is_none() => {
                refuse("a list or a map within another")
            }
            Kind::List => items(value).map(|item| self.write(item, below, type_name)).collect(),
            Kind::Map => self.write_map(value, own, below, type_name),
            Kind::Bytes | Kind::UInt if is_in_object && !self.is_patch => refuse("bytes or a uint"),
            _ if is_in_object && value.downcast_ref::<CelNull>().is_some() => refuse("null"),
            _ => scalar(value).ok_or(UNWRITABLE),
        }
    }

    fn write_map(
        &mut self,
        map: &dyn Val,
        own: Option<&str>,
        below: Spot,
        type_name: Option<&str>,
    ) -> Result<Value, Failure> {
        let mut entries = serde_json::Map::new();
        for key in items(map) {
            let name = key.downcast_ref::<CelString>().map(CelString::inner);
            let name = name
                .ok_or_else(|| Failure::Error("builds a map whose keys are not strings".into()))?;
            let inner_name = match own {
                _ if name == TYPE_KEY => continue,
                Some("JSONPatch") => None,
                Some(own) => Some(format!("{own}.{name}")),
                None => type_name.map(String::from),
            };
            let inner = value_at(map, key).ok_or(UNWRITABLE)?;
            entries.insert(name.into(), self.write(inner.as_ref(), below, inner_name.as_deref())?);
        }
        Ok(entries.into())
    }
}

fn scalar(value: &dyn Val) -> Option<Value> {
    Some(match value.get_type().kind() {
        Kind::String => value.downcast_ref::<CelString>()?.inner().into(),
        Kind::Bytes => bytes::encode(value.downcast_ref::<CelBytes>()?.inner()).into(),
        Kind::Boolean => (*value.downcast_ref::<CelBool>()?.inner()).into(),
        Kind::Int => (*value.downcast_ref::<CelInt>()?.inner()).into(),
        Kind::UInt => (*value.downcast_ref::<CelUInt>()?.inner()).into(),
        Kind::Double => match *value.downcast_ref::<CelDouble>()?.inner() {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
            other => serde_json::Number::from_f64(other)?.into(),
        },
        _ => value.downcast_ref::<CelNull>().map(|_| Value::Null)?,
    })
}
