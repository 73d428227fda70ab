//! One request's way through an API server, or through each of several.

pub(crate) mod admission;
mod allowance;
mod built_in;
mod conclusion;
mod context;
pub(crate) mod controllers;
mod custom;
pub(crate) mod decode;
mod expression;
mod from_cluster;
#[cfg(any(feature = "crds", feature = "yaml"))]
pub(crate) mod layout;
pub(crate) mod near_miss;
pub(crate) mod objects;
mod other_object;
pub(crate) mod request;
pub(crate) mod rules;
pub(crate) mod running_cluster;
mod settings;
pub(crate) mod stages;
pub(crate) mod stored;
pub(crate) mod targets;
mod unknown_kind;

pub(crate) use allowance::{price, ran_out};
pub(crate) use built_in::read_stored;
pub use context::Context;
pub(crate) use context::Server;
#[cfg(feature = "cli")]
pub(crate) use custom::catalog;
pub use objects::{Collection, Lookup, Objects};
pub use other_object::OtherObject;
pub use request::Request;
pub(crate) use settings::Lookups;
pub use settings::Settings;
#[cfg(feature = "cli")]
pub(crate) use unknown_kind::is_for_a_program;

use crate::diagnostic::Report;
use crate::model::Object;

/// Takes a request through the server's stages. With targets, it is allowed only if each allows it.
///
/// ```
/// use kubeverdict::{Context, Object, Request, Settings, review};
///
/// let service = Object::from_json(
///     r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
///         "spec": {"ports": [{"port": 80}]}}"#,
/// )?;
/// let settings = Settings::default();
/// let answer = review(Context::new(&settings), Request::create(service));
/// assert!(answer.report.allowed);
/// let stored = serde_json::to_value(answer.stored())?;
/// assert_eq!(stored["spec"]["ports"][0]["protocol"], "TCP");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn review(context: Context<'_>, request: Request) -> Review<'_> {
    targets::ask_each(context, request, &|server, request| server.answer(request))
}

/// The report of a [`review`] by a server that holds nothing and runs no admission plugins.
pub fn admit(settings: &Settings, request: Request) -> Report {
    review(Context::new(settings), request).report
}

/// The server's answer to a request.
#[derive(Debug)]
#[non_exhaustive]
pub struct Review<'a> {
    /// The verdict and the findings.
    pub report: Report,
    /// As the stages have left it, in the form that the rules read.
    pub(crate) object: Option<Object>,
    origin: stored::Origin<'a>,
}

impl Review<'_> {
    /// The object as the server would return it, with the values of a Secret, and without what
    /// only a server can choose, such as a UID. With targets, the first is the server. None if the
    /// request is refused, or its kind has no rules or schema.
    pub fn stored(&self) -> Option<Object> {
        let is_known = self.report.allowed && !self.report.is_unknown_kind;
        self.object.as_ref().filter(|_| is_known).and_then(|it| self.origin.reply(it))
    }
}
