//! What people do to a report does not change what it says.

use serde_json::json;

use super::full_reports;
use super::support::*;

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

#[track_caller]
fn assert_harmless(change: impl Fn(&str) -> String) {
    for sample in SAMPLES {
        let (text, clean) = (change(sample), snapshot(sample));
        let found = snapshot(&text);
        let kept = answers(&found);
        let lost: Vec<_> = answers(&clean)
            .into_iter()
            .filter(|(name, answer)| kept.get(name) != Some(answer))
            .collect();
        assert_eq!((lost, &found.warnings), (vec![], &clean.warnings), "{text}");
        assert_eq!(
            (found.origin, &found.loader, &found.platforms),
            (clean.origin, &clean.loader, &clean.platforms),
            "{text}"
        );
        // Lines that are not understood keep their words, if not where their label ends.
        assert_eq!(found.extras.len(), clean.extras.len(), "{text}");
    }
}

#[track_caller]
fn assert_harmless_on_each_line(change: impl Fn(usize, &str) -> String) {
    assert_harmless(|text| each_line(text, &change));
}

#[test]
fn line_ends() {
    for end in ["\r\n", "\r", "\r\r\n", "\n\n", "  \n", "\0\n"] {
        assert_harmless(|text| text.replace('\n', end));
    }
    assert_harmless_on_each_line(|_, line| line.trim_end().to_owned());
}

#[test]
fn prompts() {
    for prompt in [
        "$ clinfo",
        "me@box:~/src$ sudo clinfo -a",
        "[root@n1 opt]# ./clinfo",
        "PS C:\\Users\\me> clinfo.exe",
    ] {
        assert_harmless(|text| format!("{prompt}\n{text}me@box:~$ "));
    }
}

#[test]
fn fences() {
    for (open, close) in [
        ("```\n", "```"),
        ("```text\n", "```\n"),
        ("~~~\n", "~~~"),
        ("[code]", "[/code]"),
        ("`", "`"),
    ] {
        assert_harmless(|text| format!("{open}{text}{close}"));
    }
    assert_harmless_on_each_line(|_, line| format!("  `{}`", line.trim_start()));
}

#[test]
fn html() {
    assert_harmless(|text| format!("<pre>{text}</pre>"));
    assert_harmless(|text| {
        format!(
            "<pre class=\"log\"><code>{}</code></pre>\n",
            escape_html(text)
        )
    });
    assert_harmless(|text| {
        escape_html(text)
            .replace(' ', "&nbsp;")
            .replace('\n', "<br/>")
    });
}

#[test]
fn quoting() {
    assert_harmless_on_each_line(|_, line| format!("> {line}"));
    assert_harmless_on_each_line(|number, line| {
        format!("{}{line}", [">> ", "", "> > "][number % 3])
    });
    assert_harmless(|text| text.replace('_', "\\_"));
}

