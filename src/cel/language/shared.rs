//! A list or a map that is cheap to copy, since the evaluator copies freely.

use std::any::Any;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::{self, Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{CelInt, CelList, CelString, Kind, LIST_TYPE, MAP_TYPE, Type};
use cel::common::value::{CowVal, StaticVal, Val};

use super::budget::spend;
use super::library;
use super::trail::{self, Role};
use super::types::unescape;
use super::value::{both_equal, contains, detached, equal, items, weight, whole_number};

#[derive(Clone, Debug)]
pub(super) struct Shared(pub Arc<Contents>);

#[derive(Debug)]
pub(super) struct Contents {
    pub form: Form,
    /// Sorted. Empty in a list.
    pub keys: Vec<CelString<'static>>,
    pub values: Vec<Box<dyn Val>>,
    /// The fields of an object that rules cannot select. They still count for equality.
    pub hidden: Option<Box<dyn Val>>,
    pub weight: usize,
    pub weight_of_items: usize,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    List,
    /// A set, or with keys a list of type map: the order does not count.
    Unordered(Vec<String>),
    Map,
    Object,
}

impl Shared {
    pub fn new(
        form: Form,
        keys: Vec<CelString<'static>>,
        values: Vec<Box<dyn Val>>,
        hidden: Option<Box<dyn Val>>,
    ) -> Self {
        let of_keys: usize = keys.iter().map(|key| weight(key, false)).sum();
        let of_values = |all| values.iter().map(|value| weight(value.as_ref(), all)).sum::<usize>();
        let weight_of_items = if keys.is_empty() { of_values(false) } else { of_keys };
        let weight = values.len() + of_keys + of_values(true);
        let role = Role::Unwatched;
        Self(Arc::new(Contents { form, keys, values, hidden, weight, weight_of_items, role }))
    }

    /// For one that is new.
    pub fn in_role(mut self, role: Role) -> Self {
        if let Some(contents) = Arc::get_mut(&mut self.0) {
            contents.role = role;
        }
        self
    }

    fn is_list(&self) -> bool {
        matches!(self.0.form, Form::List | Form::Unordered(_))
    }

    fn position(&self, key: &dyn Val) -> Option<usize> {
        if self.is_list() && self.0.role != Role::Unwatched {
            return usize::try_from(whole_number(key)?).ok();
        } else if self.is_list() {
            return usize::try_from(*key.downcast_ref::<CelInt>()?.inner()).ok();
        }
        let key = key.downcast_ref::<CelString>()?.inner();
        let key = if self.0.form == Form::Object { unescape(key) } else { key.into() };
        self.0.keys.binary_search_by(|known| known.inner().cmp(&key)).ok()
    }

    /// A set takes only the new items. A list of type map replaces those with the same keys.
    fn merged<'v>(&self, other: &(dyn Val + 'v)) -> Result<Vec<Box<dyn Val + 'v>>, ExecutionError> {
        let mut sum: Vec<Box<dyn Val + 'v>> =
            self.0.values.iter().map(|item| item.clone_as_boxed()).collect();
        for item in items(other) {
            let is_same = |known: &dyn Val, keys: &[String]| {
                let has_same = |key: &String| {
                    let [one, other] = [known, item].map(|holder| {
                        holder.as_indexer()?.get(&CelString::from(key.as_str())).ok()
                    });
                    both_equal([one.as_deref(), other.as_deref()])
                };
                if keys.is_empty() { equal(known, item) } else { keys.iter().all(has_same) }
            };
            spend(1)?;
            let twin = match &self.0.form {
                Form::Unordered(keys) => sum.iter_mut().find(|known| is_same(known.as_ref(), keys)),
                _ => None,
            };
            match twin {
                Some(twin) => *twin = item.clone_as_boxed(),
                None => sum.push(item.clone_as_boxed()),
            }
        }
        Ok(sum)
    }
}

impl StaticVal for Shared {}

impl Val for Shared {
    fn get_type(&self) -> &Type {
        if self.is_list() { &LIST_TYPE } else { &MAP_TYPE }
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)>
    where
        Self: 'v,
    {
        self.is_list().then_some(self)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        (self.0.role != Role::Unwatched).then_some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        equal(self, other)
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl Indexer for Shared {
    fn get<'b, 'v>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        let position = self.position(key).filter(|position| *position < self.0.values.len());
        trail::look(self, position, true)?;
        match position.and_then(|position| self.0.values.get(position)) {
            Some(found) => {
                library::readable(found.as_ref()).map(|()| CowVal::Borrowed(found.as_ref()))
            }
            None if self.is_list() => Err(ExecutionError::IndexOutOfBounds(cel::Value::Null)),
            None => Err(ExecutionError::no_such_key(
                key.downcast_ref::<CelString>().map_or("", CelString::inner),
            )),
        }
    }

    fn steal<'v>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'v>, ExecutionError>
    where
        Self: 'v,
    {
        self.get(key).map(CowVal::into_owned)
    }
}

impl Container for Shared {
    fn contains(&self, wanted: &dyn Val) -> Result<bool, ExecutionError> {
        if self.is_list() {
            return Ok(contains(self, wanted));
        }
        let position = self.position(wanted);
        trail::look(self, position, false).map(|()| position.is_some())
    }
}

impl Adder for Shared {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        if other.get_type().kind() != Kind::List {
            return Err(ExecutionError::function_error("+", ""));
        }
        let sum = self.merged(other)?;
        // Only values that borrow nothing can be shared, and so stay a set.
        Ok(match sum.iter().map(|item| detached(item.as_ref())).collect() {
            Some(sum) => {
                let role =
                    if self.0.role == Role::Unwatched { Role::Unwatched } else { Role::OtherInput };
                CowVal::owned(Self::new(self.0.form.clone(), Vec::new(), sum, None).in_role(role))
            }
            None => CowVal::owned(CelList::from(sum)),
        })
    }
}

impl Iterable for Shared {
    fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
    where
        Self: 'v,
    {
        Box::new(Walk(self, 0))
    }
}

struct Walk<'b>(&'b Shared, usize);

impl<'b, 'v> traits::Iterator<'b, 'v> for Walk<'b> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'v)> {
        let Self(shared, position) = *self;
        self.1 += 1;
        Some(if shared.is_list() {
            shared.0.values.get(position)?.as_ref()
        } else {
            shared.0.keys.get(position)?
        })
    }
}

impl Zeroer for Shared {
    fn is_zero_value(&self) -> bool {
        self.0.values.is_empty()
    }
}

impl Sizer for Shared {
    fn size(&self) -> CelInt {
        (self.0.values.len() as i64).into()
    }
}
