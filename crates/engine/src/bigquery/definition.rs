//! A BigQuery table, and its JSON: a schema file, or the table resource that `bq show` and the API give.

use serde_json::{Map, Value, json};

use super::{Field, Kind, Mode, PartitionUnit, TableReference};
use crate::choice::Choice;
use crate::error::Error;
use crate::path::{Path, Segment};

/// The keys of a field that [`Field`] holds in members of its own.
pub(super) const OWN_KEYS: [&str; 9] =
    ["name", "type", "mode", "fields", "description", "maxLength", "precision", "scale", "rangeElementType"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    pub fields: Vec<Field>,
    pub partitioning: Option<Partitioning>,
    pub clustering: Vec<String>,
    /// Only a table resource has these.
    pub reference: Option<TableReference>,
    pub etag: Option<String>,
    pub rows: Option<u64>,
    /// It is a view or an external table, which the Storage API does not read.
    pub is_virtual: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Partitioning {
    pub unit: PartitionUnit,
    /// Without one, rows go by the time at which they were loaded.
    pub field: Option<String>,
    pub expiration_ms: Option<u64>,
    pub requires_filter: bool,
}

impl Definition {
    /// `label` names the text in an error.
    pub fn parse(label: &str, text: &str) -> Result<Definition, Error> {
        let table: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::at_line(label, error.line() as u64, format!("this is not JSON: {error}"))
        })?;
        let list = field_list(&table).ok_or_else(|| {
            Error::in_file(
                label,
                "a BigQuery schema is an array of fields, {\"fields\": …} or the JSON of bq show",
            )
        })?;
        let fields = read_fields(list, &Path::default()).map_err(|cause| Error::in_file(label, cause))?;
        let (place, time) = (&table["tableReference"], &table["timePartitioning"]);
        let reference = || {
            let [project, dataset, table] =
                ["projectId", "datasetId", "tableId"].map(|key| owned(&place[key]));
            Some(TableReference { project: project?, dataset: dataset?, table: table? })
        };
        let unit = time["type"].as_str().and_then(|name| PartitionUnit::from_name(&name.to_lowercase()));
        let partitioning = time.is_object().then(|| Partitioning {
            unit: unit.unwrap_or(PartitionUnit::Day),
            field: owned(&time["field"]),
            expiration_ms: number(&time["expirationMs"]),
            requires_filter: [&table, time].iter().any(|holder| holder["requirePartitionFilter"] == true),
        });
        Ok(Definition {
            fields,
            partitioning,
            clustering: table["clustering"]["fields"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(owned)
                .collect(),
            reference: reference(),
            etag: owned(&table["etag"]),
            rows: number(&table["numRows"]),
            is_virtual: matches!(table["type"].as_str(), Some("VIEW" | "MATERIALIZED_VIEW" | "EXTERNAL")),
        })
    }

    /// The schema file that `bq mk` and `bq load` take.
    pub fn schema_json(&self) -> String {
        format!("{:#}\n", fields_json(&self.fields))
    }

    /// The body of `tables.insert` or `tables.patch`, without the table's name.
    pub fn resource_json(&self) -> String {
        let mut table = json!({"schema": {"fields": fields_json(&self.fields)}});
        if let Some(Partitioning { unit, field, expiration_ms, requires_filter }) = &self.partitioning {
            let mut time = Map::new();
            time.insert("type".to_owned(), unit.word().into());
            time.extend(field.clone().map(|field| ("field".to_owned(), field.into())));
            time.extend(expiration_ms.map(|time| ("expirationMs".to_owned(), time.to_string().into())));
            table["timePartitioning"] = time.into();
            table["requirePartitionFilter"] = (*requires_filter).into();
        }
        if !self.clustering.is_empty() {
            table["clustering"]["fields"] = self.clustering.clone().into();
        }
        table.to_string()
    }
}

pub(super) fn field_list(document: &Value) -> Option<&[Value]> {
    let places = [document, &document["fields"], &document["schema"]["fields"]];
    places.into_iter().find_map(Value::as_array).map(Vec::as_slice)
}

