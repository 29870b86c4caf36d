//! `save` changes the contents of the file that it is given, and nothing else.

use super::run;

#[test]
fn a_descriptor_is_written_at_its_position() {
    for path in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"] {
        let line = format!(
            "ln -s /dev/stdout link; {{ echo first; clexplore save --demo {path}; echo last; }} > log; \
             head -2 log; tail -2 log"
        );
        assert_eq!(run(&line).stdout, "first\n{\n}\nlast\n", "{path}");
    }
}

#[test]
fn a_log_that_is_open_for_appending_keeps_its_lines() {
    for save in [
        "clexplore save --demo /dev/stdout >> log",
        "clexplore save --demo /dev/stderr 2>> log",
        "clexplore save --demo /dev/fd/7 7>> log",
        "exec 7>> log; clexplore save --demo /proc/$$/fd/7 7>&-",
    ] {
        run(&format!("echo precious > log; {save} && cat log"))
            .exits(0)
            .prints("precious\n")
            .prints("H200");
    }
}

#[test]
fn a_descriptor_that_is_closed_or_only_for_reading_is_an_error() {
    run("clexplore save --demo /dev/fd/77").exits(2);
    let line = "echo precious > log; clexplore save --demo /dev/stdin < log || cat log";
    assert_eq!(run(line).says("cannot write").stdout, "precious\n");
}

#[test]
fn a_named_pipe_stays_one() {
    run("mkfifo pipe; clexplore save --demo pipe & cat pipe; wait; test -p pipe")
        .exits(0)
        .prints("H200");
}

#[test]
fn links_are_followed_to_a_file_that_does_not_exist_yet() {
    let line = "mkdir sub; ln -s sub/second first; ln -s ../target.json sub/second; \
        clexplore save --demo first && test -L first -a -L sub/second && clexplore list target.json";
    run(line).exits(0).prints("H200");
    run("ln -s nowhere/x link; clexplore save --demo link; test $? = 2 -a -L link").exits(0);
    run("ln -s loop loop; clexplore save --demo loop; test $? = 2 -a -L loop").exits(0);
}

#[test]
fn a_file_with_two_names_stays_one_file() {
    let line = "yes | head -c 1000000 > old; ln old twin; clexplore save --demo old; \
        test old -ef twin && clexplore save --demo - | cmp - twin";
    run(line).exits(0);
}

#[test]
fn a_failed_save_puts_back_a_file_with_two_names() {
    let line = "echo precious > old; ln old twin; \
        (trap '' XFSZ; ulimit -f 4; clexplore save --demo old); cat twin";
    assert_eq!(run(line).says("cannot write old").stdout, "precious\n");
}

/// Only root can give a file away. Anyone else gives it to their last group.
#[test]
fn a_file_keeps_its_owner_group_and_mode() {
    let line = "echo x > old; chown 12:34 old || chgrp $(id -G | awk '{print $NF}') old; chmod 2660 old; \
        ls -ln old; clexplore save --demo old; ls -ln old";
    let listing = run(line).stdout;
    let files: Vec<Vec<_>> = listing
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(files[0][..4], files[1][..4]);
    assert_ne!(files[0][4], files[1][4], "the size did not change");
}

#[test]
fn a_read_only_file_is_left_alone() {
    let line = "echo precious > old; chmod 444 old; clexplore save --demo old || cat old";
    assert_eq!(run(line).says("cannot write old").stdout, "precious\n");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_file_keeps_its_extended_attributes() {
    #[cfg(target_os = "linux")]
    for name in [
        "user.a",
        "user.sixteen.long",
        "user.a.name.that.is.longer.than.a.label",
    ] {
        use rustix::fs::{XattrFlags, getxattr, setxattr};

        // The build's folder is on a disk, whereas the temporary one may take no attributes.
        let file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        setxattr(file.path(), name, b"kept", XattrFlags::empty()).unwrap();
        run(&format!(
            "clexplore save --demo '{}'",
            file.path().display()
        ))
        .exits(0);
        assert_eq!(getxattr(file.path(), name, &mut [0_u8; 8]), Ok(4), "{name}");
    }
}
