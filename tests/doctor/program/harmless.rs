//! A watched program does what it would do alone, and one that cannot be watched is called that.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{LINKED, app, app_named, assert_counts, findings, launches, take, watch};
use crate::doctor::native;
use crate::support::RealDriver::Pocl;
use crate::support::{Machine, Runnable, eventually};

/// Asserts that a shell line prints the same whether or not it is watched, and gives that.
#[track_caller]
fn same_when_watched(machine: &Machine, line: &str) -> String {
    let line = format!("{{ {line}; }} > printed 2>&1");
    machine.command("bash", &["-c", &line]).run();
    let alone = take(machine, "printed");
    watch(machine, &["bash", "-c", &line]);
    assert_eq!(take(machine, "printed"), alone);
    alone
}

#[test]
fn a_script_keeps_its_descriptors_and_its_files_to_itself() {
    let line = "ls /proc/self/fd; exec 3> own; echo 42 >&3; cat own; echo \"[$LD_DEBUG]\"";
    assert!(same_when_watched(&Machine::new(), line).ends_with("42\n[]\n"));
}

#[test]
fn the_dynamic_linker_gives_the_same_answers() {
    const SOURCE: &str = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <errno.h>
        #include <stdio.h>
        int answer(void) { return 1; }
        static void show(void *found) { char *error = dlerror(); printf("%d %d\n", !!found, !!error); }
        int main(void) {
            printf("errno %d\n", errno);
            show(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"));
            show(dlsym(RTLD_NEXT, "clGetPlatformIDs"));
            show(dlsym(dlopen(0, RTLD_NOW), "clGetPlatformIDs"));
            dlopen("libabsent.so", RTLD_NOW);
            puts(dlerror());
            /* Only the caller's own search path leads to this one. */
            show(dlopen("libthree.so", RTLD_NOW));
            printf("next %d\n", ((int (*)(void))dlsym(RTLD_NEXT, "answer"))());
        }"#;
    let machine = Machine::new();
    let two = native::shared_library(&machine, "libtwo.so", "int answer() { return 2; }", &[]);
    native::shared_library(&machine, "own/libthree.so", "", &[]);
    native::compile(
        &machine,
        "app",
        SOURCE,
        &[&two, "-rdynamic", "-Wl,-rpath,$ORIGIN/own"],
    );
    let printed = same_when_watched(&machine, "./app");
    assert!(printed.starts_with("errno 0\n0 1\n0 1\n0 1\nlibabsent.so"));
    assert!(printed.ends_with("1 0\nnext 2\n"));
}

#[test]
fn each_plug_in_reaches_its_own_loader_also_after_that_was_unloaded() {
    const PLUG_IN: &str = "int clGetPlatformIDs(int, void *, void *);
        int ask(void) { return -clGetPlatformIDs(0, 0, 0); }";
    const HOST: &str = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        static void *ask(const char *name) {
            void *plug_in = dlopen(name, RTLD_NOW);
            printf("%d ", ((int (*)(void))dlsym(plug_in, "ask"))());
            return plug_in;
        }
        int main(void) { dlclose(ask("./1.so")); ask("./2.so"); ask("./1.so"); ask("./2.so"); }"#;
    let machine = Machine::new();
    for number in [1, 2] {
        let source = format!("int clGetPlatformIDs(void) {{ return -{number}; }}");
        let name = format!("libOpenCL-{number}.so");
        let loader = native::shared_library(&machine, &name, &source, &[]);
        native::shared_library(&machine, &format!("{number}.so"), PLUG_IN, &[&loader]);
    }
    native::compile(&machine, "host", HOST, &[]);
    assert_eq!(same_when_watched(&machine, "./host"), "1 2 1 2 ");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn another_preload_still_gets_its_calls() {
    const COUNTER: &str = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdio.h>
        typedef int Build(void *, unsigned, void *, char *, void *, void *);
        int clBuildProgram(void *a, unsigned b, void *c, char *options, void *d, void *e) {
            FILE *file = fopen("intercepted", "w");
            fputs(options, file);
            fclose(file);
            return ((Build *)dlsym(RTLD_NEXT, "clBuildProgram"))(a, b, c, options, d, e);
        }"#;
    let machine = Machine::new().with(Pocl);
    let counter = native::shared_library(&machine, "counter.so", COUNTER, &[]);
    app(&machine, &[]);
    let machine = machine.env("LD_PRELOAD", &counter);
    assert_counts(&machine, &["./app"], 37);
    assert_eq!(take(&machine, "intercepted"), "-DSTEP=1");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_with_address_sanitizer_starts_whatever_options_it_is_given() {
    let machine = Machine::new().with(Pocl);
    app(&machine, &["-fsanitize=address"]);
    assert_counts(
        &machine,
        &["env", "ASAN_OPTIONS=detect_leaks=0", "./app"],
        37,
    );
}

#[test]
fn a_child_that_starts_after_doctor_has_ended_prints_nothing() {
    let machine = Machine::new();
    let line = "(until [ -e go ] || [ ! -e vendors ]; do sleep 0.1; done
                 /bin/echo 42 > later 2>&1; mv later result) &";
    let arguments = ["doctor", "--timeout", "0.5", "--", "sh", "-c", line];
    machine.clexplore(&arguments).run().says("left running");
    fs::write(machine.path("go"), "").unwrap();
    eventually("the child has run", || machine.path("result").exists());
    assert_eq!(take(&machine, "result"), "42\n");
}

/// Where the tests do not run as root, this changes nothing, and the program is watched as usual.
#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_that_becomes_another_user_is_still_seen() {
    const BECOME_NOBODY: &str = r#"
        #include <unistd.h>
        int main(void) { return setuid(65534), execl("./app", "app", (char *)0); }"#;
    let machine = Machine::new().with(Pocl);
    let cache = machine.path("cache").display().to_string();
    let machine = machine.env("POCL_CACHE_DIR", &cache);
    fs::set_permissions(machine.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    app(&machine, &[]);
    native::compile(&machine, "launcher", BECOME_NOBODY, &[]);
    let run = watch(&machine, &["./launcher"]);
    assert_eq!(launches(&run), 37);
    assert!(!run.stderr.contains("ld.so"), "{run:?}");
    let user = rustix::process::geteuid().is_root().then_some("; user ");
    run.prints(user.unwrap_or("status 0; the lines"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_program_that_cannot_be_watched_is_no_all_clear() {
    let machine = Machine::new().with_mock("mock", "");
    native::compile(&machine, "static", "int main(void) {}", &["-static"]);
    app_named(&machine, "app", &[LINKED]);
    for (command, reason) in [
        (
            &["./static"][..],
            "./static could not be watched: it is linked statically",
        ),
        (&["sh", "-c", "./static"], "it is linked statically"),
        (
            &["env", "-u", "LD_PRELOAD", "./app"],
            "it was started with other variables",
        ),
    ] {
        findings(&machine, command)
            .only("warning", "program-no-opencl")
            .has("evidence", reason);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs libc6-i386")]
fn a_32_bit_program_hears_no_complaint_from_the_linker() {
    const SOURCE: &str = "void exit(int); void _start(void) { exit(0); }";
    let machine = Machine::new().with_mock("mock", "");
    let options = ["-m32", "-nostdlib", "/usr/lib32/libc.so.6"];
    native::compile(&machine, "app", SOURCE, &options);
    assert_eq!(same_when_watched(&machine, "./app; echo $?"), "0\n");
    findings(&machine, &["./app"])
        .only("warning", "program-no-opencl")
        .has("evidence", "it is a 32-bit program");
}
