//! The access modes of a volume or a claim.

use crate::server::rules::prelude::*;

const SINGLE_POD: &str = "ReadWriteOncePod";
const MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", SINGLE_POD];

pub(super) fn validate(modes: At<List<Str>>, old: Option<At<List<Str>>>, check: &mut Check) {
    const KNOWS_SINGLE_POD: Releases = Releases::since(22);
    let [shared @ .., _] = &MODES;
    let known = check.release_in(KNOWS_SINGLE_POD);
    let allowed = check.enabled(Gate::ReadWriteOncePod)
        || known && old.is_some_and(|old| old.contains(SINGLE_POD));
    check.required_because(modes, "needs at least one mode, such as \"ReadWriteOnce\"");
    for mode in modes {
        let found = match allowed {
            true => check.one_of(mode, &MODES),
            false if mode == SINGLE_POD => check
                .unsupported(
                    mode,
                    format_args!(
                        "{SINGLE_POD} needs 1.22 or later, with the feature gate {SINGLE_POD}"
                    ),
                )
                .coded(Code::FIELD_NEEDS_GATE),
            false => check.one_of(mode, shared),
        };
        found.reported_at(modes);
    }
    if known
        && modes.contains(SINGLE_POD)
        && let Some(other) = modes.values().find(|mode| shared.contains(mode))
    {
        check.forbidden(
            Code::FIELD_CONFLICT,
            modes,
            format_args!("{SINGLE_POD} must stand alone; remove it or {other}"),
        );
    }
}
