//! The catalog's types and fields, numbered as the generated code refers to them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::catalog::{self, Releases};

pub struct Model {
    /// Every field name and short type name, sorted.
    pub names: Vec<String>,
    /// Such as `core/v1.Pod`, sorted.
    pub types: Vec<String>,
    /// Sorted by owner, then name. A field whose shape changed has a row for each shape.
    pub fields: Vec<Field>,
}

pub struct Field {
    pub owner: String,
    pub name: String,
    pub holder: Holder,
    /// A scalar's word, such as `int32`, or a type.
    pub item: String,
    pub releases: Releases,
}

#[derive(Debug, Clone, Copy)]
pub enum Holder {
    Plain,
    Pointer,
    List,
    Map,
    MapOfLists,
}

/// A scalar's word in the catalog, its `Item` variant and its view.
const SCALARS: [(&str, &str, &str); 11] = [
    ("any", "Any", "Any"),
    ("bool", "Bool", "Bool"),
    ("bytes", "Bytes", "Bytes"),
    ("float", "Float", "Float"),
    ("int-or-string", "IntOrString", "IntOrString"),
    ("int32", "Int32", "Int"),
    ("int64", "Int64", "Int"),
    ("micro-time", "MicroTime", "Time"),
    ("quantity", "Quantity", "Quantity"),
    ("string", "Str", "Str"),
    ("time", "Time", "Time"),
];

impl Field {
    /// The `Item` variant and the view, unless the item is a struct.
    pub fn scalar(&self) -> Option<(&'static str, &'static str)> {
        SCALARS.iter().find(|(word, ..)| *word == self.item).map(|&(_, item, view)| (item, view))
    }
}

impl Model {
    pub fn read() -> Result<Self> {
        let pointers = newest_pointers()?;
        let fields: Vec<Field> = catalog::fields()?
            .facts
            .into_iter()
            .map(|([owner, name, shape], releases)| {
                // Without its source, a field is as in other versions, or else counts as set if written.
                let known = [&owner, short(&owner)]
                    .into_iter()
                    .find_map(|owner| pointers.get(&format!("{owner} {name}")));
                let pointer = known.is_none_or(|is| *is);
                let (holder, item) = split_shape(&shape, pointer);
                Field { owner, name, holder, item: item.into(), releases }
            })
            .collect();
        let structs = fields.iter().filter(|field| field.scalar().is_none());
        let owners = fields.iter().map(|field| &field.owner);
        let types: BTreeSet<String> =
            owners.chain(structs.map(|field| &field.item)).cloned().collect();
        let field_names = fields.iter().map(|field| field.name.as_str());
        let names: BTreeSet<&str> =
            field_names.chain(types.iter().map(|name| short(name))).collect();
        let names = names.into_iter().map(String::from).collect();
        Ok(Self { names, types: types.into_iter().collect(), fields })
    }

    pub fn name_id(&self, name: &str) -> usize {
        self.names.partition_point(|other| other.as_str() < name)
    }

    pub fn type_id(&self, name: &str) -> usize {
        self.types.partition_point(|other| other.as_str() < name)
    }

    /// The ids of a type's fields.
    pub fn fields_of(&self, owner: &str) -> std::ops::Range<usize> {
        let start = self.fields.partition_point(|field| field.owner.as_str() < owner);
        start..self.fields.partition_point(|field| field.owner.as_str() <= owner)
    }
}

/// `Pod`, of `core/v1.Pod`.
pub fn short(type_name: &str) -> &str {
    type_name.rsplit('.').next().unwrap_or(type_name)
}

fn split_shape(shape: &str, pointer: bool) -> (Holder, &str) {
    [("{}[]", Holder::MapOfLists), ("{}", Holder::Map), ("[]", Holder::List)]
        .into_iter()
        .find_map(|(prefix, holder)| Some((holder, shape.strip_prefix(prefix)?)))
        .unwrap_or((if pointer { Holder::Pointer } else { Holder::Plain }, shape))
}

/// By "type field", under both the full and the short name of the type.
fn newest_pointers() -> Result<BTreeMap<String, bool>> {
    let mut facts: Vec<_> = catalog::pointers()?.facts.into_iter().collect();
    facts.sort_by_key(|(_, releases)| *releases);
    let keyed = facts.iter().flat_map(|([owner, name, is], _)| {
        [owner, short(owner)].map(|owner| (format!("{owner} {name}"), is == "pointer"))
    });
    Ok(keyed.collect())
}
