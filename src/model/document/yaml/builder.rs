//! The parser's events into nodes, with anchors and merges expanded.

use std::borrow::Cow;
use std::collections::BTreeMap;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle, Tag};

use super::{Parsed, Remark, dialect, keys, scalar, syntax};
use crate::model::document::limits::{DEEPEST_NESTING, LARGEST_EXPANSION, Limit, MOST_VALUES};
use crate::model::document::tree::{Key, NO_NODE, NodeId, Value};
use crate::model::document::{Cursor, Document, Raw, Span};
use crate::model::formats::bytes;
use crate::model::wording::quoted;

/// What the shortest value and its punctuation take in JSON.
const BYTES_PER_VALUE: usize = 3;

/// `repaired` is `source` as the parser can read it.
pub(super) fn build(source: &str, repaired: &str) -> Result<Parsed, Remark> {
    let mut builder = Builder {
        parser: Parser::new_from_str_with_options(repaired, dialect::options()),
        source,
        in_flow: false,
        document: Document::with_capacity(source.len()),
        anchors: BTreeMap::new(),
        expanded: 0,
        losses: Vec::new(),
    };
    builder.root()?;
    builder.document.has_unique_keys = true;
    builder.document.has_aliases = builder.expanded > 0;
    Ok(Parsed { document: builder.document, losses: builder.losses })
}

struct Builder<'s> {
    parser: Parser<'s, StrInput<'s>>,
    source: &'s str,
    in_flow: bool,
    document: Document,
    /// Only finished nodes, so that none can hold itself.
    anchors: BTreeMap<usize, NodeId>,
    /// The bytes that aliases have added so far.
    expanded: usize,
    losses: Vec<Remark>,
}

type Located<'s> = (Event<'s>, Span);

