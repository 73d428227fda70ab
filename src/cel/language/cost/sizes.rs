//! How large the server takes the values of a schema to be.

use std::sync::LazyLock;

use crate::cel::language::types::Type;
use crate::cel::schema::{Count, Others, Schema, Shape};
use crate::model::cluster::{Release, Releases};

const LARGEST_REQUEST: u64 = 3 << 20;

/// What a device selector reads. Its texts count in bytes.
pub(crate) fn device() -> &'static Schema {
    static DEVICE: LazyLock<Schema> = LazyLock::new(|| {
        let up_to = |most| Count { least: 0, most: Some(most) };
        let text = |most| Schema {
            shape: Some(Shape::String),
            format: "byte".into(),
            length: up_to(most),
            ..Schema::default()
        };
        let map = |values| Schema {
            shape: Some(Shape::Object),
            others: Others::Like(Box::new(values)),
            field_count: up_to(32),
            ..Schema::default()
        };
        let properties = vec![
            ("attributes".into(), map(map(text(64)))),
            ("capacity".into(), map(map(text(0)))),
            ("driver".into(), text(63)),
        ];
        Schema { shape: Some(Shape::Object), properties, ..Schema::default() }
    });
    &DEVICE
}

/// How many values of `schema` fit in one request.
pub(crate) fn most_in_a_request(schema: &Schema) -> u64 {
    LARGEST_REQUEST / (shortest_json(schema) + 1)
}

fn shortest_json(schema: &Schema) -> u64 {
    match (Type::of_schema(schema), schema.format.as_str()) {
        (Some(Type::Object(_)), _) => {
            let required = schema.properties.iter().filter(|(name, own)| {
                own.default.is_none()
                    && Type::of_schema(own).is_some()
                    && schema.required.contains(name)
            });
            2 + required.map(|(name, own)| name.len() as u64 + 4 + shortest_json(own)).sum::<u64>()
        }
        (Some(Type::Named(_)), "date") => 12,
        (Some(Type::Named(_)), "date-time") => 21,
        (Some(Type::Named(_)), _) => 3,
        (Some(Type::Bool), _) => 4,
        (Some(Type::Int | Type::Double | Type::Dyn), _) => 1,
        _ => 2,
    }
}

/// As `largest`, but older releases do not see that an `enum` bounds a string.
pub(super) fn largest_in(schema: &Schema, release: Release) -> u64 {
    const IGNORES_CHOICES: Releases = Releases::before(29);
    let is_open_text =
        matches!(Type::of_schema(schema), Some(Type::String)) && schema.length.most.is_none();
    if is_open_text && IGNORES_CHOICES.contains(release) {
        LARGEST_REQUEST - 2
    } else {
        largest(schema)
    }
}

/// The most items, entries or bytes that a value can have.
pub(super) fn largest(schema: &Schema) -> u64 {
    let bound = |most: Option<i64>| most.map(|most| most.max(0) as u64);
    let room = LARGEST_REQUEST - 2;
    let longest_choice =
        schema.choices.iter().map(|choice| choice.as_str().map_or(0, str::len) as u64).max();
    match (Type::of_schema(schema), schema.items.as_deref(), schema.values()) {
        (Some(Type::List(_)), Some(items), _) => {
            bound(schema.item_count.most).unwrap_or(room / (shortest_json(items) + 1))
        }
        (Some(Type::Map(..)), _, Some(values)) => {
            bound(schema.field_count.most).unwrap_or(room / (shortest_json(values) + 6))
        }
        (Some(Type::String | Type::Dyn), ..) => bound(schema.length.most)
            .map(|most| most.saturating_mul(4))
            .or(longest_choice)
            .unwrap_or(room),
        (Some(Type::Named(_)), ..) if schema.format == "date" => 12,
        (Some(Type::Named(_)), ..) => 32,
        (Some(Type::Bytes), ..) => bound(schema.length.most).unwrap_or(room),
        _ => 0,
    }
}
