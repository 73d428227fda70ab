//! What seccomp and AppArmor profiles share: their shape, and their older form as annotations.

use api::core_v1::SeccompProfile;

use crate::server::rules::prelude::*;

/// An AppArmor profile has the same fields.
pub(super) type Profile<'a> = At<'a, SeccompProfile>;

pub(super) const TYPES: [&str; 3] = ["RuntimeDefault", "Localhost", "Unconfined"];

/// The type and the file that an annotation's value stands for.
pub(super) fn read_annotation(value: &str) -> Option<(&'static str, Option<&str>)> {
    match value {
        "unconfined" => Some(("Unconfined", None)),
        "runtime/default" => Some(("RuntimeDefault", None)),
        _ => Some(("Localhost", Some(value.strip_prefix("localhost/")?))),
    }
}

pub(super) fn unknown_annotation() -> String {
    "is not a profile; use \"runtime/default\", \"unconfined\" or \"localhost/NAME\"".into()
}

pub(super) fn has_no_file(profile: Profile, check: &mut Check) {
    check
        .unset_because(profile.localhost_profile(), "can be set only where the type is Localhost")
        .coded(Code::POD_SECURITY_CONTEXT)
        .with_reason(Reason::Invalid);
}

/// `value` is what `annotation` says. The errors go to `blamed`, which may inherit `profile`.
pub(super) fn agree(
    annotation: At<Str>,
    value: &str,
    profile: Profile,
    blamed: Profile,
    check: &mut Check,
) {
    let culprit = match read_annotation(value) {
        _ if !TYPES.contains(&profile.type_().get()) => return,
        Some((kind, None)) if profile.type_() == kind => return,
        Some((kind, file)) if profile.type_() == kind => {
            match profile.localhost_profile().opt() == file {
                true => return,
                false => blamed.localhost_profile(),
            }
        }
        _ => blamed.type_(),
    };
    let (key, value) = (quoted(annotation.entry_key()), quoted(annotation.get()));
    check.forbidden(
        Code::POD_SECURITY_CONTEXT,
        culprit,
        format_args!("contradicts the annotation {key}, which says {value}; remove the annotation"),
    );
}
