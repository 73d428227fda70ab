//! The flags of `check` as keys of a file. Names, forms and help come from clap. Only what a file
//! may do with each is decided here, since anyone who opens a pull request may have written it.

use clap::{Arg, ArgAction};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// It counts from the file's folder, and stays in the repository.
    Path,
    /// The same, as a template. A URL is refused.
    SchemaLocation,
    /// The file has its own reader for it.
    Own,
    /// The settings of the server have it, under this key or the flag's own.
    Setting,
    /// What it would do.
    Refused(&'static str),
}

pub(super) const ROLES: &[(Role, &[&str])] = &[
    (
        Role::Plain,
        &[
            "apply",
            "complete",
            "deny",
            "denyEmpty",
            "denyUnchecked",
            "denyWarnings",
            "fieldManager",
            "forceConflicts",
            "namespace",
            "noIgnore",
            "offline",
            "output",
            "quiet",
            "render",
            "schemaTimeout",
            "since",
            "skipNonManifests",
            "takeOwnership",
            "verbose",
            "withRepository",
        ],
    ),
    (Role::Path, &["baseline", "crds", "old", "paths", "state", "values"]),
    (Role::SchemaLocation, &["schemaLocation"]),
    (Role::Own, &["exclude", "ignore", "settings"]),
    (
        Role::Setting,
        &[
            "allowPrivileged",
            "droppedFields",
            "featureGates",
            "fieldValidation",
            "kubernetesVersion",
            "objectSource",
            "runtimeConfig",
            "serviceClusterIpRange",
            "serviceNodePortRange",
        ],
    ),
    (Role::Refused("turn on the network"), &["renderRemote"]),
    (Role::Refused("choose where to write"), &["schemaCache", "writeBaseline"]),
    (Role::Refused("leave the other environments unchecked"), &["environment"]),
];

/// One report and one walk serve all environments.
pub(super) const FOR_THE_WHOLE_RUN: [&str; 9] = [
    "baseline",
    "denyEmpty",
    "environments",
    "exclude",
    "noIgnore",
    "output",
    "quiet",
    "verbose",
    "withRepository",
];

/// A file's own do not hold for a pipe.
pub(super) const NEED_FILES: [&str; 4] = ["render", "since", "values", "withRepository"];

/// `--deny-warnings` is `denyWarnings`.
pub(super) fn key_of(flag: &Arg) -> String {
    let mut words = flag.get_long().unwrap_or(flag.get_id().as_str()).split('-');
    let first = words.next().unwrap_or_default().to_owned();
    let later = words.filter_map(|word| word.split_at_checked(1));
    later.fold(first, |key, (initial, rest)| key + &initial.to_uppercase() + rest)
}

pub(super) fn role_of(key: &str) -> Role {
    let found = ROLES.iter().find(|(_, keys)| keys.contains(&key));
    found.map_or(Role::Refused("set this"), |(role, _)| *role)
}

pub(super) fn is_switch(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::SetTrue)
}

pub(super) fn is_list(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append)
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::path::PathBuf;

    use super::super::command;
    use super::*;

    #[test]
    fn each_flag_is_allowed_or_refused_in_a_file() {
        let mut flags = Vec::from_iter(command().get_arguments().map(key_of));
        let mut decided = Vec::from_iter(ROLES.iter().flat_map(|(_, keys)| *keys).copied());
        flags.sort();
        decided.sort();
        assert_eq!(flags, decided, "give each flag of check one role in ROLES");
        assert!(NEED_FILES.iter().all(|key| decided.contains(key)));
        assert!(
            FOR_THE_WHOLE_RUN.iter().all(|key| decided.contains(key) || *key == "environments")
        );
    }

    #[test]
    fn no_path_is_taken_from_a_file_as_it_stands() {
        for flag in command().get_arguments().filter(|it| role_of(&key_of(it)) == Role::Plain) {
            assert!(flag.get_value_parser().type_id() != TypeId::of::<PathBuf>(), "{flag}");
        }
    }
}
