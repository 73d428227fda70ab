//! What a LimitRange says, read once for all the objects of its namespace.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::core_v1::LimitRange;

use crate::model::cluster::Cluster;
use crate::model::formats::quantity::Amount;
use crate::server::OtherObject;
use crate::server::rules::core::pod::footprint::Side;
use crate::server::rules::core::pod::resources::ResourceList;
use crate::server::rules::prelude::*;

/// Longer than any sensible spelling. Each container gets a copy of a default.
const LONGEST_SPELLING: usize = 32;
/// No resource has a longer name.
const LONGEST_NAME: usize = 317;

pub(super) struct Range {
    pub object: OtherObject,
    pub limits: Arc<Limits>,
}

#[derive(Default)]
pub(super) struct Limits {
    pub container: Bounds,
    pub pod: Bounds,
    pub claim: Bounds,
    default_requests: Values,
    default_limits: Values,
}

#[derive(Default)]
pub(super) struct Bounds {
    pub min: Values,
    pub max: Values,
    pub ratio: Values,
}

pub(super) type Values = BTreeMap<String, Value>;

pub(super) struct Value {
    pub amount: Amount,
    pub text: String,
}

fn values(list: ResourceList) -> Values {
    let read = |entry: At<Quantity>| {
        let (amount, text) = (entry.get(), entry.text());
        let text = if text.len() > LONGEST_SPELLING { amount.to_string() } else { text.into() };
        (entry.entry_key().into(), Value { amount, text })
    };
    list.iter().filter(|entry| entry.entry_key().len() <= LONGEST_NAME).map(read).collect_map()
}

impl Range {
    pub fn of(object: OtherObject, cluster: &Cluster) -> Self {
        let limits = object.summary(cluster, |opened| {
            let mut limits = Limits::default();
            for item in At::<LimitRange>::of(opened.0.root()).spec().limits() {
                let [min, max, ratio] =
                    [item.min(), item.max(), item.max_limit_request_ratio()].map(values);
                match item.type_().get() {
                    "Container" => {
                        limits.container = Bounds { min, max, ratio };
                        limits.default_requests = values(item.default_request());
                        limits.default_limits = values(item.default());
                    }
                    "Pod" => limits.pod = Bounds { min, max, ratio },
                    "PersistentVolumeClaim" => limits.claim = Bounds { min, max, ratio },
                    _ => {}
                }
            }
            limits
        });
        Self { object, limits }
    }

    pub fn defaults(&self, side: Side) -> &Values {
        match side {
            Side::Request => &self.limits.default_requests,
            Side::Limit => &self.limits.default_limits,
        }
    }

    /// How many amounts it has.
    pub fn size(&self) -> usize {
        let Limits { container, pod, claim, default_requests, default_limits } = &*self.limits;
        let bounds = [container, pod, claim].map(|it| it.min.len() + it.max.len() + it.ratio.len());
        bounds.iter().sum::<usize>() + default_requests.len() + default_limits.len()
    }

    /// How a message calls it.
    pub fn title(&self) -> String {
        format!("the LimitRange {}", quoted(self.object.name()))
    }
}
