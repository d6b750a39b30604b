# For scripts/ci/check_install: a minimal Debian with an owner, SSH and a stand-in for a sound card.
# shellcheck shell=bash

inside() { nsenter --all --target "$leader" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin "$@"; }

eventually() {
    local tries
    for ((tries = 0; tries < 60; tries++)); do
        "$@" && return
        sleep 2
    done
    return 1
}

new_system() {
    system=$folder/system
    [[ -d $folder/base ]] || make_base
    rm -rf "$system" && cp -a "$folder/base" "$system"
}

make_base() {
    local base=$folder/base.partial
    local packages=(systemd-sysv dbus libpam-systemd openssh-server sudo procps ca-certificates
        pulseaudio libasound2-plugins)
    rm -rf "$base"
    debootstrap --variant=minbase "$suite" "$base" &>>"$folder/log"
    share_network_settings "$base"
    echo "127.0.0.1 localhost $(hostname)" >"$base/etc/hosts"
    mkdir -p "$base/etc/dpkg/dpkg.cfg.d" && echo force-unsafe-io >"$base/etc/dpkg/dpkg.cfg.d/fast"
    nspawn -D "$base" --pipe -E DEBIAN_FRONTEND=noninteractive sh -ec "
        apt-get update && apt-get install -y --no-install-recommends ${packages[*]}
        useradd -m owner
        echo 'owner ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/owner
        runuser -u owner -- sh -ec 'cd; mkdir .ssh; cd .ssh
            ssh-keygen -qt ed25519 -N \"\" -f id_ed25519; cp id_ed25519.pub authorized_keys'
        echo 'ListenAddress 127.0.0.1' >/etc/ssh/sshd_config.d/loopback.conf
        systemctl disable ssh
        systemctl --global mask pulseaudio.service pulseaudio.socket" </dev/null &>>"$folder/log"
    add_card "$base"
    mv "$base" "$folder/base"
}

# The container downloads as this machine does, with the certificates that it trusts.
share_network_settings() {
    cp -R --parents /usr/local/share/ca-certificates "$1"
    apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' >"$1/etc/apt/apt.conf.d/host" || true
    {
        printf '%s=/etc/ssl/certs/ca-certificates.crt\n' PIP_CERT SSL_CERT_FILE
        env | grep '^HF_HUB_' || true
        echo PIP_COMPILE=0  # halves the time of each installation
    } >"$1/etc/environment"
    mkdir -p "$1/etc/sudoers.d"
    echo 'Defaults env_file=/etc/environment' >"$1/etc/sudoers.d/environment"
}

add_card() {
    cat >"$1/etc/systemd/system/card.service" <<'END'
[Service]
ExecStart=pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no \
    "--load=module-null-sink rate=16000 channels=1 norewinds=1" \
    "--load=module-native-protocol-unix socket=/run/card/socket auth-anonymous=1"
RuntimeDirectory=card
Environment=HOME=/run/card/home XDG_RUNTIME_DIR=/run/card/home
ExecStartPre=mkdir -m 700 /run/card/home

[Install]
WantedBy=multi-user.target
END
    systemctl --root "$1" --quiet enable card
    printf 'default-server = unix:/run/card/socket\nautospawn = no\n' >"$1/etc/pulse/client.conf"
}

nspawn() { systemd-nspawn --quiet --register=no --keep-unit --link-journal=no "$@"; }

boot() {
    system=$folder/system
    # SSH is let in only where the network is the container's own.
    local wants=()
    [[ $* != *--private-network* ]] || wants=(systemd.wants=ssh.service)
    # By default a container may neither lock memory nor ask about the clock, as a board may.
    systemd-nspawn --quiet --register=no --keep-unit --link-journal=no --console=passive \
        --capability=CAP_IPC_LOCK --system-call-filter="adjtimex clock_adjtime" \
        -D "$system" "$@" --boot "${wants[@]}" &>"$folder/console" &
    container=$!
    eventually find_leader || fail "the container did not boot: see $folder/console"
}

find_leader() {
    leader=$(pgrep --parent "$container" --exact systemd) &&
        inside systemctl --quiet is-active multi-user.target 2>/dev/null
}

halt() {
    [[ ${container-} ]] || return 0
    inside journalctl --no-pager -b -u 'voice-appliance*' &>>"$folder/log" || true
    kill "$container" || true
    wait "$container" || true
    container=''
}

# Of a commit, by default the last. With the models that scripts/test has fetched, where the owner's
# scripts/run would have put them.
copy_checkout() {
    owner "rm -rf checkout && mkdir -p checkout .local/share/voice-appliance"
    git -C "$root" archive "${1:-HEAD}" | owner "tar x -C checkout"
    owner "test -d .local/share/voice-appliance/models" && return
    tar c -C "${XDG_DATA_HOME:-$HOME/.local/share}/voice-appliance" models |
        owner "tar x -C .local/share/voice-appliance"
}

# The llama.cpp that scripts/test has compiled, into the installer's cache.
copy_llama() {
    inside mkdir -p /var/cache/voice-appliance
    tar c -C "$cache" "$(llama_build)" | inside tar x -C /var/cache/voice-appliance
}
