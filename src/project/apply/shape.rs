//! Follows the schema table through a document that is not decoded yet.

use crate::model::Object;
use crate::model::cluster::{Release, Releases};
use crate::model::generated::merges::{HINTS, Hint};
use crate::model::schema::{FieldId, Holder, Item, Resource, TypeId};

/// What is known of a node. Nothing, in a custom resource.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    release: Release,
    /// The field that the node is, or is an item of.
    field: Option<FieldId>,
    /// The node's own type, if it is a struct.
    fields: Option<TypeId>,
}

impl Shape {
    pub fn of(object: &Object, release: Release) -> Self {
        let resource = Resource::find(object.api_version(), object.kind());
        Self { release, field: None, fields: resource.map(|resource| resource.root) }
    }

    /// The shape under `key`. None if this is a struct without such a field.
    pub fn entry(self, key: &str) -> Option<Self> {
        let Some(owner) = self.fields else { return Some(Self { field: None, ..self }) };
        let field = owner.field(key, self.release)?;
        let shape = Self { field: Some(field), fields: None, ..self };
        let is_single = matches!(field.get().holder, Holder::Plain | Holder::Pointer);
        Some(if is_single { shape.item() } else { shape })
    }

    pub fn item(self) -> Self {
        match self.field.map(|field| field.get().item) {
            Some(Item::Struct(fields)) => Self { fields: Some(fields), ..self },
            _ => self,
        }
    }

    pub fn hints(self) -> impl Iterator<Item = Hint> {
        let id = self.field.map_or(u16::MAX, |field| field.0);
        let rows = HINTS.iter().skip(HINTS.partition_point(|row| row.0 < id));
        rows.take_while(move |row| row.0 == id)
            .filter(move |row| Releases::from_mask(row.1).contains(self.release))
            .map(|row| row.2)
    }

    pub fn has(self, hint: Hint) -> bool {
        self.hints().any(|own| own == hint)
    }
}
