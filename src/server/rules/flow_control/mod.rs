//! API priority and fairness.

mod flow_schema;
mod mandatory;
mod priority_level;

pub(crate) use priority_level::KEEP_ZERO_SHARES;

use api::flowcontrol_v1::{FlowSchema, PriorityLevelConfiguration};

use crate::server::rules::prelude::*;

const GROUP: &[&str] = &["flowcontrol.apiserver.k8s.io"];

pub(crate) const KINDS: &[Rules] =
    &[Rules::of::<FlowSchema>(GROUP), Rules::of::<PriorityLevelConfiguration>(GROUP)];
