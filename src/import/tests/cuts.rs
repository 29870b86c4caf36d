//! What is kept, and what is said, when lines or their ends were cut out.

use serde_json::json;

use super::full_reports;
use super::support::*;
use crate::catalog::query;
use crate::snapshot::Origin;

/// Replaces the lines from the one that holds `from` up to, but not including, the one that holds `to`.
fn cut_out(report: &str, from: &str, to: &str, mark: &str) -> String {
    let start_of_line = |text: &str| report[..report.find(text).unwrap()].rfind('\n').unwrap() + 1;
    format!(
        "{}{mark}{}",
        &report[..start_of_line(from)],
        &report[start_of_line(to)..]
    )
}

#[test]
fn a_cut_into_the_next_device_leaves_the_first_without_its_values() {
    for mark in ["[...]\n", ""] {
        let found = snapshot(&cut_out(
            &full_reports::human(),
            "1100MHz",
            "2589934592",
            mark,
        ));
        let answers = answers(&found);
        assert_eq!(answers["0:0 CL_DEVICE_MAX_COMPUTE_UNITS"], 21);
        assert!(!answers.contains_key("0:0 CL_DEVICE_GLOBAL_MEM_SIZE"));
        assert_eq!(answers["0:2 CL_DEVICE_GLOBAL_MEM_SIZE"], 3_589_934_592_u64);
        assert_eq!(found.devices().count(), 4);
        assert_warns(&found, "lines 34 to");
    }
}

#[test]
fn a_cut_within_one_device_loses_only_the_lines_that_were_cut() {
    for report in [
        full_reports::human(),
        full_reports::amd(),
        full_reports::raw(),
    ] {
        for (mark, warning) in [("...\n", "marks a cut"), ("", "seem to be missing")] {
            let found = snapshot(&cut_out(&report, "1200", "2589934592", mark));
            assert_eq!(
                answers(&found)["0:1 CL_DEVICE_GLOBAL_MEM_SIZE"],
                2_589_934_592_u64
            );
            assert_eq!(outline(&found), outline(&snapshot(&report)));
            assert_warns(&found, warning);
        }
    }
}

#[test]
fn devices_after_a_lost_heading_do_not_stay_with_the_platform_before_it() {
    let report = full_reports::human();
    let found = snapshot(&cut_out(&report, "1200MHz", "Anvil 4000", "...\n"));
    let answers = answers(&found);
    assert_eq!(found.platforms[0].devices.len(), 2);
    assert_eq!(answers["1 CL_PLATFORM_NAME"], "Acme Legacy");
    assert_eq!(answers["1:0 CL_DEVICE_MAX_COMPUTE_UNITS"], 24);
}

#[test]
fn a_list_with_rows_cut_out_proves_no_absence() {
    let text = cut_out(
        &full_reports::human(),
        "__opencl_c_fp64",
        "Device Type",
        "...\n",
    );
    let found = snapshot(&text);
    let device = &found.platforms[0].devices[0];
    assert_eq!(
        device.lists(query!("CL_DEVICE_OPENCL_C_FEATURES"), "__opencl_c_images"),
        Some(true)
    );
    assert_eq!(
        device.lists(query!("CL_DEVICE_OPENCL_C_FEATURES"), "__opencl_c_fp64"),
        None
    );
}

#[test]
fn json_is_read_up_to_a_cut() {
    for mark in ["...\n", ""] {
        let found = snapshot(&cut_out(
            &full_reports::json(),
            "\"1200\"",
            "4589934592",
            mark,
        ));
        assert_eq!(answers(&found)["0:1 CL_DEVICE_MAX_COMPUTE_UNITS"], 22);
        assert!(!answers(&found).contains_key("0:1 CL_DEVICE_GLOBAL_MEM_SIZE"));
        assert_warns(&found, "the JSON is cut at line");
    }
}

