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
    ask_each(settings, request, &|server, request| server.answer(request))
}

/// Puts a question to each target, or to the only server, and makes one report of the answers.
pub(crate) fn ask_each<Question: Clone>(
    settings: &Settings,
    question: Question,
    ask: &dyn Fn(Server, Question) -> Report,
) -> Report {
    let shared = &settings.definitions;
    let answers = settings.targets.iter().map(|target| {
        let definitions = target.definitions.as_ref().unwrap_or(shared);
        merge::Answer {
            target: &target.name,
            release: target.cluster.release,
            report: ask(Server { cluster: &target.cluster, definitions }, question.clone()),
        }
    });
    let only = Server::first_of(settings);
    merge::combine(answers.collect()).unwrap_or_else(|| ask(only, question)).shortened()
}

#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    pub cluster: &'a Cluster,
    definitions: &'a Definitions,
}

impl<'a> Server<'a> {
    /// The only server of the settings, or the first target's with the shared definitions.
    pub fn first_of(settings: &'a Settings) -> Self {
        Self { cluster: &settings.cluster, definitions: &settings.definitions }
    }

    pub fn answer(self, request: Request) -> Report {
        match self.cluster.object_source {
            ObjectSource::Manifest => self.judge(&request),
            ObjectSource::Cluster => live::admit(self, request),
        }
    }

    /// The verdict on the objects just as they are.
    pub fn judge(self, request: &Request) -> Report {
        judge(self.cluster, self.definitions, request)
    }
}
