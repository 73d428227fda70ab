//! The sizes of lists and maps, repeated items, and the paths of a map's entries.

use crate::server::rules::prelude::*;

const TOO_MANY_IS_TOO_LONG: Releases = Releases::before(32);
const TOO_MANY_HIDES_THE_ITEMS: Releases = Releases::since(35);

/// Checks the size of a list or map. True if the server goes on to its items.
pub(super) fn fits(collection: Cursor, limit: usize, check: &mut Check) -> bool {
    let count = collection.children().count();
    if count <= limit {
        return true;
    }
    let reason =
        if check.release_in(TOO_MANY_IS_TOO_LONG) { Reason::TooLong } else { Reason::TooMany };
    check.refuse(
        Code::FIELD_TOO_LARGE,
        collection,
        reason,
        format_args!("has {count} items; the limit is {limit}"),
    );
    !check.release_in(TOO_MANY_HIDES_THE_ITEMS)
}

/// The items of a list to which the server goes on, once it has checked the list's size.
pub(super) fn items<'a, T>(
    list: At<'a, List<T>>,
    limit: usize,
    check: &mut Check,
) -> impl Iterator<Item = At<'a, T>> + use<'a, T> {
    let go_on = fits(*list, limit, check);
    list.iter().filter(move |_| go_on)
}

/// `name` is the field that tells a list's items apart.
pub(super) fn unique_item<'a>(name: At<'a, Str>, seen: &mut Seen<'a>, check: &mut Check) {
    const PATH_IS_THE_ITEM: Releases = Releases::since(35);
    let item = name.parent().filter(|_| check.release_in(PATH_IS_THE_ITEM));
    check.unique(name, seen).reported_at(item.unwrap_or(*name));
}

/// Runs the rules for the key and for the value of a map's entry. In paths, the server shortens a
/// key that is longer than `longest`.
pub(super) fn entry(
    entry: Cursor,
    longest: usize,
    key: fn(Cursor, &str, &mut Check),
    value: &dyn Fn(&mut Check),
    check: &mut Check,
) {
    const KEY_HAS_OWN_PATH: Releases = Releases::between(32, 35);
    const SHORTENS_KEYS: Releases = Releases::since(32);
    let (Some(map), name) = (entry.parent(), entry.entry_key()) else { return };
    let (own_path, shortens) =
        (check.release_in(KEY_HAS_OWN_PATH), check.release_in(SHORTENS_KEYS));
    let found = check.group(|check| {
        let found = check.group(|check| key(entry, name, check)).at_key(entry);
        found.reported_at(if own_path { entry } else { map });
        value(check);
    });
    if shortens && name.len() > longest {
        let kept = longest - "...".len();
        let (start, _) = name.split_at(name.floor_char_boundary(kept.div_ceil(2)));
        let (_, end) = name.split_at(name.ceil_char_boundary(name.len() - kept / 2));
        found.moved(entry, format_args!("{}[{start}...{end}]", map.location()));
    }
}
