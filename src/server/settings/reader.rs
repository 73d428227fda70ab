//! Feeds JSON to a derived struct. Unlike serde's own errors, these name the key and the nearest
//! name, and never repeat a value.

use std::fmt::{self, Display};

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::wording::{did_you_mean, listed, quoted};

pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Problem> {
    T::deserialize(Reader(value))
}

#[derive(Debug)]
pub(super) enum Problem {
    /// What the value as a whole should have been.
    Expected(String),
    Other(String),
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expected(form) => write!(out, "must be {form}"),
            Self::Other(problem) => out.write_str(problem),
        }
    }
}

impl std::error::Error for Problem {}

impl de::Error for Problem {
    fn custom<T: Display>(problem: T) -> Self {
        Self::Other(problem.to_string())
    }

    fn invalid_type(_: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::Expected(match expected.to_string().as_str() {
            "a boolean" => "true or false".into(),
            "a sequence" => "a list".into(),
            form => form.into(),
        })
    }

    fn unknown_variant(given: &str, names: &'static [&'static str]) -> Self {
        let hint = did_you_mean(given, names.iter().copied());
        Self::Other(format!("must be {}{hint}", listed(names, "or")))
    }

    fn unknown_field(given: &str, names: &'static [&'static str]) -> Self {
        let hint = did_you_mean(given, names.iter().copied());
        Self::Other(format!("{} is not a setting{hint}", quoted(given)))
    }
}

/// A setting that has two forms, such as a map and a flag's own text.
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged, inline))]
pub(super) enum Either<A, B> {
    One(A),
    Other(B),
}

impl<'de, A: DeserializeOwned, B: DeserializeOwned> Deserialize<'de> for Either<A, B> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        let either = match read(&value).map(Self::One) {
            Err(Problem::Expected(one)) => match read(&value).map(Self::Other) {
                Err(Problem::Expected(other)) => Err(Problem::Expected(one + " or " + &other)),
                other => other,
            },
            one => one,
        };
        either.map_err(de::Error::custom)
    }
}

struct Reader<'v>(&'v Value);

impl<'v> IntoDeserializer<'v, Problem> for Reader<'v> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'v> Deserializer<'v> for Reader<'v> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => visitor.visit_i64(whole),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader)))
            }
            Value::Object(map) => visitor.visit_map(Entries { rest: map.iter(), current: None }),
        }
    }

    fn deserialize_option<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'v>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_enum(StrDeserializer::new(self.0.as_str().unwrap_or_default()))
    }

    /// A derived struct would take a list of its fields too.
    fn deserialize_struct<V: Visitor<'v>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match self.0.as_object() {
            Some(map) => visitor.visit_map(Entries { rest: map.iter(), current: None }),
            None => Err(Problem::Expected("a map of keys to values".into())),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'v>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

struct Entries<'v> {
    rest: serde_json::map::Iter<'v>,
    current: Option<(&'v String, &'v Value)>,
}

impl<'v> de::MapAccess<'v> for Entries<'v> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'v>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Problem> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'v>>(&mut self, seed: V) -> Result<V::Value, Problem> {
        let (key, value) = self.current.map_or(("", &Value::Null), |(key, value)| (key, value));
        let read = seed.deserialize(Reader(value));
        read.map_err(|problem| Problem::Other(format!("{}: {problem}", key.escape_debug())))
    }
}
