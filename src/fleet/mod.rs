//! Around one server's verdict: several targets, and objects that come out of a running cluster.

mod allocated;
mod allowance;
mod authors;
mod filled_in;
mod live;
mod merge;
mod newer_fields;
mod undecoded;
mod update;

pub(crate) use allowance::{price, ran_out};

use crate::admit::judge;
use crate::cluster::{Cluster, ObjectSource};
use crate::custom::{Definitions, sharing_outcomes};
use crate::{Report, Request, Settings, work};

const COMPARING_TARGETS: usize = 100;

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
    let only = Server::first_of(settings);
    if settings.targets.is_empty() {
        return allowance::answer(|| ask(only, question)).shortened();
    }
    let answers =
        sharing_outcomes(|| ask_targets(settings, &|server| ask(server, question.clone())));
    merge::combine(answers).shortened()
}

/// Targets with equal definitions share what is compiled of them, and equal targets their answer.
fn ask_targets<'a>(
    settings: &'a Settings,
    ask: &dyn Fn(Server) -> Report,
) -> Vec<merge::Answer<'a>> {
    let mut answers: Vec<merge::Answer> = Vec::new();
    let mut asked: Vec<(Server, usize)> = Vec::new();
    for target in &settings.targets {
        let report = allowance::answer_among_several(|| {
            work::afford(asked.len(), COMPARING_TARGETS);
            let own = target.definitions.as_ref().unwrap_or(&settings.definitions);
            let mut known = asked.iter().map(|(server, _)| server.definitions);
            let definitions = known.find(|known| *known == own).unwrap_or(own);
            let twin = asked.iter().find(|(server, _)| {
                *server.cluster == target.cluster && std::ptr::eq(server.definitions, definitions)
            });
            if let Some(answer) = twin.and_then(|(_, place)| answers.get(*place)) {
                return answer.report.clone();
            }
            let server = Server { cluster: &target.cluster, definitions };
            asked.push((server, answers.len()));
            ask(server)
        });
        answers.push(merge::Answer {
            target: &target.name,
            release: target.cluster.release,
            report,
        });
    }
    answers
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
        match allowance::affords(request) {
            true => judge(self.cluster, self.definitions, request),
            false => allowance::ran_out(),
        }
    }
}
