//! The functions that Kubernetes adds to CEL, and those that `metering` calls.

/// Declares functions by name and number of operands. A name that starts with a dot is called on
/// its first operand. The checker has already seen to the types, except those of dynamic values.
macro_rules! functions {
    ($env:ident; $($name:literal / $count:literal => $body:expr,)*) => {$({
        fn run<'b, 'v>(operands: Vec<super::CowVal<'b, 'v>>) -> Result<super::CowVal<'b, 'v>, super::ExecutionError> {
            let body: for<'a, 'w> fn(super::Operands<'a, 'w>) -> super::Answer<'w> = $body;
            crate::model::work::afford(1, const { super::work_of($name) });
            let answer = body(super::Operands(&operands));
            answer.map(super::CowVal::Owned).ok_or_else(|| super::failure($name))
        }
        super::declare($env, $name, $count, run);
    })*};
}

mod conversions;
mod fees;
mod formats;
mod formatting;
mod lists;
mod networks;
mod numbers;
mod patterns;
mod presence;
mod quantities;
mod special;
mod times;

use std::sync::{Arc, LazyLock};

use cel::common::functions::Function;
use cel::common::types::{CelBool, CelInt, CelList, CelOptional, CelString, DYN_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};
pub(super) use fees::is_fee;
pub(super) use formatting::clause;
pub(super) use special::Special;
pub(super) use times::{duration, parse as parse_time};

/// Built when the first rule runs.
pub(super) fn environment() -> Arc<Env> {
    static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
        let mut env = Env::stdlib();
        // These fail only on a name that is declared twice, which the conformance cases would show.
        let _ = env.add_extension(cel::extensions::strings);
        let _ = env.add_extension(cel::extensions::lists);
        env.set_error_on_duplicate_map_keys(false);
        for declare in [
            conversions::declare,
            fees::declare,
            lists::declare,
            networks::declare,
            numbers::declare,
            formats::declare,
            formatting::declare,
            patterns::declare,
            presence::declare,
            times::declare,
        ] {
            declare(&mut env);
        }
        Arc::new(env)
    });
    ENVIRONMENT.clone()
}

/// The crate's own overloads of the name come first.
fn declare(env: &mut Env, name: &str, count: usize, function: Function) {
    let (id, types) = (format!("{name}/{count}"), |count| (0..count).map(|_| DYN_TYPE).collect());
    let _ = match name.strip_prefix('.') {
        Some(name) => env.add_member_overload(name, &id, DYN_TYPE, types(count - 1), function),
        None => env.add_overload(name, &id, types(count), function),
    };
}

/// What a call takes of a request's allowance, besides the effort for its operands.
const fn work_of(function: &str) -> usize {
    match function.as_bytes() {
        b"@equal" | b"@unequal" | b"@among" | b"@order" => 0,
        [b'f', b'o', b'r', b'm', b'a', b't', b'.', ..] => 4000,
        _ => 1500,
    }
}

fn failure(function: &str) -> ExecutionError {
    ExecutionError::function_error(function.trim_start_matches(['.', '@']), "")
}

/// An error for a value that does not fit its schema's type or format.
pub(super) fn readable(value: &dyn Val) -> Result<(), ExecutionError> {
    match value.downcast_ref::<Special>() {
        Some(Special::Unreadable) => Err(failure("CEL")),
        _ => Ok(()),
    }
}

/// None where the function fails.
pub(super) type Answer<'v> = Option<Box<dyn Val + 'v>>;

#[derive(Clone, Copy)]
struct Operands<'a, 'v>(&'a [CowVal<'a, 'v>]);

impl<'a, 'v> Operands<'a, 'v> {
    fn at(self, index: usize) -> Option<&'a (dyn Val + 'v)> {
        self.0.get(index).map(CowVal::as_ref)
    }

    fn text(self, index: usize) -> Option<&'a str> {
        self.at(index)?.downcast_ref::<CelString>().map(CelString::inner)
    }

    fn int(self, index: usize) -> Option<i64> {
        self.at(index)?.downcast_ref::<CelInt>().map(|number| *number.inner())
    }

    fn special(self, index: usize) -> Option<&'a Special> {
        self.at(index)?.downcast_ref()
    }

    fn list(self, index: usize) -> Option<impl Iterator<Item = &'a (dyn Val + 'v)>> {
        self.at(index).filter(|list| list.get_type().name() == "list").map(super::value::items)
    }
}

fn boolean<'v>(value: bool) -> Answer<'v> {
    Some(Box::new(CelBool::from(value)))
}

fn int<'v>(value: impl TryInto<i64>) -> Answer<'v> {
    Some(Box::new(CelInt::from(value.try_into().ok()?)))
}

fn text<'v>(value: &str) -> Answer<'v> {
    Some(Box::new(CelString::from(value.to_owned())))
}

fn list<'v>(items: impl Iterator<Item = Answer<'v>>) -> Answer<'v> {
    Some(Box::new(CelList::from(items.collect::<Option<Vec<_>>>()?)))
}

fn optional(value: Answer<'_>) -> Answer<'_> {
    Some(Box::new(CelOptional::from(value)))
}

fn special<'v>(value: Special) -> Answer<'v> {
    Some(Box::new(value))
}
