# Sourced by scripts/run and scripts/test. Each function does nothing where its work is done.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
venv=$root/.venv

fail() {
    echo "Error: $*" >&2
    exit 1
}

# A supervisor that waits for the appliance's "ready" must not find it in "already installed".
logged() {
    if [[ -t 2 ]]; then "$@"; else "$@" 2>&1 | sed -u '/[Aa]lready/d'; fi
}

install_system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt here: install what your system calls $* yourself." >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    # One broken third-party source fails the update, and need not fail the installation.
    logged "${apt[@]}" update -q || true
    logged "${apt[@]}" install -qy --no-install-recommends -o DPkg::Lock::Timeout=300 \
        "${missing[@]}" || fail "could not install system packages: as root, run" \
        "apt-get update && apt-get install ${missing[*]}"
}

pip_install() {
    logged "$venv/bin/python" -m pip install --disable-pip-version-check \
        --constraint "$root/constraints.txt" "$@" ||
        fail "could not install Python packages: check the network and the disk, and try again"
}

# llama.cpp is compiled for one kind of processor, and a card can be moved to another board.
processor() {
    { uname -m && sed -En '/^(flags|Features)/{p;q}' /proc/cpuinfo; } | sha256sum | cut -c-12
}

# What an installation depends on. A step is done again when this changes.
fingerprint() {
    echo "$root $(processor) $("$venv/bin/python" --version 2>&1)"
    cat "$root/pyproject.toml" "$root/constraints.txt" | sha256sum
}

is_done() { [[ -f $venv/.done-$1 && $(<"$venv/.done-$1") == "$(fingerprint)" ]]; }
mark_done() { fingerprint >"$venv/.done-$1"; }

find_python() {
    local python
    for python in python3 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    fail "Python 3.11 or later is needed: use Debian or Raspberry Pi OS 12, Ubuntu 24.04 or later"
}

install_base() {
    is_done base && return
    [[ $(getconf LONG_BIT) == 64 ]] || fail "onnxruntime needs a 64-bit system: install a 64-bit OS"
    command -v python3 >/dev/null || install_system_packages python3 python3-venv
    local python packages=(ca-certificates libportaudio2 libspeexdsp1)
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null || packages+=("$python-venv")
    install_system_packages "${packages[@]}"
    "$python" -m venv "$venv" || fail "could not create $venv: make the checkout writable"
    pip_install --editable "$root"
    mark_done base
}

# Each compiler can take a gigabyte, which is half of a small Pi.
build_jobs() {
    awk -v cores="$(nproc)" '/^MemAvailable/ {
        jobs = int($2 / 1e6); print (jobs < 1 ? 1 : jobs > cores ? cores : jobs)
    }' /proc/meminfo
}

install_llama() {
    local version wheels
    version=$(sed -n 's/^llama-cpp-python==//p' "$root/constraints.txt")
    wheels=${XDG_CACHE_HOME:-$HOME/.cache}/voice-appliance/llama-$version-$(processor)
    install_system_packages libgomp1
    if [[ ! -d $wheels ]]; then
        install_system_packages build-essential
        echo "Compiling llama.cpp, once, $(build_jobs) at a time. On a Pi this can take an hour." >&2
        rm -rf "$wheels.partial" && mkdir -p "$wheels.partial"
        # /tmp may be in memory, and pip's own cache would not tell processors apart.
        TMPDIR=$wheels.partial CMAKE_BUILD_PARALLEL_LEVEL=$(build_jobs) \
            CMAKE_ARGS="-DLLAVA_BUILD=OFF ${CMAKE_ARGS-}" \
            logged "$venv/bin/python" -m pip wheel --disable-pip-version-check --no-cache-dir \
            --no-deps --wheel-dir "$wheels.partial" "llama-cpp-python==$version" ||
            fail "could not compile llama.cpp: cure the fault above, or set [agent] chat = false"
        mv -T "$wheels.partial" "$wheels"
    fi
    pip_install --no-deps --force-reinstall "$wheels"/llama_cpp_python-*.whl
}

install_extras() {
    local extra
    for extra; do
        is_done "$extra" && continue
        case $extra in
            chat) install_llama ;;
            pyaudio) install_system_packages build-essential portaudio19-dev python3-dev ;;
            vosk) install_system_packages libatomic1 ;;
        esac
        pip_install --editable "${root}[$extra]"
        mark_done "$extra"
    done
}

# Runs a function with its output on standard error, leaving standard input to the appliance.
set_up() {
    # Two starts at once take turns. The lock is on this file, so it needs no writable place.
    { flock 9; "$@"; } 9<"$root/scripts/environment.sh" </dev/null >&2
}
