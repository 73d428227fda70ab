//! Writes a decoded object as Go's JSON encoder writes the server's types, with sorted keys.

use api::meta_v1::ObjectMeta;

use crate::model::cluster::Release;
use crate::model::document::Raw;
use crate::model::formats::{bytes, quantity, time};
use crate::model::generated::zeros::{OMITTED, WRITTEN};
use crate::model::schema::{FieldId, Holder, Item, TypeId};
use crate::model::view::Struct;
use crate::server::rules::prelude::*;

/// What becomes of an empty list or map that is not left out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Empty {
    Kept,
    /// Protobuf cannot tell it from a missing one.
    Nil,
}

#[derive(Clone, Copy)]
pub(super) struct Encoder {
    pub release: Release,
    pub empty: Empty,
}

impl Encoder {
    /// Fields match by name, so `from` may be of another version. A missing one is all zeros.
    pub fn structure(self, from: Option<Cursor>, owner: TypeId, out: Cursor) {
        out.set_raw(Raw::Map);
        for id in owner.fields().filter(|id| id.get().releases.contains(self.release)) {
            let value = from.map(|from| from.field_of(id)).filter(|value| value.is_present());
            if self.is_written(value, id) {
                self.field(value, id, out.new_entry(id.get().name.text()));
            }
        }
    }

    fn is_written(self, value: Option<Cursor>, id: FieldId) -> bool {
        let has = |is_full: fn(Cursor) -> bool| value.is_some_and(is_full);
        match (id.get().holder, id.get().item) {
            _ if self.lists(WRITTEN, id) => true,
            (_, Item::Time) if self.lists(OMITTED, id) => {
                has(|value| time::in_seconds(value.text()).is_some())
            }
            _ if self.lists(OMITTED, id) => has(|value| value.is_set()),
            (Holder::Pointer, _) => value.is_some(),
            (Holder::List | Holder::Map | Holder::MapOfLists, _) => {
                has(|value| value.children().next().is_some())
            }
            (_, Item::Bytes) => has(|value| value.text().contains(|it| !matches!(it, '\r' | '\n'))),
            (_, Item::Bool | Item::Float | Item::Int32 | Item::Int64 | Item::Str) => {
                has(|value| !matches!(value.raw(), Raw::Bool(false) | Raw::Int(0) | Raw::Text("")))
            }
            // To Go these are structs, which are never empty.
            _ => true,
        }
    }

    fn lists(self, table: &[(u16, u32)], id: FieldId) -> bool {
        let row = table.binary_search_by_key(&id.0, |row| row.0).ok().and_then(|at| table.get(at));
        row.is_some_and(|row| Releases::from_mask(row.1).contains(self.release))
    }

    fn field(self, value: Option<Cursor>, id: FieldId, out: Cursor) {
        let (holder, item) = (id.get().holder, id.get().item);
        let is_kept = |all: &Cursor| self.empty == Empty::Kept || all.children().next().is_some();
        match (holder, value, value.filter(is_kept)) {
            (Holder::Plain, ..) | (Holder::Pointer, Some(_), _) => self.item(value, item, out),
            (_, _, None) => out.set_raw(Raw::Null),
            (Holder::List, _, Some(list)) => self.list(list, item, out),
            (_, _, Some(map)) => entries(map, out, &|entry, out| match holder {
                Holder::MapOfLists => self.list(entry, item, out),
                _ => self.item(Some(entry), item, out),
            }),
        }
    }

    fn list(self, list: Cursor, item: Item, out: Cursor) {
        out.set_raw(Raw::List);
        list.children().for_each(|value| self.item(Some(value), item, out.new_item()));
    }

    fn item(self, value: Option<Cursor>, item: Item, out: Cursor) {
        let text = value.map(Cursor::text);
        let spelled = match (item, value) {
            (Item::Struct(owner), _) => return self.structure(value, owner, out),
            (Item::Quantity, _) => Some(quantity::canonical(text.unwrap_or("0"))),
            // A zero time is written as null, but it stays a time in storage.
            (Item::Time | Item::MicroTime, _) if self.empty == Empty::Nil => text.map(String::from),
            (Item::Time, _) => text.and_then(time::in_seconds),
            (Item::MicroTime, _) => text.and_then(time::in_microseconds),
            (Item::Bytes, _) => {
                text.and_then(|text| bytes::decode(text).ok()).map(|all| bytes::encode(&all))
            }
            (Item::Float, Some(value)) if let Raw::Int(whole) = value.raw() => {
                return out.set_raw(float(whole as f64));
            }
            (_, Some(value)) => return self.untyped(value, out),
            (Item::Any, None) => None,
            (Item::Str, None) => Some(String::new()),
            (Item::Bool, None) => return out.set_raw(Raw::Bool(false)),
            (_, None) => return out.set_raw(Raw::Int(0)),
        };
        out.set_raw(spelled.as_deref().map_or(Raw::Null, Raw::Text));
    }

    /// A value of any shape. Parts of it may be decoded, such as the metadata of a custom resource.
    pub fn untyped(self, value: Cursor, out: Cursor) {
        let first = value.children().next().filter(|child| child.field_name().is_some());
        if let Some(owner) = first.and_then(Cursor::schema_field).map(|field| field.get().owner) {
            self.structure(Some(value), owner, out);
            if owner == ObjectMeta::TYPE {
                out.retain_children(&mut |field| !field.is_null());
            }
            return;
        }
        match value.raw() {
            Raw::Map => entries(value, out, &|entry, out| self.untyped(entry, out)),
            Raw::List => self.list(value, Item::Any, out),
            Raw::Float(number) => out.set_raw(float(number)),
            raw => out.set_raw(raw),
        }
    }
}

/// Go writes 2.0 as 2.
fn float(number: f64) -> Raw<'static> {
    number.to_string().parse().map_or(Raw::Float(number), Raw::Int)
}

/// Of a repeated key, the last value counts.
fn entries(map: Cursor, out: Cursor, write: &dyn Fn(Cursor, Cursor)) {
    out.set_raw(Raw::Map);
    for (key, entry) in At::<Map<Str>>::of(map).by_key() {
        write(*entry, out.new_entry(key));
    }
}
