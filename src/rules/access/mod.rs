//! Who may do what: RBAC, certificates, and reviews of tokens and access.

use crate::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[];
