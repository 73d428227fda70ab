//! One YAML or JSON document into a [`Document`], as kubectl reads it.

mod builder;
mod comments;
mod dialect;
mod keys;
#[cfg(feature = "cli")]
mod plain;
mod scalar;
mod syntax;

pub(crate) use comments::comments;

use super::tree::{NO_NODE, Node};
use super::{Cursor, Document, Raw, Span, json};

/// Something to say about a place in the source.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub span: Span,
    pub message: String,
}

impl Remark {
    pub fn new(span: Span, message: impl ToString) -> Self {
        Self { span, message: message.to_string() }
    }
}

pub(crate) struct Parsed {
    pub document: Document,
    /// What kubectl reads past without a word.
    pub losses: Vec<Remark>,
}

/// Reads the first document of `source`. The root is unset if there is none.
pub(crate) fn parse(source: &str) -> Result<Parsed, Remark> {
    #[cfg(feature = "cli")]
    if let Some(parsed) = plain::read(source) {
        return Ok(parsed);
    }
    syntax::refuse_control_characters(source)?;
    builder::build(source, source).or_else(|flaw| match dialect::repaired(source) {
        Some(repaired) => builder::build(source, &repaired),
        None => Err(flaw),
    })
}

/// Reads the JSON value that `source` starts with, and says where it ends.
pub(crate) fn parse_json(source: &str) -> Result<(Parsed, usize), Remark> {
    let (document, end) =
        json::parse_first(source).map_err(|error| syntax::explain_json(&error, source))?;
    let mut losses = Vec::new();
    let mut settle = |node: Cursor| match node.raw() {
        Raw::Map => keys::settle(node, &[], &mut losses),
        Raw::Float(number) => node.read_as(scalar::number(number)),
        _ => {}
    };
    settle(document.root());
    document.root().visit_descendants(&mut settle);
    Ok((Parsed { document, losses }, end))
}

impl Cursor<'_> {
    /// A document of its own with a copy of this node, which must not be decoded yet.
    pub fn detach(self) -> Document {
        let mut document = Document::new();
        document.has_aliases = self.document.has_aliases;
        document.root().copy_from(self);
        document.root().take_places(self);
        document.edit(0, |root| root.key_span = Span::default());
        document
    }

    fn take_places(self, original: Cursor) {
        let Node { written, key_span, value_span, first, .. } = original.node();
        self.document.edit(self.id(), |node| {
            (node.written, node.key_span, node.value_span) = (written, key_span, value_span);
        });
        if first != NO_NODE {
            self.children().zip(original.children()).for_each(|(copy, own)| copy.take_places(own));
        }
    }
}
