# Installs the tools that build for other systems. The other scripts source this from the project's root.
# Everything but Debian's packages goes under one folder, and is installed only once.

tools=$PWD/target/other-systems

# Usage: install_packages PACKAGE...
install_packages() {
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -q >&2 &&
        "${as_root[@]}" apt-get install -qy --no-install-recommends "${missing[@]}" >&2
}

# Usage: install_from_conda FOLDER PACKAGE...
install_from_conda() {
    local folder=$1
    [[ ! -e $folder/installed ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba first. It fetches ${*:2} from conda-forge." >&2
        return 1
    fi
    rm -rf "$folder"
    # The packages would bring a C compiler of their own, and the system's serves as well.
    micromamba create --quiet --yes --no-deps --prefix "$folder" --channel conda-forge "${@:2}" >&2
    touch "$folder/installed"
}

# Usage: install_from_pypi FOLDER PACKAGE...
install_from_pypi() {
    local folder=$1
    [[ ! -e $folder/installed ]] || return 0
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet "${@:2}" >&2
    touch "$folder/installed"
}

oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

# Usage: use_toolchain NAME PACKAGE...
# Makes `cargo` the oldest Rust that Cargo.toml promises, so that every build also proves that promise.
use_toolchain() {
    local folder=$tools/$1-$oldest_rust packages=(rust rust-std-x86_64-unknown-linux-gnu "${@:2}")
    install_from_conda "$folder" "${packages[@]/%/=$oldest_rust}"
    export PATH=$folder/bin:$PATH
    export CARGO_TARGET_DIR=$tools/build
}

# With all that the releases need.
use_oldest_rust() {
    use_toolchain rust rust-src rust-std-aarch64-{unknown-linux-gnu,linux-android}
}

# Zig links for an old glibc and for macOS, without a copy of either system.
use_zig() {
    install_from_pypi "$tools/zig" maturin==1.17.0 cargo-zigbuild==0.24.1 ziglang==0.15.2
    export PATH=$tools/zig/bin:$PATH
}

# Usage: add_standard_library RUST_TARGET
# Compiles Rust's standard library into the toolchain, for a target for which conda-forge has none.
add_standard_library() {
    local target=$1 folder project=$tools/standard-library
    folder=$(rustc --print target-libdir --target "$target")
    [[ ! -d $folder ]] || return 0

    # Cargo builds the library only for the sake of a package, so it gets an empty one.
    rm -rf "$project"
    mkdir -p "$project/src" "$project/lib"
    touch "$project/src/lib.rs"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$project/Cargo.toml"
    # A release is optimised across libraries, which needs their bitcode.
    RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes cargo build --quiet --release -Zbuild-std=std,panic_unwind \
        --manifest-path "$project/Cargo.toml" --target-dir "$project/target" --target "$target"

    cp "$project/target/$target"/release/deps/*.rlib "$project/lib"
    if [[ $target == *-windows-gnu ]]; then
        build_start_up_objects "$target" "$project/lib"
    fi
    mkdir -p "$(dirname "$folder")"
    mv "$project/lib" "$folder"
    rm -r "$project"
}

# Usage: build_start_up_objects RUST_TARGET FOLDER
# MinGW links these two objects into every Rust program, and cargo does not build them.
build_start_up_objects() {
    local name sources
    sources=$(rustc --print sysroot)/lib/rustlib/src/rust/library/rtstartup
    for name in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 rustc --target "$1" --cap-lints=allow --emit=obj -o "$2/$name.o" "$sources/$name.rs"
    done
}
