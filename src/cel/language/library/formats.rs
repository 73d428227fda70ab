//! Named formats, such as `format.dns1123Label()`.

use cel::Env;

use super::super::budget::spend;
use super::{Answer, Special, list, optional, special, text};
use crate::cel::text::formats::Format;
use crate::model::formats::names;

type Rule = fn(&str) -> Result<(), String>;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "format.named" / 1 => |of| optional(named(of.text(0)?)),
        "format.byte" / 0 => |_| named("byte"),
        "format.date" / 0 => |_| named("date"),
        "format.datetime" / 0 => |_| named("datetime"),
        "format.dns1035Label" / 0 => |_| named("dns1035Label"),
        "format.dns1035LabelPrefix" / 0 => |_| named("dns1035LabelPrefix"),
        "format.dns1123Label" / 0 => |_| named("dns1123Label"),
        "format.dns1123LabelPrefix" / 0 => |_| named("dns1123LabelPrefix"),
        "format.dns1123Subdomain" / 0 => |_| named("dns1123Subdomain"),
        "format.dns1123SubdomainPrefix" / 0 => |_| named("dns1123SubdomainPrefix"),
        "format.labelValue" / 0 => |_| named("labelValue"),
        "format.qualifiedName" / 0 => |_| named("qualifiedName"),
        "format.uri" / 0 => |_| named("uri"),
        "format.uuid" / 0 => |_| named("uuid"),
        ".validate" / 2 => |of| match of.special(0)? {
            Special::Format(name) => {
                spend(of.text(1)?.len()).ok()?;
                let flaws = flaws(name, of.text(1)?);
                optional(list(flaws.iter().map(|flaw| text(flaw))).filter(|_| !flaws.is_empty()))
            }
            _ => None,
        },
    }
}

fn named<'v>(name: &str) -> Answer<'v> {
    let mut known = super::super::signatures::function_names()
        .filter_map(|function| function.strip_prefix("format."));
    special(Special::Format(known.find(|known| *known == name && name != "named")?))
}

/// As many as the server lists.
fn flaws(format: &str, text: &str) -> Vec<String> {
    // A prefix may end in a dash.
    let prefix =
        text.strip_suffix('-').filter(|stem| !stem.is_empty() && format.ends_with("Prefix"));
    let text = prefix.map_or(text.into(), |stem| {
        format!("{}a", stem.split_at(stem.floor_char_boundary(stem.len() - 1)).0)
    });
    match format.trim_end_matches("Prefix") {
        "dns1035Label" => name_flaws(&text, 63, names::dns_1035_label),
        "dns1123Label" => name_flaws(&text, 63, names::dns_label),
        "dns1123Subdomain" => name_flaws(&text, 253, names::dns_subdomain),
        "labelValue" => name_flaws(&text, 63, names::label_value),
        "qualifiedName" => key_flaws(&text),
        other => {
            let format = Format::named(other).filter(|format| !(format.accepts)(&text));
            format.iter().map(|format| format!("is not {}", format.description)).collect()
        }
    }
}

/// One for its length, and one for its characters.
fn name_flaws(text: &str, longest: usize, rule: Rule) -> Vec<String> {
    let Err(too_long) = names::max_length(text, longest) else {
        return rule(text).err().into_iter().collect();
    };
    // Each rule is about a name's ends and about neighbours, so it can be tried on short pieces.
    let letters: Vec<char> = text.chars().collect();
    let pairs = letters.array_windows().map(|[one, next]| format!("a{one}{next}a"));
    let ends = letters.first().zip(letters.last()).map(|(first, last)| format!("{first}a{last}"));
    let misspelt = ends.into_iter().chain(pairs).find_map(|piece| rule(&piece).err());
    [too_long].into_iter().chain(misspelt).collect()
}

fn key_flaws(text: &str) -> Vec<String> {
    let (mut flaws, name) = match text.split_once('/') {
        Some((_, name)) if name.contains('/') => {
            return names::qualified_name(text).err().into_iter().collect();
        }
        Some((prefix, name)) => (name_flaws(prefix, 253, names::dns_subdomain), name),
        None => (Vec::new(), text),
    };
    flaws.extend(match name {
        "" => vec!["has an empty name".into(), "must end in a letter or a digit".into()],
        _ => name_flaws(name, 63, names::label_value),
    });
    flaws
}