#[test]
fn a_list_that_is_cut_at_the_edge_proves_no_absence() {
    for report in full_reports::all() {
        let found = snapshot(&cut_at_edge(&report, 120));
        for at in found.devices() {
            assert_eq!(
                at.device.has_extension("cl_khr_byte_addressable_store"),
                Some(true),
                "{report}"
            );
            assert_eq!(at.device.has_extension("cl_khr_fp64"), None);
            assert!(at.device.name().is_some());
        }
        assert_eq!(found.devices().count(), 5);
        assert_warns(&found, "at line");
    }
}

#[test]
fn a_name_or_a_number_that_is_cut_at_the_edge_is_not_recorded() {
    let found = attributes(&cut_at_edge(&full_reports::human(), 56));
    assert_eq!(found["CL_DEVICE_NAME"], json!(null));
    assert_eq!(found["CL_DEVICE_GLOBAL_MEM_SIZE"], json!(null));
    assert_eq!(found["CL_DEVICE_MAX_COMPUTE_UNITS"], 21);
}

#[test]
fn a_list_that_someone_shortened_proves_no_absence() {
    for end in [
        "cl_khr_fp16 ...",
        "cl_khr_fp16 [...] cl_khr_icd",
        "cl_khr_fp16 cl_khr_int6",
    ] {
        let found = snapshot(&format!("Device Name   Anvil\nDevice Extensions   {end}\n"));
        let device = &found.platforms[0].devices[0];
        assert_eq!(
            json!(device.cut_short),
            json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16"] })
        );
        assert_eq!(device.has_extension("cl_khr_fp64"), None);
    }
}

#[test]
fn names_of_equal_length_are_no_edge() {
    let found =
        snapshot("Device Name   Anvil 9000\nDevice Name   Anvil 9001\nDevice Name   Anvil 9002\n");
    assert_eq!(outline(&found)[3], "0:2 Anvil 9002");
}

#[test]
fn a_cut_that_cannot_be_placed_leaves_only_the_first_line_of_each_device_in_doubt() {
    for report in [
        full_reports::human(),
        full_reports::amd(),
        full_reports::listing(),
    ] {
        for other_device in ["2589934592", "4589934592"] {
            let found = snapshot(&cut_out(&report, "1589934592", other_device, ""));
            let in_doubt = found
                .devices()
                .find(|at| at.device.attributes.iter().count() == 1);
            assert_eq!(in_doubt.unwrap().device.index, 0);
            assert!(!json!(found).to_string().contains(other_device));
            // Only a list of platforms shows that the cut lies before the last one.
            let has_last = json!(found).to_string().contains("5589934592");
            assert!(has_last || found.origin == Origin::Listing);
            assert_warns(&found, "the text does not show where");
        }
    }
}

#[test]
fn a_mark_or_the_end_of_the_file_places_a_cut() {
    let report = full_reports::human();
    let second_device = report[..report.find("Anvil 2000").unwrap()]
        .rfind('\n')
        .unwrap()
        + 1;
    let second_heading =
        report.rfind("  Platform Name                                   Acme Legacy");
    let (start, rest) = (&report[..second_device], &report[second_heading.unwrap()..]);
    for text in [start.to_owned(), format!("{start}[...]\n{rest}")] {
        assert_eq!(attributes(&text), attributes(&report));
    }
}

#[test]
fn twins_vouch_for_each_other_where_a_cut_cannot_be_placed() {
    let device = include_str!("samples/device-amd.txt").replace('§', "1");
    let report = |count| {
        let counts = "Number of platforms: 1\n  Platform Name: Acme\nNumber of devices: 4\n";
        counts.to_owned() + &device.repeat(count)
    };
    assert_eq!(attributes(&report(2)), attributes(&report(4)));
    assert_eq!(attributes(&report(1)).as_object().unwrap().len(), 1);
}

#[test]
fn a_cut_that_begins_in_the_list_of_platforms_puts_no_later_device_in_doubt() {
    for report in [full_reports::human(), full_reports::amd()] {
        for mark in ["[...]\n", ""] {
            let found = snapshot(&cut_out(&report, "Acme Legacy Inc", "4589934592", mark));
            assert!(json!(found).to_string().contains("5589934592"), "{mark}");
        }
    }
}
