//! The shape of every built-in kind in every release, as one static table.

mod resource;

pub(crate) use resource::{Resource, group_of};

use crate::model::cluster::{Release, Releases};
use crate::model::generated::table::{FIELDS, NAMES, TYPES};

/// A field name or a type's short name. The order of ids is the order of the names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct NameId(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeId(pub u16);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FieldId(pub u16);

pub(crate) struct Type {
    name: NameId,
    first_field: u16,
    end_field: u16,
}

pub(crate) struct Field {
    pub owner: TypeId,
    pub name: NameId,
    pub holder: Holder,
    pub item: Item,
    pub releases: Releases,
    name_mark: u16,
}

/// A name's length and first letter, which tell most fields of a type apart without their text.
const fn mark(name: &str) -> u16 {
    match name.as_bytes() {
        [first, ..] => u16::from_be_bytes([name.len() as u8, *first]),
        [] => 0,
    }
}

/// Whether any type has a field of this name, or is named so.
#[cfg(feature = "yaml")]
pub(crate) fn is_field_name(name: &str) -> bool {
    NAMES.binary_search(&name).is_ok()
}

/// How a field holds its item or items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holder {
    /// Its zero is the same as unset.
    Plain,
    Pointer,
    List,
    Map,
    MapOfLists,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Any,
    Bool,
    Bytes,
    Float,
    Int32,
    Int64,
    IntOrString,
    MicroTime,
    Quantity,
    Str,
    Time,
    Struct(TypeId),
}

impl Type {
    pub const fn new(name: u16, first_field: u16, end_field: u16) -> Self {
        Self { name: NameId(name), first_field, end_field }
    }
}

impl Field {
    pub const fn new(owner: u16, name: u16, holder: Holder, item: Item, releases: u32) -> Self {
        Self {
            owner: TypeId(owner),
            name: NameId(name),
            holder,
            item,
            releases: Releases::from_mask(releases),
            name_mark: mark(NameId(name).text()),
        }
    }
}

#[expect(clippy::indexing_slicing, reason = "ids are generated together with the tables")]
impl NameId {
    #[inline(always)]
    pub const fn text(self) -> &'static str {
        NAMES[self.0 as usize]
    }

    /// The name's place in a set of names that may hold others too.
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

#[expect(clippy::indexing_slicing, reason = "ids are generated together with the tables")]
impl FieldId {
    #[inline]
    pub fn get(self) -> &'static Field {
        &FIELDS[usize::from(self.0)]
    }

    /// The releases in which a type of the owner's name has a field of this name. Scans the table.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn in_any_version(self) -> Releases {
        let own = self.get();
        let alike = FIELDS
            .iter()
            .filter(|field| field.name == own.name && field.owner.name() == own.owner.name());
        alike.fold(Releases::NONE, |all, field| all.and(field.releases))
    }

    pub fn is_pointer(self) -> bool {
        self.get().holder == Holder::Pointer
    }
}

#[expect(clippy::indexing_slicing, reason = "ids are generated together with the tables")]
impl TypeId {
    fn get(self) -> &'static Type {
        &TYPES[usize::from(self.0)]
    }

    /// Without its group and version, such as `PodSpec`.
    pub fn name(self) -> NameId {
        self.get().name
    }

    /// The fields of all releases, by name.
    pub fn fields(self) -> impl Iterator<Item = FieldId> + Clone {
        (self.get().first_field..self.get().end_field).map(FieldId)
    }

    /// The rows for `name`: one for each shape that the field has had.
    pub fn fields_named(self, name: &str) -> impl Iterator<Item = FieldId> {
        self.fields().filter(move |field| field.get().name.text() == name)
    }

    pub fn field(self, name: &str, release: Release) -> Option<FieldId> {
        let Type { first_field, end_field, .. } = *self.get();
        let (rows, mark) = (&FIELDS[first_field.into()..end_field.into()], mark(name));
        let index = rows.iter().position(|field| {
            field.name_mark == mark && field.releases.contains(release) && field.name.text() == name
        })?;
        Some(FieldId(first_field + index as u16))
    }
}
