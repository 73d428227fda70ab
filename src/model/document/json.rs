//! JSON into a document, and a document back into JSON.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::limits::{DEEPEST_NESTING, Limit, MOST_VALUES};
use super::tree::{Document, Key, NO_NODE, NodeId, Span, Value};
use super::{Cursor, Raw};
use crate::model::work;

/// Duplicate keys are kept, for decoding to report.
pub(crate) fn parse(source: &str) -> serde_json::Result<Document> {
    let mut document = Document::with_capacity(source.len());
    let mut parser = serde_json::Deserializer::from_str(source);
    Slot { document: &mut document, source, id: 0, depth: 0 }.deserialize(&mut parser)?;
    parser.end()?;
    Ok(document)
}

/// Reads the first value, which others may follow, and says where it ends.
#[cfg(feature = "yaml")]
pub(super) fn parse_first(source: &str) -> serde_json::Result<(Document, usize)> {
    let mut document = Document::with_capacity(source.len().min(4096));
    let mut parser = serde_json::Deserializer::from_str(source);
    Slot { document: &mut document, source, id: 0, depth: 0 }.deserialize(&mut parser)?;
    Ok((document, parser.into_iter::<()>().byte_offset()))
}

/// For an object inside other JSON. Its nodes have no spans, and its size is not limited.
impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let mut document = Self::with_capacity(4096);
        Slot { document: &mut document, source: "", id: 0, depth: 0 }.deserialize(parser)?;
        Ok(document)
    }
}

/// A node that waits for its value.
struct Slot<'a> {
    document: &'a mut Document,
    source: &'a str,
    id: NodeId,
    depth: usize,
}

impl Slot<'_> {
    #[inline(always)]
    fn fill<E>(&self, value: Value) -> Result<(), E> {
        self.document.edit(self.id, |node| (node.value, node.written) = (value, true));
        Ok(())
    }

    fn child(&mut self, key: Key) -> Slot<'_> {
        let id = self.document.append(self.id, key);
        self.below(id)
    }

    fn below(&mut self, id: NodeId) -> Slot<'_> {
        Slot { document: self.document, source: self.source, id, depth: self.depth + 1 }
    }
}

/// serde_json gives no positions, but a string without escapes is borrowed from the source.
fn span_within(source: &str, text: &str) -> Span {
    match text.as_ptr().addr().checked_sub(source.as_ptr().addr()) {
        Some(start @ 1..) if start + text.len() < source.len() => {
            Span { start: start as u32 - 1, end: (start + text.len()) as u32 + 1 }
        }
        _ => Span::default(),
    }
}

impl<'de> DeserializeSeed<'de> for Slot<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        if self.depth > DEEPEST_NESTING {
            return Err(Error::custom(Limit::Nesting));
        }
        // What could never be judged in time is not read to its end.
        if self.id >= MOST_VALUES || !work::require((self.id as usize).saturating_mul(work::VALUE))
        {
            return Err(Error::custom(Limit::Values));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Slot<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.fill(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.fill(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.fill(Value::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.fill(i64::try_from(value).map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.fill(Value::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        let (text, span) = (self.document.keep(value), span_within(self.source, value));
        self.document.edit(self.id, |node| node.value_span = span);
        self.fill(Value::Text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let mut index = 0;
        while items.next_element_seed(NextItem(&mut self, index))?.is_some() {
            index += 1;
        }
        self.fill(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(id) = entries.next_key_seed(NextKey(&mut self))? {
            entries.next_value_seed(self.below(id))?;
        }
        // The first key stands for the map.
        let first = self.document.node(self.id).first;
        if first != NO_NODE {
            let span = self.document.node(first).key_span;
            self.document.edit(self.id, |node| node.value_span = span);
        }
        self.fill(Value::Map)
    }
}

/// Adds a node only once the list turns out to have another item.
struct NextItem<'a, 'b>(&'a mut Slot<'b>, u32);

impl<'de> DeserializeSeed<'de> for NextItem<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.0.child(Key::Index(self.1)).deserialize(parser)
    }
}

struct NextKey<'a, 'b>(&'a mut Slot<'b>);

impl<'de> DeserializeSeed<'de> for NextKey<'_, '_> {
    type Value = NodeId;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<NodeId, D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for NextKey<'_, '_> {
    type Value = NodeId;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<NodeId, E> {
        let (text, span) = (self.0.document.keep(key), span_within(self.0.source, key));
        let entry = self.0.child(Key::Entry(text));
        entry.document.edit(entry.id, |node| node.key_span = span);
        Ok(entry.id)
    }
}

impl Serialize for Cursor<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.raw() {
            Raw::Unset | Raw::Null => out.serialize_unit(),
            Raw::Bool(value) => out.serialize_bool(value),
            Raw::Int(value) => out.serialize_i64(value),
            Raw::Float(value) => out.serialize_f64(value),
            Raw::Text(text) => out.serialize_str(text),
            Raw::List => out.collect_seq(self.children()),
            Raw::Map => out.collect_map(self.children().map(|child| (child.entry_key(), child))),
        }
    }
}