impl<'s> Builder<'s> {
    #[inline(always)]
    fn next(&mut self) -> Result<Located<'s>, Remark> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let range = span.byte_range().unwrap_or_default();
                Ok((event, Span { start: range.start as u32, end: range.end as u32 }))
            }
            Some(Err(error)) => Err(syntax::explain(&error)),
            None => Err(Remark::new(Span::default(), "invalid YAML: the text ends too early")),
        }
    }

    fn at(&self, id: NodeId) -> Cursor<'_> {
        self.document.root().at(id)
    }

    fn written(&self, span: Span) -> &'s str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn root(&mut self) -> Result<(), Remark> {
        let Some(first) = self.next_node()? else { return Ok(()) };
        self.fill(0, first, 0)?;
        let rest = match self.next_node() {
            Ok(None) => return Ok(()),
            Ok(Some((_, span))) | Err(Remark { span, .. }) => span,
        };
        let cause = match self.source.contains("\r---") {
            true => "it splits only where lines end in LF or CRLF, and these end in CR",
            false => "the document before it has ended",
        };
        let message =
            format!("kubectl ignores everything from here to the next \"---\" line, since {cause}");
        self.losses.push(Remark::new(Span { end: rest.start + 1, ..rest }, message));
        Ok(())
    }

    fn next_node(&mut self) -> Result<Option<Located<'s>>, Remark> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => return Ok(Some((event, span))),
                _ => {}
            }
        }
    }

    fn append(&mut self, parent: NodeId, key: Key, span: Span) -> Result<NodeId, Remark> {
        let id = self.document.append(parent, key);
        if id < MOST_VALUES { Ok(id) } else { Err(Remark::new(span, Limit::Values)) }
    }

    /// Gives the node `id` the value that starts with this event.
    fn fill(&mut self, id: NodeId, start: Located<'s>, depth: usize) -> Result<(), Remark> {
        let (event, span) = start;
        let (anchor, in_flow) = (event.anchor_id(), self.in_flow);
        if let Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } = event {
            self.in_flow |= style == StructureStyle::Flow;
        }
        let (value, span) = match event {
            Event::Scalar { value, style, tag, .. } => {
                // A finding in a block of text points at its key.
                let is_block = style.is_literal() || style.is_folded();
                let value = self.scalar(&value, style, tag.as_deref(), span)?;
                (value, if is_block { Span::default() } else { span })
            }
            Event::Alias { anchor_id, .. } => {
                if let Some(problem) = dialect::alias_refusal(self.written(span)) {
                    return Err(Remark::new(span, problem));
                }
                let Some(&anchored) = self.anchors.get(&anchor_id) else {
                    return Err(Remark::new(span, "an alias cannot stand inside its own anchor"));
                };
                return self.copy(id, anchored, span, depth);
            }
            _ if depth >= DEEPEST_NESTING => return Err(Remark::new(span, Limit::Nesting)),
            Event::SequenceStart { .. } => (Value::List, self.items(id, span, depth + 1)?),
            _ => (Value::Map, self.entries(id, span, depth + 1)?),
        };
        self.document.edit(id, |node| {
            (node.value, node.value_span, node.written) = (value, span, true);
        });
        self.in_flow = in_flow;
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, id);
        }
        Ok(())
    }

    fn items(&mut self, list: NodeId, span: Span, depth: usize) -> Result<Span, Remark> {
        for index in 0.. {
            let next = self.next()?;
            if matches!(next.0, Event::SequenceEnd { .. }) {
                break;
            }
            let item = self.append(list, Key::Index(index), next.1)?;
            self.fill(item, next, depth)?;
        }
        Ok(Span { end: span.start + 1, ..span })
    }

    /// Returns the first key's place, which stands for the map.
    fn entries(&mut self, map: NodeId, span: Span, depth: usize) -> Result<Span, Remark> {
        let (mut first_key, mut merged) = (None, Vec::new());
        loop {
            let start = self.next()?;
            let key_span = start.1;
            let key = match &start.0 {
                Event::MappingEnd { .. } => break,
                Event::Scalar { value, style, .. } if value == "<<" && style.is_plain() => {
                    self.merge(map, &mut merged, depth)?;
                    continue;
                }
                Event::Scalar { value, style, tag: None, anchor_id: 0, .. } => {
                    let key =
                        if style.is_plain() { scalar::resolve(value) } else { Raw::Text(value) };
                    Key::Entry(self.document.keep(&key_text(key, key_span)?))
                }
                _ => self.elaborate_key(start, depth)?,
            };
            first_key.get_or_insert(key_span);
            let entry = self.append(map, key, key_span)?;
            self.document.edit(entry, |node| node.key_span = key_span);
            let value = self.next()?;
            self.fill(entry, value, depth)?;
        }
        keys::settle(self.document.root().at(map), &merged, &mut self.losses);
        Ok(first_key.unwrap_or(Span { end: span.start + 1, ..span }))
    }

    /// A key with a tag or an anchor, an alias, or a collection.
    fn elaborate_key(&mut self, start: Located<'s>, depth: usize) -> Result<Key, Remark> {
        let span = start.1;
        let holder = self.loose(start, depth)?;
        let text = key_text(self.at(holder).raw(), span)?.into_owned();
        Ok(Key::Entry(self.document.keep(&text)))
    }

    /// A node outside the tree.
    fn loose(&mut self, start: Located<'s>, depth: usize) -> Result<NodeId, Remark> {
        let id = self.append(NO_NODE, Key::Root, start.1)?;
        self.fill(id, start, depth)?;
        Ok(id)
    }

    /// Adds the entries that the value of a `<<` brings. Of several maps, the first one wins.
    fn merge(&mut self, map: NodeId, merged: &mut Vec<NodeId>, depth: usize) -> Result<(), Remark> {
        let start = self.next()?;
        let span = start.1;
        let holder = self.loose(start, depth)?;
        let holder = self.at(holder);
        let sources =
            if holder.raw() == Raw::List { holder.children().collect() } else { vec![holder] };
        if sources.iter().any(|source| source.raw() != Raw::Map) {
            return Err(Remark::new(span, "\"<<\" needs a map, or a list of maps"));
        }
        let entries = sources.into_iter().rev().flat_map(Cursor::children);
        for entry in entries.map(|entry| entry.id()).collect::<Vec<_>>() {
            merged.push(self.copy_into(map, entry, span, depth)?);
        }
        Ok(())
    }

    /// The copy keeps the original's place, since that is what a person must edit.
    fn copy(&mut self, id: NodeId, from: NodeId, alias: Span, depth: usize) -> Result<(), Remark> {
        let original = self.at(from);
        let (node, size) = (original.node(), original.entry_key().len() + original.text().len());
        self.expanded += BYTES_PER_VALUE + size;
        if self.expanded > LARGEST_EXPANSION {
            return Err(Remark::new(alias, Limit::Expansion));
        }
        if depth > DEEPEST_NESTING {
            return Err(Remark::new(alias, Limit::Nesting));
        }
        self.document.edit(id, |copy| {
            (copy.value, copy.value_span, copy.written) = (node.value, node.value_span, true);
        });
        let mut child = node.first;
        while child != NO_NODE {
            self.copy_into(id, child, alias, depth + 1)?;
            child = self.document.node(child).next;
        }
        Ok(())
    }

    fn copy_into(
        &mut self,
        parent: NodeId,
        from: NodeId,
        alias: Span,
        depth: usize,
    ) -> Result<NodeId, Remark> {
        let original = self.document.node(from);
        let id = self.append(parent, original.key, alias)?;
        self.document.edit(id, |copy| copy.key_span = original.key_span);
        self.copy(id, from, alias, depth)?;
        Ok(id)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<Value, Remark> {
        let written = self.written(span);
        let (text, written) = if style.is_omitted() { ("", "") } else { (text, written) };
        let text = &*dialect::restored(text, written, style);
        let refusal = if style.is_literal() || style.is_folded() {
            dialect::block_refusal(text, self.source.get(..span.start as usize).unwrap_or_default())
        } else {
            dialect::refusal(written, style, self.in_flow)
        };
        if let Some(problem) = refusal {
            return Err(Remark::new(span, problem));
        }
        let raw = match tag {
            None if style.is_plain() => scalar::resolve(text),
            None => Raw::Text(text),
            Some(tag) => return self.tagged(text, tag, span),
        };
        self.value(raw, span)
    }

    fn tagged(&mut self, text: &str, tag: &Tag, span: Span) -> Result<Value, Remark> {
        let name = tag.suffix_in_namespace("tag:yaml.org,2002:");
        let misfit = || Remark::new(span, format!("the value is no {}", quoted(&tag.original())));
        match (name.as_deref(), scalar::resolve(text)) {
            (Some("binary"), _) => {
                let decoded = bytes::decode(text).map_err(|_| misfit())?;
                self.value(Raw::Text(&String::from_utf8_lossy(&decoded)), span)
            }
            (Some("null"), raw @ Raw::Null)
            | (Some("bool"), raw @ Raw::Bool(_))
            | (Some("int" | "float"), raw @ Raw::Int(_))
            | (Some("float"), raw @ Raw::Float(_)) => self.value(raw, span),
            (Some("null" | "bool" | "int" | "float"), _) => Err(misfit()),
            (Some(_), _) => self.value(Raw::Text(text), span),
            // The tag is not named, since it may be a password that starts with "!".
            (None, _) => {
                let message = "kubectl ignores a word that starts with \"!\", which YAML reads as \
                               a tag; put the value in quotes";
                let start = span.start.saturating_sub(text.is_empty().into());
                self.losses.push(Remark::new(Span { start, ..span }, message));
                self.value(Raw::Text(text), span)
            }
        }
    }

    #[inline]
    fn value(&mut self, raw: Raw, span: Span) -> Result<Value, Remark> {
        value_of(raw, &mut self.document)
            .ok_or_else(|| Remark::new(span, "JSON has no such number; put it in quotes"))
    }
}

/// None for a number that JSON lacks.
#[inline]
pub(super) fn value_of(raw: Raw, document: &mut Document) -> Option<Value> {
    let raw = if let Raw::Float(number) = raw { scalar::number(number) } else { raw };
    Some(match raw {
        Raw::Text(text) => Value::Text(document.keep(text)),
        Raw::Bool(value) => Value::Bool(value),
        Raw::Int(value) => Value::Int(value),
        Raw::Float(value) if value.is_finite() => Value::Float(value),
        Raw::Float(_) => return None,
        Raw::Null | Raw::Unset | Raw::List | Raw::Map => Value::Null,
    })
}

#[inline]
fn key_text(key: Raw<'_>, span: Span) -> Result<Cow<'_, str>, Remark> {
    let problem = match key {
        Raw::Null => "a key cannot be null or empty; put it in quotes",
        _ => "a key cannot be a map or a list; render a {{ template }} first, or quote it",
    };
    scalar::key_text(key).ok_or_else(|| Remark::new(span, problem))
}
