//! The JSON schema of the maps that are keyed by query. Only the test that makes `assets/schema.json` needs it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Attributes, Failure, Failures, Margins, NameVersion, QueueFamily, Shape};
use crate::catalog::{Kind, QueryId};

impl JsonSchema for Attributes {
    fn schema_name() -> Cow<'static, str> {
        "Attributes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let stored = QueryId::all().filter(|id| !matches!(id.kind, Kind::Handle));
        let properties: BTreeMap<_, _> = stored
            .map(|id| (id.name, schema_of(Shape::of(id.kind), generator)))
            .collect();
        json_schema!({
            "description": "The answers, each under its query's name in OpenCL 3.0 and its extensions.",
            "type": "object",
            "properties": properties,
        })
    }
}

fn schema_of(shape: Shape, generator: &mut SchemaGenerator) -> Schema {
    match shape {
        Shape::Bool => generator.subschema_for::<bool>(),
        Shape::Number => generator.subschema_for::<u64>(),
        Shape::Signed => generator.subschema_for::<i64>(),
        Shape::Real => generator.subschema_for::<f64>(),
        Shape::Text | Shape::Version => generator.subschema_for::<String>(),
        Shape::Numbers => generator.subschema_for::<Vec<u64>>(),
        Shape::Names => generator.subschema_for::<Vec<String>>(),
        Shape::NameSets => generator.subschema_for::<Vec<Vec<String>>>(),
        Shape::NameVersions => generator.subschema_for::<Vec<NameVersion>>(),
        Shape::QueueFamilies => generator.subschema_for::<Vec<QueueFamily>>(),
    }
}

impl JsonSchema for Failures {
    fn schema_name() -> Cow<'static, str> {
        "Failures".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<BTreeMap<String, Failure>>()
    }
}

impl JsonSchema for Margins {
    fn schema_name() -> Cow<'static, str> {
        "Margins".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<BTreeMap<String, u64>>()
    }
}
