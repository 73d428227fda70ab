//! Every code, with its explanation as its doc comment.
//!
//! A comment is Markdown, and starts with a summary of one sentence. `tests/codes.rs` runs its
//! examples. They are fenced as `yaml wrong FLAGS`, which must give the code, and `yaml right FLAGS`,
//! which must give no finding. `yaml file NAME` is a file that their flags name.
//!
//! The policy never asks for an explanation, so the linker leaves them out of its module.

use super::Code;

macro_rules! codes {
    ($($(#[doc = $line:literal])+ $constant:ident = $name:literal;)+) => {
        use crate::diagnostic::Code;

        impl Code {
            $($(#[doc = $line])+ pub(crate) const $constant: Self = Self($name);)+
        }

        pub(super) static CODES: &[Code] = &[$(Code::$constant),+];
        pub(super) static COMMENTS: &[&str] = &[$(concat!($($line, "\n"),+)),+];
    };
}

mod access;
mod accounts_and_classes;
mod applying;
mod cluster;
mod definitions;
mod deprecations;
mod fields;
mod ignoring;
mod kinds;
mod kubelet;
mod metadata;
mod networks;
mod pod_security;
mod pods;
mod policies;
mod quotas;
mod reading;
mod references;
mod rehearsing;
mod rendering;
mod unchecked;
mod volumes;

macro_rules! gather {
    ($($file:ident,)+) => {
        pub(super) static CODES: &[&[Code]] = &[$($file::CODES),+];
        /// In the same order.
        pub(super) static COMMENTS: &[&[&str]] = &[$($file::COMMENTS),+];
    };
}

gather! {
    access,
    accounts_and_classes,
    applying,
    cluster,
    definitions,
    deprecations,
    fields,
    ignoring,
    kinds,
    kubelet,
    metadata,
    networks,
    pod_security,
    pods,
    policies,
    quotas,
    reading,
    references,
    rehearsing,
    rendering,
    unchecked,
    volumes,
}
