//! Reading a node: its value, its children, its path and its place in the source.

use std::fmt;

use super::limits::LONGEST_KEY_IN_PATH;
use super::place::Place;
use super::tree::{Document, Key, NO_NODE, Node, NodeId, Span, Value};
use crate::model::formats::quantity::Amount;
use crate::model::schema::{FieldId, Holder, Item, NameId};

/// A node of a document, of no particular type. It may be unset: it then still has a path.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(super) document: &'a Document,
    pub(super) place: Place,
}

/// What a node holds. The contents of a list or map are its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Raw<'a> {
    Unset,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
    List,
    Map,
}

impl<'a> Cursor<'a> {
    /// The node, or else the field that is still missing. Another cursor may have written it.
    #[inline(always)]
    pub(super) fn find(self) -> Result<NodeId, FieldId> {
        match self.place.missing_field() {
            None => Ok(self.place.id()),
            Some(field) if self.place.is_from(self.document.node(self.place.id()).revision) => {
                Err(field)
            }
            Some(field) => self.look_again(field).ok_or(field),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_again(self, field: FieldId) -> Option<NodeId> {
        self.document.find_field(self.place.id(), field).node()
    }

    #[inline(always)]
    pub(super) fn node(self) -> Node {
        match self.find() {
            Ok(id) => self.document.node(id),
            Err(field) => Node::unset(self.place.id(), Key::Field(field.get().name), Some(field)),
        }
    }

    #[inline(always)]
    pub(super) fn at(self, id: NodeId) -> Self {
        Self { place: Place::of(id), ..self }
    }

    #[inline(always)]
    fn value(self) -> Value {
        self.find().map_or(Value::Unset, |id| self.document.node(id).value)
    }

    pub fn raw(self) -> Raw<'a> {
        match self.value() {
            Value::Unset => Raw::Unset,
            Value::Null => Raw::Null,
            Value::Bool(value) => Raw::Bool(value),
            Value::Int(value) => Raw::Int(value),
            Value::Float(value) => Raw::Float(value),
            Value::Text(text) => Raw::Text(self.document.text(text)),
            Value::List => Raw::List,
            Value::Map | Value::Struct => Raw::Map,
        }
    }

    /// Empty unless the node is a string.
    pub fn text(self) -> &'a str {
        match self.value() {
            Value::Text(text) => self.document.text(text),
            _ => "",
        }
    }

