//! Unicode's categories, scripts and cases, by Go's names. The tables are `regex-syntax`'s.

use super::class::Ranges;

const CATEGORIES: &str = "Any C Cc Cf Co Cs L Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No \
                          P Pc Pd Pe Pf Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs";

/// How sure it is that a server knows the name in a `\p{…}`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    #[default]
    Exact,
    /// Such as `Letter` or `greek`, which only newer releases take.
    #[cfg(feature = "crds")]
    Loose,
    /// This build has no tables to look it up in.
    #[cfg(not(feature = "crds"))]
    Unknown,
}

fn is_category(name: &str) -> bool {
    CATEGORIES.split(' ').any(|known| known == name)
}

#[cfg(not(feature = "crds"))]
pub(super) fn class(name: &str) -> Option<(Ranges, Naming)> {
    Some((Ranges::default(), if is_category(name) { Naming::Exact } else { Naming::Unknown }))
}

#[cfg(feature = "crds")]
pub(super) fn class(name: &str) -> Option<(Ranges, Naming)> {
    /// Any other name of four letters is a script's code, which Go lacks.
    const SHORT_SCRIPTS: &str = "ahom cham kawi lisu miao modi newa thai toto";
    let key = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    let is_code = key.len() == 4 && !SHORT_SCRIPTS.split(' ').any(|known| known == key);
    if key.starts_with("is") || !key.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let category = match key.as_str() {
        "cs" => Some(Ranges::default()),
        _ => table(format!("\\p{{gc={key}}}")),
    };
    let (ranges, is_exact) = match category {
        Some(ranges) => (ranges, is_category(name)),
        None if is_code => return None,
        None => {
            let is_title = |word: &str| {
                let (first, rest) = word.split_at_checked(1).unwrap_or_default();
                first.contains(char::is_uppercase) && rest.chars().all(char::is_lowercase)
            };
            let is_exact = name == "SignWriting" || name.split('_').all(is_title);
            (table(format!("\\p{{sc={key}}}"))?, is_exact)
        }
    };
    Some((ranges, if is_exact { Naming::Exact } else { Naming::Loose }))
}

/// Each table is copied once, however many patterns name it.
#[cfg(feature = "crds")]
fn table(class: String) -> Option<Ranges> {
    use std::collections::BTreeMap;
    use std::sync::Mutex;

    use regex_syntax::hir::{Class, HirKind};

    static TABLES: Mutex<BTreeMap<String, Ranges>> = Mutex::new(BTreeMap::new());
    let mut tables = TABLES.lock().ok()?;
    if let Some(known) = tables.get(&class) {
        return Some(known.clone());
    }
    let ranges: Ranges = match regex_syntax::parse(&class).ok()?.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|range| (range.start().into(), range.end().into())).collect()
        }
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().map(|only| (only.into(), only.into())).collect()
        }
        _ => return None,
    };
    tables.insert(class, ranges.clone());
    Some(ranges)
}

/// The letter in each of its cases.
#[cfg(feature = "crds")]
pub(super) fn cases(letter: char) -> Vec<char> {
    use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

    let mut class = ClassUnicode::new([ClassUnicodeRange::new(letter, letter)]);
    let _ = class.try_case_fold_simple();
    class.iter().flat_map(|range| range.start()..=range.end()).collect()
}
