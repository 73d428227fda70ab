//! What may be said and shown of a document's source. Text is hidden unless it is proved to be a
//! key, or a value in a place that holds no secret.

use std::collections::BTreeMap;

use crate::diagnostic::secrecy::{HIDDEN, Withheld, Zone, Zones};
use crate::model::document::{Cursor, Document, Raw, Span, yaml};
use crate::model::generated::views::core_v1::Secret;
use crate::model::schema::{self, Holder, Item, Resource, TypeId};
use crate::model::wording::did_you_mean;

/// What gives YAML and JSON their shape.
const PUNCTUATION: &str = " \t\r-:,{}[]";

#[derive(Default)]
pub(super) struct Disclosure {
    pub withheld: Withheld,
    /// Each key and scalar, by where it starts. What lies between them is hidden too.
    tokens: BTreeMap<u32, (u32, Shown)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Always,
    /// Without a schema, a text is shown only by a finding about it.
    IfMarked,
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// What the schema table says of a node.
#[derive(Clone, Copy)]
enum Expected {
    One(Item),
    Many(Item),
    /// A custom resource, or a free-form field.
    Anything,
    /// An unknown field, or a value of the wrong shape.
    Nothing,
}

impl Disclosure {
    /// Reads `source` again, since judging changes a document and few documents need this.
    pub fn of(source: &str) -> Self {
        let json = source.trim_start().starts_with('{').then(|| yaml::parse_json(source).ok());
        let parsed = json.flatten().map(|(parsed, _)| parsed).or_else(|| yaml::parse(source).ok());
        parsed.map_or_else(|| Self::of_broken(source), |it| Self::of_parsed(source, &it.document))
    }

    /// Without a tree, lines are safe from a `kind` that is no Secret up to the first sign of one.
    pub fn of_broken(source: &str) -> Self {
        let is_alarming = |line: &str| {
            let line = line.to_ascii_lowercase().replace("metadata", "");
            ["secret", "data", "env", "valu", "---"].iter().any(|word| line.contains(word))
        };
        let names_other_kind = |line: &str| {
            let kind = line.trim_start().trim_start_matches('"').strip_prefix("kind");
            let kind = kind.map(|rest| rest.trim_matches(|mark: char| !mark.is_alphanumeric()));
            kind.is_some_and(|kind| Resource::of_kind(kind).next().is_some())
        };
        let (mut all, mut start, mut end) = (Self::default(), None, 0);
        for line in source.split_inclusive('\n').take_while(|line| !is_alarming(line)) {
            start = start.or_else(|| names_other_kind(line).then_some(end));
            end += line.len() as u32;
        }
        all.note(Span { start: start.unwrap_or(end), end }, Shown::Always);
        all
    }

    fn of_parsed(source: &str, document: &Document) -> Self {
        let zones = Zones::of(document);
        let mut all = Self { withheld: zones.strays(), tokens: BTreeMap::new() };
        let mut expected = Vec::new();
        let (mut follows_value, mut follows_block) = (false, false);
        for node in document.ever_held() {
            let (own, zone) = (expectation(node, &zones, &expected), zones.at(node));
            expected.push(own);
            let doubtful = doubtful_part(node, own, &zones, source, follows_block);
            doubtful.inspect(|part| all.withheld.add(part));
            if zone == Zone::Loose {
                continue;
            }
            all.note_key(node, doubtful.or(zones.key_tail(node)), source);
            if let Raw::Map | Raw::List = node.raw() {
                continue;
            }
            // The later lines of a value go to whatever key comes between.
            let later_lines = text_at(source, node.own_value_span()).split_once('\n');
            let swallowed = later_lines.filter(|_| follows_value && !zone.is_value());
            swallowed.inspect(|(_, lines)| all.withheld.add(lines));
            let is_secret =
                zone.is_value() || swallowed.is_some() || zones.text_tail(node).is_some();
            all.note_value(node, if is_secret { Expected::Nothing } else { own }, source);
            follows_value = zone.is_value();
            follows_block = follows_value
                && node.is_block_text()
                && (node.text().is_empty() || zone == Zone::EnvValue);
        }
        // An alias shares its anchor's span, so what one node proved another may refute.
        let secrets = document.ever_held().filter(|node| zones.at(*node) == Zone::SecretValue);
        for node in secrets
            .chain(zones.aliased())
            .filter(|node| !matches!(node.raw(), Raw::Map | Raw::List | Raw::Null))
        {
            all.tokens.remove(&node.own_value_span().start);
            all.note(node.own_value_span(), Shown::Never);
        }
        all
    }

