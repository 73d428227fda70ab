//! The storage behind a document: nodes linked by index, and their text.

use std::cell::RefCell;

use elsa::FrozenVec;

use super::Cursor;
use super::place::Place;
use crate::model::schema::{FieldId, NameId};

pub(super) type NodeId = u32;
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// A byte range of the source. Empty where a node has no place there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Empty if it would lie past what a span can hold.
    #[cfg(feature = "yaml")]
    pub fn shifted(self, offset: usize) -> Self {
        let shift = |at: u32| u32::try_from(at as usize + offset).ok();
        let moved = shift(self.start).zip(shift(self.end));
        moved.map_or_else(Self::default, |(start, end)| Self { start, end })
    }
}

/// A range of `Document::parsed`, or with `end` at `ADDED` an index into `Document::added`.
#[derive(Clone, Copy)]
pub(super) struct Text {
    start: u32,
    end: u32,
}

const ADDED: u32 = u32::MAX;
/// Enough for a usual workload, and within the one page that a new wasm instance's heap has.
const TYPICAL_NODES: usize = 448;

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// Missing or cleared, so that the node has a path but no value.
    Unset,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    List,
    Map,
    /// A map whose keys decoding has turned into fields.
    Struct,
}

#[derive(Clone, Copy)]
pub(super) enum Key {
    Root,
    Index(u32),
    Entry(Text),
    Field(NameId),
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub value: Value,
    pub key: Key,
    /// The field that this node is, or is an item of.
    pub field: Option<FieldId>,
    /// Whether the value is the user's, and not one that a stage filled in.
    pub written: bool,
    pub parent: NodeId,
    pub first: NodeId,
    pub last: NodeId,
    pub next: NodeId,
    /// The `NameId::bit` of each field that was ever a child, so that a miss seldom needs a scan.
    field_bits: u64,
    /// How many fields were linked in. It tells a `Place` that a missing field may now be there.
    pub revision: u16,
    pub key_span: Span,
    pub value_span: Span,
}

impl Node {
    #[inline(always)]
    pub fn unset(parent: NodeId, key: Key, field: Option<FieldId>) -> Self {
        Self {
            value: Value::Unset,
            key,
            field,
            written: false,
            parent,
            first: NO_NODE,
            last: NO_NODE,
            next: NO_NODE,
            field_bits: 0,
            revision: 0,
            key_span: Span::default(),
            value_span: Span::default(),
        }
    }
}

/// Stages edit a document through shared cursors, so that one set of typed views both reads and
/// writes. Text is only ever added, which keeps every `&str` handed out valid.
#[derive(Clone)]
pub(crate) struct Document {
    nodes: RefCell<Vec<Node>>,
    parsed: String,
    added: FrozenVec<Box<str>>,
    /// Whether no map has a key twice, so that a search may stop at the first match.
    pub(super) has_unique_keys: bool,
    pub(super) has_aliases: bool,
}

impl Document {
    /// A document whose root is unset.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// Room for what about `source_len` bytes of source will become.
    pub(super) fn with_capacity(source_len: usize) -> Self {
        let document = Self {
            nodes: RefCell::new(Vec::with_capacity((source_len / 4).min(TYPICAL_NODES))),
            parsed: String::with_capacity(source_len),
            added: FrozenVec::new(),
            has_unique_keys: false,
            has_aliases: false,
        };
        document.append(NO_NODE, Key::Root);
        document
    }

