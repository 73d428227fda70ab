//! What extends the server: webhooks, admission policies and aggregated APIs.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
