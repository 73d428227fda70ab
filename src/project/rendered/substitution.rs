//! Flux's `postBuild` substitution, which is a part of the shell's.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::File;
use crate::project::manifest::unknown::{has_mark, mark};

/// Far more than any real text nests or grows.
const DEEPEST_NESTING: usize = 32;
const LARGEST_RESULT: usize = 16 << 20;
/// Matching a pattern against each start or end takes the square of this.
const LONGEST_TRIMMED: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Variables {
    /// None for one that is set, but whose value only the cluster has.
    pub set: BTreeMap<String, Option<String>>,
    /// Whether the cluster may have others.
    pub is_partial: bool,
    /// Whether nothing asks for a substitution, so that an object that would fail one is left as it is.
    pub is_guessed: bool,
}

/// Each unknown variable becomes a mark, and its name is added to `unknown`.
///
/// # Errors
/// The line of the object, and what is wrong with an expression, whose text may be a Secret's.
pub(crate) fn substitute_objects(
    output: &Arc<File>,
    variables: &Variables,
    unknown: &mut Vec<String>,
) -> Result<String, (usize, &'static str)> {
    const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
    let mut documents = Vec::new();
    for head in output.heads() {
        let text = output.document_at(head.start);
        let is_off = |key| output.object(head).at(key).get(SWITCH).text() == "disabled";
        let is_exempt = text.contains(SWITCH)
            && ["metadata.labels", "metadata.annotations"].into_iter().any(is_off);
        let replaced =
            if is_exempt { Ok(text.into()) } else { substitute(text, variables, unknown) };
        let replaced =
            replaced.or_else(|it| if variables.is_guessed { Ok(text.into()) } else { Err(it) });
        documents.push(replaced.map_err(|problem| (output.line_at(head.start).0, problem))?);
    }
    Ok(documents.join("---\n"))
}

fn substitute(
    text: &str,
    variables: &Variables,
    unknown: &mut Vec<String>,
) -> Result<String, &'static str> {
    let mut reader = Reader { rest: text, variables, unknown, depth: 0 };
    let mut result = String::with_capacity(text.len());
    while let Some((plain, rest)) = reader.rest.split_once('$') {
        result += plain;
        reader.rest = rest;
        if reader.take("{") {
            result += &reader.expression()?;
        } else {
            reader.take("$");
            result.push('$');
        }
        if result.len() > LARGEST_RESULT {
            return Err("the result is past the limit of 16 MiB");
        }
    }
    Ok(result + reader.rest)
}

struct Reader<'a> {
    rest: &'a str,
    variables: &'a Variables,
    unknown: &'a mut Vec<String>,
    depth: usize,
}

const UNCLOSED: &str = "a \"${\" is not followed by a name and \"}\"";
const OPERATORS: [&str; 18] = [
    ":=", ":-", ":?", ":+", "=", ":", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%",
    "%",
];

impl Reader<'_> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// What follows a `${`.
    fn expression(&mut self) -> Result<String, &'static str> {
        let is_length = self.take("#");
        let end = self.rest.find(|it: char| !it.is_alphanumeric() && it != '_');
        let (name, rest) = self.rest.split_at(end.filter(|&end| end > 0).ok_or(UNCLOSED)?);
        self.rest = rest;
        let operator = OPERATORS.into_iter().find(|it| !is_length && self.take(it));
        let arguments = match operator {
            None | Some(",," | "," | "^^" | "^") => Default::default(),
            Some(":") => {
                let first = Some(self.argument(&[':', '}'], false)?).filter(|it| !it.is_empty());
                let second = self.take(":").then(|| self.argument(&['}'], false)).transpose()?;
                [first.ok_or(UNCLOSED)?, second.unwrap_or_default()]
            }
            Some(operator) if operator.starts_with('/') => {
                let pattern = self.argument(&['/'], true)?;
                self.take("/");
                [pattern, self.argument(&['}'], true)?]
            }
            Some(_) => [self.argument(&['}'], false)?, String::new()],
        };
        if !self.take("}") {
            return Err(UNCLOSED);
        }
        let value = match self.variables.set.get(name) {
            Some(Some(value)) if !has_mark(value) || operator.is_none() && !is_length => value,
            None if !self.variables.is_partial => "",
            _ => {
                self.unknown.push(name.into());
                return Ok(mark(name));
            }
        };
        Ok(match operator {
            _ if is_length => value.len().to_string(),
            Some(operator) => apply(operator, value, &arguments),
            None => value.into(),
        })
    }

    /// Up to one of the `ends`, with the expressions in it replaced.
    fn argument(&mut self, ends: &[char], has_escapes: bool) -> Result<String, &'static str> {
        let mut text = String::new();
        while !self.rest.starts_with(ends) {
            if self.take("${") {
                self.depth += 1;
                if self.depth > DEEPEST_NESTING || text.len() > LARGEST_RESULT {
                    return Err("its variables are nested past the limit of 32");
                }
                text += &self.expression()?;
                self.depth -= 1;
                continue;
            }
            let mut characters = self.rest.chars();
            if has_escapes && ["\\/", "\\\\", "$$"].iter().any(|it| self.rest.starts_with(it)) {
                characters.next();
            }
            text.push(characters.next().ok_or(UNCLOSED)?);
            self.rest = characters.as_str();
        }
        Ok(text)
    }
}

