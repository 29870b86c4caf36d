//! The catalog against the Khronos API registry, `cl.xml`.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};

use crate::catalog::glossary::{Category, terms};
use crate::catalog::{QueryId, Scope, Version, extensions};
use crate::test_data;

#[derive(Default)]
struct Registry {
    enums: BTreeMap<String, RegistryEnum>,
    extensions: BTreeSet<String>,
}

#[derive(Default)]
struct RegistryEnum {
    value: String,
    is_error: bool,
    /// The scope in which it is a query.
    scope: Option<Scope>,
    /// What brings it: `OpenCL 1.2` or an extension's name.
    origins: BTreeSet<String>,
}

fn tagged<'a>(within: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    within
        .descendants()
        .filter(move |node| node.has_tag_name(tag))
}

fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.attribute("name").unwrap()
}

impl Registry {
    fn load() -> Self {
        let path = test_data::folder().join("registry/cl.xml");
        let text = std::fs::read_to_string(path).expect("the registry is in the test data");
        Self::read(Document::parse(&text).unwrap().root())
    }

    fn read(root: Node) -> Self {
        let mut registry = Self::default();
        for node in tagged(root, "extension") {
            registry.extensions.insert(name(node).to_owned());
        }
        for block in tagged(root, "enums") {
            registry.read_definitions(block);
        }
        for block in tagged(root, "require") {
            registry.read_uses(block);
        }
        registry
    }

    /// An `enums` block gives names their values.
    fn read_definitions(&mut self, block: Node) {
        for node in tagged(block, "enum") {
            let value = match node.attribute("value") {
                Some(value) => value.to_owned(),
                None => format!("1 << {}", node.attribute("bitpos").unwrap()),
            };
            let definition = RegistryEnum {
                value,
                is_error: name(block).starts_with("ErrorCodes"),
                ..RegistryEnum::default()
            };
            self.enums.insert(name(node).to_owned(), definition);
        }
    }

    /// A `require` block says that its version or extension has some names, and what they are for.
    fn read_uses(&mut self, block: Node) {
        let owner = block.parent().unwrap();
        let origin = match owner.attribute("number") {
            Some(number) => format!("OpenCL {number}"),
            None => name(owner).to_owned(),
        };
        let comment = block.attribute("comment").unwrap_or_default();
        let scope = if comment.contains("cl_platform_info") {
            Some(Scope::Platform)
        } else if comment.contains("cl_device_info") {
            Some(Scope::Device)
        } else {
            None
        };
        for node in tagged(block, "enum") {
            let entry = self.enums.get_mut(name(node)).unwrap();
            entry.origins.insert(origin.clone());
            entry.scope = entry.scope.or(scope);
        }
    }
}

/// The value of a C literal or shift, perhaps in parentheses. Other expressions stay text.
fn evaluate(text: &str) -> Result<i128, &str> {
    let text = text.trim_matches(['(', ')', ' ']);
    match (text.split_once("<<"), text.strip_prefix("0x")) {
        (Some((bits, shift)), _) => Ok(evaluate(bits)? << evaluate(shift)?),
        (None, Some(digits)) => i128::from_str_radix(digits, 16).or(Err(text)),
        (None, None) => text.parse().or(Err(text)),
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn every_query_has_a_row_with_its_number() {
    let registry = Registry::load();
    for (scope, count) in [(Scope::Platform, 16), (Scope::Device, 211)] {
        let mut rows = BTreeSet::new();
        for (name, entry) in registry
            .enums
            .iter()
            .filter(|(_, entry)| entry.scope == Some(scope))
        {
            let id = QueryId::named(name).expect(name);
            assert_eq!(
                (id.scope(), Ok(id.number.into())),
                (scope, evaluate(&entry.value)),
                "{name}"
            );
            rows.insert(id);
        }
        assert_eq!(rows.len(), count);
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn names_outside_the_registry_are_the_known_ones() {
    let registry = Registry::load();
    let of_queries = QueryId::all().flat_map(|id| id.names());
    let names = of_queries.chain(terms().map(|term| term.name));
    let outside: BTreeSet<_> = names
        .filter(|name| !registry.enums.contains_key(*name))
        .collect();
    let known = [
        "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR",
        "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV",
        "CL_DEVICE_CORE_TEMPERATURE_ALTERA",
        "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT",
        "CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD",
        "CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD",
        "CL_DEVICE_NUM_P2P_DEVICES_AMD",
        "CL_DEVICE_P2P_DEVICES_AMD",
        "CL_DEVICE_PCI_BUS_ID_NV",
        "CL_DEVICE_PCI_DOMAIN_ID_NV",
        "CL_DEVICE_PCI_SLOT_ID_NV",
        "CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x",
        "CL_PLATFORM_MAX_KEYS_AMD",
    ];
    assert_eq!(outside, known.into());
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn rows_have_the_registrys_numbers_and_gates() {
    let registry = Registry::load();
    for id in QueryId::all().filter(|id| registry.enums.contains_key(id.name)) {
        assert_eq!(
            Ok(id.number.into()),
            evaluate(&registry.enums[id.name].value),
            "{id:?}"
        );
        let origins = id
            .names()
            .flat_map(|name| &registry.enums[name].origins)
            .map(String::as_str);
        let (versions, extensions): (BTreeSet<_>, _) =
            origins.partition(|origin| origin.starts_with("OpenCL"));
        let mut since = versions.into_iter().filter_map(Version::in_text).min();
        // The registry files this query under 1.0, but the specification of 1.0 does not have it.
        if id == QueryId::OF_KERNEL {
            since = Some(Version::new(1, 1, 0));
        }
        assert_eq!(id.since, since, "{id:?}");
        let registered = id
            .extensions
            .iter()
            .copied()
            .filter(|name| registry.extensions.contains(*name));
        assert_eq!(registered.collect::<BTreeSet<_>>(), extensions, "{id:?}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn every_other_name_is_a_term_with_its_value_and_origin() {
    let registry = Registry::load();
    assert_eq!(registry.enums.len(), 1333);
    let terms: BTreeMap<_, _> = terms().map(|term| (term.name, term)).collect();
    for (name, entry) in registry
        .enums
        .iter()
        .filter(|(name, _)| QueryId::named(name).is_none())
    {
        let term = terms.get(name.as_str()).expect(name);
        assert_eq!(evaluate(&term.value), evaluate(&entry.value), "{name}");
        assert!(
            !entry.is_error || term.category == Category::Error,
            "{name}"
        );
        assert!(
            term.origin.map_or(entry.origins.is_empty(), |origin| entry
                .origins
                .contains(origin)),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-shared-data"), ignore = "needs ../shared")]
fn the_registered_extensions_are_the_registrys() {
    let registry = Registry::load();
    let ours: BTreeSet<_> = extensions::EXTENSIONS
        .iter()
        .map(|extension| extension.name.to_owned())
        .collect();
    assert_eq!(ours, registry.extensions);
    assert_eq!(ours.len(), 155);
}
