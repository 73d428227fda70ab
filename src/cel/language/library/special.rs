//! The values of Kubernetes' libraries.

use std::any::Any;
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use cel::common::types::{Kind, Type};
use cel::common::value::{StaticVal, Val};
use ipnet::IpNet;

use super::quantities::Quantity;
use crate::cel::language::trail::Gap;
use crate::cel::text::pattern::Pattern;
use crate::cel::text::url::Url;
use crate::model::cluster::Release;

#[derive(Clone)]
pub(crate) enum Special {
    Address(IpAddr),
    Range(IpNet),
    Format(&'static str),
    Quantity(Quantity),
    Url(Url),
    Version(semver::Version),
    /// A constant regular expression, so that it is compiled once.
    Pattern(Arc<Pattern>),
    /// That of the server, for the functions that differ between releases.
    Release(Release),
    /// A value that does not fit its schema, which is an error only if a rule looks at it.
    Unreadable,
    /// A part of a policy's input that we do not have.
    Unknown(Gap),
}

pub(super) static ADDRESS: Type = Type::simple_type(Kind::Opaque, "net.IP");
pub(super) static RANGE: Type = Type::simple_type(Kind::Opaque, "net.CIDR");
static FORMAT: Type = Type::simple_type(Kind::Opaque, "kubernetes.NamedFormat");
static QUANTITY: Type = Type::simple_type(Kind::Opaque, "kubernetes.Quantity");
static URL: Type = Type::simple_type(Kind::Opaque, "kubernetes.URL");
static VERSION: Type = Type::simple_type(Kind::Opaque, "kubernetes.Semver");
static INTERNAL: Type = Type::simple_type(Kind::Opaque, "internal");

impl Special {
    pub fn byte_count(&self) -> usize {
        match self {
            Self::Url(url) => url.byte_count(),
            Self::Version(version) => version.pre.len() + version.build.len(),
            _ => 0,
        }
    }
}

impl StaticVal for Special {}

impl Val for Special {
    fn get_type(&self) -> &Type {
        match self {
            Self::Address(_) => &ADDRESS,
            Self::Range(_) => &RANGE,
            Self::Format(_) => &FORMAT,
            Self::Quantity(_) => &QUANTITY,
            Self::Url(_) => &URL,
            Self::Version(_) => &VERSION,
            Self::Pattern(_) | Self::Release(_) | Self::Unreadable | Self::Unknown(_) => &INTERNAL,
        }
    }

    fn cel_type() -> &'static Type {
        &INTERNAL
    }

    fn equals(&self, other: &dyn Val) -> bool {
        match (self, other.downcast_ref()) {
            (Self::Address(one), Some(Self::Address(other))) => one == other,
            (Self::Range(one), Some(Self::Range(other))) => one == other,
            (Self::Format(one), Some(Self::Format(other))) => one == other,
            (Self::Quantity(one), Some(Self::Quantity(other))) => one.compare(*other).is_eq(),
            (Self::Url(one), Some(Self::Url(other))) => one == other,
            (Self::Version(one), Some(Self::Version(other))) => one.cmp_precedence(other).is_eq(),
            _ => false,
        }
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v>
    where
        Self: 'v,
    {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl fmt::Debug for Special {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.get_type().name())
    }
}
