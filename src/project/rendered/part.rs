//! A node of a file, which threads may share and which knows where it stands.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::File;
use super::spot::Spot;
use crate::model::document::{Cursor, Raw, Span};

#[derive(Default)]
pub(super) struct Node {
    pub key: Box<str>,
    pub key_span: Span,
    /// Empty for a block of text.
    pub value_span: Span,
    /// A list or map is empty here.
    pub value: Value,
    pub children: Vec<Arc<Node>>,
}

impl Node {
    /// Its spans count from `start`.
    pub fn of(cursor: Cursor, start: usize) -> Arc<Self> {
        let value = match cursor.raw() {
            Raw::Unset | Raw::Null => Value::Null,
            Raw::Bool(value) => value.into(),
            Raw::Int(value) => value.into(),
            Raw::Float(value) => value.into(),
            Raw::Text(value) => value.into(),
            Raw::List => Value::Array(Vec::new()),
            Raw::Map => Value::Object(Default::default()),
        };
        Arc::new(Self {
            key: cursor.entry_key().into(),
            key_span: cursor.own_key_span().shifted(start),
            value_span: cursor.own_value_span().shifted(start),
            value,
            children: cursor.children().map(|child| Self::of(child, start)).collect(),
        })
    }

    pub fn missing() -> Arc<Self> {
        static MISSING: LazyLock<Arc<Node>> = LazyLock::new(Arc::default);
        MISSING.clone()
    }

    fn to_json(&self) -> Value {
        let children = self.children.iter();
        match &self.value {
            Value::Array(_) => children.map(|item| item.to_json()).collect(),
            Value::Object(_) => children.map(|entry| (&*entry.key, entry.to_json())).collect(),
            scalar => scalar.clone(),
        }
    }
}

/// What is missing reads as empty, so that no `Option` need be passed along.
#[derive(Clone)]
pub(crate) struct Part {
    pub file: Arc<File>,
    pub(super) node: Arc<Node>,
}

impl Part {
    fn with(&self, node: Option<&Arc<Node>>) -> Self {
        Self { file: self.file.clone(), node: node.map_or_else(Node::missing, Arc::clone) }
    }

    pub(super) fn nothing_in(file: &Arc<File>) -> Self {
        Self { file: file.clone(), node: Node::missing() }
    }

    pub fn missing(&self) -> Self {
        self.with(None)
    }

    pub fn get(&self, key: &str) -> Self {
        self.with(self.node.children.iter().rfind(|child| *child.key == *key))
    }

    /// As kustomize reads its own keys.
    pub fn get_in_any_case(&self, key: &str) -> Self {
        self.with(self.node.children.iter().rfind(|child| child.key.eq_ignore_ascii_case(key)))
    }

    /// By keys with dots between them.
    pub fn at(&self, path: &str) -> Self {
        path.split('.').fold(self.clone(), |part, key| part.get(key))
    }

    pub fn item(&self, index: usize) -> Self {
        self.with(self.node.children.get(index).filter(|_| self.is_list()))
    }

    /// Of a list or a map.
    pub fn children(&self) -> Vec<Self> {
        self.node.children.iter().map(|child| self.with(Some(child))).collect()
    }

    pub fn items(&self) -> Vec<Self> {
        if self.is_list() { self.children() } else { Vec::new() }
    }

    pub fn key(&self) -> &str {
        &self.node.key
    }

    /// Empty unless it is a string.
    pub fn text(&self) -> &str {
        self.node.value.as_str().unwrap_or_default()
    }

    /// A number or boolean as text too.
    pub fn scalar(&self) -> Cow<'_, str> {
        match &self.node.value {
            value @ (Value::Bool(_) | Value::Number(_)) => value.to_string().into(),
            _ => self.text().into(),
        }
    }

    /// The text at a path, or `otherwise` if that is empty.
    pub fn text_or(&self, path: &str, otherwise: &str) -> String {
        let part = self.at(path);
        Some(part.scalar()).filter(|text| !text.is_empty()).as_deref().unwrap_or(otherwise).into()
    }

    pub fn text_at(&self, path: &str) -> String {
        self.text_or(path, "")
    }

    pub fn is_true(&self) -> bool {
        self.node.value == true
    }

    pub fn is_present(&self) -> bool {
        !self.node.value.is_null()
    }

    /// Present, or written as null.
    pub(super) fn is_written(&self) -> bool {
        self.is_present() || !self.node.key_span.is_empty()
    }

    pub fn is_list(&self) -> bool {
        self.node.value.is_array()
    }

    pub fn is_map(&self) -> bool {
        self.node.value.is_object()
    }

    pub(super) fn is_scalar(&self) -> bool {
        self.is_present() && !self.is_list() && !self.is_map()
    }

    pub fn to_json(&self) -> Value {
        self.node.to_json()
    }

    /// Whether the test holds of it, or of anything inside it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// The YAML that this string holds, as a file of its own that leads back here.
    pub fn embedded(&self) -> Arc<File> {
        let origins = super::Origins { home: self.spot(), recipe: super::Recipe::Embedded };
        File::new(None, self.text().into(), Some(origins))
    }

    pub(super) fn start(&self) -> usize {
        self.key_span().start as usize
    }

    fn key_span(&self) -> Span {
        Some(self.node.key_span).filter(|span| !span.is_empty()).unwrap_or(self.node.value_span)
    }

    /// Its value if that is a scalar, and else its key.
    pub fn spot(&self) -> Spot {
        let has_own = self.is_scalar() && !self.node.value_span.is_empty();
        if has_own { Spot::new(&self.file, self.node.value_span) } else { self.key_spot() }
    }

    pub fn key_spot(&self) -> Spot {
        Spot::new(&self.file, self.key_span())
    }
}
