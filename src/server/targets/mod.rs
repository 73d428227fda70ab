//! One question to each of several servers, and one answer.

mod merge;

use super::custom::sharing_outcomes;
use super::stored::{Origin, Update};
use super::{Context, Review, Server, allowance};
use crate::diagnostic::Report;
use crate::model::work;

const COMPARING_TARGETS: usize = 100;

/// Puts a question to each target, or to the only server. The object in the answer is the first's.
pub(crate) fn ask_each<'a, Question: Clone>(
    context: Context<'a>,
    question: Question,
    ask: &dyn Fn(Server<'a>, Question) -> Review<'a>,
) -> Review<'a> {
    let (first, mut kept) = (Server::first_of(context), None);
    let mut report_of = |server, question| {
        let answer = ask(server, question);
        kept.get_or_insert((answer.object, answer.origin));
        answer.report
    };
    let report = if context.settings.targets.is_empty() {
        allowance::answer(|| report_of(first, question))
    } else {
        let ask = &mut |server| report_of(server, question.clone());
        merge::combine(sharing_outcomes(|| ask_targets(context, ask)))
    };
    let (object, origin) =
        kept.unwrap_or((None, Origin { server: first, old: None, update: Update::default() }));
    Review { report: report.shortened(), object, origin }
}

/// Targets with equal definitions share what is compiled of them, and equal targets their answer.
fn ask_targets<'a>(
    context @ Context { settings, .. }: Context<'a>,
    ask: &mut dyn FnMut(Server<'a>) -> Report,
) -> Vec<merge::Answer<'a>> {
    let mut answers: Vec<merge::Answer> = Vec::new();
    let mut asked: Vec<(Server, usize)> = Vec::new();
    let is_asked = |release| context.releases.is_none_or(|only| only.contains(release));
    for target in settings.targets.iter().filter(|it| is_asked(it.cluster.release)) {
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
            let server =
                Server { cluster: &target.cluster, definitions, ..Server::first_of(context) };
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
