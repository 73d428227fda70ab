//! Tells a misspelt name from that of an object which may well be in the cluster.

use super::objects::BUILT_IN_NAMESPACES;
use super::{Collection, Lookup, Objects};
use crate::diagnostic::{Check, Code};
use crate::model::document::Cursor;
use crate::model::wording::quoted;

/// The known name that `name`, which was not found, is a slip of the keys away from.
pub(crate) fn meant(objects: &dyn Objects, of: Collection, name: &str) -> Option<String> {
    let built_in: &[&str] = match of.kind {
        "Namespace" => &BUILT_IN_NAMESPACES,
        "ServiceAccount" => &["default"],
        _ => &[],
    };
    let is_close = |other: &str| other == name || is_slip(name, other);
    let mut close = objects.names_where(of, &is_close);
    close.extend(built_in.iter().filter(|other| is_close(other)).map(ToString::to_string));
    // The name itself may stand in another environment, or in several.
    if close.iter().any(|other| other == name) {
        return None;
    }
    close.into_iter().find(|other| {
        built_in.contains(&other.as_str())
            || objects.is_complete(of)
            || matches!(objects.get(of, other), Lookup::Found(_))
    })
}

/// For a `name` of which it is unknown whether the cluster has it.
pub(crate) fn advise(
    objects: &dyn Objects,
    of: Collection,
    name: &str,
    at: Cursor,
    check: &mut Check,
) {
    let Some(meant) = meant(objects, of, name) else { return };
    // After a mutating policy the plugins run again.
    let field = at.location().to_string();
    if check.advice.iter().any(|it| it.code == Code::REFERENCE_NEAR_MISS && it.field == field) {
        return;
    }
    let (kind, name, other) = (of.kind, quoted(name), quoted(&meant));
    let message =
        format_args!("no {kind} {name} is among the known objects; did you mean {other}?");
    let found = check.advise(Code::REFERENCE_NEAR_MISS, at, message);
    if let Lookup::Found(other) = objects.get(of, &meant) {
        found.related(other.related());
    }
}

/// One edit apart, but not as the members of a series are, such as `worker-1`, `team-a` or `data-rw`.
pub(crate) fn is_slip(one: &str, other: &str) -> bool {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    if long.len() - short.len() > 1 || short.len() < 3 {
        return false;
    }
    let (before, rest) = long.split_at(short.iter().zip(long).take_while(|(a, b)| a == b).count());
    let (_, short_rest) = short.split_at(before.len());
    let is_letter = |byte: &&u8| byte.is_ascii_alphabetic();
    let is_separator = |byte: &u8| b"-.".contains(byte);
    // The letters of the word before the edit, and from the edit on.
    let lead = before.iter().rev().take_while(is_letter).count();
    let tail = rest.iter().take_while(is_letter).count();
    match (rest, short_rest) {
        ([extra, after @ ..], _) if after == short_rest => match is_separator(extra) {
            true => lead > 0 && short.len() > 3,
            false => tail > 0 && lead + tail >= 4 && short.len() >= 5,
        },
        ([a, after @ ..], [b, same @ ..]) if after == same => {
            is_separator(a) && is_separator(b) && short.len() > 3
                || is_letter(&b) && lead > 0 && tail > 1 && lead + tail >= 5
        }
        ([a, b, after @ ..], [c, d, same @ ..]) => {
            (a, b, after) == (d, c, same) && tail > 1 && lead + tail >= 3
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_of_the_keys_is_near() {
        let names = ["ledger-tokens", "ledger-tokn", "ledgertoken", "ledger.token", "ledgar-token"];
        for name in names.into_iter().chain(["legder-token"]) {
            assert!(is_slip(name, "ledger-token") && is_slip("ledger-token", name), "{name}");
        }
        assert!(is_slip("wbe", "web"));
    }

    #[test]
    fn the_members_of_a_series_are_not() {
        let pairs = [
            ("worker-1", "worker-2"),
            ("worker-1", "worker-12"),
            ("worker-12", "worker-21"),
            ("worker", "worker2"),
            ("team-a", "team-b"),
            ("tenanta", "tenantb"),
            ("data-ro", "data-rw"),
            ("reader", "leader"),
            ("prod-east", "prod-west"),
            ("runc", "runsc"),
            ("ledger", "ledger"),
        ];
        for (one, other) in pairs {
            assert!(!is_slip(one, other) && !is_slip(other, one), "{one} {other}");
        }
    }
}