#[test]
fn spacing() {
    assert_harmless_on_each_line(|_, line| format!("    {line}"));
    assert_harmless_on_each_line(|_, line| line.trim_start().to_owned());
    assert_harmless_on_each_line(|_, line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_harmless_on_each_line(|_, line| expand_tabs(line));
    assert_harmless(|text| text.replace("    ", "\t"));
    assert_harmless(|text| text.replace(' ', "\u{a0}"));
}

#[test]
fn colours() {
    assert_harmless_on_each_line(|_, line| {
        format!(
            "\x1b[1;32m{}\x1b[0m",
            line.replace("Name", "\x1b[01;31m\x1b[KName")
        )
    });
}

#[test]
fn prefixes() {
    assert_harmless_on_each_line(|_, line| format!("node617: {line}"));
    assert_harmless_on_each_line(|_, line| format!("# {line}"));
    assert_harmless_on_each_line(|_, line| format!("gpu-job_1  | {line}"));
    assert_harmless_on_each_line(|number, line| format!("{:6}\t{line}", number + 1));
    assert_harmless_on_each_line(|number, line| {
        format!("2026-03-01T10:00:{number:02}.1234567Z {line}")
    });
    assert_harmless_on_each_line(|number, line| format!("[{:4}.{number:03}] {line}", number * 7));
    assert_harmless_on_each_line(|number, line| {
        format!("Mar  1 10:00:{number:02} box clinfo[4242]: {line}")
    });
}

#[test]
fn lines_broken_by_a_terminal() {
    for width in [80, 100, 120, 132] {
        assert_harmless_on_each_line(|_, line| fold(line, width));
    }
}

#[test]
fn lines_broken_between_words() {
    for width in [100, 120] {
        assert_harmless_on_each_line(|_, line| wrap_words(line, width));
    }
    for sample in [HUMAN, AMD, OCLINFO] {
        assert_eq!(
            answers(&snapshot(&each_line(sample, |_, line| wrap_words(
                line, 78
            )))),
            answers(&snapshot(sample))
        );
    }
    for sample in [HUMAN, RAW, AMD, OCLINFO] {
        assert_eq!(
            snapshot(&sample.replace(" cl_khr_semaphore cl", "\n      cl_khr_semaphore cl")),
            snapshot(sample)
        );
    }
}

#[test]
fn a_name_that_may_be_wrapped_is_not_recorded() {
    let line = format!(
        "{:50}Anvil 9000 with a name that is too long for one line",
        "  Device Name"
    );
    for wrapped in [fold(&line, 80), wrap_words(&line, 80)] {
        let text = format!("{wrapped}\nMax compute units   24\n");
        assert_warns(&snapshot(&text), "at line 1 may be cut short");
        assert_eq!(
            attributes(&text),
            json!({ "CL_DEVICE_MAX_COMPUTE_UNITS": 24 })
        );
    }
}

#[test]
fn a_drivers_message_may_come_between_any_two_lines() {
    const MESSAGE: &str = "libacme: cannot open /dev/acme1: Permission denied";
    for sample in SAMPLES.map(|sample| sample.replace("{ \"online", "\n{ \"online")) {
        for place in 0..sample.lines().count() {
            let text = each_line(&sample, |number, line| {
                if number == place {
                    format!("{MESSAGE}\n{line}")
                } else {
                    line.into()
                }
            });
            let found = snapshot(&text);
            assert_eq!(
                (answers(&found), &found.warnings),
                (answers(&snapshot(&sample)), &vec![]),
                "{text}"
            );
            assert!(json!(found).to_string().contains(MESSAGE), "{text}");
        }
    }
}

#[test]
fn a_drivers_message_within_a_value_spoils_only_that_value() {
    for sample in SAMPLES {
        for value in ["8589934592", "cl_khr_pci_bus_info cl"] {
            let text = sample.replace(
                value,
                &format!("{}warning: no fan\n{}", &value[..9], &value[9..]),
            );
            let (found, clean) = (answers(&snapshot(&text)), answers(&snapshot(sample)));
            assert_eq!(found.len() + 1, clean.len(), "{text}");
            assert!(
                found.iter().all(|(name, answer)| clean[name] == *answer),
                "{text}"
            );
        }
    }
}

#[test]
fn the_prefixes_of_mpirun_and_gh() {
    assert_harmless_on_each_line(|_, line| format!("[1,0]<stdout>:{line}"));
    assert_harmless_on_each_line(|_, line| format!("[prterun-box-4242@1,0]<stdout>: {line}"));
    assert_harmless_on_each_line(|position, line| {
        format!("build (linux, 3.1)\tList devices\t2026-03-01T10:00:00.{position:07}Z {line}")
    });
    let within_line = each_line(HUMAN, |_, line| format!("[1,0]<stdout>:{line}"))
        .replace("Anvil ", "Anvil [1,0]<stdout>:");
    assert_eq!(answers(&snapshot(&within_line)), answers(&snapshot(HUMAN)));
}

#[test]
fn prefixes_and_wrapping_in_either_order() {
    for report in full_reports::all() {
        for prefix in ["> ", "node17: "] {
            for wrap in [fold, wrap_words] {
                let add_prefix = |text: &str| each_line(text, |_, line| format!("{prefix}{line}"));
                let wrap = |text: &str| each_line(text, |_, line| wrap(line, 100));
                for text in [wrap(&add_prefix(&report)), add_prefix(&wrap(&report))] {
                    assert_eq!(
                        answers(&snapshot(&text)),
                        answers(&snapshot(&report)),
                        "{text}"
                    );
                }
            }
        }
    }
}

#[test]
fn raw_output_in_a_mail() {
    for report in [
        RAW,
        &full_reports::raw(),
        &grep(&full_reports::raw(), "_NAME"),
    ] {
        for width in [72, 76, 78] {
            let text = each_line(report, |_, line| wrap_words(line, width));
            assert_eq!(
                answers(&snapshot(&text)),
                answers(&snapshot(report)),
                "{text}"
            );
        }
    }
}

#[test]
fn joined_lines() {
    for report in [
        full_reports::human(),
        full_reports::amd(),
        full_reports::raw(),
        full_reports::listing(),
    ] {
        for joint in [" ", "                                        "] {
            let text = report.replace('\n', joint) + "\n";
            assert_eq!(
                answers(&snapshot(&text)),
                answers(&snapshot(&report)),
                "{text}"
            );
        }
    }
    let without_space = HUMAN.replace("\nNumber of devices", "Number of devices");
    assert_eq!(snapshot(&without_space), snapshot(HUMAN));
}

#[test]
fn a_saved_web_page() {
    assert_harmless(|text| {
        text.replace('(', "&#40;")
            .replace('/', "&#x2F;")
            .replace('_', "&lowbar;")
    });
    assert_harmless_on_each_line(|number, line| {
        let line = escape_html(line);
        format!(
            "<a id=\"l-{number}\" href=\"#l-{number}\"></a><x-line class=\"c\"><i>{line}</i></x-line>"
        )
    });
    assert_harmless_on_each_line(|_, line| format!("<tr><td>{}</td></tr>", escape_html(line)));
}

#[test]
fn extensions_that_lost_the_space_between_them() {
    assert_harmless(|text| text.replace("_info cl_khr_semaphore cl_", "_infocl_khr_semaphorecl_"));
    let text =
        "Device Name   Anvil\nDevice Extensions   cl_acme_onecl_pocl_twocl_acme_opencl_three\n";
    assert_eq!(
        attributes(text)["CL_DEVICE_EXTENSIONS"],
        json!(["cl_acme_one", "cl_pocl_two", "cl_acme_opencl_three"])
    );
}

#[test]
fn a_list_that_is_broken_within_a_name_proves_no_absence() {
    for rest in [
        " cl_khr_int64_ba se_atomics cl_khr_icd",
        " cl_khr_int64_ base_atomics",
        "\ncl_khr_int64_base_atomics cl_khr_i cd",
    ] {
        let found = snapshot(&format!(
            "Device Name   Anvil\nDevice Extensions   cl_khr_fp16 cl_khr_fp64{rest}\n"
        ));
        let device = &found.platforms[0].devices[0];
        assert_eq!(device.has_extension("cl_khr_fp16"), Some(true), "{rest}");
        assert_eq!(device.has_extension("cl_khr_int64_base_atomics"), None);
        assert_warns(&found, "cut short");
    }
}

#[test]
fn a_wrapped_name_is_noticed_beside_lines_that_are_not_wrapped() {
    let found = snapshot(&HUMAN.replacen("Anvil 9000", "Anvil 9000 (rev 4.20.0,\nfirmware 7)", 1));
    assert_eq!(outline(&found)[1], "0:0 ?");
    assert_warns(&found, "may be cut short");
}

#[test]
fn a_value_that_cannot_be_read_is_named() {
    for sample in SAMPLES {
        let found = snapshot(&sample.replace("8589934592", "8.589934592"));
        assert!(!answers(&found).contains_key("0:0 CL_DEVICE_GLOBAL_MEM_SIZE"));
        assert_warns(&found, "cannot be read, so it is not recorded");
    }
}

#[test]
fn whole_numbers_that_a_tool_wrote_with_a_point() {
    for spelling in ["8589934592.0", "8.589934592e+9"] {
        assert_eq!(
            snapshot(&JSON.replace("8589934592", spelling)),
            snapshot(JSON)
        );
    }
}

#[test]
fn the_source_of_a_mail_is_refused_with_the_name_of_its_encoding() {
    let broken = each_line(HUMAN, |_, line| fold(line, 75).replace('\n', "=\n"));
    let with_header = "Content-Transfer-Encoding: quoted-printable\n\nDevice Name   Anvil=20\n";
    for text in [&broken, with_header] {
        assert!(
            read(text)
                .unwrap_err()
                .to_string()
                .contains("quoted-printable")
        );
    }
}
