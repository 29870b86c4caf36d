//! The tables are checked for their own consistency here, and against Khronos's data in `registry`.

mod registry;

use std::collections::HashSet;
use std::hash::Hash;

use super::constants::error_name;
use super::glossary::{Category, terms};
use super::groups::groups;
use super::minimums::MINIMUMS;
use super::{
    Combine, Condition, Demand, KernelQuery, Kind, QueryId, Scope, Unit, Variation, extensions,
    names, query,
};

fn repeats<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(|item| !seen.insert(item.clone()))
        .collect()
}

fn query_names() -> impl Iterator<Item = &'static str> {
    QueryId::all().flat_map(|id| id.names())
}

#[test]
fn every_name_stands_once_whatever_its_letter_case() {
    let others = terms()
        .map(|term| term.name)
        .chain(extensions::all().map(|extension| extension.name));
    assert_eq!(
        repeats(query_names().chain(others).map(names::normalize)),
        [""; 0]
    );
}

#[test]
fn numbers_and_labels_are_unique_within_a_scope() {
    for scope in [Scope::Platform, Scope::Device] {
        assert_eq!(
            repeats(QueryId::in_scope(scope).map(|id| id.number)),
            [0; 0]
        );
        assert_eq!(
            repeats(QueryId::in_scope(scope).map(|id| id.label)),
            [""; 0]
        );
    }
}

#[test]
fn labels_fit_the_table_of_a_small_terminal() {
    for id in QueryId::all() {
        assert!(
            id.label.len() <= 26 && id.label.starts_with(char::is_uppercase),
            "{id:?}: {}",
            id.label
        );
    }
}

#[test]
fn every_meaning_is_one_short_line() {
    let meanings = QueryId::all()
        .map(|id| (id.name, id.meaning))
        .chain(terms().map(|term| (term.name, term.meaning)))
        .chain(
            groups()
                .flat_map(|group| group.constants)
                .map(|constant| (constant.name, constant.meaning)),
        )
        .chain(extensions::all().map(|extension| (extension.name, extension.meaning)));
    for (name, meaning) in meanings {
        assert!(
            meaning.ends_with('.') && meaning.len() <= 100,
            "{name}: {meaning}"
        );
    }
}

#[test]
fn every_query_is_brought_by_a_version_or_a_described_extension() {
    for id in QueryId::all() {
        assert!(id.since.is_some() || !id.extensions.is_empty(), "{id:?}");
        for extension in id.extensions {
            assert_eq!(
                extensions::find(extension).map(|found| found.name),
                Some(*extension),
                "{id:?}"
            );
        }
    }
}

#[test]
fn conditions_rest_on_what_is_known_by_then() {
    for id in QueryId::all() {
        match id.condition {
            Condition::Nonzero(name) => {
                let other = QueryId::named(name).expect(name);
                assert!(other < id && other.scope() == id.scope(), "{id:?}");
                assert!(matches!(other.kind, Kind::Bool | Kind::Number(_)), "{id:?}");
            }
            Condition::HasBit(name, bit) => {
                let other = QueryId::named(name).expect(name);
                assert!(other < id && other.constant(bit).is_some(), "{id:?}");
            }
            Condition::Revision(extension, _) => {
                assert!(id.extensions.contains(&extension), "{id:?}")
            }
            Condition::Gpu => assert!(query!("CL_DEVICE_TYPE") < id, "{id:?}"),
            Condition::Always | Condition::BuiltKernel => {}
        }
    }
}

#[test]
fn only_numbers_have_units() {
    for id in QueryId::all().filter(|id| id.unit != Unit::None) {
        assert!(
            matches!(id.kind, Kind::Number(_) | Kind::Signed | Kind::Numbers(_)),
            "{id:?}"
        );
    }
}

#[test]
fn words_can_be_joined_by_commas_and_bits_are_single() {
    for group in groups() {
        for constant in group.constants {
            assert!(
                !constant.words.is_empty() && !constant.words.contains(','),
                "{}",
                constant.name
            );
            assert!(
                !group.is_bitfield || constant.value.count_ones() <= 1,
                "{}",
                constant.name
            );
        }
    }
}

#[test]
fn a_withdrawn_bit_is_named_only_in_the_earlier_layout() {
    let layouts: Vec<_> = query!("CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR")
        .groups()
        .map(|group| group.names_of_bits(0x8))
        .collect();
    assert_eq!(
        layouts,
        [["0x8"], ["CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"]]
    );
}

#[test]
fn every_query_is_found_by_each_name_in_lower_case() {
    for id in QueryId::all() {
        for typed in id.names().map(str::to_lowercase).chain([names::short(id)]) {
            assert_eq!(names::find_query(&typed), Some(id), "{typed}");
        }
    }
}

#[test]
fn extensions_are_found_in_any_letter_case() {
    assert_eq!(extensions::find("CL_KHR_FP64").unwrap().name, "cl_khr_fp64");
    assert_eq!(
        extensions::find("cl_apple_gl_sharing").unwrap().name,
        "cl_APPLE_gl_sharing"
    );
    assert_eq!(
        extensions::find("__opencl_c_pipes").unwrap().name,
        "__opencl_c_pipes"
    );
    assert!(extensions::find("cl_khr_fp").is_none());
}

#[test]
fn a_shared_error_code_has_its_khronos_name() {
    assert_eq!(error_name(-1001), Some("CL_PLATFORM_NOT_FOUND_KHR"));
    assert_eq!(error_name(-1010), Some("CL_INVALID_DX9_MEDIA_ADAPTER_KHR"));
    assert_eq!(error_name(-9999), None);
}

