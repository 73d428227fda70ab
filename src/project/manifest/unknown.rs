//! Values that only the cluster has, such as a variable from a Secret or a field under SOPS.
//!
//! In the text each is a mark, a word that passes for a name. The object is judged with stand-ins
//! that get it through the server's stages, and no finding that rests on one is kept.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Code, Finding, Reason, Report};
use crate::model::Object;
use crate::model::document::{Cursor, Raw, Span};

/// A mark is eight hexadecimal digits between these. That is also valid base64.
const OPENING: &str = "zq";
const CLOSING: &str = "qz";
const LENGTH: usize = 12;
const ENCRYPTED_MARK: &str = "zq00000000qz";
/// What [`Verdict::unknown`](crate::Verdict::unknown) calls them.
pub(crate) const ENCRYPTED_VALUES: &str = "SOPS values";

/// Tried in turn, until the server takes one. Each has a rival, which shows what depends on it.
const STAND_INS: [[Raw<'static>; 2]; 11] = [
    [Raw::Int(1), Raw::Int(30_001)],
    [Raw::Bool(false), Raw::Bool(true)],
    [Raw::Text("1"), Raw::Text("30001")],
    [Raw::Text("10.0.0.1"), Raw::Text("fd00::1")],
    [Raw::Text("10.0.0.0/8"), Raw::Text("fd00::/64")],
    [Raw::Text("1m"), Raw::Text("9000h")],
    [Raw::Text("/a"), Raw::Text("/b")],
    [Raw::Text("@daily"), Raw::Text("@hourly")],
    [Raw::Text("2030-01-01T00:00:00Z"), Raw::Text("2040-01-01T00:00:00Z")],
    [Raw::List, Raw::List],
    [Raw::Map, Raw::Map],
];

/// The mark that stands for the value of this name.
#[cfg(feature = "cli")]
pub(crate) fn mark(name: &str) -> String {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(name) as u32;
    format!("{OPENING}{:08x}{CLOSING}", digest.max(1))
}

pub(crate) fn marks_in(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), OPENING);
    starts.filter_map(|start| text.get(start..start + LENGTH)).filter(|word| {
        let digits = word.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(CLOSING));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    })
}

pub(crate) fn has_mark(text: &str) -> bool {
    marks_in(text).next().is_some()
}

pub(crate) fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[AES256_GCM,")
}

/// Whether a finding of this code says something of one value, whatever the others are.
pub(crate) fn is_about_one_value(code: Code) -> bool {
    const CODES: [Code; 12] = [
        Code::ADDRESS_INVALID,
        Code::ANNOTATION_INVALID,
        Code::FIELD_MALFORMED,
        Code::FIELD_NEGATIVE,
        Code::FIELD_OUT_OF_RANGE,
        Code::FIELD_REPEATED_KEY,
        Code::FIELD_UNKNOWN,
        Code::FIELD_UNSUPPORTED_VALUE,
        Code::FIELD_WRONG_TYPE,
        Code::LABEL_INVALID,
        Code::NAME_INVALID,
        Code::PORT_INVALID,
    ];
    CODES.contains(&code) || matches!(code.family(), "kind" | "text" | "deprecated" | "unchecked")
}

/// One node that is not known.
struct Gap {
    /// Where a finding about its value is placed.
    span: Span,
    /// Where one is placed that must not point at the value.
    key_span: Span,
    /// Its key, if it is the first of an item, whose own findings are placed there too.
    leading_key: Option<String>,
    /// Where findings about the maps and lists around it are placed, the innermost first.
    holders: Vec<Span>,
    path: String,
    /// Among [`STAND_INS`]. None for the mark itself.
    stand_in: Option<usize>,
    /// The first that was of the right type, if all that were tried are refused.
    decodable: Option<Option<usize>>,
    is_settled: bool,
}

/// The gaps of one object, by the numbers of their nodes.
pub(super) struct Gaps {
    gaps: BTreeMap<usize, Gap>,
    /// The marks, or [`ENCRYPTED_VALUES`].
    pub names: BTreeSet<String>,
}

impl Gaps {
    /// Takes away what SOPS has added. None if the whole object is known.
    pub fn of(object: &Object, is_rendered: bool) -> Option<Self> {
        let root = object.0.root();
        let sops = root.child("sops").filter(|sops| sops.child("mac").is_some());
        if sops.inspect(|sops| sops.clear()).is_none() && !is_rendered {
            return None;
        }
        let (mut gaps, mut names) = (BTreeMap::new(), BTreeSet::new());
        root.visit_descendants(&mut |node| {
            if is_encrypted(node.text()) {
                node.read_as(Raw::Text(ENCRYPTED_MARK));
            }
            let (key, text) = (node.entry_key(), node.text());
            if has_mark(key) || has_mark(text) {
                let name = |mark| if mark == ENCRYPTED_MARK { ENCRYPTED_VALUES } else { mark };
                names.extend(marks_in(key).chain(marks_in(text)).map(name).map(String::from));
                gaps.insert(node.number(), Gap::at(node));
            }
        });
        (!gaps.is_empty()).then_some(Self { gaps, names })
    }