    pub fn root(&self) -> Cursor<'_> {
        Cursor { document: self, place: Place::of(0) }
    }

    /// Whether its source, or that of its List, repeats anything through an alias.
    pub fn has_aliases(&self) -> bool {
        self.has_aliases
    }

    /// Makes its spans count from `offset` bytes earlier.
    #[cfg(feature = "yaml")]
    pub fn shift_spans(&self, offset: usize) {
        for node in self.nodes.borrow_mut().iter_mut() {
            (node.key_span, node.value_span) =
                (node.key_span.shifted(offset), node.value_span.shifted(offset));
        }
    }

    /// Every node, even those that were removed. Far quicker than a walk, and so a way to avoid one.
    #[inline(always)]
    pub fn ever_held(&self) -> impl Iterator<Item = Cursor<'_>> {
        (0..self.node_count() as NodeId).map(|id| self.root().at(id))
    }

    /// Adds an unset node as the last child of `parent`.
    pub(super) fn append(&self, parent: NodeId, key: Key) -> NodeId {
        self.append_bound(parent, key, None)
    }

    /// The same, for a node that is `field` or an item of it.
    pub(super) fn append_bound(&self, parent: NodeId, key: Key, field: Option<FieldId>) -> NodeId {
        let mut nodes = self.nodes.borrow_mut();
        let id = nodes.len() as NodeId;
        nodes.push(Node::unset(parent, key, field));
        link(&mut nodes, parent, id, key);
        id
    }

    /// Makes `child`, which is in no chain of siblings, the last child of `parent`.
    pub(super) fn link(&self, parent: NodeId, child: NodeId) {
        let key = self.node(child).key;
        link(&mut self.nodes.borrow_mut(), parent, child, key);
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// Inlined even where size counts, so that only the parts in use are copied.
    #[inline(always)]
    #[expect(clippy::indexing_slicing, reason = "ids come only from `append`")]
    pub(super) fn node(&self, id: NodeId) -> Node {
        self.nodes.borrow()[id as usize]
    }

    /// `change` must not use the document.
    #[inline]
    pub(super) fn edit(&self, id: NodeId, change: impl FnOnce(&mut Node)) {
        if let Some(node) = self.nodes.borrow_mut().get_mut(id as usize) {
            change(node);
        }
    }

    /// The first sibling from `id` on that is not unset, and the one after it.
    #[inline(always)]
    pub(super) fn skip_unset(&self, mut id: NodeId) -> Option<(NodeId, NodeId)> {
        let nodes = self.nodes.borrow();
        loop {
            let node = nodes.get(id as usize)?;
            if !matches!(node.value, Value::Unset) {
                return Some((id, node.next));
            }
            id = node.next;
        }
    }

    /// The last child under `key` that is not unset.
    pub(super) fn find_entry(&self, parent: NodeId, key: &str) -> Option<NodeId> {
        let nodes = self.nodes.borrow();
        let holder = nodes.get(parent as usize)?;
        let is_unique = self.has_unique_keys || matches!(holder.value, Value::Struct);
        let (mut id, mut found) = (holder.first, None);
        while let Some(node) = nodes.get(id as usize) {
            if self.key_len(node.key) == key.len()
                && !matches!(node.value, Value::Unset)
                && self.key_text(node.key) == key
            {
                found = Some(id);
                if is_unique {
                    break;
                }
            }
            id = node.next;
        }
        found
    }

    #[inline(always)]
    #[expect(clippy::indexing_slicing, reason = "ids come only from `append`")]
    pub(super) fn find_field(&self, parent: NodeId, field: FieldId) -> Place {
        let (nodes, name) = (&*self.nodes.borrow(), field.get().name);
        let holder = &nodes[parent as usize];
        if holder.field_bits & name.bit() != 0 {
            let mut id = holder.first;
            while let Some(node) = nodes.get(id as usize) {
                if matches!(node.key, Key::Field(found) if found == name) {
                    return Place::of(id);
                }
                id = node.next;
            }
        }
        Place::missing(parent, holder.revision, field)
    }

    /// Keeps text while parsing, when no cursor exists yet.
    #[inline(always)]
    pub(super) fn keep(&mut self, text: &str) -> Text {
        let start = self.parsed.len() as u32;
        self.parsed.push_str(text);
        Text { start, end: self.parsed.len() as u32 }
    }

    pub(super) fn add(&self, text: &str) -> Text {
        self.added.push(text.into());
        Text { start: self.added.len() as u32 - 1, end: ADDED }
    }

    #[inline(always)]
    pub(super) fn key_len(&self, key: Key) -> usize {
        if let Key::Entry(text) = key { self.text_len(text) } else { self.key_text(key).len() }
    }

    #[inline(always)]
    pub(super) fn text_len(&self, text: Text) -> usize {
        if text.end == ADDED { self.text(text).len() } else { (text.end - text.start) as usize }
    }

    #[inline]
    pub(super) fn key_text(&self, key: Key) -> &str {
        match key {
            Key::Entry(text) => self.text(text),
            Key::Field(name) => name.text(),
            Key::Root | Key::Index(_) => "",
        }
    }

    #[inline]
    pub(super) fn text(&self, text: Text) -> &str {
        match text.end {
            ADDED => self.added.get(text.start as usize),
            end => self.parsed.get(text.start as usize..end as usize),
        }
        .unwrap_or_default()
    }
}

#[inline(always)]
fn link(nodes: &mut [Node], parent: NodeId, child: NodeId, key: Key) {
    let Some(holder) = nodes.get_mut(parent as usize) else { return };
    if let Key::Field(name) = key {
        holder.field_bits |= name.bit();
        holder.revision = holder.revision.wrapping_add(1);
    }
    match std::mem::replace(&mut holder.last, child) {
        NO_NODE => holder.first = child,
        previous => {
            if let Some(sibling) = nodes.get_mut(previous as usize) {
                sibling.next = child;
            }
        }
    }
}
