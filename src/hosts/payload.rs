//! Kubewarden's payload, `{"settings": …, "request": …}`, which `kubeverdict review` reads too.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::request::{AdmissionRequest, malformed};
use crate::{Error, Request};

pub(super) struct Payload<'a> {
    /// As JSON, so that a host can tell whether they are the ones it has already read.
    pub settings: &'a str,
    pub request: Request,
}

impl<'a> Payload<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Parts<'a> {
            #[serde(borrow)]
            settings: Option<&'a RawValue>,
            #[serde(borrow)]
            request: Option<AdmissionRequest<'a>>,
        }
        let parts: Parts =
            serde_json::from_slice(bytes).map_err(|error| malformed("the payload", &error))?;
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
        serde_json::from_slice::<Part>(bytes).ok().map(|part| part.settings.get())
    }
}