fn apply(operator: &str, value: &str, [first, second]: &[String; 2]) -> String {
    let (initial, rest) = value.split_at(value.ceil_char_boundary(1));
    match operator {
        ",," => value.to_lowercase(),
        "^^" => value.to_uppercase(),
        "," => initial.to_lowercase() + rest,
        "^" => initial.to_uppercase() + rest,
        "/" => value.replacen(first, second, 1),
        "//" if value.len().saturating_mul(second.len()) <= LARGEST_RESULT => {
            value.replace(first, second)
        }
        "/#" => value.strip_prefix(first).map_or(value.into(), |rest| [second, rest].concat()),
        "/%" => value.strip_suffix(first).map_or(value.into(), |rest| [rest, second].concat()),
        ":" => slice(value, first, second).unwrap_or(value).into(),
        "#" | "##" | "%" | "%%" => trimmed(operator, value, first).unwrap_or(value).into(),
        // Unlike a shell, Flux reads `:+` and `:?` as defaults too.
        _ => if value.is_empty() { first } else { value }.into(),
    }
}

fn slice<'v>(value: &'v str, start: &str, length: &str) -> Option<&'v str> {
    let start: isize = start.parse().ok()?;
    let start = usize::try_from(start).unwrap_or(value.len().saturating_add_signed(start));
    let length = if length.is_empty() { value.len() } else { length.parse().ok()? };
    value.get(start.min(value.len())..start.saturating_add(length).min(value.len()))
}

fn trimmed<'v>(operator: &str, value: &'v str, pattern: &str) -> Option<&'v str> {
    let pattern = globset::Glob::new(pattern).ok().filter(|_| value.len() <= LONGEST_TRIMMED)?;
    let pattern = pattern.compile_matcher();
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let cuts = cuts
        .map(|(start, end)| if operator.starts_with('#') { (start, end) } else { (end, start) });
    let kept =
        cuts.filter(|(cut, _)| !cut.is_empty() && pattern.is_match(cut)).map(|(_, kept)| kept);
    if operator.len() == 1 {
        kept.max_by_key(|it| it.len())
    } else {
        kept.min_by_key(|it| it.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(text: &str) -> Result<String, &'static str> {
        let set =
            [("A", "hello.World"), ("B", "")].map(|(name, it)| (name.into(), Some(it.into())));
        substitute(text, &Variables { set: set.into(), ..Variables::default() }, &mut Vec::new())
    }

    /// The answers are those of `flux envsubst` 2.8.
    #[test]
    fn expressions_give_what_flux_gives() {
        for (text, answer) in [
            (r"$$ $$$ $${A} $$${A} $A \\ \/", r"$ $$ ${A} $hello.World $A \\ \/"),
            ("${B:-a${A}b} ${C} ${B=q} ${B:=}", "ahello.Worldb  q "),
            ("${A:1:3} ${A: -2} ${#A} ${A^^} ${A,}", "ell hello.World 11 HELLO.WORLD hello.World"),
            ("${A/l/L} ${A//l/} ${A:+x} ${B:+x}", "heLlo.World heo.Word hello.World x"),
            ("${A%.*} ${A#*l} ${A##*l} ${A%%l*}", "hello lo.World d he"),
            (r"${B:-$$x\\}", r"$$x\\"),
        ] {
            assert_eq!(replaced(text).as_deref(), Ok(answer), "{text}");
        }
        for text in ["${A-x}", "${A.b}", "${A/l}", "${A[0]}", "${}", "${A:}", "${{ a }}", "${A"] {
            assert!(replaced(text).is_err(), "{text}");
        }
    }

    #[test]
    fn nesting_has_a_limit() {
        assert!(replaced(&"${B:-".repeat(100_000)).is_err());
    }
}
