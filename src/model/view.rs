//! Typed views of a document. `At<ServiceSpec>` has an accessor for each field of a Service's spec.
//!
//! A view always exists, even of a field that is missing, and then reads as Go's zero value.
//! Everything that needs no type (`is_set`, `clear`, `same_as`, `location`) is on [`Cursor`].

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::model::collect::CollectMap;
use crate::model::document::{Children, Cursor, Raw};
use crate::model::formats::quantity::Amount;
use crate::model::formats::{bytes, time};
pub(crate) use crate::model::schema::{FieldId, TypeId};

pub(crate) struct At<'a, T>(Cursor<'a>, PhantomData<T>);

/// A generated type.
pub(crate) trait Struct: Sized + 'static {
    const TYPE: TypeId;
}

pub(crate) enum Any {}
pub(crate) enum Bool {}
pub(crate) enum Bytes {}
pub(crate) enum Float {}
pub(crate) enum Int {}
pub(crate) enum IntOrString {}
pub(crate) enum Quantity {}
pub(crate) enum Str {}
pub(crate) enum Time {}
pub(crate) struct List<T>(PhantomData<T>);
pub(crate) struct Map<T>(PhantomData<T>);

macro_rules! view {
    ($name:ident = $id:literal; $($accessor:ident $constant:ident $field:literal: $view:ty,)*) => {
        pub(crate) enum $name {}

        impl Struct for $name {
            const TYPE: TypeId = TypeId($id);
        }

        impl $name {
            $(pub const $constant: FieldId = FieldId($field);)*
        }

        impl<'a> At<'a, $name> {
            $(#[inline] pub fn $accessor(self) -> At<'a, $view> {
                At::of(self.field_of(FieldId($field)))
            })*
        }
    };
}
pub(crate) use view;

impl<T> Clone for At<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for At<'_, T> {}

impl<'a, T> Deref for At<'a, T> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.0
    }
}

impl<'a, T> From<At<'a, T>> for Cursor<'a> {
    fn from(view: At<'a, T>) -> Self {
        view.0
    }
}

impl<'a, T> At<'a, T> {
    #[inline]
    pub fn of(cursor: Cursor<'a>) -> Self {
        Self(cursor, PhantomData)
    }

    /// The same node as another type. Fields match by name, so an `EphemeralContainer` can be
    /// read as a `Container`, and one API version as another.
    pub fn cast<U>(self) -> At<'a, U> {
        At::of(self.0)
    }

    /// The view, if its field is set.
    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    /// Replaces the value by a copy of `source`, which may be in the old object.
    pub fn assign(self, source: At<T>) {
        self.copy_from(source.0);
    }
}

macro_rules! scalar {
    ($view:ident, $read:ty, $write:ty, $variant:ident) => {
        impl<'a> At<'a, $view> {
            pub fn get(self) -> $read {
                match self.raw() {
                    Raw::$variant(value) => value,
                    _ => Default::default(),
                }
            }

            /// The value, if the field is set.
            pub fn opt(self) -> Option<$read> {
                self.is_set().then(|| self.get())
            }

            pub fn set(self, value: $write) {
                self.set_raw(Raw::$variant(value));
            }

            /// Sets the field unless it is set.
            pub fn default_to(self, value: $write) {
                if !self.is_set() {
                    self.set(value);
                }
            }
        }

        impl PartialEq<$write> for At<'_, $view> {
            fn eq(&self, other: &$write) -> bool {
                self.get() == *other
            }
        }
    };
}

scalar!(Str, &'a str, &str, Text);
scalar!(Int, i64, i64, Int);
scalar!(Bool, bool, bool, Bool);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IntOrStr<'a> {
    Int(i64),
    Str(&'a str),
}

impl<'a> At<'a, IntOrString> {
    pub fn get(self) -> IntOrStr<'a> {
        match self.raw() {
            Raw::Text(text) => IntOrStr::Str(text),
            _ => IntOrStr::Int(self.cast::<Int>().get()),
        }
    }
}

impl At<'_, Quantity> {
    /// For the user's own spelling, see `text`.
    pub fn get(self) -> Amount {
        Amount::parse(self.text()).unwrap_or(Amount::ZERO)
    }
}

impl At<'_, Bytes> {
    pub fn get(self) -> Vec<u8> {
        bytes::decode(self.text()).unwrap_or_default()
    }
}

impl At<'_, Time> {
    /// Microseconds since 1970.
    pub fn opt(self) -> Option<i64> {
        time::parse(self.text())
    }
}

/// The items of a list, or the values of a map, whose keys are their `entry_key`.
pub(crate) struct Items<'a, T>(Children<'a>, PhantomData<T>);

impl<T> Clone for Items<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<'a, T> Iterator for Items<'a, T> {
    type Item = At<'a, T>;

    fn next(&mut self) -> Option<At<'a, T>> {
        self.0.next().map(At::of)
    }
}

macro_rules! collection {
    ($view:ident) => {
        impl<'a, T> At<'a, $view<T>> {
            pub fn iter(self) -> Items<'a, T> {
                Items(self.children(), PhantomData)
            }

            pub fn is_empty(self) -> bool {
                self.children().next().is_none()
            }

            pub fn retain(self, mut keep: impl FnMut(At<'a, T>) -> bool) {
                self.retain_children(&mut |child| keep(At::of(child)));
            }
        }

        impl<'a, T> IntoIterator for At<'a, $view<T>> {
            type Item = At<'a, T>;
            type IntoIter = Items<'a, T>;

            fn into_iter(self) -> Items<'a, T> {
                self.iter()
            }
        }
    };
}

collection!(List);
collection!(Map);

impl<'a, T> At<'a, List<T>> {
    pub fn len(self) -> usize {
        self.item_count()
    }

    pub fn first(self) -> Option<At<'a, T>> {
        self.iter().next()
    }

    /// A new last item, which the caller must set or assign.
    pub fn push(self) -> At<'a, T> {
        At::of(self.new_item())
    }
}

impl<'a> At<'a, List<Str>> {
    pub fn values(self) -> impl Iterator<Item = &'a str> + Clone {
        self.iter().map(At::<Str>::get)
    }

    /// Scans the list.
    pub fn contains(self, value: &str) -> bool {
        self.values().any(|item| item == value)
    }
}

impl<'a, T> At<'a, Map<T>> {
    pub fn len(self) -> usize {
        self.children().count()
    }

    /// Scans the map. For many look-ups, use `by_key`.
    pub fn find(self, key: &str) -> Option<At<'a, T>> {
        self.child(key).map(At::of)
    }

    /// Like `find`, but a missing entry is unset: it can be reported on, or set.
    pub fn entry(self, key: &str) -> At<'a, T> {
        At::of(self.entry_of(key))
    }

    pub fn by_key(self) -> BTreeMap<&'a str, At<'a, T>> {
        self.iter().map(|entry| (entry.entry_key(), entry)).collect_map()
    }
}