    /// The first node at a place is the one that was written there.
    fn note(&mut self, span: Span, shown: Shown) {
        if !span.is_empty() {
            self.tokens.entry(span.start).or_insert((span.end, shown));
        }
    }

    /// Up to `tail`, which is the end of the key.
    fn note_key(&mut self, node: Cursor, tail: Option<&str>, source: &str) {
        let (key, span) = (node.entry_key(), node.own_key_span());
        let head = key.get(..key.len() - tail.map_or(0, str::len)).unwrap_or_default();
        let written = text_at(source, span);
        if tail.is_none() && !written.starts_with('*') {
            self.note(span, Shown::Always);
        } else if written.starts_with(head) {
            self.note(Span { end: span.start + head.len() as u32, ..span }, Shown::Always);
        }
    }

    fn note_value(&mut self, node: Cursor, expected: Expected, source: &str) {
        let is_text = matches!(node.raw(), Raw::Text(_));
        let shown = match expected {
            Expected::Nothing if node.is_null() => return,
            Expected::Nothing => Shown::Never,
            Expected::Anything if is_text => Shown::IfMarked,
            _ => Shown::Always,
        };
        let (key, mut span) = (node.own_key_span(), node.own_value_span());
        // A number in JSON has no span of its own.
        if span.is_empty() && !is_text && !node.is_null() && !key.is_empty() {
            let rest = source.get(key.end as usize..).unwrap_or_default();
            let value = rest.trim_start_matches([' ', ':']);
            let after =
                value.trim_start_matches(|it: char| it.is_alphanumeric() || "+-.".contains(it));
            let [start, end] = [value, after].map(|rest| (source.len() - rest.len()) as u32);
            span = Span { start, end };
        }
        self.note(span, shown);
    }

    /// The line of `source` that `line` spans, in which `marked` is what a finding is about. None
    /// if nothing of it but punctuation may be shown.
    pub fn excerpt(&self, source: &str, line: Span, marked: Span) -> Option<Excerpt> {
        let line = Span { end: line.end.min(source.len() as u32), ..line };
        let earlier = self.tokens.range(..line.start).next_back();
        let tokens = earlier.into_iter().chain(self.tokens.range(line.start..line.end));
        let mut parts = Parts { source, marked, texts: Default::default() };
        let (mut done, mut has_proved) = (line.start, false);
        for (&start, &(end, shown)) in tokens.filter(|(_, (end, _))| *end > line.start) {
            let is_shown =
                shown == Shown::Always || shown == Shown::IfMarked && start == marked.start;
            let token = Span { start: start.max(done), end: end.min(line.end).max(done) };
            parts.hide_all_but_punctuation(Span { start: done, end: token.start });
            if is_shown {
                parts.show(token)
            } else {
                parts.hide(token)
            }
            (done, has_proved) = (token.end, has_proved || is_shown);
        }
        let rest = text_at(source, Span { start: done, end: line.end });
        let comment = rest.find(" #").filter(|&at| done + at as u32 >= marked.end);
        parts.hide_all_but_punctuation(Span {
            start: done,
            end: comment.map_or(line.end, |at| done + at as u32),
        });
        let [before, marked, after] = parts.texts;
        has_proved.then_some(Excerpt { before, marked, after })
    }
}

/// All that the documents of `text` withhold.
#[cfg(feature = "cli")]
pub(crate) fn withheld_in(text: &str) -> Withheld {
    let (mut all, mut last) = (Withheld::default(), 0..0);
    super::read(text, &mut |entry| {
        if entry.document != last && !matches!(entry.content, super::Content::Broken(_)) {
            last = entry.document;
            all.extend(Disclosure::of(text.get(last.clone()).unwrap_or_default()).withheld);
        }
    });
    all
}

fn text_at(source: &str, span: Span) -> &str {
    source.get(span.start as usize..span.end as usize).unwrap_or_default()
}

/// A line in the making: before the mark, under it and after it.
struct Parts<'s> {
    source: &'s str,
    marked: Span,
    texts: [String; 3],
}

