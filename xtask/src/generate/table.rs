//! The schema table: names, types and fields.

use super::model::{Model, short};
use crate::catalog;

pub fn file(model: &Model) -> String {
    let releases = model.fields.iter().fold(0, |all, field| all | field.releases);
    let newest = catalog::minors(releases).next_back().unwrap_or(catalog::OLDEST_MINOR);
    let names: String = model.names.iter().map(|name| format!("    {name:?},\n")).collect();
    let types = model.types.iter().map(|name| {
        let fields = model.fields_of(name);
        format!(
            "    Type::new({}, {}, {}), // {name}\n",
            model.name_id(short(name)),
            fields.start,
            fields.end
        )
    });
    let fields = model.fields.iter().map(|field| {
        let item = match field.scalar() {
            Some((item, _)) => item.into(),
            None => format!("Struct(TypeId({}))", model.type_id(&field.item)),
        };
        let (owner, name) = (model.type_id(&field.owner), model.name_id(&field.name));
        format!(
            "    Field::new({owner}, {name}, {:?}, {item}, {:#x}),\n",
            field.holder, field.releases
        )
    });
    format!(
        "use crate::model::schema::{{Field, Holder::*, Item::*, Type, TypeId}};\n\n\
         pub(crate) const NEWEST_MINOR: u8 = {newest};\n\n\
         pub(crate) static NAMES: &[&str] = &[\n{names}];\n\n\
         pub(crate) static TYPES: &[Type] = &[\n{}];\n\n\
         pub(crate) static FIELDS: &[Field] = &[\n{}];\n",
        types.collect::<String>(),
        fields.collect::<String>(),
    )
}
