//! What is read from a made-up system, and what is kept out of the snapshot.

use super::fake_system::FakeSystem;
use crate::snapshot::{Host, Sandbox, Snapshot};

fn host_of(system: &FakeSystem) -> Host {
    system.describe(&Snapshot::default())
}

#[test]
fn only_variables_that_concern_opencl_are_recorded() {
    let mut system = FakeSystem::empty();
    system.set("NVIDIA_API_KEY", "secret");
    system.set("SLURM_JOB_ID", "7");
    system.set("CUDA_VISIBLE_DEVICES", "");

    let host = host_of(&system);
    let names: Vec<_> = host.variables.keys().collect();
    assert_eq!(names, ["CUDA_VISIBLE_DEVICES"]);
    assert_eq!(host.scheduler.as_deref(), Some("Slurm"));
}

#[test]
fn a_vendors_folder_gives_away_nothing_but_registrations() {
    let system = FakeSystem::empty();
    system.file("/etc/OpenCL/vendors/a.icd", "liba.so\r\n");
    system.file("/etc/OpenCL/vendors/b.txt", "libb.so\n");
    system.file("/etc/OpenCL/vendors/notes", "my password");

    let host = host_of(&system);
    let texts: Vec<_> = host.vendors_files().flat_map(|file| &file.text).collect();
    assert_eq!(texts, ["liba.so\r\n", "libb.so\n"]);
}

#[test]
fn links_and_libraries_of_another_word_size_are_no_further_loaders() {
    let other_class = if usize::BITS == 64 { 1 } else { 2 };
    let system = FakeSystem::empty();
    system.file("/etc/ld.so.conf.d/all.conf", "# both\n/other\n/opt/link\n");
    system.library("/usr/lib/libOpenCL.so.1");
    system.file(
        "/other/libOpenCL.so.1",
        [0x7f, b'E', b'L', b'F', other_class],
    );
    system.link("/opt/link/libOpenCL.so.1", "/usr/lib/libOpenCL.so.1");

    let libraries = host_of(&system).libraries;
    let targets: Vec<_> = libraries.iter().map(|library| &library.target).collect();
    assert_eq!(targets, ["/usr/lib/libOpenCL.so.1"]);
}

#[test]
fn layers_come_from_their_folder_and_from_the_variable() {
    let mut system = FakeSystem::empty();
    system.file("/etc/OpenCL/layers/a.lay", "liba.so\n");
    system.file("/opt/layers/b.lay", "libb.so\n");
    system.set("OPENCL_LAYERS", "libc.so:libd.so");
    let libraries = |system: &FakeSystem| -> Vec<String> {
        let layers = host_of(system).layers.into_iter();
        layers.map(|layer| layer.library).collect()
    };
    assert_eq!(libraries(&system), ["liba.so", "libc.so", "libd.so"]);

    system.set("OPENCL_LAYER_PATH", "/opt/layers");
    assert_eq!(libraries(&system), ["libb.so", "libc.so", "libd.so"]);
}

#[test]
fn wsl_with_systemd_is_no_container() {
    let system = FakeSystem::empty();
    system.file("/run/systemd/container", "wsl\n");
    assert_eq!(host_of(&system).sandbox, None);
    system.file("/run/systemd/container", "lxc\n");
    assert_eq!(host_of(&system).sandbox, Some(Sandbox::Lxc));
}
