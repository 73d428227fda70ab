//! What a merge must know of each part of an object, from the schema table or a definition.

use api::meta_v1::ObjectMeta;
use serde_json::Value;

#[cfg(feature = "crds")]
use crate::cel::schema::Shape;
use crate::cel::schema::{ListType, Others, Schema};
use crate::model::cluster::Release;
use crate::model::generated::merges::{HINTS, Hint};
use crate::model::schema::{FieldId, Holder, Item, Resource};
use crate::model::view::Struct;
#[cfg(feature = "yaml")]
use crate::model::{Object, document::Raw};
use crate::server::custom::Definition;
use crate::server::rules::prelude::*;
#[cfg(feature = "yaml")]
use crate::server::{Server, custom::Definitions};

/// The atomic structs that stand in lists with keys. The hints tell only of fields.
const ATOMIC_ITEMS: [&str; 3] = ["LocalObjectReference", "ObjectReference", "OwnerReference"];

#[derive(Clone, Copy)]
pub(crate) struct Layout<'s> {
    source: Source<'s>,
    release: Release,
}

#[derive(Clone, Copy)]
enum Source<'s> {
    /// The field is given only for its whole value, and not for an item.
    Table(Holder, Item, Option<FieldId>),
    Definition(&'s Schema),
}

const FREE: Source = Source::Table(Holder::Plain, Item::Any, None);

/// Holds the definition of one object's kind, from which its layout borrows.
#[cfg(feature = "yaml")]
pub(crate) struct Layouts {
    definitions: Definitions,
    api_version: String,
    kind: String,
    release: Release,
}

#[cfg(feature = "yaml")]
impl Layouts {
    pub fn new(server: Server, object: &Object) -> Self {
        let held = || Definitions::held_by(server.objects?, object, server.cluster);
        let held = server.definitions.find(object).is_none().then(held).flatten();
        Self {
            definitions: held.as_deref().unwrap_or(server.definitions).clone(),
            api_version: object.api_version().into(),
            kind: object.kind().into(),
            release: server.cluster.release,
        }
    }

    pub fn root(&self) -> Layout<'_> {
        let Self { definitions, api_version, kind, release } = self;
        let definition = definitions.find_kind(api_version, kind);
        Layout::of(Resource::find(api_version, kind), definition, api_version, *release)
    }
}

#[cfg(feature = "yaml")]
impl Layout<'_> {
    pub fn release(self) -> Release {
        self.release
    }

    /// Whether the schema table describes it.
    pub fn is_built_in(self) -> bool {
        matches!(self.source, Source::Table(_, item, _) if item != Item::Any)
    }

    /// Whether a definition gives it a type that null is not of, and no default to take its place.
    pub fn refuses_null(self) -> bool {
        matches!(self.source, Source::Definition(schema)
            if schema.shape.is_some() && !schema.nullable && schema.default.is_none())
    }

    /// For a field: whether Go takes this value for none.
    pub fn omits(self, value: Raw) -> bool {
        match (self.source, value) {
            (_, Raw::Null) => true,
            (Source::Table(Holder::Plain, item, _), value) => matches!(
                (item, value),
                (Item::Bool, Raw::Bool(false))
                    | (Item::Int32 | Item::Int64, Raw::Int(0))
                    | (Item::Str, Raw::Text(""))
            ),
            _ => false,
        }
    }
}

impl<'s> Layout<'s> {
    pub fn of(
        built_in: Option<&Resource>,
        definition: Option<&'s Definition>,
        api_version: &str,
        release: Release,
    ) -> Self {
        let built_in = built_in.map(|it| Source::Table(Holder::Plain, Item::Struct(it.root), None));
        let custom = || definition?.schema(api_version.rsplit('/').next()?).map(Source::Definition);
        Self { source: built_in.or_else(custom).unwrap_or(FREE), release }
    }

