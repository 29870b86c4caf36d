# Sets up qemu with Debian's loader and driver for aarch64, and runs the tests. `tests/other-systems` sources this.

# Unpacks the packages into a folder. apt gets state folders of its own, so the machine's packages stay as they are.
make_root() {
    local root=$tools/aarch64-root state=$scratch/apt package options
    export QEMU_LD_PREFIX=$root
    [[ ! -e $root/installed ]] || return 0
    mkdir -p "$state"/{lists,archives}/partial "$root"
    touch "$state/status"
    options=(
        -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    )
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends \
        ocl-icd-libopencl1 pocl-opencl-icd clinfo
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    touch "$root/installed"
}

# PoCL links each kernel with the program called `ld`, against the C compiler's libraries.
lend_cross_linker_to_pocl() {
    mkdir "$scratch/bin"
    ln -s "$(command -v aarch64-linux-gnu-ld)" "$scratch/bin/ld"
    export PATH=$scratch/bin:$PATH LIBRARY_PATH
    LIBRARY_PATH=$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)"):/usr/aarch64-linux-gnu/lib
}

install_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
install_release aarch64-linux
build_mock_driver aarch64-unknown-linux-gnu aarch64-linux-gnu-gcc
make_root
lend_cross_linker_to_pocl
run_tests test_aarch64.py unshare --user --map-root-user --mount tests/systems/with-qemu
