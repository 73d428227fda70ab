//! Around one server's verdict: several targets, and objects that come out of a running cluster.

mod allocated;
mod authors;
mod filled_in;
mod live;
mod merge;
mod newer_fields;
mod undecoded;
mod update;

use crate::admit::judge;
use crate::cluster::{Cluster, ObjectSource};
use crate::custom::Definitions;
use crate::{Report, Request, Settings};

/// What the server that `settings` describe would say to `request`. With targets, the request is
/// allowed only if each of them allows it.
pub fn admit(settings: &Settings, request: Request) -> Report {
    let shared = &settings.definitions;
    let answers = settings.targets.iter().map(|target| {
        let definitions = target.definitions.as_ref().unwrap_or(shared);
        merge::Answer {
            target: &target.name,
            release: target.cluster.release,
            report: Server { cluster: &target.cluster, definitions }.answer(request.clone()),
        }
    });
    let only = Server { cluster: &settings.cluster, definitions: shared };
    merge::combine(answers.collect()).unwrap_or_else(|| only.answer(request)).shortened()
}

#[derive(Clone, Copy)]
struct Server<'a> {
    cluster: &'a Cluster,
    definitions: &'a Definitions,
}

impl Server<'_> {
    fn answer(self, request: Request) -> Report {
        match self.cluster.object_source {
            ObjectSource::Manifest => self.judge(&request),
            ObjectSource::Cluster => live::admit(self, request),
        }
    }

    /// The verdict on the objects just as they are.
    fn judge(self, request: &Request) -> Report {
        judge(self.cluster, self.definitions, request)
    }
}