impl Parts<'_> {
    fn show(&mut self, span: Span) {
        let bounds = [0, self.marked.start, self.marked.end, u32::MAX];
        for (text, [start, end]) in self.texts.iter_mut().zip(bounds.array_windows()) {
            let part = Span { start: span.start.max(*start), end: span.end.min(*end) };
            *text += text_at(self.source, part);
        }
    }

    fn hide(&mut self, Span { start, end }: Span) {
        let part = usize::from(end > self.marked.start) + usize::from(start >= self.marked.end);
        self.texts.get_mut(part).into_iter().for_each(|text| *text += HIDDEN);
    }

    /// Keeps the punctuation at both ends, apart from dashes that are glued to what is hidden.
    fn hide_all_but_punctuation(&mut self, span: Span) {
        let text = text_at(self.source, span);
        let is_punctuation = |mark: char| PUNCTUATION.contains(mark);
        let (head, _) = text.split_at(text.len() - text.trim_start_matches(is_punctuation).len());
        if head.len() == text.len() {
            return self.show(span);
        }
        let start = span.start + head.trim_end_matches('-').len() as u32;
        let end =
            span.start + text.trim_end_matches([' ', ',', ':', '{', '}', '[', ']']).len() as u32;
        self.show(Span { end: start, ..span });
        self.hide(Span { start, end });
        self.show(Span { start: end, ..span });
    }
}

/// `earlier` has an entry for each node before this one.
fn expectation(node: Cursor, zones: &Zones, earlier: &[Expected]) -> Expected {
    let of_type = |owner: TypeId| Expected::One(Item::Struct(owner));
    let is_object = node.parent().is_none_or(|list| {
        list.entry_key() == "items" && list.parent().is_some_and(|root| root.number() == 0)
    });
    if zones.at(node) == Zone::Secret {
        return of_type(Secret::DATA.get().owner);
    } else if is_object && node.raw() == Raw::Map {
        let text = |key| node.child(key).or_else(|| node.document().root().child(key));
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| text(key).map_or("", Cursor::text));
        let implied = kind.strip_suffix("List").filter(|_| node.parent().is_some());
        let resource = Resource::find(api_version, implied.unwrap_or(kind));
        return resource.map_or(Expected::Anything, |resource| of_type(resource.root));
    }
    match node.parent().and_then(|parent| earlier.get(parent.number())) {
        Some(Expected::Anything | Expected::One(Item::Any)) => Expected::Anything,
        Some(Expected::Many(item)) => Expected::One(*item),
        Some(Expected::One(Item::Struct(owner))) => {
            match owner.fields_named(node.entry_key()).next().map(|field| field.get()) {
                Some(field) if matches!(field.holder, Holder::Plain | Holder::Pointer) => {
                    Expected::One(field.item)
                }
                Some(field) => Expected::Many(field.item),
                None => Expected::Nothing,
            }
        }
        _ => Expected::Nothing,
    }
}

/// The end of the node's key, or all of it, if that may be a piece of a value.
fn doubtful_part<'d>(
    node: Cursor<'d>,
    expected: Expected,
    zones: &Zones,
    source: &str,
    follows_block: bool,
) -> Option<&'d str> {
    let (key, span) = (node.entry_key(), node.own_key_span());
    let (before, written) = source.split_at_checked(span.start as usize)?;
    let after = source.get(span.end as usize..)?;
    let is_unknown = matches!(expected, Expected::Nothing);
    let is_meant_as_field = || {
        let fields = Secret::DATA.get().owner.fields().map(|field| field.get().name.text());
        schema::is_field_name(key) || !did_you_mean(key, fields).is_empty()
    };
    // `{token: a,b}` has the keys "token" and "b".
    let is_split_off = !after.trim_start_matches(' ').starts_with(':')
        || before.ends_with(',') && !written.starts_with(['"', '\'']) && !is_meant_as_field();
    let is_whole = match zones.above(node) {
        _ if key.is_empty() || zones.key_tail(node).is_some() && !follows_block => false,
        Zone::SecretValue | Zone::EnvValue => is_split_off || !schema::is_field_name(key),
        Zone::Secret | Zone::Metadata => is_unknown && !is_meant_as_field(),
        Zone::Data | Zone::Variables => is_split_off || follows_block,
        Zone::Variable => is_unknown && (is_split_off || follows_block && !is_meant_as_field()),
        _ => return Some(key).filter(|_| follows_block && is_unknown && !is_meant_as_field()),
    };
    if is_whole { Some(key) } else { key.split_once(' ').map(|(_, tail)| tail) }
}
