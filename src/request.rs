//! What is asked of the server: an object, and what to do with it.

use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Error;
use crate::document::limits::{LARGEST_OBJECT, Limit};
use crate::document::{Document, json};

/// A Kubernetes object as its author wrote it.
#[derive(Clone)]
pub struct Object(pub(crate) Document);

impl Object {
    /// Reads one object from JSON.
    ///
    /// # Errors
    /// If the text is not JSON, or is past a limit on size or nesting.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        if text.len() > LARGEST_OBJECT {
            return Err(Error::Input(Limit::ObjectSize.to_string()));
        }
        json::parse(text)
            .map(Self)
            .map_err(|error| Error::Input(format!("cannot read the object: {error}")))
    }

    /// Reads every object of a YAML or JSON manifest, as `kubectl apply` would create it: scalars
    /// are YAML 1.1, Lists give their items, the last of two keys counts, and nulls are left out.
    ///
    /// ```
    /// let objects = kubeverdict::Object::from_manifest(
    ///     "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n---\n# nothing more\n",
    /// )?;
    /// assert_eq!(objects.len(), 1);
    /// assert_eq!(objects[0].name(), "shop");
    /// # Ok::<(), kubeverdict::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a document does not parse, or is past a limit. The message gives its line.
    #[cfg(feature = "yaml")]
    pub fn from_manifest(text: &str) -> Result<Vec<Self>, Error> {
        crate::manifest::objects(text)
    }

    /// Empty if the object names none.
    pub fn api_version(&self) -> &str {
        self.text_at(&["apiVersion"])
    }

    /// Empty if the object names none.
    pub fn kind(&self) -> &str {
        self.text_at(&["kind"])
    }

    /// Empty if the object has none.
    pub fn name(&self) -> &str {
        self.text_at(&["metadata", "name"])
    }

    /// Empty if the object names none.
    pub fn namespace(&self) -> &str {
        self.text_at(&["metadata", "namespace"])
    }

    pub(crate) fn text_at(&self, keys: &[&str]) -> &str {
        keys.iter()
            .try_fold(self.0.root(), |cursor, key| cursor.child(key))
            .map_or("", |found| found.text())
    }
}

/// Shows the identity alone, since the rest may be secret.
impl fmt::Debug for Object {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Object({} {} {:?})", self.api_version(), self.kind(), self.name())
    }
}

/// A request to the API server.
#[derive(Clone, Debug)]
pub struct Request {
    /// None for DELETE and CONNECT, which send nothing to validate.
    pub(crate) object: Option<Object>,
    pub(crate) old_object: Option<Object>,
    pub(crate) subresource: String,
    /// Who sent it. Empty if that is unknown.
    pub(crate) user: String,
}

impl Request {
    /// Creating `object`.
    pub fn create(object: Object) -> Self {
        Self { object: Some(object), ..Self::without_object() }
    }

    fn without_object() -> Self {
        Self { object: None, old_object: None, subresource: String::new(), user: String::new() }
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
        let user = request.user_info.and_then(|user| user.username).unwrap_or_default();
        Ok(Self { subresource: request.sub_resource.unwrap_or_default(), user, ..whole })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AdmissionRequest<O> {
    operation: Option<String>,
    sub_resource: Option<String>,
    user_info: Option<UserInfo>,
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

#[derive(Deserialize)]
struct UserInfo {
    username: Option<String>,
}

/// serde's text for a value of the wrong type quotes the value, so only syntax errors keep theirs.
pub(crate) fn malformed(what: &str, error: &serde_json::Error) -> Error {
    Error::Input(if error.is_data() {
        format!(
            "{what} has a value of the wrong type, or a key twice, at line {} column {}",
            error.line(),
            error.column()
        )
    } else {
        format!("{what} is not JSON: {error}")
    })
}
