//! What `explain` knows.

use super::run;

#[test]
fn explain_knows_names_and_numbers() {
    for (typed, name) in [
        ("-1001", "CL_PLATFORM_NOT_FOUND_KHR"),
        ("out_of_resources", "CL_OUT_OF_RESOURCES"),
        ("1001", "CL_PLATFORM_NOT_FOUND_KHR"),
        ("5", "CL_OUT_OF_RESOURCES"),
        ("0x1010", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
        ("vram", "CL_DEVICE_GLOBAL_MEM_SIZE"),
        ("byte-order", "Byte order"),
        ("uuid", "CL_DEVICE_UUID_KHR"),
        ("CL_SRGBA", "CL_sRGBA"),
        ("KHR-fp16", "cl_khr_fp16"),
        ("opencl_c_pipes", "__opencl_c_pipes"),
        ("cl_mem_read_only", "CL_MEM_READ_ONLY"),
    ] {
        assert_eq!(
            run(&format!("clexplore explain {typed} --json"))
                .exits(0)
                .json()["matches"][0]["name"],
            name
        );
    }
    run("clexplore explain CL_OUT_OF_RESOURSES")
        .exits(2)
        .says("did you mean CL_OUT_OF_RESOURCES");
}

#[test]
fn explain_gives_the_least_that_the_specification_demands() {
    run("clexplore explain local-mem-size").prints("Guaranteed at least 16 KiB from OpenCL 1.0");
}

#[test]
fn explain_knows_the_queries_of_a_kernel() {
    for typed in [
        "CL_KERNEL_LOCAL_MEM_SIZE",
        "kernel-local-mem-size",
        "0x11B2",
    ] {
        let answer = run(&format!("clexplore explain {typed} --json"))
            .exits(0)
            .json();
        assert_eq!(answer["matches"][0]["kind"], "kernel query");
        assert_eq!(answer["matches"][0]["unit"], "bytes");
    }
}

#[test]
fn explain_knows_the_codes_that_doctor_gives() {
    let diagnosis = run("clexplore doctor --json").json();
    let findings = diagnosis["findings"].as_array().unwrap();
    assert!(!findings.is_empty());
    for finding in findings {
        let code = finding["code"].as_str().unwrap();
        run(&format!("clexplore explain '[{code}]'"))
            .exits(0)
            .prints(&format!("{code} (doctor code)"));
    }
    run("clexplore explain no-lodaer")
        .exits(2)
        .says("did you mean no-loader");
}
