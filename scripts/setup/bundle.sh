# A bundle is this installer with all that it would download: Debian packages, wheels and models.
# shellcheck shell=bash

is_bundle() { [[ -f $root/system ]]; }

# Debian packages and wheels fit only the system that they were chosen for.
this_system() {
    # shellcheck source=/dev/null
    echo "$(. /etc/os-release && echo "$ID ${VERSION_ID-}") $(dpkg --print-architecture)"
}

make_bundle() {
    ! is_bundle || fail "this is a bundle: make a new one from a checkout"
    build_release
    bundle=$scratch/$name-bundle
    mkdir -p "$bundle/scripts"
    cp -R "$root"/scripts/{install,setup} "$bundle/scripts"
    cp -R "$root"/{constraints.txt,LICENSE,docs} "$release/extras" "$bundle"
    mv "$scratch/agent" "$bundle"
    mv "$release/models" "$bundle"
    echo "== Collecting the packages"
    collect_wheels
    collect_debs
    this_system >"$bundle/system"
    pack
    echo "Wrote $bundle_file, for $(this_system). On the board:"
    echo "  tar xf $(basename "$bundle_file") && sudo $name-bundle/scripts/install"
}

is_bundling() { grep -qx "$1" "$bundle/extras"; }

pip_collect() {
    "$venv/bin/python" -m pip "$@" -q --disable-pip-version-check --constraint "$root/constraints.txt" ||
        fail "could not collect the Python packages: check the network and the disk, and try again"
}

collect_wheels() {
    local extras llama=()
    extras=$(paste -sd, "$bundle/extras")
    if is_bundling chat; then llama=("$cache/$(llama_build)"/*.whl); fi
    pip_collect wheel --wheel-dir "$bundle/wheels" "$wheel${extras:+[$extras]}" "${llama[@]}"
    is_bundling chat || return 0
    # The build fits only this kind of processor. A board of another kind compiles its own.
    rm "$bundle"/wheels/llama_cpp_python-*.whl
    mkdir "$bundle/llama"
    cp -R "$cache/$(llama_build)" "$bundle/llama"
    pip_collect download --dest "$bundle/wheels" --no-deps --no-binary llama-cpp-python llama-cpp-python
    pip_collect download --dest "$bundle/wheels" scikit-build-core cmake ninja
}

collect_debs() {
    local extra packages=(python3 python3-venv "${base_packages[@]}")
    for extra in $(<"$bundle/extras"); do
        # shellcheck disable=SC2207  # a list of words
        packages+=($(packages_of_extra "$extra"))
    done
    if is_bundling chat; then packages+=("${compiler_packages[@]}"); fi
    apt-get update -qq || true
    if has_system_package python3-lgpio; then packages+=(python3-lgpio); fi
    mkdir -p "$bundle/debs/partial"
    # As if nothing were installed, since the board may lack what this machine has.
    apt-get install -qqy --download-only --no-install-recommends -o Dir::State::status=/dev/null \
        -o "Dir::Cache::archives=$bundle/debs" "${packages[@]}" ||
        fail "could not collect the Debian packages: check the network and the disk, and try again"
    rm -r "$bundle"/debs/{partial,lock}
    install_system_packages apt-utils
    (cd "$bundle/debs" && apt-ftparchive packages . >Packages)
}

# The settings may hold secrets, so only its maker can read the file.
pack() {
    (cd "$bundle" && find . -type f -exec sha256sum {} +) >"$scratch/SHA256SUMS"
    mv "$scratch/SHA256SUMS" "$bundle"
    chmod -R go= "$bundle/agent"
    (umask 077 && tar -cf "$bundle_file.partial" -C "$scratch" "$name-bundle") ||
        { rm -f "$bundle_file.partial" && fail "could not write $bundle_file: make room for it"; }
    chown "${SUDO_USER:-root}:" "$bundle_file.partial" 2>/dev/null || true  # FAT has no owners
    mv "$bundle_file.partial" "$bundle_file"
}

# Points apt and pip at the bundle alone. Each takes from it only what the board lacks.
use_bundle() {
    [[ $(<"$root/system") == "$(this_system)" ]] ||
        fail "this bundle is for $(<"$root/system"): make one on $(this_system)"
    (cd "$root" && sha256sum --quiet --check SHA256SUMS) ||
        fail "the bundle is damaged: copy it and unpack it again"
    mkdir -p "$scratch/lists/partial"
    ln -s "$root/debs" "$root/wheels" "$scratch"  # a space in the path would split it
    echo "deb [trusted=yes] file:$scratch/debs ./" >"$scratch/sources.list"
    cat >"$scratch/apt.conf" <<END
Dir::Etc::SourceList "$scratch/sources.list";
Dir::Etc::SourceParts "-";
Dir::State::Lists "$scratch/lists";
APT::Sandbox::User "root";
END
    export APT_CONFIG=$scratch/apt.conf PIP_NO_INDEX=1 PIP_FIND_LINKS=$scratch/wheels
    apt-get update -qq
    mapfile -tO "${#wanted[@]}" wanted <"$root/extras"
}

require_bundled() {
    grep -qx "$1" "$root/extras" || fail "the bundle lacks the extra $1: make one --with $1"
}
