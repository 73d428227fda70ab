//! Semantic equality: `1` equals `1000m`, and a missing list equals an empty one.

use super::tree::Value;
use super::{Cursor, Raw};
use crate::model::collect::CollectMap;
use crate::model::formats::quantity::Amount;
use crate::model::formats::{bytes, time};
use crate::model::schema::{FieldId, Holder, Item};

impl<'a> Cursor<'a> {
    pub fn same_as<'b>(self, other: impl Into<Cursor<'b>>) -> bool {
        self.first_difference(other.into(), &[]).is_none()
    }

    /// The first node at or below this one that differs from its counterpart in `other`. Fields in
    /// `ignored` are passed over at any depth.
    pub fn first_difference(self, other: Cursor, ignored: &[FieldId]) -> Option<Cursor<'a>> {
        if ignored.iter().any(|&field| self.is_field(field)) {
            return None;
        }
        let is_struct = |cursor: Cursor| matches!(cursor.node().value, Value::Struct);
        if is_struct(self) || is_struct(other) {
            let inner = self.first_field_difference(other, ignored);
            return inner.or_else(|| self.differs_in_presence(other).then_some(self));
        }
        match (self.is_set(), other.is_set()) {
            (false, false) => None,
            (true, true) => match (self.raw(), other.raw()) {
                (Raw::List, Raw::List) if self.item_count() == other.item_count() => self
                    .children()
                    .zip(other.children())
                    .find_map(|(one, two)| one.first_difference(two, ignored)),
                (Raw::Map, Raw::Map) => self.first_entry_difference(other, ignored),
                _ => (!self.same_scalar(other)).then_some(self),
            },
            _ if self.is_zero_time() || other.is_zero_time() => None,
            _ => Some(self),
        }
    }

    /// Only a pointer can tell the zero time from none.
    fn is_zero_time(self) -> bool {
        let is_plain_time = self.schema_field().map(FieldId::get).is_some_and(|field| {
            field.holder == Holder::Plain && matches!(field.item, Item::Time | Item::MicroTime)
        });
        is_plain_time && time::parse(self.text()) == Some(time::ZERO)
    }

    /// A pointer to an empty struct is not nil.
    fn differs_in_presence(self, other: Cursor) -> bool {
        let is_pointer = self.schema_field().is_some_and(FieldId::is_pointer);
        is_pointer && self.is_present() != other.is_present()
    }

    fn first_field_difference(self, other: Cursor, ignored: &[FieldId]) -> Option<Cursor<'a>> {
        let only_there = other
            .children()
            .filter_map(Cursor::schema_field)
            .filter(|&field| !self.field_of(field).is_present());
        let mut fields = self.children().filter_map(Cursor::schema_field).chain(only_there);
        fields
            .find_map(|field| self.field_of(field).first_difference(other.field_of(field), ignored))
    }

    fn first_entry_difference(self, other: Cursor, ignored: &[FieldId]) -> Option<Cursor<'a>> {
        let mut others = other.children().map(|entry| (entry.entry_key(), entry)).collect_map();
        let changed = self.children().find_map(|entry| match others.remove(entry.entry_key()) {
            Some(counterpart) => entry.first_difference(counterpart, ignored),
            None => Some(entry),
        });
        changed.or_else(|| others.keys().next().map(|removed| self.entry_of(removed)))
    }

    fn same_scalar(self, other: Cursor) -> bool {
        let (one, two) = (self.text(), other.text());
        match (self.raw(), self.schema_field().map(|field| field.get().item)) {
            (Raw::List | Raw::Map, _) => false,
            (raw, _) if raw == other.raw() => true,
            (_, Some(Item::Quantity)) => Amount::parse(one) == Amount::parse(two),
            (_, Some(Item::Time | Item::MicroTime)) => time::parse(one) == time::parse(two),
            (_, Some(Item::Bytes)) => bytes::decode(one) == bytes::decode(two),
            _ => false,
        }
    }
}
