//! Changing a document: setting, clearing, adding and copying nodes.

use super::tree::{Key, NO_NODE, NodeId, Value};
use super::{Children, Cursor, Raw};
use crate::model::schema::FieldId;

impl<'a> Cursor<'a> {
    /// The field of a struct, matched by name, so that one version's view reads any other's nodes.
    pub fn field_of(self, field: FieldId) -> Self {
        Self { place: self.document.find_field(self.id(), field), ..self }
    }

    /// A missing field gets its node here.
    #[inline(always)]
    pub(super) fn id(self) -> NodeId {
        match self.place.missing_field() {
            None => self.place.id(),
            Some(_) => self.find_or_add(),
        }
    }

    #[inline(never)]
    fn find_or_add(self) -> NodeId {
        self.find().unwrap_or_else(|field| {
            self.document.append_bound(self.place.id(), Key::Field(field.get().name), Some(field))
        })
    }

    /// The entry of a map, unset if there is none. Scans the map.
    pub fn entry_of(self, key: &str) -> Self {
        self.child(key).unwrap_or_else(|| self.new_entry(key))
    }

    /// An unset entry at the end of a map that is known not to have `key`.
    pub fn new_entry(self, key: &str) -> Self {
        self.append(Key::Entry(self.document.add(key)), self.schema_field())
    }

    /// An unset item at the end of a list. The caller must give it a value.
    pub fn new_item(self) -> Self {
        self.append(Key::Index(self.item_count() as u32), self.schema_field())
    }

    fn append(self, key: Key, field: Option<FieldId>) -> Self {
        self.at(self.document.append_bound(self.id(), key, field))
    }

    /// Sets a scalar, or an empty list or map, and with it every unset parent.
    pub fn set_raw(self, raw: Raw) {
        self.store(self.value_of(raw));
    }

    /// Makes a struct present, keeping its fields.
    pub fn ensure_present(self) {
        if !self.is_present() {
            self.store(Value::Struct);
        }
    }

    fn value_of(self, raw: Raw) -> Value {
        match raw {
            Raw::Unset => Value::Unset,
            Raw::Null => Value::Null,
            Raw::Bool(value) => Value::Bool(value),
            Raw::Int(value) => Value::Int(value),
            Raw::Float(value) => Value::Float(value),
            Raw::Text(text) => Value::Text(self.document.add(text)),
            Raw::List => Value::List,
            Raw::Map => Value::Map,
        }
    }

    fn store(self, value: Value) {
        self.document.edit(self.id(), |node| (node.value, node.written) = (value, false));
        if let Some(parent) = self.parent().filter(|parent| !parent.is_present()) {
            parent.store(match self.node().key {
                Key::Index(_) => Value::List,
                Key::Entry(_) => Value::Map,
                Key::Field(_) | Key::Root => Value::Struct,
            });
        }
    }

    /// Unsets a field or entry. To remove an item of a list, use `retain_children`.
    pub fn clear(self) {
        let Ok(id) = self.find() else { return };
        let node = self.document.node(id);
        let is_struct = matches!(node.value, Value::Struct | Value::Unset);
        // Only what was decoded can have views into it.
        if is_struct || node.field.is_some() {
            self.children().for_each(Self::clear);
        }
        self.document.edit(id, |node| {
            (node.value, node.written) = (Value::Unset, false);
            // The fields of a struct stay linked, since views of them may be in use.
            if !is_struct {
                (node.first, node.last) = (NO_NODE, NO_NODE);
            }
        });
    }

    /// Removes the children for which `keep` is false, and renumbers the items of a list.
    pub fn retain_children(self, keep: &mut dyn FnMut(Self) -> bool) {
        let kept: Vec<Self> = self.children().filter(|&child| keep(child)).collect();
        self.take_children();
        for (position, child) in kept.into_iter().enumerate() {
            self.document.edit(child.id(), |node| {
                node.next = NO_NODE;
                if let Key::Index(index) = &mut node.key {
                    *index = position as u32;
                }
            });
            self.document.link(self.id(), child.id());
        }
    }

