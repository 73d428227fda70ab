//! Kubewarden's payload, `{"settings": …, "request": …}`, which `kubeverdict review` reads too.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::model::Error;
use crate::model::document::Document;
use crate::model::document::limits::LARGEST_OBJECT;
use crate::model::error::malformed;
use crate::server::Request;
use crate::server::request::{AdmissionRequest, Enclosed};
#[cfg(any(feature = "cli", feature = "web"))]
use crate::server::{Context, OtherObject, Review, Settings, review};

pub(super) struct Payload<'a> {
    /// As JSON, so that a host can tell whether they are the ones it has already read.
    pub settings: &'a str,
    pub request: Request,
    /// All that the cluster holds, as a JSON list. Kubewarden sends none.
    #[cfg(any(feature = "cli", feature = "web"))]
    objects: Option<&'a RawValue>,
}

impl<'a> Payload<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let text = str::from_utf8(bytes)
            .map_err(|_| Error::Input("the payload is not JSON: it is not UTF-8 text".into()))?;
        // One pass is quicker, but only two can say which object is past which limit.
        let quick = (text.len() <= LARGEST_OBJECT).then(|| Self::parse_with::<Document>(text));
        quick.and_then(Result::ok).map_or_else(|| Self::parse_with::<&RawValue>(text), Ok)
    }

    fn parse_with<O: Enclosed + Deserialize<'a>>(text: &'a str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Parts<'a, O> {
            #[serde(borrow)]
            settings: Option<&'a RawValue>,
            request: Option<AdmissionRequest<O>>,
            #[cfg(any(feature = "cli", feature = "web"))]
            objects: Option<&'a RawValue>,
        }
        let parts: Parts<O> =
            serde_json::from_str(text).map_err(|error| malformed("the payload", &error))?;
        let request =
            parts.request.ok_or_else(|| Error::Input("the payload has no request".into()))?;
        Ok(Self {
            settings: parts.settings.map_or("null", RawValue::get),
            request: Request::from_admission(request)?,
            #[cfg(any(feature = "cli", feature = "web"))]
            objects: parts.objects,
        })
    }

    /// The server's answer, with its admission plugins if the payload has objects.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn review<T>(
        self,
        settings: &Settings,
        then: impl FnOnce(Review) -> T,
    ) -> Result<T, Error> {
        let (context, request) = (Context::new(settings), self.request);
        let Some(list) = self.objects else { return Ok(then(review(context, request))) };
        let items: Vec<&RawValue> = serde_json::from_str(list.get())
            .map_err(|_| Error::Input("the payload's objects must be a list".into()))?;
        let objects = items.into_iter().map(|item| Ok(OtherObject::new(&item.into_object()?)));
        let objects: Vec<OtherObject> = objects.collect::<Result<_, Error>>()?;
        Ok(then(review(context.among(&objects), request)))
    }

    /// The settings of a payload whose request cannot be used.
    pub fn settings_alone(bytes: &[u8]) -> Option<&str> {
        #[derive(Deserialize)]
        struct Part<'a> {
            #[serde(borrow)]
            settings: &'a RawValue,
        }
        serde_json::from_str::<Part>(str::from_utf8(bytes).ok()?)
            .ok()
            .map(|part| part.settings.get())
    }
}
