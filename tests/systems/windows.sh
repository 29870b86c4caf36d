# Sets up Wine with a real loader and a real driver, and runs the tests. `tests/other-systems` sources this.

# Intel's own wheels hold Khronos's loader and Intel's driver for CPUs.
fetch_loader_and_driver() {
    local folder=$tools/intel-for-windows wheel
    export TEST_INTEL_FOLDER=$folder
    [[ ! -e $folder/installed ]] || return 0
    python3 -m pip download --quiet --no-deps --platform win_amd64 --only-binary :all: --dest "$scratch/wheels" \
        intel-opencl-rt==2026.2.1 tbb==2023.2.0
    for wheel in "$scratch"/wheels/*.whl; do
        unzip -q -o -j "$wheel" '*/Library/bin/*' -d "$folder"
    done
    touch "$folder/installed"
}

start_wine() {
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    # Wine is not to offer .NET, a browser or its debugger, and is to use the real loader in place of its own.
    # Without a display, its dxgi.dll takes seconds to tell the loader that there is no adapter.
    export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe,dxgi=;opencl=n'
    unset DISPLAY WAYLAND_DISPLAY
    mkdir "$WINEPREFIX"

    # A server that stays up makes each run quick. It serves this prefix alone, and ends its programs with it.
    wineserver --persistent
    trap 'wineserver --kill; wineserver --wait; rm -rf "$scratch"' EXIT
    wine wineboot --init >"$scratch/wineboot.log" 2>&1

    local system32=$WINEPREFIX/drive_c/windows/system32
    rm "$system32/opencl.dll"
    cp "$TEST_INTEL_FOLDER/OpenCL.dll" "$system32"
    if [[ ! -e $system32/bcryptprimitives.dll ]]; then
        x86_64-w64-mingw32-gcc -shared -o "$system32/bcryptprimitives.dll" tests/systems/bcryptprimitives.c
    fi
}

# Without the preloader, Linux now and then puts a process's heap at an address that Wine needs, and it fails to start.
install_packages wine wine64 wine64-preloader gcc-mingw-w64-x86-64-win32 unzip
install_release x86_64-windows
build_mock_driver x86_64-pc-windows-gnu x86_64-w64-mingw32-gcc
fetch_loader_and_driver
start_wine
run_tests 'test_windows*.py'
