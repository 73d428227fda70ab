//! The types of CEL, and the type that a schema has in it.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::cel::schema::{Schema, Shape};

const KEYWORDS: &str = "true false null in as break const continue else for function if import let \
                        loop package namespace return var void while";
const ESCAPES: [(&str, &str); 4] =
    [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
/// `{x: x}` doubles a type, so a short expression could make one too large to compare.
const MOST_PARTS: usize = 64;

#[derive(Clone)]
pub(crate) enum Type<'s> {
    /// Fits everything, like the items of `[]`.
    Open,
    /// Known only at run time.
    Dyn,
    /// Like `Dyn`, but the server takes it for the result of a device selector.
    Any,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    /// The type of `int`, and of `type(1)`.
    Meta,
    /// A timestamp, a duration, or a type of a library or of a built-in variable.
    Named(&'static str),
    Object(&'s Schema),
    List(Rc<Self>),
    Optional(Rc<Self>),
    Map(Rc<Self>, Rc<Self>),
}

impl<'s> Type<'s> {
    pub fn list(item: Self) -> Self {
        Self::List(item.part())
    }

    pub fn optional(inner: Self) -> Self {
        Self::Optional(inner.part())
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(key.part(), value.part())
    }

    fn part(self) -> Rc<Self> {
        Rc::new(if self.part_count() > MOST_PARTS { Self::Open } else { self })
    }

    fn part_count(&self) -> usize {
        1 + self.parts().into_iter().map(Self::part_count).sum::<usize>()
    }

    pub(super) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(part) | Self::Optional(part) => vec![part],
            Self::Map(key, value) => vec![key, value],
            _ => Vec::new(),
        }
    }

    /// None for a schema without a type, which rules cannot see.
    pub(crate) fn of_schema(schema: &'s Schema) -> Option<Self> {
        Some(match (schema.shape?, schema.format.as_str()) {
            (Shape::IntOrString, _) => Self::Dyn,
            (Shape::Array, _) => Self::list(Self::of_schema(schema.items.as_ref()?)?),
            (Shape::Object, _) => match schema.values() {
                Some(values) => Self::map(Self::String, Self::of_schema(values)?),
                None => Self::Object(schema),
            },
            (Shape::String, "byte") => Self::Bytes,
            (Shape::String, "duration") => Self::Named("duration"),
            (Shape::String, "date" | "date-time") => Self::Named("timestamp"),
            (Shape::String, _) => Self::String,
            (Shape::Boolean, _) => Self::Bool,
            (Shape::Integer, _) => Self::Int,
            (Shape::Number, _) => Self::Double,
        })
    }

    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self, Self::Open | Self::Dyn | Self::Any)
    }

    /// Whether all its values are of one small size.
    pub(super) fn is_scalar(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_scalar(),
            Self::Bool | Self::Int | Self::Uint | Self::Double => true,
            _ => matches!(self, Self::Named("duration" | "timestamp")),
        }
    }

    pub(super) fn has_open_part(&self) -> bool {
        matches!(self, Self::Open) || self.parts().into_iter().any(Self::has_open_part)
    }

    /// Whether both are the same kind of type, whatever their parts.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(one), Self::Named(two)) => one == two,
            (Self::Object(one), Self::Object(two)) => std::ptr::eq(*one, *two),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub(super) fn is_exactly(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Open, _) | (_, Self::Open))
            || self.is_like(other)
                && self.parts().into_iter().zip(other.parts()).all(|(one, two)| one.is_exactly(two))
    }

    /// The type that holds values of both. None if the two do not go together.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Open, only) | (only, Self::Open) => only.clone(),
            (_, wide @ (Self::Dyn | Self::Any)) | (wide @ (Self::Dyn | Self::Any), _) => {
                wide.clone()
            }
            (Self::Null, only) | (only, Self::Null) => {
                let may_be_null = matches!(
                    only,
                    Self::Null | Self::Named(_) | Self::Object(_) | Self::Optional(_)
                );
                may_be_null.then(|| only.clone())?
            }
            (Self::List(one), Self::List(two)) => Self::list(one.join(two)?),
            (Self::Optional(one), Self::Optional(two)) => Self::optional(one.join(two)?),
            (Self::Map(key, value), Self::Map(other_key, other_value)) => {
                Self::map(key.join(other_key)?, value.join(other_value)?)
            }
            _ => self.is_like(other).then(|| self.clone())?,
        })
    }

    /// What a policy's variable keeps of its expression's type.
    pub fn as_variable(&self) -> Type<'static> {
        match self {
            Self::List(item) => Type::list(item.as_variable()),
            Self::Map(key, value) => Type::map(key.as_variable(), value.as_variable()),
            Self::Null => Type::Null,
            Self::Bool => Type::Bool,
            Self::Int => Type::Int,
            Self::Uint => Type::Uint,
            Self::Double => Type::Double,
            Self::String => Type::String,
            Self::Bytes => Type::Bytes,
            Self::Named(name @ ("duration" | "timestamp")) => Type::Named(name),
            _ => Type::Dyn,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::List(item) => return write!(out, "list({item})"),
            Self::Optional(inner) => return write!(out, "optional({inner})"),
            Self::Map(key, value) => return write!(out, "map({key}, {value})"),
            Self::Open | Self::Dyn | Self::Any => "dyn",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Meta => "type",
            Self::Named(name) => name,
            Self::Object(_) => "object",
        })
    }
}

/// The schema of a field as rules see it. Of a resource they also see its kind and its name.
pub(super) fn visible_field<'s>(object: &'s Schema, name: &str) -> Option<&'s Schema> {
    static IDENTITY: LazyLock<Schema> = LazyLock::new(|| {
        let text = |name: &str| {
            (name.to_owned(), Schema { shape: Some(Shape::String), ..Schema::default() })
        };
        let properties = vec![text("generateName"), text("name")];
        let metadata = Schema { shape: Some(Shape::Object), properties, ..Schema::default() };
        let properties = vec![text("apiVersion"), text("kind"), ("metadata".into(), metadata)];
        Schema { properties, ..Schema::default() }
    });
    match IDENTITY.property(name).filter(|_| object.is_resource) {
        Some(implied) if !has_all_of(object, &IDENTITY) => Some(implied),
        _ => object.property(name),
    }
}

fn has_all_of(schema: &Schema, wanted: &Schema) -> bool {
    let has = |(name, inner): &(String, Schema)| {
        schema.property(name).is_some_and(|own| has_all_of(own, inner))
    };
    wanted.properties.iter().all(has)
}

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == name)
}

/// The field that `a__dash__b` or `__namespace__` stands for.
pub(super) fn unescape(name: &str) -> Cow<'_, str> {
    let bare = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    match bare.filter(|bare| is_keyword(bare)) {
        Some(keyword) => keyword.into(),
        None if name.contains("__") => {
            let (mut field, mut rest) = (String::new(), name);
            while let Some(letter) = rest.chars().next() {
                let (plain, tail) = rest.split_at(letter.len_utf8());
                let escape =
                    |(word, sign): &(&str, &'static str)| Some((*sign, rest.strip_prefix(word)?));
                let (piece, tail) = ESCAPES.iter().find_map(escape).unwrap_or((plain, tail));
                field += piece;
                rest = tail;
            }
            field.into()
        }
        None => name.into(),
    }
}

/// How a rule must write the name of a field.
pub(super) fn escape(field: &str) -> String {
    match is_keyword(field) {
        true => format!("__{field}__"),
        false => ESCAPES.iter().fold(field.into(), |name, (word, sign)| name.replace(sign, word)),
    }
}
