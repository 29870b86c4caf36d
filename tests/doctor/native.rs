//! Small libraries and programs in C, compiled into a test's own folder.

use super::findings::path_in;
use crate::support::{Machine, Runnable};

/// Asks the loader for its platforms and then, if it has any argument, waits for ever.
const APPLICATION: &str = "
    int clGetPlatformIDs(unsigned, void *, unsigned *);
    int pause(void);
    int main(int count, char **words) {
        unsigned platforms;
        clGetPlatformIDs(0, 0, &platforms);
        return count > 1 ? pause() : 0;
    }";

/// Compiles a source into the file `name`, and gives that file's path.
pub fn compile(machine: &Machine, name: &str, source: &str, options: &[&str]) -> String {
    std::fs::create_dir_all(machine.path(name).parent().unwrap()).unwrap();
    let mut arguments = vec!["-o", name, "-xc", "-", "-xnone", "-Wl,--no-as-needed"];
    arguments.extend(options);
    machine
        .command("cc", &arguments)
        .run_with_input(source)
        .exits(0);
    path_in(machine, name)
}

pub fn shared_library(machine: &Machine, name: &str, source: &str, options: &[&str]) -> String {
    compile(
        machine,
        name,
        source,
        &[&["-shared", "-fPIC"], options].concat(),
    )
}

/// A program that is linked to the loader.
pub fn application(machine: &Machine, options: &[&str]) -> String {
    compile(
        machine,
        "app",
        APPLICATION,
        &[&["-l:libOpenCL.so.1"], options].concat(),
    )
}

/// A libstdc++ in the folder `old` that has only the oldest version, which no real driver is content with.
pub fn old_libstdcxx(machine: &Machine) -> String {
    std::fs::write(machine.path("versions"), "GLIBCXX_3.4 { global: *; };").unwrap();
    let options = ["-Wl,-soname,libstdc++.so.6,--version-script=versions"];
    shared_library(machine, "old/libstdc++.so.6", "int filler;", &options)
}

/// Registers a driver that opens `libpart.so` when it is asked for its platforms, and offers none.
pub fn driver_that_opens_a_part(machine: Machine) -> Machine {
    driver_linked_to(machine, &[])
}

/// As [`driver_that_opens_a_part`], with libraries that it needs in order to load.
pub fn driver_linked_to(machine: Machine, libraries: &[&str]) -> Machine {
    const SOURCE: &str = r#"
        void *dlopen(const char *, int);
        int puts(const char *), fflush(void *), strcmp(const char *, const char *);
        static int platforms(unsigned room, void *list, unsigned *count) {
            if (!dlopen("libpart.so", 2)) puts("no compiler today"), fflush(0);
            if (count) *count = 0;
            return -1001;
        }
        void *clGetExtensionFunctionAddress(const char *name) {
            return strcmp(name, "clIcdGetPlatformIDsKHR") ? 0 : platforms;
        }
        int clGetPlatformInfo(void) { return -30; }"#;
    let options = [&["-Wl,-rpath,$ORIGIN"], libraries].concat();
    let driver = shared_library(&machine, "libopener.so", SOURCE, &options);
    machine.register("opener.icd", driver)
}

/// Registers a driver that runs these C statements when it is asked for its platforms, and offers none.
pub fn driver_that_does(machine: Machine, statements: &str) -> Machine {
    let source = format!(
        r#"#include <fcntl.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <sys/ioctl.h>
        static int platforms(unsigned room, void *list, unsigned *count) {{
            {statements};
            if (count) *count = 0;
            return -1001;
        }}
        void *clGetExtensionFunctionAddress(const char *name) {{
            return strcmp(name, "clIcdGetPlatformIDsKHR") ? 0 : platforms;
        }}
        int clGetPlatformInfo(void) {{ return -30; }}"#
    );
    let driver = shared_library(&machine, "libdoer.so", &source, &[]);
    machine.register("doer.icd", driver)
}
