# Sets up glibc 2.17 and the installers of wheels, and runs the tests. `tests/other-systems` sources this.

install_packages ocl-icd-libopencl1 pocl-opencl-icd
install_release x86_64-linux

# These are the libraries of CentOS 7, and a loader that was built for them.
install_from_conda "$tools/glibc-2.17" sysroot_linux-64=2.17 ocl-icd libgcc
export TEST_OLD_LIBRARIES=$tools/glibc-2.17

# Only Zig can link the mock driver for so old a glibc.
use_zig
printf '#!/bin/sh\nexec cargo-zigbuild zig cc -- -target x86_64-linux-gnu.2.17 "$@"\n' >"$scratch/old-cc"
chmod +x "$scratch/old-cc"
build_mock_driver x86_64-unknown-linux-gnu "$scratch/old-cc"

install_from_pypi "$tools/installers" pipx uv
export PATH=$tools/installers/bin:$PATH
run_tests test_old_glibc.py
