//! A CronJob's schedule.

use super::duration;
use super::names::lowercase;
use super::time_zone::time_zone;
use crate::model::wording::{listed, quoted};

const SHORTHANDS: [&str; 7] =
    ["@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually"];

struct Column {
    label: &'static str,
    first: i64,
    last: i64,
    /// The names of the values, from the first on.
    names: &'static str,
}

const COLUMNS: [Column; 5] = [
    Column { label: "minute", first: 0, last: 59, names: "" },
    Column { label: "hour", first: 0, last: 23, names: "" },
    Column { label: "day of the month", first: 1, last: 31, names: "" },
    Column {
        label: "month",
        first: 1,
        last: 12,
        names: "jan feb mar apr may jun jul aug sep oct nov dec",
    },
    Column { label: "day of the week", first: 0, last: 6, names: "sun mon tue wed thu fri sat" },
];

/// Five columns or a shorthand, perhaps after `TZ=zone` or `CRON_TZ=zone`.
pub(crate) fn schedule(text: &str) -> Result<(), String> {
    let text = after_zone(text)?;
    if text.starts_with('@') {
        return shorthand(text);
    }
    let count = text.split_whitespace().count();
    if count != COLUMNS.len() {
        let columns = listed(COLUMNS.iter().map(|column| column.label), "and");
        let noun = if count == 1 { "field" } else { "fields" };
        return Err(format!("has {count} {noun}; a schedule has 5: {columns}"));
    }
    for (column, terms) in COLUMNS.iter().zip(text.split_whitespace()) {
        for term in terms.split(',').filter(|term| !term.is_empty()) {
            column
                .term(term)
                .map_err(|flaw| format!("has {} as its {}; {flaw}", quoted(term), column.label))?;
        }
    }
    Ok(())
}

fn after_zone(text: &str) -> Result<&str, String> {
    let Some(rest) = text.strip_prefix("TZ=").or(text.strip_prefix("CRON_TZ=")) else {
        return Ok(text);
    };
    let (zone, rest) = rest.split_once(' ').ok_or("has a time zone and no times")?;
    if !matches!(zone, "" | "Local") {
        time_zone(zone).map_err(|flaw| format!("names {}, which {flaw}", quoted(zone)))?;
    }
    Ok(rest.trim())
}

fn shorthand(text: &str) -> Result<(), String> {
    match text.strip_prefix("@every ") {
        Some(interval) if duration::parse(interval).is_some() => Ok(()),
        Some(_) => Err("needs an interval such as 90m or 1h30m; the largest unit is h".into()),
        None if SHORTHANDS.contains(&text) => Ok(()),
        None => Err(format!("is not one of {} or \"@every 1h\"", SHORTHANDS.join(", "))),
    }
}

impl Column {
    /// `*`, `?`, a value or a range, perhaps with `/step`.
    fn term(&self, term: &str) -> Result<(), String> {
        let (range, step) = term.split_once('/').unwrap_or((term, "1"));
        if !step.parse::<i64>().is_ok_and(|step| step > 0) {
            return Err("the step after '/' must be a number above 0".into());
        }
        let (start, end) = range.split_once('-').unwrap_or((range, range));
        if matches!(start, "*" | "?") {
            return Ok(());
        }
        if self.value(start)? > self.value(end)? {
            return Err("a range must go from low to high".into());
        }
        Ok(())
    }

    fn value(&self, text: &str) -> Result<i64, String> {
        let Self { first, last, names, .. } = *self;
        let lowered = lowercase(text);
        let mut named = names.split_whitespace().zip(first..);
        named
            .find_map(|(name, value)| (name == lowered).then_some(value))
            .or(text.parse().ok())
            .filter(|value| (first..=last).contains(value) && !text.starts_with('-'))
            .ok_or_else(|| match (names.split_once(' '), names.rsplit_once(' ')) {
                (Some((low, _)), Some((_, high))) => {
                    format!("the values are {first} to {last}, or {low} to {high}")
                }
                _ => format!("the values are {first} to {last}"),
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flaw_names_the_column_and_its_values() {
        assert_eq!(
            schedule("0 0 * * 1,7").unwrap_err(),
            "has \"7\" as its day of the week; the values are 0 to 6, or sun to sat"
        );
        assert!(schedule("0 0 0 * * *").unwrap_err().starts_with("has 6 fields"));
    }
}
