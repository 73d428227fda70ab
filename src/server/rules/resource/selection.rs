//! What claims and classes share: the selectors of devices, and their opaque configuration.

use api::resource_v1::{DeviceSelector, OpaqueDeviceConfiguration};

use super::limits;
use crate::cel::Age;
use crate::model::document::Raw;
use crate::server::expression::{Scope, Wanted};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi;

const LONGEST_TEXT: usize = 10 * 1024;
const LIMITS_LENGTH: Releases = Releases::since(32);

/// `Stored` if the old object has the same.
pub(super) fn age<T>(new: At<T>, old: Option<At<T>>) -> Age {
    if old.is_some_and(|old| new.same_as(old)) { Age::Stored } else { Age::New }
}

pub(super) fn selectors(selectors: At<List<DeviceSelector>>, age: Age, check: &mut Check) {
    for selector in limits::items(selectors, 32, check) {
        let expression = selector.cel().expression();
        if check.required(selector.cel()).passed()
            && check.required(expression).with_reason(Reason::Invalid).passed()
            && (!check.release_in(LIMITS_LENGTH)
                || check.max_length(expression, LONGEST_TEXT).passed())
        {
            Scope::device().check(expression, Wanted::Bool, age, check);
        }
    }
}

pub(super) fn configuration(opaque: At<OpaqueDeviceConfiguration>, age: Age, check: &mut Check) {
    if check.required(opaque).failed() {
        return;
    }
    csi::driver_name(opaque.driver(), check);
    let parameters = opaque.parameters();
    let size = json_size(*parameters);
    if !parameters.is_present() {
        check.missing(parameters, "must be set, to a map that the driver understands");
    } else if size > LONGEST_TEXT && age == Age::New && check.release_in(LIMITS_LENGTH) {
        check.too_long(
            parameters,
            format_args!("take {size} bytes as JSON; the limit is {LONGEST_TEXT}"),
        );
    } else if parameters.raw() != Raw::Map {
        check.invalid(Code::FIELD_WRONG_TYPE, parameters, "must be a map");
    }
}

/// The least that a client can send: no spaces, and no escapes.
fn json_size(value: Cursor) -> usize {
    let item = |item: Cursor| match value.raw() {
        Raw::Map => item.entry_key().len() + "\"\":,".len() + json_size(item),
        _ => ",".len() + json_size(item),
    };
    match value.raw() {
        Raw::Text(text) => text.len() + 2,
        Raw::Int(number) => number.to_string().len(),
        Raw::Float(_) => 1,
        Raw::Bool(false) => "false".len(),
        Raw::Bool(true) | Raw::Null | Raw::Unset => "null".len(),
        Raw::List | Raw::Map => 1 + value.children().map(item).sum::<usize>().max(1),
    }
}
