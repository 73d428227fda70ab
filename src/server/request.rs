//! What is asked of the server: an object, and what to do with it.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::model::document::Document;
use crate::model::error::malformed;
use crate::model::{Error, Object};

/// A request to the API server.
#[derive(Clone, Debug)]
pub struct Request {
    /// None for DELETE and CONNECT, which send nothing to validate.
    pub(crate) object: Option<Object>,
    pub(crate) old_object: Option<Object>,
    pub(crate) subresource: String,
    /// Who sent it. Empty if that is unknown.
    pub(crate) user: String,
    pub(crate) groups: Option<Vec<String>>,
    pub(crate) is_dry_run: Option<bool>,
}

impl Request {
    /// Creating `object`.
    pub fn create(object: Object) -> Self {
        Self { object: Some(object), ..Self::without_object() }
    }

    fn without_object() -> Self {
        let (object, old_object, subresource, user, groups, is_dry_run) = Default::default();
        Self { object, old_object, subresource, user, groups, is_dry_run }
    }

    /// Replacing the stored `old_object`, as a whole, by `object`.
    pub fn update(object: Object, old_object: Object) -> Self {
        Self { old_object: Some(old_object), ..Self::create(object) }
    }

    /// The same request, sent to a subresource such as `status`.
    #[must_use]
    pub fn on_subresource(self, subresource: &str) -> Self {
        Self { subresource: subresource.into(), ..self }
    }

    /// Reads an AdmissionRequest. It needs `operation` and `object`, and for an update `oldObject`.
    ///
    /// # Errors
    /// If the text is not such a request.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_admission::<&RawValue>(
            serde_json::from_str(text).map_err(|error| malformed("the request", &error))?,
        )
    }

    pub(crate) fn from_admission<O: Enclosed>(request: AdmissionRequest<O>) -> Result<Self, Error> {
        let object = |enclosed: Option<O>, key: &str| match enclosed {
            Some(enclosed) => enclosed.into_object(),
            None => Err(Error::Input(format!("the request has no {key}"))),
        };
        let whole = match request.operation.as_deref() {
            Some("CREATE") => Self::create(object(request.object, "object")?),
            Some("UPDATE") => Self::update(
                object(request.object, "object")?,
                object(request.old_object, "oldObject")?,
            ),
            Some("DELETE" | "CONNECT") => Self::without_object(),
            _ => {
                return Err(Error::Input(
                    "the request's operation must be CREATE, UPDATE, DELETE or CONNECT".into(),
                ));
            }
        };
        let UserInfo { username, groups } = request.user_info.unwrap_or_default();
        let (subresource, user) =
            (request.sub_resource.unwrap_or_default(), username.unwrap_or_default());
        Ok(Self { subresource, user, groups, is_dry_run: request.dry_run, ..whole })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AdmissionRequest<O> {
    operation: Option<String>,
    sub_resource: Option<String>,
    user_info: Option<UserInfo>,
    dry_run: Option<bool>,
    object: Option<O>,
    old_object: Option<O>,
}

/// How the objects of a request are read.
pub(crate) trait Enclosed {
    fn into_object(self) -> Result<Object, Error>;
}

/// In a pass of their own, which gives spans and names the limit that an object is past.
impl Enclosed for &RawValue {
    fn into_object(self) -> Result<Object, Error> {
        Object::from_json(self.get())
    }
}

/// In the same pass as the request.
impl Enclosed for Document {
    fn into_object(self) -> Result<Object, Error> {
        Ok(Object(self))
    }
}

#[derive(Default, Deserialize)]
struct UserInfo {
    username: Option<String>,
    groups: Option<Vec<String>>,
}