    /// The report on all of `object` that is known.
    pub fn judge(&mut self, object: &Object, judge: &mut dyn FnMut(Object) -> Report) -> Report {
        let mut report = judge(self.filled(object, false));
        // A gap may show only once those of an earlier stage are filled.
        for _ in 0..3 * STAND_INS.len() {
            if !self.try_others(&report.errors) {
                break;
            }
            report = judge(self.filled(object, false));
        }
        let open_choices = self.open_choices(&report.errors);
        retain(&mut report, |finding| !self.carries(finding, &open_choices));
        if self.gaps.values().any(|gap| gap.stand_in.is_some())
            && report.findings_mut().next().is_some()
        {
            let mut rival = judge(self.filled(object, true));
            let again = BTreeSet::from_iter(rival.findings_mut().map(|it| it.statement()));
            // A rival that is refused hides the later stages, and so disproves nothing of them.
            let is_cut_short = !rival.allowed && report.errors.is_empty();
            retain(&mut report, |it| {
                is_about_one_value(it.code)
                    || again.contains(&it.statement())
                    || is_cut_short && it.plugin == Some("PodSecurity")
            });
        }
        if report.errors.iter().all(|error| error.code == Code::CEL_RULES_NOT_RUN) {
            report.errors.clear();
        }
        report.allowed = report.errors.is_empty();
        report
    }

    fn filled(&self, object: &Object, with_rivals: bool) -> Object {
        let copy = object.clone();
        copy.0.root().visit_descendants(&mut |node| {
            let turn = self.gaps.get(&node.number()).and_then(|gap| gap.stand_in);
            let Some(&[first, rival]) = turn.and_then(|turn| STAND_INS.get(turn)) else { return };
            let (raw, text) = (if with_rivals { rival } else { first }, node.text());
            match raw {
                _ if text.len() == LENGTH => node.read_as(raw),
                Raw::Text(part) => {
                    let marks = BTreeSet::from_iter(marks_in(text));
                    let whole = marks.iter().fold(text.to_owned(), |all, it| all.replace(it, part));
                    node.read_as(Raw::Text(&whole));
                }
                _ => {}
            }
        });
        copy
    }

    /// Whether any gap has got another stand-in.
    fn try_others(&mut self, errors: &[Finding]) -> bool {
        let mut has_changed = false;
        for gap in self.gaps.values_mut().filter(|gap| !gap.is_settled) {
            let own = Vec::from_iter(errors.iter().filter(|error| gap.is_place_of(error)));
            let own = || own.iter().copied();
            let is_of_type = |error: &Finding| {
                !matches!(error.reason, Some(Reason::BadRequest | Reason::TypeInvalid))
            };
            if own().all(|it| it.code == Code::FIELD_UNKNOWN) {
                continue;
            } else if own().all(is_of_type) {
                gap.decodable.get_or_insert(gap.stand_in);
            }
            let next = gap.stand_in.map_or(0, |turn| turn + 1);
            let is_a_choice = own().all(|error| error.reason == Some(Reason::NotSupported));
            gap.is_settled = is_a_choice || next == STAND_INS.len();
            let chosen = if gap.is_settled { gap.decodable.flatten() } else { Some(next) };
            has_changed |= std::mem::replace(&mut gap.stand_in, chosen) != chosen;
        }
        has_changed
    }

    /// The paths of the maps in which a choice, such as a `type`, is unknown.
    fn open_choices(&self, errors: &[Finding]) -> Vec<String> {
        let unsupported = errors.iter().filter(|it| it.reason == Some(Reason::NotSupported));
        let open = unsupported.filter(|it| self.gaps.values().any(|gap| gap.is_place_of(it)));
        open.map(|it| it.field.rsplit_once('.').unwrap_or_default().0.into()).collect()
    }

    fn carries(&self, finding: &Finding, open_choices: &[String]) -> bool {
        let (code, mut gaps) = (finding.code, self.gaps.values());
        if code == Code::FIELD_UNKNOWN {
            return has_mark(&finding.field);
        } else if has_mark(&finding.message) || gaps.clone().any(|gap| gap.is_place_of(finding)) {
            return true;
        } else if is_about_one_value(code) {
            return false;
        }
        let is_inside = |gap: &Gap| finding.span.is_empty() || gap.holders.contains(&finding.span);
        let is_beside =
            |gap: &Gap| gap.path.starts_with(finding.field.rsplit_once('.').unwrap_or_default().0);
        open_choices.iter().any(|holder| finding.field.starts_with(holder))
            || match code.family() {
                "cel" => gaps.any(|gap| is_inside(gap) || is_beside(gap)),
                "certificate" => true,
                "policy" | "schema" => gaps.any(is_inside),
                "selector" => gaps.any(|it| it.path.contains("abels") || it.path.contains("elect")),
                _ if finding.reason == Some(Reason::NotFound) => {
                    gaps.any(|gap| gap.path.ends_with("].name"))
                }
                _ => code == Code::APPLY_JUDGED_AS_NEW,
            }
    }
}

impl Gap {
    fn is_place_of(&self, finding: &Finding) -> bool {
        let is_own = || self.leading_key.as_ref().is_none_or(|key| finding.field.ends_with(key));
        finding.span == self.span || finding.span == self.key_span && is_own()
    }

    fn at(node: Cursor) -> Self {
        let holders = std::iter::successors(node.parent(), |holder| holder.parent());
        Self {
            span: node.span(),
            key_span: node.key_span(),
            leading_key: (node.parent().is_some_and(|it| it.span() == node.key_span()))
                .then(|| node.entry_key().into()),
            holders: holders.map(Cursor::span).collect(),
            path: format!("{:#}", node.location()),
            stand_in: None,
            decodable: None,
            is_settled: !has_mark(node.text()),
        }
    }
}

fn retain(report: &mut Report, keep: impl Fn(&Finding) -> bool) {
    for list in [&mut report.errors, &mut report.warnings, &mut report.dropped, &mut report.advice]
    {
        list.retain(&keep);
    }
}