#[test]
fn terms_write_values_as_c_does() {
    let expected = [
        ("CL_OUT_OF_RESOURCES", Category::Error, "-5"),
        ("CL_RGBA", Category::Constant, "0x10B5"),
        ("CL_FP_ROUND_TO_ZERO", Category::Constant, "1 << 3"),
        ("CL_MEM_USE_HOST_PTR", Category::Constant, "1 << 3"),
        ("CL_CHAR_BIT", Category::Constant, "8"),
    ];
    for (name, category, value) in expected {
        let term = terms().find(|term| term.name == name).expect(name);
        assert_eq!(
            (term.category, term.value.as_str()),
            (category, value),
            "{name}"
        );
    }
}

#[test]
fn every_query_combines_in_a_way_that_suits_its_kind() {
    for id in QueryId::all() {
        let is_of_one_card = matches!(id.variation, Variation::PerUnit | Variation::Unique);
        let has_no_common_value = is_of_one_card || matches!(id.kind, Kind::Handle);
        let is_flag_or_list = matches!(
            id.kind,
            Kind::Bool
                | Kind::Bits(_)
                | Kind::BoolStruct(_)
                | Kind::Enums(..)
                | Kind::Items(_)
                | Kind::TextPointers
        );
        let suits_kind = match id.combine {
            Combine::Lowest => matches!(id.kind, Kind::Number(_) | Kind::Numbers(_)),
            Combine::Highest => matches!(id.kind, Kind::Number(_)),
            Combine::Oldest => matches!(id.kind, Kind::Version | Kind::Text),
            Combine::Weakest(_) => matches!(id.kind, Kind::Enum(_) | Kind::Text),
            Combine::Shared => {
                is_flag_or_list || matches!(id.kind, Kind::Numbers(_) | Kind::NameVersions)
            }
            Combine::SharedNames => matches!(id.kind, Kind::NameVersions),
            Combine::Any => is_flag_or_list,
            Combine::Same | Combine::Never => true,
        };
        assert!(suits_kind, "{id:?}");
        assert_eq!(id.combine == Combine::Never, has_no_common_value, "{id:?}");
    }
}

#[test]
fn alignments_take_the_highest_and_identifiers_have_no_order() {
    for id in QueryId::all() {
        if id.name.contains("ALIGN") {
            assert_eq!(id.combine, Combine::Highest, "{id:?}");
        }
        if id.name.contains("_MAX_") {
            assert_eq!(id.combine, Combine::Lowest, "{id:?}");
        }
        if id.unit == Unit::Hex {
            assert!(
                matches!(id.combine, Combine::Same | Combine::Never),
                "{id:?}"
            );
        }
    }
}

#[test]
fn an_order_of_constants_holds_every_constant_of_its_query() {
    for id in QueryId::all() {
        if let (Combine::Weakest(order), Some(group)) = (id.combine, id.kind.group()) {
            let constants: HashSet<_> = group.constants.iter().map(|row| row.name).collect();
            assert_eq!(constants, order.iter().copied().collect(), "{id:?}");
        }
    }
}

#[test]
fn the_words_that_people_search_for_lead_to_the_right_query() {
    for (word, id) in [
        ("workgroup", query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")),
        ("ecc", query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT")),
        ("vram", query!("CL_DEVICE_GLOBAL_MEM_SIZE")),
        ("cores", query!("CL_DEVICE_MAX_COMPUTE_UNITS")),
        ("warp", query!("CL_DEVICE_WAVEFRONT_WIDTH_AMD")),
        ("fp64", query!("CL_DEVICE_DOUBLE_FP_CONFIG")),
    ] {
        assert!(id.synonyms.contains(&word), "{word}");
    }
    let doubles = extensions::find("cl_khr_fp64").unwrap();
    assert!(doubles.synonyms.contains(&"double"));
}

#[test]
fn synonyms_are_in_lower_case() {
    let of_queries = QueryId::all().flat_map(|id| id.row().synonyms);
    let of_extensions = extensions::all().flat_map(|extension| extension.synonyms);
    for synonym in of_queries.chain(of_extensions) {
        assert_eq!(*synonym, synonym.to_lowercase());
    }
}

#[test]
fn only_one_query_of_a_kernel_is_also_a_query_of_a_device() {
    for query in KernelQuery::ALL {
        let name = query.row().name;
        assert_eq!(KernelQuery::named(name), Some(query));
        assert_eq!(
            QueryId::named(name).is_some(),
            query == KernelQuery::PreferredWorkGroupSizeMultiple
        );
    }
}

#[test]
fn each_minimum_suits_its_query_and_its_steps_ascend() {
    assert_eq!(repeats(MINIMUMS.iter().map(|minimum| minimum.query)), []);
    for minimum in MINIMUMS {
        let id = minimum.query;
        for steps in [minimum.full_profile, minimum.embedded_profile] {
            assert!(steps.is_sorted_by_key(|step| step.since), "{id:?}");
            for step in steps {
                let suits_query = match step.demand {
                    Demand::Nothing => true,
                    Demand::Bits(sets) => {
                        sets.concat().iter().all(|bit| id.constant(bit).is_some())
                    }
                    _ => matches!(id.kind, Kind::Number(_) | Kind::Numbers(_)),
                };
                assert!(suits_query, "{id:?}");
            }
        }
    }
}