    /// The bytes of its key and, if it is a string, of its value.
    #[inline]
    pub fn text_size(self) -> usize {
        let Node { key, value, .. } = self.node();
        let own = if let Value::Text(text) = value { self.document.text_len(text) } else { 0 };
        self.document.key_len(key) + own
    }

    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self.value(), Value::Null)
    }

    /// Whether there is a value at all, even `0`, `""`, `[]` or `{}`.
    pub fn is_present(self) -> bool {
        !matches!(self.value(), Value::Unset | Value::Null)
    }

    /// Whether the server can tell the value from a missing one: a Go pointer is not nil, a list
    /// or map has items, anything else is not its zero.
    pub fn is_set(self) -> bool {
        let Ok(node) = self.find().map(|id| self.document.node(id)) else { return false };
        let field = node.field.map(FieldId::get);
        let zero_counts = match node.key {
            Key::Field(_) => field.is_some_and(|field| field.holder == Holder::Pointer),
            Key::Index(_) => matches!(node.value, Value::Struct),
            Key::Root | Key::Entry(_) => true,
        };
        match node.value {
            Value::Unset | Value::Null => false,
            _ if zero_counts => true,
            _ if field
                .is_some_and(|field| (field.holder, field.item) == (Holder::Plain, Item::Any)) =>
            {
                true
            }
            Value::Bool(value) => value,
            Value::Int(value) => value != 0,
            Value::Float(value) => value != 0.0,
            Value::Text(_) if field.is_some_and(|field| field.item == Item::Quantity) => {
                Amount::parse(self.text()) != Some(Amount::ZERO)
            }
            Value::Text(_) => !self.text().is_empty(),
            Value::List | Value::Map => self.children().next().is_some(),
            Value::Struct => self.children().any(Self::is_set),
        }
    }

    /// Whether the user wrote this value, as opposed to a default or a value carried over.
    pub fn is_written(self) -> bool {
        self.node().written
    }

    /// The field that this node is, or is an item of. None before decoding.
    pub fn schema_field(self) -> Option<FieldId> {
        self.node().field
    }

    /// Whether this node is that field, in any API version. An item of the field is not.
    pub fn is_field(self, field: FieldId) -> bool {
        let has_same_owner = |own: FieldId| own.get().owner.name() == field.get().owner.name();
        self.field_name() == Some(field.get().name)
            && self.schema_field().is_some_and(has_same_owner)
    }

    /// The map key or field name under which the node stands. Empty in a list.
    #[inline]
    pub fn entry_key(self) -> &'a str {
        self.document.key_text(self.node().key)
    }

    /// None unless the node is a field.
    #[inline(always)]
    pub fn field_name(self) -> Option<NameId> {
        if let Key::Field(name) = self.node().key { Some(name) } else { None }
    }

    /// The node's index in its list.
    pub fn list_index(self) -> Option<usize> {
        match self.node().key {
            Key::Index(index) => Some(index as usize),
            _ => None,
        }
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.node().parent).filter(|&id| id != NO_NODE).map(|id| self.at(id))
    }

    /// The items, entries or fields that are not unset.
    pub fn children(self) -> Children<'a> {
        let next = self.find().map_or(NO_NODE, |id| self.document.node(id).first);
        Children { document: self.document, next }
    }

    /// How many items a list has.
    pub fn item_count(self) -> usize {
        match self.node().last {
            NO_NODE => 0,
            last => self.at(last).list_index().map_or(0, |index| index + 1),
        }
    }

    /// The last child under this key or name. Scans the children.
    pub fn child(self, key: &str) -> Option<Self> {
        self.document.find_entry(self.find().ok()?, key).map(|id| self.at(id))
    }

    pub fn document(self) -> &'a Document {
        self.document
    }

    /// Calls `visit` on every node below this one, parents first.
    pub fn visit_descendants(self, visit: &mut dyn FnMut(Self)) {
        let mut id = self.node().first;
        while let Some((child, next)) = self.document.skip_unset(id) {
            let child = self.at(child);
            id = next;
            visit(child);
            if child.node().first != NO_NODE {
                child.visit_descendants(visit);
            }
        }
    }

    /// Whether more than `limit` maps below this node are items of lists.
    pub fn has_more_listed_maps_than(self, limit: usize) -> bool {
        let mut count = 0;
        if self.document.node_count() > limit {
            self.visit_descendants(&mut |node| {
                count += usize::from(node.list_index().is_some() && node.raw() == Raw::Map);
            });
        }
        count > limit
    }

    /// The path as the server writes it, such as `spec.ports[0].name`. Built only when displayed.
    /// With `{:#}` the key of a map follows a dot, as the decoder writes it, and not in brackets.
    pub fn location(self) -> impl fmt::Display + Copy + 'a {
        Location(self)
    }

    /// What a person must edit: the value, else its key, else the nearest parent in the source.
    pub fn span(self) -> Span {
        let node = self.node();
        let is_scalar = !matches!(node.value, Value::List | Value::Map | Value::Struct);
        if is_scalar && !node.value_span.is_empty() { node.value_span } else { self.key_span() }
    }

    /// Empty if the node has no key in the source.
    #[cfg(feature = "yaml")]
    pub fn own_key_span(self) -> Span {
        self.node().key_span
    }

    /// Empty for a block of text, and in JSON for all but a string without escapes.
    pub fn own_value_span(self) -> Span {
        self.node().value_span
    }

    #[cfg(feature = "yaml")]
    pub fn is_block_text(self) -> bool {
        matches!(self.value(), Value::Text(_)) && self.own_value_span().is_empty()
    }

    /// The same for a scalar and its aliases, and for no others.
    pub fn origin(self) -> (u32, usize) {
        (self.own_value_span().start, self.text().as_ptr().addr())
    }

    /// The node's place in `Document::ever_held`.
    pub fn number(self) -> usize {
        self.id() as usize
    }

    pub fn key_span(self) -> Span {
        let node = self.node();
        let own = [node.key_span, node.value_span].into_iter().find(|span| !span.is_empty());
        own.or_else(|| self.parent().map(Self::key_span)).unwrap_or_default()
    }
}

#[derive(Clone)]
pub(crate) struct Children<'a> {
    document: &'a Document,
    next: NodeId,
}

impl<'a> Iterator for Children<'a> {
    type Item = Cursor<'a>;

    fn next(&mut self) -> Option<Cursor<'a>> {
        let (child, next) = self.document.skip_unset(self.next)?;
        self.next = next;
        Some(self.document.root().at(child))
    }
}

#[derive(Clone, Copy)]
struct Location<'a>(Cursor<'a>);

impl fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(parent) = self.0.parent() else { return Ok(()) };
        Location(parent).fmt(out)?;
        let key = self.0.entry_key();
        let (key, _) = key.split_at(key.floor_char_boundary(LONGEST_KEY_IN_PATH));
        match self.0.node().key {
            Key::Index(index) => write!(out, "[{index}]"),
            Key::Entry(_)
                if !out.alternate()
                    && parent.schema_field().is_some()
                    && self.0.schema_field().is_some() =>
            {
                write!(out, "[{key}]")
            }
            _ if parent.parent().is_none() => out.write_str(key),
            _ => write!(out, ".{key}"),
        }
    }
}