    /// Replaces the value by a copy of `source`, which may be in another document but not below
    /// or above this node. Within a document the copy keeps the source's place, for conversions.
    pub fn copy_from(self, source: Cursor) {
        self.clear();
        let from = source.node();
        let same_document = std::ptr::eq(self.document, source.document);
        match from.value {
            Value::Unset => return,
            Value::Text(_) if !same_document => self.set_raw(source.raw()),
            value => self.store(value),
        }
        if same_document {
            self.document.edit(self.id(), |node| {
                (node.written, node.key_span, node.value_span) =
                    (from.written, from.key_span, from.value_span);
            });
        }
        for child in source.children() {
            let copy = match (child.node().key, child.schema_field()) {
                (Key::Field(_), Some(field)) => self.field_of(field),
                (Key::Entry(_), field) => {
                    self.append(Key::Entry(self.document.add(child.entry_key())), field)
                }
                (key, field) => self.append(key, field),
            };
            copy.copy_from(child);
        }
    }

    /// A copy to edit freely. It has this node's path and place in the source, but the parent does
    /// not list it.
    pub fn detached_copy(self) -> Self {
        let original = self.node();
        let id = self.document.append(NO_NODE, original.key);
        self.document
            .edit(id, |node| (node.parent, node.field) = (original.parent, original.field));
        self.at(id).copy_from(self);
        self.at(id)
    }

    /// Empties a list or map and returns what it held, whose paths stay as they were.
    pub fn take_children(self) -> Children<'a> {
        let children = self.children();
        self.document.edit(self.id(), |node| (node.first, node.last) = (NO_NODE, NO_NODE));
        children
    }

    /// For decoding: takes an entry back as a field. True if it replaces an earlier one.
    pub fn adopt_as_field(self, entry: Self, field: FieldId) -> bool {
        let name = field.get().name;
        let earlier = self.document.find_field(self.id(), field).node();
        if let Some(earlier) = earlier {
            self.retain_children(&mut |child| child.id() != earlier);
        }
        self.document.edit(entry.id(), |node| {
            (node.key, node.field, node.next) = (Key::Field(name), Some(field), NO_NODE)
        });
        self.document.link(self.id(), entry.id());
        earlier.is_some()
    }

    /// For decoding: this node is an item or entry of that field.
    pub fn bind_as_item(self, field: FieldId) {
        self.document.edit(self.id(), |node| node.field = Some(field));
    }

    /// For decoding: this map, or null, is a struct.
    pub fn bind_as_struct(self) {
        self.document.edit(self.id(), |node| node.value = Value::Struct);
    }

    /// For decoding: what the user wrote means `raw`.
    pub fn read_as(self, raw: Raw) {
        let value = self.value_of(raw);
        self.document.edit(self.id(), |node| {
            (node.value, node.first, node.last) = (value, NO_NODE, NO_NODE)
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::model::document::{Document, Raw};
    use crate::model::generated::views::core_v1::{Pod, PodSpec};

    #[test]
    fn a_missing_field_has_a_path_but_takes_no_node() {
        let document = Document::new();
        let spec = document.root().field_of(Pod::SPEC);
        assert_eq!((spec.raw(), spec.location().to_string()), (Raw::Unset, "spec".into()));
        spec.clear();
        assert_eq!(document.node_count(), 1);
    }

    #[test]
    fn a_cursor_to_a_missing_field_sees_what_another_writes() {
        let document = Document::new();
        let field = |id| document.root().field_of(Pod::SPEC).field_of(id);
        let (early, other) = (field(PodSpec::HOSTNAME), field(PodSpec::SUBDOMAIN));
        field(PodSpec::HOSTNAME).set_raw(Raw::Text("a"));
        assert_eq!((early.text(), other.is_set()), ("a", false));
        early.set_raw(Raw::Text("b"));
        let json = serde_json::to_string(&document.root()).ok();
        assert_eq!(json.as_deref(), Some(r#"{"spec":{"hostname":"b"}}"#));
    }
}
