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

        pub(super) static EXPLAINED: &[(Code, &str)] =
            &[$((Code::$constant, concat!($($line, "\n"),+))),+];
    };
}

mod access;
mod accounts_and_classes;
mod applying;
mod cluster;
mod definitions;
mod deprecations;
mod fields;
mod kinds;
mod metadata;
mod networks;
mod pod_security;
mod pods;
mod policies;
mod quotas;
mod reading;
mod rehearsing;
mod rendering;
mod unchecked;
mod volumes;

pub(super) fn explained() -> impl Iterator<Item = &'static (Code, &'static str)> + Clone {
    let files = [
        access::EXPLAINED,
        accounts_and_classes::EXPLAINED,
        applying::EXPLAINED,
        cluster::EXPLAINED,
        definitions::EXPLAINED,
        deprecations::EXPLAINED,
        fields::EXPLAINED,
        kinds::EXPLAINED,
        metadata::EXPLAINED,
        networks::EXPLAINED,
        pod_security::EXPLAINED,
        pods::EXPLAINED,
        policies::EXPLAINED,
        quotas::EXPLAINED,
        reading::EXPLAINED,
        rehearsing::EXPLAINED,
        rendering::EXPLAINED,
        unchecked::EXPLAINED,
        volumes::EXPLAINED,
    ];
    files.into_iter().flatten()
}
