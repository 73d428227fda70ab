//! Every code, with its explanation as its doc comment.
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

mod applying;
mod cluster;
mod fields;
mod reading;
mod rehearsing;
mod unchecked;

pub(super) fn explained() -> impl Iterator<Item = &'static (Code, &'static str)> + Clone {
    let files = [
        applying::EXPLAINED,
        cluster::EXPLAINED,
        fields::EXPLAINED,
        reading::EXPLAINED,
        rehearsing::EXPLAINED,
        unchecked::EXPLAINED,
    ];
    files.into_iter().flatten()
}