fn read_fields(list: &[Value], parent: &Path) -> Result<Vec<Field>, String> {
    let owner =
        || if parent.segments().is_empty() { "the schema".to_owned() } else { parent.owner().to_string() };
    if list.is_empty() {
        return Err(format!("{} has no fields", owner()));
    }
    let (mut fields, mut names) = (Vec::new(), hashbrown::HashSet::new());
    for (index, value) in list.iter().enumerate() {
        let name = value["name"].as_str();
        let name = name.ok_or_else(|| format!("field {} of {} has no name", index + 1, owner()))?;
        if !names.insert(name) {
            return Err(format!("{} has two fields named {name}", owner()));
        }
        fields.push(read_field(value, name, parent.child(Segment::Key(name.to_owned())))?);
    }
    Ok(fields)
}

fn read_field(value: &Value, name: &str, path: Path) -> Result<Field, String> {
    let mode = match &value["mode"] {
        Value::Null => Some(Mode::Nullable),
        mode => mode.as_str().and_then(|mode| Mode::from_name(&mode.trim().to_uppercase())),
    };
    let mode = mode.ok_or_else(|| format!("the mode of {path} is not NULLABLE, REQUIRED or REPEATED"))?;
    let kind = value["type"].as_str().and_then(Kind::named);
    let kind =
        match kind.ok_or_else(|| format!("the type of {path}, {}, is not BigQuery's", value["type"]))? {
            Kind::Record(_) => {
                let inside = if mode == Mode::Repeated { path.element() } else { path.clone() };
                Kind::Record(read_fields(value["fields"].as_array().map_or(&[], Vec::as_slice), &inside)?)
            }
            plain => with_parameters(plain, value).ok_or_else(|| {
                format!("{path} has a precision, scale or element type that BigQuery does not take")
            })?,
        };
    let others = value.as_object().into_iter().flatten().filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
    Ok(Field {
        mode,
        description: owned(&value["description"]).filter(|text| !text.is_empty()),
        other_keys: others.map(|(key, value)| (key.clone(), value.to_string())).collect(),
        ..Field::new(name, kind, path)
    })
}

fn with_parameters(kind: Kind, field: &Value) -> Option<Kind> {
    let digits = |most_whole: u64, most_scale: u64| {
        let Some(precision) = number(&field["precision"]) else { return Some(None) };
        let scale = number(&field["scale"]).unwrap_or(0);
        let fits = precision > 0 && scale <= most_scale && precision.checked_sub(scale)? <= most_whole;
        fits.then_some(Some((precision as u8, scale as u8)))
    };
    Some(match kind {
        Kind::String(_) => Kind::String(number(&field["maxLength"])),
        Kind::Bytes(_) => Kind::Bytes(number(&field["maxLength"])),
        Kind::Numeric(_) => Kind::Numeric(digits(29, 9)?),
        Kind::BigNumeric(_) => Kind::BigNumeric(digits(38, 38)?),
        Kind::Range(_) => match Kind::named(field["rangeElementType"]["type"].as_str()?)? {
            element @ (Kind::Date | Kind::DateTime | Kind::Timestamp) => Kind::Range(Box::new(element)),
            _ => return None,
        },
        other => other,
    })
}

fn fields_json(fields: &[Field]) -> Value {
    fields.iter().map(field_json).collect()
}

fn field_json(field: &Field) -> Value {
    let mut object = Map::new();
    let mut set = |key: &str, value: Value| drop(object.insert(key.to_owned(), value));
    set("name", field.name.as_str().into());
    set("type", field.kind.schema_word().into());
    set("mode", field.mode.name().into());
    field.description.iter().for_each(|text| set("description", text.as_str().into()));
    field.other_keys.iter().for_each(|(key, json)| set(key, json.parse().unwrap_or_default()));
    match &field.kind {
        Kind::String(Some(length)) | Kind::Bytes(Some(length)) => set("maxLength", length.to_string().into()),
        Kind::Numeric(Some((precision, scale))) | Kind::BigNumeric(Some((precision, scale))) => {
            set("precision", precision.to_string().into());
            set("scale", scale.to_string().into());
        }
        Kind::Range(element) => set("rangeElementType", json!({"type": element.word()})),
        Kind::Record(fields) => set("fields", fields_json(fields)),
        _ => {}
    }
    object.into()
}

fn owned(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// The API writes its numbers in quotes, and people do not.
fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}