    /// Whether the value is of the right sort. Null always is.
    #[cfg(feature = "crds")]
    pub fn fits(self, value: &Value) -> bool {
        let shape = match self.source {
            Source::Definition(schema) => schema.shape,
            Source::Table(Holder::List, ..) => Some(Shape::Array),
            Source::Table(Holder::Map | Holder::MapOfLists, ..)
            | Source::Table(_, Item::Struct(_), _) => Some(Shape::Object),
            Source::Table(_, Item::Any, _) => None,
            Source::Table(_, Item::Bool, _) => Some(Shape::Boolean),
            Source::Table(_, Item::Float | Item::Int32 | Item::Int64, _) => Some(Shape::Number),
            Source::Table(_, Item::Bytes | Item::Str, _) => Some(Shape::String),
            Source::Table(..) => Some(Shape::IntOrString),
        };
        value.is_null()
            || shape.is_none_or(|shape| match shape {
                Shape::Array => value.is_array(),
                Shape::Boolean => value.is_boolean(),
                Shape::Integer | Shape::Number => value.is_number(),
                Shape::IntOrString => !value.is_array() && !value.is_object(),
                Shape::Object => value.is_object(),
                Shape::String => value.is_string(),
            })
    }

    /// That of a field that the schema names.
    pub fn field(self, name: &str) -> Option<Self> {
        let source = match self.source {
            Source::Table(Holder::Plain | Holder::Pointer, Item::Struct(owner), _) => {
                let field = owner.field(name, self.release)?;
                Source::Table(field.get().holder, field.get().item, Some(field))
            }
            Source::Table(..) => return None,
            Source::Definition(schema) => match name {
                "metadata" if schema.is_resource => {
                    Source::Table(Holder::Plain, Item::Struct(ObjectMeta::TYPE), None)
                }
                "apiVersion" | "kind" if schema.is_resource => {
                    Source::Table(Holder::Plain, Item::Str, None)
                }
                _ => Source::Definition(schema.property(name)?),
            },
        };
        Some(Self { source, ..self })
    }

    /// That of an item, or of a value under any other key. None if there can be none.
    pub fn rest(self) -> Option<Self> {
        let source = match self.source {
            Source::Table(Holder::MapOfLists, item, _) => Source::Table(Holder::List, item, None),
            Source::Table(Holder::List | Holder::Map, item, _) => {
                Source::Table(Holder::Plain, item, None)
            }
            Source::Table(_, Item::Any, _) => FREE,
            Source::Table(..) => return None,
            Source::Definition(schema) => match schema.items.as_deref().or(schema.values()) {
                Some(inner) => Source::Definition(inner),
                None if schema.keeps_unknown || schema.properties.is_empty() => FREE,
                None => matches!(schema.others, Others::Allowed).then_some(FREE)?,
            },
        };
        Some(Self { source, ..self })
    }

    /// For a map or a struct: whether it can only be replaced as a whole.
    pub fn is_atomic(self) -> bool {
        match self.source {
            Source::Definition(schema) => schema.is_atomic,
            Source::Table(_, Item::Struct(own), None) => ATOMIC_ITEMS.contains(&own.name().text()),
            Source::Table(..) => self.hints().any(|hint| hint == Hint::ApplyReplaces),
        }
    }

    /// For a list: the fields that identify an item, and none in a set. None if it is atomic.
    pub fn keys(self) -> Option<Vec<&'s str>> {
        match self.source {
            Source::Definition(schema) => match &schema.list_type {
                ListType::Atomic => None,
                ListType::Set => Some(Vec::new()),
                ListType::Map(keys) => Some(keys.iter().map(String::as_str).collect()),
            },
            Source::Table(..) => self.hints().find_map(|hint| match hint {
                Hint::ApplyKeys(keys) => Some(keys.to_vec()),
                Hint::ApplySet => Some(Vec::new()),
                _ => None,
            }),
        }
    }

    /// For an item that leaves out one of its keys.
    pub fn default_of(self, key: &str) -> Option<Value> {
        match self.source {
            Source::Definition(schema) => schema.property(key)?.default.clone(),
            Source::Table(..) => Some(if key == "protocol" { "TCP" } else { "" }.into()),
        }
    }

    pub fn hints(self) -> impl Iterator<Item = Hint> {
        let id = if let Source::Table(.., Some(field)) = self.source { field.0 } else { u16::MAX };
        let rows = HINTS
            .iter()
            .skip(HINTS.partition_point(|row| row.0 < id))
            .take_while(move |row| row.0 == id);
        rows.filter(move |row| Releases::from_mask(row.1).contains(self.release)).map(|row| row.2)
    }
}
