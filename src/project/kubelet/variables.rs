//! `$(NAME)` that a kubelet cannot expand. A message names no part of a variable's value.

use std::collections::BTreeMap;

use api::core_v1::Container;

use super::{MOST_TRIED, NO_START};
use crate::server::near_miss::is_slip;
use crate::server::rules::prelude::*;

/// The names in `text`. `$$` is a dollar sign.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let (_, after) = rest.split_once('$')?;
            rest = after.strip_prefix('$').unwrap_or(after);
            if let Some(inside) = after.strip_prefix('(') {
                let name;
                (name, rest) = inside.split_once(')')?;
                return Some(name);
            }
        }
    })
}

/// A kubelet adds these for the Services of the namespace.
fn may_be_of_a_service(name: &str, links_services: bool) -> bool {
    let has_its_shape =
        name.ends_with("_SERVICE_HOST") || name.ends_with("_PORT") || name.contains("_PORT_");
    has_its_shape && (links_services || name.starts_with("KUBERNETES_"))
}

/// `may_be_imported` says whether `envFrom` may define a name.
pub(in crate::project) fn advise(
    container: At<Container>,
    links_services: bool,
    may_be_imported: &dyn Fn(&str) -> bool,
    check: &mut Check,
) {
    let values = container.env().iter().map(|variable| variable.value());
    let arguments = container.command().iter().chain(container.args());
    let paths = container.volume_mounts().iter().map(|mount| mount.sub_path_expr());
    let mut fields =
        values.chain(arguments).chain(paths).filter(|it| it.get().contains("$(")).peekable();
    if fields.peek().is_none() {
        return;
    }
    // The first definition of each name, and whether the last is empty.
    let mut defined = BTreeMap::new();
    for variable in container.env() {
        let is_empty = !variable.value().is_set() && !variable.value_from().is_set();
        defined.entry(variable.name().get()).or_insert((variable, is_empty)).1 = is_empty;
    }
    for field in fields {
        let is_path = field.entry_key() == "subPathExpr";
        let place =
            field.parent().filter(|_| field.entry_key() == "value").and_then(Cursor::list_index);
        let fault = |name: &str| {
            let is_given = || {
                may_be_imported(name)
                    || may_be_of_a_service(name, links_services) && !defined.contains_key(name)
            };
            let meant = || defined.keys().take(MOST_TRIED).find(|own| is_slip(name, own));
            let shown = quoted(name);
            Some(match defined.get(name) {
                Some((_, true)) if is_path => format!("{shown} is empty, so {NO_START}"),
                Some((first, _)) if place.is_none() || first.list_index() < place => return None,
                _ if is_given() => return None,
                Some((first, _)) if first.list_index() == place => format!(
                    "{shown} is used in its own definition, so it stays as it is written; a kubelet does not know the image's variables"
                ),
                Some((first, _)) => format!(
                    "{shown} is defined only later, by {}, so it stays as it is written; define it first",
                    first.location()
                ),
                None if is_path => format!("the container has no variable {shown}, so {NO_START}"),
                None => format!(
                    "has a $(…) that names no variable, so it stays as it is written; did you mean {}?",
                    quoted(meant()?)
                ),
            })
        };
        if let Some(message) = names_in(field.get()).take(MOST_TRIED).find_map(fault) {
            check.advise(Code::KUBELET_UNEXPANDED_VARIABLE, field, message);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_found_as_a_kubelet_finds_them() {
        let names = Vec::from_iter(super::names_in("$(A)$$(B) $$$(C) ${D} $E $(F $(G) $(H"));
        assert_eq!(names, ["A", "C", "F $(G"]);
    }
}
