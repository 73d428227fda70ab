//! Kubewarden's payload, `{"settings": …, "request": …}`, which `kubeverdict review` reads too.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::document::Document;
use crate::document::limits::LARGEST_OBJECT;
use crate::request::{AdmissionRequest, Enclosed, malformed};
use crate::{Error, Request};

pub(super) struct Payload<'a> {
    /// As JSON, so that a host can tell whether they are the ones it has already read.
    pub settings: &'a str,
    pub request: Request,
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
        }
        let parts: Parts<O> =
            serde_json::from_str(text).map_err(|error| malformed("the payload", &error))?;
        let request =
            parts.request.ok_or_else(|| Error::Input("the payload has no request".into()))?;
        Ok(Self {
            settings: parts.settings.map_or("null", RawValue::get),
            request: Request::from_admission(request)?,
        })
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
